"""Times whole commands for the benchmark suites."""
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Mapping, Sequence, Union

ROOT = Path(__file__).resolve().parents[2]
CAROM = ROOT / "build/release/carom"
PEERS = ROOT / "build/release/scripts/benchmarks/peers"

Command = Sequence[Union[str, Path]]


@dataclass
class Timing:
    cpu_s: float
    wall_s: float
    stdout: str


def run_once(command: Command) -> Timing:
    """Runs a command, which must succeed. CPU time covers the whole process and all its threads."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, cwd=ROOT)
        _, status, usage = os.wait4(process.pid, 0)
        wall_s = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        return Timing(usage.ru_utime + usage.ru_stime, wall_s, output.read())


def best_of(commands: Mapping[str, Command], rounds: int = 3) -> dict[str, Timing]:
    """Interleaves the commands and keeps each one's best times, since a shared machine's speed drifts."""
    best: dict[str, Timing] = {}
    for _ in range(rounds):
        for name, command in commands.items():
            timing = run_once(command)
            kept = best.setdefault(name, timing)
            kept.cpu_s = min(kept.cpu_s, timing.cpu_s)
            kept.wall_s = min(kept.wall_s, timing.wall_s)
    return best


def peak_memory_mb(command: Command) -> float:
    """Asks GNU time, because a child's peak starts from that of the process that forked it."""
    with tempfile.NamedTemporaryFile("r") as report_file:
        run_once(["/usr/bin/time", "-f", "%M", "-o", report_file.name, *command])
        return int(report_file.read()) / 1024


def report(what: str, figure: str, target: str = "", met: bool = True) -> None:
    verdict = f"  (target {target}: {'met' if met else 'MISSED'})" if target else ""
    print(f"{what:<58} {figure}{verdict}", flush=True)
