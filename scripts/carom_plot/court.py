"""A basketball court's paint and net. They help the eye, and play no part in a run."""
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection

from .scene import Floats, Scene
from .style import FAINT
from .views import View

# m from the ring's centre to the three-point arc and to its straight sides, and half the lane's width.
LEAGUES = {"nba": (7.239, 6.706, 2.438), "wnba": (6.75, 6.706, 2.438), "ncaa": (6.75, 6.601, 1.829),
           "ncaa_women": (6.75, 6.601, 1.829), "fiba": (6.75, 6.6, 2.45)}
BASELINE = -1.6  # m
SIDELINE = 7.62  # m
MIDLINE = 12.73  # m
FREE_THROW_LINE = 4.191  # m


def arc(radius: float, angles: Floats, x: float = 0, z: float = 0) -> Floats:
    return np.column_stack([x + radius * np.cos(angles), radius * np.sin(angles), np.full(len(angles), z)])


def rectangle(far: float, half_width: float) -> Floats:
    xs = [BASELINE, far, far, BASELINE, BASELINE]
    return np.column_stack([xs, half_width * np.array([-1, -1, 1, 1, -1]), np.zeros(5)])


def floor_lines(scene: Scene) -> list[Floats]:
    radius, corner, lane = LEAGUES[scene.value("league")]
    sweep = np.linspace(-1, 1, 60)
    three = np.vstack([(BASELINE, -corner, 0), arc(radius, np.arcsin(corner / radius) * sweep),
                       (BASELINE, corner, 0)])
    return [rectangle(MIDLINE, SIDELINE), rectangle(FREE_THROW_LINE, lane), three,
            arc(1.829, np.pi / 2 * sweep, x=FREE_THROW_LINE)]


def board_lines(scene: Scene) -> list[Floats]:
    """The rectangle behind the ring: 24 by 18 inches."""
    if not scene.value("board"):
        return []
    ys = 0.305 * np.array([-1, 1, 1, -1, -1])
    zs = scene.value("hoop.height") + 0.457 * np.array([0, 0, 1, 1, 0])
    return [np.column_stack([np.full(5, -scene.value("board.offset")), ys, zs])]


def net_lines(scene: Scene) -> list[Floats]:
    radius, top = scene.value("hoop.inner_radius"), scene.value("hoop.height")
    rows = np.arange(5)
    taper = radius * np.array([1, 0.8, 0.66, 0.6, 0.58])
    angles = [(cord + way * rows / 2) * np.pi / 6 for cord in range(12) for way in (-1, 1)]
    return [
        np.column_stack([taper * np.cos(a), taper * np.sin(a), top - 0.45 * radius * rows]) for a in angles
    ]


def draw_court(axes: Any, scene: Scene, view: View, color: str = FAINT, zorder: float = 1.5) -> None:
    if scene.kind != "basketball":
        return
    lines = [*(floor_lines(scene) if view.toward[2] > 0 else []), *board_lines(scene)]
    net = net_lines(scene) if view.toward[2] < 1 else []
    axes.add_collection(
        LineCollection([view.project(line) for line in lines + net], colors=color, zorder=zorder,
                       linewidths=[1.1] * len(lines) + [0.6] * len(net)), autolim=False)
