"""What a shot costs among a million triangles, beside the same shot among a thousand."""
import json
import math
import tempfile
from pathlib import Path

from measure import CAROM, Command, best_of, report

SHOTS = 100_000


def write_hills(path: Path, cells: int, side_m: float) -> None:
    """A square of rolling ground, centred on the origin, of 2 x cells x cells triangles."""
    places = [side_m * (i / cells - 0.5) for i in range(cells + 1)]
    with open(path, "w") as file:
        for y in places:
            file.writelines(f"v {x:.6f} {y:.6f} {0.3 * math.sin(0.7 * x) * math.cos(0.5 * y):.6f}\n"
                            for x in places)
        for row in range(cells):
            for low in range(row * (cells + 1) + 1, (row + 1) * (cells + 1)):
                high = low + cells + 1
                file.write(f"f {low} {low + 1} {high + 1}\nf {low} {high + 1} {high}\n")


def write_scenario(folder: Path, name: str, cells: int, side_m: float) -> Path:
    write_hills(folder / f"{name}.obj", cells, side_m)
    path = folder / f"{name}.json"
    path.write_text(json.dumps({
        "kind": "ball", "sim": {"max_time": 3}, "shot": {"position": [0, 0, 2], "speed": 4},
        "obstacles": [{"shape": "mesh", "file": f"{name}.obj", "up": "z", "restitution": 0.75}],
        "noise": {"shot.speed": {"uniform": 2}, "shot.azimuth_deg": {"uniform": 180}}}))
    return path


def main(folder: Path) -> None:
    meshes = {"a thousand triangles over 30 m": write_scenario(folder, "small", 22, 30),
              "a million as large, over 964 m": write_scenario(folder, "wide", 707, 964),
              "a million over the same 30 m": write_scenario(folder, "fine", 707, 30)}
    commands: dict[str, Command] = {}
    for name, scenario in meshes.items():
        for label, count in ((name, SHOTS + 1), (f"loading {name}", 1)):
            commands[label] = [CAROM, "run", scenario, "-q", "--threads", "1", "--summary", "-", "--samples",
                               str(count)]
    best = best_of(commands)
    cost_us = {name: 1e6 * (best[name].cpu_s - best[f"loading {name}"].cpu_s) / SHOTS for name in meshes}
    small, *large = meshes
    report(f"a bouncing shot on {small}", f"{cost_us[small]:.1f} µs")
    for name in large:
        ratio = cost_us[name] / cost_us[small]
        report(f"on {name}", f"{cost_us[name]:.1f} µs, {ratio:.2f}x", "at most 3x", ratio <= 3)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
