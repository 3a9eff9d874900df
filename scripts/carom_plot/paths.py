"""Paths over the scene, made and missed told apart."""
from argparse import Namespace
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from . import style
from .drawing import Pose, draw_axes, draw_bounding_boxes, solids
from .inputs import Inputs
from .motion import Run, leaves_a_path, load_runs
from .scene import Floats
from .stage import Stage
from .views import View

TALLEST = 6.0  # inches, of one view


@dataclass
class Bundle:
    """Paths that are drawn alike. Dashes and end marks tell them apart without colour."""
    name: str
    color: str
    dashes: Any
    marker: str
    paths: list[Floats] = field(default_factory=list)
    count: int = 0

    def draw(self, axes: Any, view: View, crowd: int) -> None:
        lines = [view.project(path) for path in self.paths]
        axes.add_collection(LineCollection(lines, colors=self.color, linestyles=[self.dashes], gid=self.name,
                                           linewidths=1.5 if crowd < 10 else 0.9, zorder=2,
                                           alpha=float(np.clip(6 / np.sqrt(crowd), 0.2, 0.9))), autolim=False)
        axes.plot(*np.array([line[-1] for line in lines]).T, self.marker, color=self.color, markersize=4,
                  zorder=3)

    def legend_entry(self) -> Line2D:
        return Line2D([], [], color=self.color, linestyle=self.dashes, marker=self.marker, markersize=4,
                      label=f"{self.name} ({self.count})")


def paths_of(run: Run, to_score: bool) -> list[Floats]:
    scores = run.events.loc[run.events["event"] == "score", "t"]
    end = scores.iloc[0] if to_score and len(scores) > 0 else run.end
    return [track.path_until(end) for body, track in run.tracks.items() if leaves_a_path(body)]


def bundles_of(runs: list[Run], to_score: bool) -> list[Bundle]:
    """A gun's rays are judged one by one, and everything else by its run."""
    made = Bundle("made", style.MADE, "solid", "o")
    missed = Bundle("missed", style.MISSED, (0, (5, 1.5)), "x")
    unknown = Bundle("runs", style.INK, "solid", ".")
    for run in runs:
        for _, hit, ends in run.rays():
            bundle = made if hit else missed
            bundle.paths.append(ends)
            bundle.count += 1
        paths = paths_of(run, to_score)
        bundle = unknown if run.outcome is None else made if run.outcome["made"] == 1 else missed
        bundle.paths += paths
        bundle.count += bool(paths)
    return [bundle for bundle in (unknown, missed, made) if bundle.paths]


def draw_view(axes: Any, view: View, stage: Stage, run: Run, options: Namespace) -> None:
    """The scene, with the bodies of one run as they are at t = 0."""
    stage.draw(axes, view, stage.scene.fixed)
    bodies = run.bodies_at(max(run.start, 0), stage.scene)
    axes.add_collection(solids(bodies, view, 3.5), autolim=False)
    if options.boxes:
        draw_bounding_boxes(axes, [*((part, Pose()) for part in stage.scene.fixed), *bodies], view)
    if options.axes:
        length = 0.12 * float(stage.window(view).size.max())
        draw_axes(axes, Pose(), view, length)
        for _, pose in bodies:
            draw_axes(axes, pose, view, 0.6 * length)


def make(inputs: Inputs, options: Namespace) -> bytes:
    runs = load_runs(inputs, options, options.max_runs)
    stage = Stage(inputs, runs, options)
    bundles = bundles_of(runs, options.to_score)
    heights = [min(style.WIDTH * stage.window(view).aspect, TALLEST) for view in stage.views]
    width = max(height / stage.window(view).aspect for height, view in zip(heights, stage.views))
    figure = style.new_figure(sum(heights) + 0.55 * len(heights), max(width, 1) + 0.6)
    grid = figure.subplots(len(heights), squeeze=False, height_ratios=heights)
    for axes, view in zip(grid[:, 0], stage.views):
        draw_view(axes, view, stage, runs[0], options)
        for bundle in bundles:
            bundle.draw(axes, view, sum(len(bundle.paths) for bundle in bundles))
    if bundles:
        style.legend_below(figure, [bundle.legend_entry() for bundle in reversed(bundles)])
    return style.encode(figure, options)
