"""--stats on three columns, beside a summary of the same runs that measures them."""
from measure import CAROM, Command, best_of, peak_memory_mb, report

STATS = ["--stats", "apex,entry_depth,time"]


def batch(runs: int, *flags: str) -> Command:
    return [CAROM, "run", "scenarios/basketball/free-throw.json", "-q", "--threads", "1",
            "--samples", str(runs), "--summary", "-", *flags]


if __name__ == "__main__":
    # The condition makes the summary measure every column, and keeps every run.
    best = best_of({"stats": batch(500_000, *STATS), "plain": batch(500_000, "--where", "time>=0")})
    ratio = best["stats"].cpu_s / best["plain"].cpu_s
    report("--stats on three columns / a summary that measures them", f"{ratio:.2f}x", "1.3x", ratio <= 1.3)
    for count in (100_000, 5_000_000):
        report(f"its peak memory at {count:,} runs", f"{peak_memory_mb(batch(count, *STATS)):.0f} MB")
