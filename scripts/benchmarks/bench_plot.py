"""How long carom-plot takes over a million outcomes, beside pandas merely reading the same CSV."""
import sys
import tempfile
from pathlib import Path

from measure import CAROM, Command, peak_memory_mb, report, run_once

TARGET_S = 15
READ_CSV = "import pandas, sys; pandas.read_csv(sys.argv[1])"
MILLION = ["scenarios/basketball/free-throw.json", "--sweep", "shot.speed=6.8:7.78:0.02", "--sweep",
           "shot.elevation_deg=43:62:1", "--samples", "1000"]
PICTURES: dict[str, list[str]] = {"rate": ["--x", "shot.speed"], "map": [], "arrivals": []}


def measure(table: Path, pictures: list[str], reading_s: float) -> None:
    for picture in pictures:
        command: Command = [CAROM.with_name("carom-plot"), picture, table, *PICTURES[picture], "-q", "-o",
                            table.with_suffix(".png")]
        timing = run_once(command)
        figure = (f"{timing.wall_s:.1f} s ({timing.cpu_s:.1f} s of CPU, {timing.cpu_s / reading_s:.2f} of "
                  f"pandas'), {peak_memory_mb(command):.0f} MB")
        report(f"carom-plot {picture}, a million outcomes as {table.suffix}", figure, f"under {TARGET_S} s",
               timing.wall_s < TARGET_S)


def main(folder: Path) -> None:
    csv, jsonl = folder / "outcomes.csv", folder / "outcomes.jsonl"
    for table in (csv, jsonl):
        run_once([CAROM, "run", *MILLION, "-q", "-o", table])
    reading_s = run_once([sys.executable, "-c", READ_CSV, csv]).cpu_s
    report("pandas reads a million outcomes as .csv", f"{reading_s:.1f} s of CPU")
    measure(csv, list(PICTURES), reading_s)
    measure(jsonl, ["map"], reading_s)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
