"""The Python module: a million outcomes as a DataFrame, beside their summary, and single runs."""
import sys

from measure import CAROM, ROOT, Command, best_of, peak_memory_mb, report, run_once

SHOT = "scenarios/basketball/free-throw.json"
RUNS = 1_000_000
SET_UP = f"import sys, time, timeit, pandas; sys.path.insert(0, '{ROOT}/build/release/python'); import carom"
FRAME = f"""{SET_UP}
start = time.process_time()
outcomes = carom.run('{SHOT}', samples={RUNS}, threads=1).outcomes
print(time.process_time() - start, outcomes.memory_usage(deep=True).sum() / 2**20)"""
SINGLE = f"""{SET_UP}
simulator = carom.Simulator('{SHOT}')
speeds = [7 + i / 20000 for i in range(10000)]
print(min(timeit.repeat(lambda: [simulator.run(set={{'shot.speed': s}}) for s in speeds], number=1)) / 1e4)"""


def main() -> None:
    # The condition makes the summary measure every column, and keeps every run.
    summary: Command = [CAROM, "run", SHOT, "-q", "--threads", "1", "--samples", str(RUNS),
                        "--where", "time>=0", "--summary", "-"]
    frame_s, summary_s, frame_mb = float("inf"), float("inf"), 0.0
    for _ in range(3):
        seconds, frame_mb = map(float, run_once([sys.executable, "-c", FRAME]).stdout.split())
        frame_s = min(frame_s, seconds)
        summary_s = min(summary_s, best_of({"summary": summary}, 1)["summary"].cpu_s)
    report("a million outcomes as a DataFrame / their summary", f"{frame_s / summary_s:.2f}x", "1.5x",
           frame_s <= 1.5 * summary_s)
    peak_mb = peak_memory_mb([sys.executable, "-c", FRAME])
    report(f"peak memory / the DataFrame's {frame_mb:.0f} MB", f"{peak_mb / frame_mb:.2f}x", "2x",
           peak_mb < 2 * frame_mb)
    single_s = float(run_once([sys.executable, "-c", SINGLE]).stdout)
    report("Simulator.run of a free throw", f"{1e6 * single_s:.1f} µs", "50 µs", single_s < 50e-6)


if __name__ == "__main__":
    main()
