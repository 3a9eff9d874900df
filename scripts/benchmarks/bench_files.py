"""Whether reading takes time and memory in proportion to the input: tables and meshes at two sizes."""
import json
import tempfile
from pathlib import Path
from typing import Callable

from measure import CAROM, Command, peak_memory_mb, report, run_once


def table_command(folder: Path, rows: int) -> Command:
    thousand = "".join(f"{7 + i / 2000:.4f},{50 + i / 250:.3f},{i / 500 - 1:.3f}\n" for i in range(1000))
    table = folder / "shots.csv"
    table.write_text("shot.speed,shot.elevation_deg,shot.azimuth_deg\n" + thousand * (rows // 1000))
    scenario = folder / "table.json"
    scenario.write_text(json.dumps({"kind": "basketball", "table": table.name}))
    return [CAROM, "run", scenario, "--runs", str(rows - 1), "-q"]


def mesh_command(folder: Path, triangles: int) -> Command:
    width = 250
    height = triangles // (2 * width)
    with open(folder / "floor.obj", "w") as mesh:
        for y in range(height + 1):
            for x in range(width + 1):
                mesh.write(f"v {x / 10 - 5:.4f} {x * y % 7 / 1000:.4f} {y / 10 - 5:.4f}\n")
        for y in range(height):
            row = range(y * (width + 1) + 1, (y + 1) * (width + 1))
            mesh.writelines(f"f {i} {i + 1} {i + width + 2} {i + width + 1}\n" for i in row)
    scenario = folder / "mesh.json"
    floor = {"shape": "mesh", "file": "floor.obj"}
    scenario.write_text(json.dumps({"kind": "basketball", "obstacles": [floor]}))
    return [CAROM, "run", scenario, "-q"]


def measure(make: Callable[[Path, int], Command], noun: str, sizes: tuple[int, int]) -> None:
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            command = make(Path(folder), size)
            figure = f"{run_once(command).cpu_s:.2f} s, {peak_memory_mb(command):.0f} MB"
            report(f"read {size:,} {noun}, and simulate one run", figure)


if __name__ == "__main__":
    measure(table_command, "table rows", (1_000_000, 10_000_000))
    measure(mesh_command, "triangles", (100_000, 1_000_000))
