"""Putts on a hole of ten tiles, with three bends and a ramp, beside ODE on the same hole."""
import csv
import json
import math
import statistics
import tempfile
from pathlib import Path
from typing import Iterator

from measure import CAROM, PEERS, Command, best_of, report, run_once

CELLS = [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (3, 2), (4, 2), (5, 2), (5, 1), (5, 0)]  # each 1 m square
RISE_M = 0.1  # over the cell from x = 3 to 4
TEE, CUP = (0.5, 0.5), (5.5, 0.5)
BALL_RADIUS_M = 0.021335
PUTTS, ODE_PUTTS = 50_000, 200


def height(x: float) -> float:
    return RISE_M * min(max(x - 3, 0), 1)


def boxes() -> Iterator[tuple[float, ...]]:
    """The hole as ode_putt reads it. Boxes are what ODE meets fastest."""
    for x, y in CELLS:
        slope = math.atan(height(x + 1) - height(x))
        length, z = 1 / math.cos(slope), height(x + 0.5)
        yield 0, x + 0.5 + 0.05 * math.sin(slope), y + 0.5, z - 0.05 * math.cos(slope), length, 1, 0.1, slope
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            if (x + dx, y + dy) not in CELLS:
                size = (0.1, 1) if dx else (length, 0.1)
                yield 1, x + 0.5 + 0.55 * dx, y + 0.5 + 0.55 * dy, z, *size, 0.2, slope


def write_hole(path: Path) -> None:
    corners = ((0, 0), (1, 0), (1, 1), (0, 1))
    tiles = [{"vertices": [[x + dx, y + dy, height(x + dx)] for dx, dy in corners]} for x, y in CELLS]
    path.write_text(json.dumps({
        "kind": "minigolf", "course": {"tiles": tiles}, "tee": TEE, "cup": {"position": CUP},
        "strokes": [{"speed": 3}],
        "noise": {"strokes.0.speed": {"uniform": 2}, "strokes.0.azimuth_deg": {"uniform": 60}}}))


def putts(hole: Path, count: int, *flags: str) -> Command:
    return [CAROM, "run", hole, "-q", "--threads", "1", "--samples", str(count), *flags]


def main(folder: Path) -> None:
    hole = folder / "hole.json"
    write_hole(hole)
    (folder / "boxes").write_text("".join(" ".join(map(str, box)) + "\n" for box in boxes()))
    played = list(csv.DictReader(run_once(putts(hole, ODE_PUTTS)).stdout.splitlines()))
    with open(folder / "putts", "w") as file:
        for putt in played:
            speed = 3 + float(putt["noise.strokes.0.speed"])
            heading = math.radians(float(putt["noise.strokes.0.azimuth_deg"]))
            print(*TEE, BALL_RADIUS_M, speed * math.cos(heading), speed * math.sin(heading), file=file)

    best = best_of({"carom": putts(hole, PUTTS, "--summary", "-"),
                    "ode": [PEERS / "ode_putt", folder / "boxes", folder / "putts"]})
    ends = [list(map(float, line.split())) for line in best["ode"].stdout.splitlines()]
    apart = statistics.median(math.hypot(x - float(putt["x"]), y - float(putt["y"]))
                              for (x, y, _), putt in zip(ends, played, strict=True))
    speed, ode_speed = PUTTS / best["carom"].cpu_s, ODE_PUTTS / best["ode"].cpu_s
    seconds, hits = (statistics.mean(float(putt[name]) for putt in played) for name in ("time", "wall_hits"))
    report(f"putts of {seconds:.1f} s and {hits:.1f} wall hits, one core", f"{speed:,.0f} putts/s", "50,000",
           speed >= 50_000)
    report(f"ODE at 240 Hz, ending a median {1000 * apart:.0f} mm away", f"{ode_speed:,.0f} putts/s")
    report("carom / ODE", f"{speed / ode_speed:,.0f}x")


def golfer() -> None:
    """The time includes the planning, which the plays share."""
    plays = 2000
    dogleg = putts(Path("scenarios/minigolf/dogleg.json"), plays, "--summary", "-",
                   "--set", "strokes=null", "--set")
    skills = {"a tour golfer": (1.24, 0.06), "a poor golfer": (5, 0.2)}
    best = best_of({name: [*dogleg, f'golfer={{"aim_sd_deg": {aim}, "speed_sd": {speed}}}']
                    for name, (aim, speed) in skills.items()})
    for name, timing in best.items():
        rate = plays / timing.cpu_s
        report(f"{plays} plays of the dogleg by {name}, one core", f"{rate:,.0f} plays/s", "200", rate >= 200)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
    golfer()
