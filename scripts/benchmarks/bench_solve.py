"""What a smooth lookup table of twenty rows costs, beside four of its rows solved one by one."""
import csv
import io

from measure import CAROM, best_of, report

SOLVE = [str(CAROM), "solve", "scenarios/basketball/free-throw.json", "--best", "--threads", "1", "-q",
         "--for", "shot.speed=4:12", "--for", "shot.elevation_deg=35:70", "--sweep"]


def main() -> None:
    times = best_of({"smooth": [*SOLVE, "shot.position.0=2.5:7.25:0.25", "--smooth"],
                     "single": [*SOLVE, "shot.position.0=3:6.75:1.25"]}, rounds=1)
    smooth, single = ({row["shot.position.0"]: float(row["rate"])
                       for row in csv.DictReader(io.StringIO(times[name].stdout))} for name in times)
    ratio = times["smooth"].cpu_s / times["single"].cpu_s
    loss = 100 * max(rate - smooth[distance] for distance, rate in single.items())
    report("20 smooth rows, one thread", f"{times['smooth'].cpu_s:.1f} s")
    report("against 4 rows solved one by one", f"{ratio:.2f} times", "at most 1", ratio <= 1)
    report("most rate given up in those 4 rows", f"{loss:.2f} points", "at most 1", loss <= 1)


if __name__ == "__main__":
    main()
