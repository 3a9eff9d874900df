"""Finds the launch angle and the backspin that carry a golf drive farthest, with scipy.optimize."""
from typing import Sequence

import carom
from scipy.optimize import minimize

simulator = carom.Simulator({"kind": "ball", "ball": {"preset": "golf"}, "sim": {"end_height": 0},
                             "shot": {"position": [0, 0, 0.03], "speed": 75}})


def shortfall(launch: Sequence[float]) -> float:
    outcome = simulator.run(set={"shot.elevation_deg": launch[0], "shot.backspin_hz": launch[1]})
    return -float(outcome["carry"])


best = minimize(shortfall, x0=[12, 45], bounds=[(5, 40), (10, 80)], method="Nelder-Mead")
print(f"Launch at {best.x[0]:.1f} degrees with {best.x[1]:.1f} Hz of backspin to carry {-best.fun:.2f} m.")
