"""What a golden file of 100,000 noisy free throws costs, beside a plain run of them.

The shots are of the cheapest sort, which makes the ratio hardest to keep.
"""
import json
import tempfile
from pathlib import Path

from measure import CAROM, best_of, peak_memory_mb, report

RUNS = 100_000
SCENARIO = {
    "kind": "basketball",
    "hoop": {"bracket": False},
    "ball": {"lift": 0, "buoyancy": False},
    "shot": {"speed": 7.33},
    "sim": {"end_height": 2.6},
    "noise": {
        "shot.speed": {"normal": 0.12},
        "shot.elevation_deg": {"normal": 2},
        "shot.azimuth_deg": {"normal": 1},
    },
    "samples": RUNS,
}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scenario = Path(folder, "shots.json")
        scenario.write_text(json.dumps(SCENARIO))
        common = [str(scenario), "--threads", "1", "-q"]
        verify = [str(CAROM), "golden", "verify", *common]
        times = best_of({
            "run": [CAROM, "run", *common, "-o", Path(folder, "shots.csv")],
            "record": [CAROM, "golden", "record", *common],
            "verify": verify,
        })
        ratio = times["verify"].cpu_s / times["run"].cpu_s
        for name, timing in times.items():
            report(f"{name}, {RUNS:,} shots, one thread", f"{timing.cpu_s:.2f} s")
        report("verify against run", f"{ratio:.2f} times", "at most 3", ratio <= 3)
        report("peak memory of verify", f"{peak_memory_mb(verify):.0f} MB")
        report("golden file", f"{scenario.with_suffix('.golden').stat().st_size / RUNS:.0f} bytes a run")


if __name__ == "__main__":
    main()
