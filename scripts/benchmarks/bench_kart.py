"""The kart in a 32 x 32 maze: simulated seconds a second, beside ODE, and among a hundred times the walls."""
import csv
import json
import math
import random
import shlex
import sys
import tempfile
from pathlib import Path
from typing import Iterator

from measure import CAROM, PEERS, ROOT, Command, best_of, peak_memory_mb, report, run_once

SIDE = 32
Grid = list[list[str]]
Script = list[tuple[float, float, float]]

# When its input ends, it notes the CPU time of carom, and its own.
TIMED_CONTROLLER = """
import json, os, sys, time
sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1])
from wall_follower import drive
for line in sys.stdin:
    print('{"throttle": %r, "steer": %r}' % drive(*json.loads(line)["sensors"][:3]), flush=True)
times = open(f"/proc/{sys.argv[3]}/stat").read().rpartition(") ")[2].split()[11:13]
with open(sys.argv[2], "w") as spent:
    print(*(int(count) / os.sysconf("SC_CLK_TCK") for count in times), time.process_time(), file=spent)
"""


def carve(side: int, seed: int) -> Grid:
    """A maze with one way between any two cells, as rows of characters from the south."""
    dice = random.Random(seed)
    grid = [list(("o---" if y % 2 == 0 else "|   ") * (side + 1))[:-3] for y in range(2 * side + 1)]
    trail, seen = [(0, 0)], {(0, 0)}
    while trail:
        x, y = trail[-1]
        onward = [(u, v) for u, v in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1))
                  if 0 <= u < side and 0 <= v < side and (u, v) not in seen]
        if not onward:
            trail.pop()
            continue
        u, v = onward[int(dice.random() * len(onward))]
        middle = 2 * (x + u) + 2
        width = 3 if u == x else 1
        grid[y + v + 1][middle - width // 2:middle + width // 2 + 1] = " " * width
        trail.append((u, v))
        seen.add((u, v))
    return grid


def walls_of(grid: Grid) -> Iterator[tuple[float, float, float, float]]:
    for row, line in enumerate(grid):
        for column in range(0, len(line), 2):
            if line[column] in "-|":
                yield (column, 2 * row, 4.2, 0.2) if line[column] == "-" else (column, 2 * row, 0.2, 4.2)


def write_mazes(folder: Path) -> None:
    """The large maze has the small one in its corner, so that the same drive fits both."""
    small, large = carve(SIDE, 1), carve(10 * SIDE, 2)
    small[SIDE + 1][2 * SIDE + 2] = "G"
    for y, line in enumerate(small):
        large[y][:len(line)] = line
    for name, grid in (("small", small), ("large", large)):
        (folder / f"{name}.txt").write_text("".join("".join(line) + "\n" for line in reversed(grid)))
    (folder / "walls").write_text("".join("%g %g %g %g\n" % wall for wall in walls_of(small)))


def write_scenario(folder: Path, name: str, maze: str, script: Script) -> Path:
    """Without a script, the driver drives."""
    (folder / f"{name}.script").write_text("".join("%r %r %r\n" % control for control in script))
    path = folder / f"{name}.json"
    path.write_text(json.dumps({
        "kind": "kart", "maze": {"file": f"{maze}.txt"}, "driver": "script" if script else "auto",
        "controls": [dict(zip(("t", "throttle", "steer"), control)) for control in script]}))
    return path


def drivers_script(scenario: Path) -> Script:
    resolved = json.loads(run_once([CAROM, "check", scenario, "-q", "--resolved", "--runs", "0"]).stdout)
    script, held = [], {"throttle": 0.0, "steer": 0.0}
    for control in resolved["controls"]:
        held.update({key: value for key, value in control.items() if value is not None})
        script.append((held["t"], held["throttle"], held["steer"]))
    return script


def runs(scenario: Path, count: int, *flags: str) -> Command:
    return [CAROM, "run", scenario, "-q", "--threads", "1", "--samples", str(count), *flags]


def first_outcome(table: str) -> dict[str, str]:
    return next(csv.DictReader(table.splitlines()))


def report_stages(folder: Path, name: str, maze: str) -> None:
    counts = run_once([PEERS / "kart_stages", folder / f"{maze}.txt", folder / f"{name}.script"])
    pieces, *pairs = map(int, counts.stdout.split())
    report(f"  {name}, {pieces:,} boxes", " > ".join(f"{count:,}" for count in pairs))


def report_tick(folder: Path) -> None:
    """CPU time for each tick of a closed loop, with the pipes' system calls."""
    ticks = 30_000
    scenario = folder / "loop.json"
    scenario.write_text(json.dumps({
        "kind": "kart", "maze": {"file": "small.txt"}, "sim": {"max_time": ticks / 50},
        "kart": {"size": [1, 0.8, 0.6], "max_speed": 2, "friction": 2, "turn_rate_deg": 180,
                 "walls": "slide"},
        "sensors": [{"angle_deg": angle, "noise": 0.01} for angle in (0, 45, 90, -45, -90)]}))
    (folder / "timed.py").write_text(TIMED_CONTROLLER)
    command = shlex.join([sys.executable, str(folder / "timed.py"), str(ROOT / "scenarios/kart"),
                          str(folder / "spent")]) + " $PPID"
    rounds = []
    for _ in range(3):
        timing = run_once(runs(scenario, 1, "--controller", command))
        rounds.append([float(word) for word in (folder / "spent").read_text().split()])
        if first_outcome(timing.stdout)["result"] != "timeout":
            raise SystemExit("the closed loop ended early")
    own, system, controller = (1e6 * seconds / ticks for seconds in min(rounds, key=lambda r: r[0] + r[1]))
    report("a tick with five sensors: carom's own share", f"{own + system:.1f} us", "under 10 us",
           own + system < 10)
    report("  of that, in the kernel", f"{system:.1f} us")
    report("  the wall follower's share, in Python", f"{controller:.1f} us")


def main(folder: Path) -> None:
    write_mazes(folder)
    auto = write_scenario(folder, "auto", "small", [])
    script = drivers_script(auto)
    dice = random.Random(3)
    wild = [(2.0 * i, math.copysign(1, dice.random() - 0.3), dice.random() * 2 - 1) for i in range(300)]
    lap, far = write_scenario(folder, "lap", "small", script), write_scenario(folder, "far", "large", script)
    bumps = write_scenario(folder, "bumps", "small", wild)
    outcome = first_outcome(run_once(runs(lap, 1)).stdout)
    seconds, laps, ode_laps, plans = float(outcome["time"]), 1000, 3, 20

    times = best_of({
        "lap": runs(lap, laps + 1), "one lap": runs(lap, 1),
        "far": runs(far, laps + 1), "one far": runs(far, 1),
        "bumps": runs(bumps, 100), "plans": runs(auto, plans, "--noise", "kart.heading_deg=uniform:1"),
        "ode": [PEERS / "ode_kart", folder / "walls", folder / "lap.script", outcome["time"], str(ode_laps)]})
    if outcome["result"] != "won" or first_outcome(times["one far"].stdout) != outcome:
        raise SystemExit("the lap is not won alike in both mazes")

    speed = (laps + 1) * seconds / times["lap"].cpu_s
    ode_speed = ode_laps * seconds / times["ode"].cpu_s
    _, x, y = map(float, times["ode"].stdout.split())
    apart = math.hypot(x - float(outcome["x"]), y - float(outcome["y"]))
    crashes = first_outcome(times["bumps"].stdout)
    bumpy_speed = 100 * float(crashes["time"]) / times["bumps"].cpu_s
    growth = (times["far"].cpu_s - times["one far"].cpu_s) / (times["lap"].cpu_s - times["one lap"].cpu_s)
    report(f"replay of a {seconds:.0f} s lap, one core", f"{speed:,.0f} s/s", "5,000", speed >= 5000)
    report(f"ODE at 240 Hz, ending {1000 * apart:.0f} mm away", f"{ode_speed:,.0f} s/s")
    report("carom / ODE", f"{speed / ode_speed:,.0f}x")
    report(f"random controls, {crashes['collisions']} collisions a run", f"{bumpy_speed:,.0f} s/s", "5,000",
           bumpy_speed >= 5000)
    report("time for a lap among 100 times the walls", f"{growth:.2f}x", "at most 2x", growth <= 2)
    report("reading and indexing that 320 x 320 maze, once", f"{times['one far'].cpu_s:.2f} s")
    report("peak memory with it", f"{peak_memory_mb(runs(far, 1)):.0f} MB")
    report("the driver: planning and driving the lap", f"{1000 * times['plans'].cpu_s / plans:.1f} ms")
    report_tick(folder)
    report("pairs passed on", "all > quadtree > spheres > 15 axes > touches")
    for name, maze in (("lap", "small"), ("far", "large"), ("bumps", "small")):
        report_stages(folder, name, maze)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
