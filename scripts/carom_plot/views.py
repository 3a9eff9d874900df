"""Parallel projections, in which a metre has one length everywhere in the picture."""
from dataclasses import dataclass
from typing import Any, Optional

import numpy as np

from .scene import Floats, Scene


@dataclass(frozen=True)
class View:
    right: tuple[float, float, float]
    up: tuple[float, float, float]
    labels: tuple[str, str]

    @property
    def toward(self) -> Floats:
        """From the scene to the viewer."""
        return np.array(np.cross(self.right, self.up), dtype=float)

    def project(self, points: Floats) -> Floats:
        return np.asarray(points @ np.array([self.right, self.up]).T, dtype=float)


VIEWS = {
    "side":
    View((1, 0, 0), (0, 0, 1), ("x (m)", "z (m)")),
    "top":
    View((1, 0, 0), (0, 1, 0), ("x (m)", "y (m)")),
    "front":
    View((0, 1, 0), (0, 0, 1), ("y (m)", "z (m)")),
    "oblique":
    View((0.8, 0.6, 0), (-0.6 * 5 / 13, 0.8 * 5 / 13, 12 / 13), ("across the view (m)", "up the view (m)")),
}


def natural_view(points: Floats, scene: Scene) -> str:
    """The scene's own choice, or else from where the motion looks widest."""
    across, along, height = np.ptp(points, axis=0)
    if scene.display.get("view") or (not scene.display and height < 0.1 * max(across, along)):
        return str(scene.display.get("view") or "top")
    return "side" if across >= along else "front"


@dataclass
class Window:
    """The part of a view that is shown, in metres."""
    low: Floats
    high: Floats

    @property
    def size(self) -> Floats:
        return self.high - self.low

    @property
    def aspect(self) -> float:
        return float(self.size[1] / self.size[0])

    def apply(self, axes: Any, view: View) -> None:
        axes.set(xlim=(self.low[0], self.high[0]), ylim=(self.low[1], self.high[1]), aspect="equal",
                 xlabel=view.labels[0], ylabel=view.labels[1])


def window_around(points: Floats, view: View, pad: float, limits: Optional[list[float]]) -> Window:
    """Neither side is under a fifth of the other, unless `limits` say so."""
    if limits:
        return Window(np.array(limits[0::2]), np.array(limits[1::2]))
    flat = view.project(points)
    low, high = flat.min(axis=0), flat.max(axis=0)
    longest = max(float((high - low).max()) + 2 * pad, 0.1)
    half = np.maximum((high - low) / 2 + pad + 0.03 * longest, 0.1 * longest)
    return Window((low + high) / 2 - half, (low + high) / 2 + half)
