"""Events a second among trapped bubbles, and how the cost of one grows with their number."""
import json
import tempfile
from pathlib import Path

from measure import CAROM, Command, best_of, peak_memory_mb, report

# Count, radius (m) and the seconds measured. "As dense" covers as much of the circle as the first.
CASES = {"10,000": (10_000, 0.01, 8),
         "1,000 as large": (1_000, 0.01, 600),
         "1,000 as dense": (1_000, 0.0316, 300)}
FILLED_S = 6  # all are trapped by then


def command(folder: str, count: int, radius: float, max_time: float) -> Command:
    """Sends all bubbles straight at the circle, in an order that spreads them over it."""
    directions = [20 + 50 * (i * 0.6180339887 % 1) for i in range(count)]
    bubbles = {"count": count, "radius": radius, "interval": 3 / count, "directions_deg": directions}
    path = Path(folder) / f"{count}-{radius}-{max_time}.json"
    path.write_text(json.dumps({"kind": "bubbles", "bubbles": bubbles, "sim": {"max_time": max_time}}))
    return [CAROM, "run", path, "-q", "--threads", "1", "--format", "jsonl"]


def seconds_per_event(folder: str, count: int, radius: float, measured_s: float) -> float:
    """The difference of two runs leaves out the start and the filling of the circle."""
    timings = best_of({"short": command(folder, count, radius, FILLED_S),
                       "long": command(folder, count, radius, FILLED_S + measured_s)})
    short, long = (json.loads(timings[name].stdout) for name in ("short", "long"))
    if short["trapped"] != count:
        raise SystemExit(f"only {short['trapped']} of {count} bubbles were trapped before the measurement")
    events: int = sum(long[column] - short[column] for column in ("collisions", "bounces"))
    return (timings["long"].cpu_s - timings["short"].cpu_s) / events


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        costs = {name: seconds_per_event(folder, *case) for name, case in CASES.items()}
        most = costs.pop("10,000")
        report("10,000 trapped bubbles, one core", f"{1 / most:,.0f} events/s", "500,000", 1 / most >= 5e5)
        for name, cost in costs.items():
            ratio = most / cost
            report(f"cost of an event, over that of {name}", f"{ratio:.2f}", "at most 2", ratio <= 2)
        memory = peak_memory_mb(command(folder, 10_000, 0.01, FILLED_S))
        report("peak memory, 10,000 bubbles", f"{memory:.0f} MB")


if __name__ == "__main__":
    main()
