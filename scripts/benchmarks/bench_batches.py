"""Batches other than the headline, each against the same command on a build of the first release."""
import json
import os
import tempfile
from pathlib import Path

from measure import CAROM, ROOT, best_of, report, run_once

RELEASE = "6ea79ba"
FREE_THROW = ROOT / "scenarios/basketball/free-throw.json"
SUMMARY = ["--summary", "-"]
NOWHERE = "/dev/null"


def with_noise(folder: Path, path: str, deviation: float) -> Path:
    scenario = json.loads(FREE_THROW.read_text())
    scenario["noise"][path] = {"normal": deviation}
    (folder / f"{path}.json").write_text(json.dumps(scenario))
    return folder / f"{path}.json"


def compare_with_release(folder: Path) -> None:
    # CAROM_RELEASE may name a ready build of it.
    old = os.environ.get("CAROM_RELEASE") or ROOT / run_once(["scripts/build-commit", RELEASE]).stdout.strip()
    # Each with its runs, its flags and the speed-up wanted.
    batches = {
        "summary": (FREE_THROW, 400_000, SUMMARY, 0),
        "every outcome column as CSV": (FREE_THROW, 200_000, ["-o", NOWHERE], 1.4),
        "the same as JSON Lines": (FREE_THROW, 200_000, ["-o", NOWHERE, "--format", "jsonl"], 1.4),
        "noise on the mass": (with_noise(folder, "ball.mass", 0.01), 60_000, SUMMARY, 5),
        "noise on the wind": (with_noise(folder, "world.wind.0", 0.5), 60_000, SUMMARY, 5),
        "noise on the ring": (with_noise(folder, "hoop.inner_radius", 0.002), 60_000, SUMMARY, 5),
        "noise on the position": (with_noise(folder, "shot.position.0", 0.05), 60_000, SUMMARY, 3),
        "noise on the spin": (with_noise(folder, "shot.backspin_hz", 0.3), 60_000, SUMMARY, 3),
        "events as CSV": (FREE_THROW, 80_000, ["--events", NOWHERE, *SUMMARY], 1.8),
        "frames as CSV": (FREE_THROW, 6000, ["--frames", NOWHERE, *SUMMARY], 1.5),
        "frames as .npy, against CSV": (FREE_THROW, 6000, ["--frames", f"{folder}/frames.npy", *SUMMARY], 5),
        "a breaking putt": (ROOT / "scenarios/minigolf/breaking-putt.json", 25_000, SUMMARY, 3),
        "a funnel": (ROOT / "scenarios/ball/funnel.json", 5000, SUMMARY, 3),
    }
    for name, (scenario, runs, flags, target) in batches.items():
        words = ["run", str(scenario), "-q", "--threads", "1", "--samples", str(runs), *flags]
        # The release writes CSV under the name .npy.
        best = best_of({"old": [old, *words], "new": [CAROM, *words]}, rounds=9)
        gain = best["old"].cpu_s / best["new"].cpu_s
        report(name, f"{runs / best['new'].cpu_s:,.0f} samples/s, {gain:.2f}x {RELEASE}",
               f"{target}x" if target else "", gain >= target)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        compare_with_release(Path(scratch))
