"""The make rate over one value as a curve, and over two as a heat map."""
from argparse import Namespace
from typing import Any, Optional

import numpy as np

from . import style
from .drawing import draw_fixed, draw_markings
from .inputs import Inputs
from .messages import PlotError, listed
from .scene import Scene
from .tally import MOST_UNEVEN, Cells, cells_of, count_by, read_counts, wilson
from .units import Units
from .views import VIEWS, Window

RATE_COMMAND = "carom run SCENARIO --sweep PATH=FROM:TO:STEP --samples 1000 --summary summary.csv"
MAP_COMMAND = RATE_COMMAND.replace("--sweep", "--sweep PATH=FROM:TO:STEP --sweep")

# The pairs of columns that are places in the scene, and the view that shows them.
PLACES = {
    ("shot.position.0", "shot.position.1"): "top", ("tee.0", "tee.1"): "top", ("x", "y"): "top",
    ("kart.position.0", "kart.position.1"): "top", ("shot.position.0", "shot.position.2"): "side",
    ("shot.aim.board.0", "shot.aim.board.1"): "front", ("board_y", "board_z"): "front", ("y", "z"): "front",
}


def varying(names: list[str]) -> str:
    return f"the values that vary are {listed(names)}" if names else "no swept value varies"


def name_cells(axis: Any, cells: Cells, column: str) -> None:
    if len(cells.names) > MOST_UNEVEN:
        raise PlotError(
            f"{column}: has {len(cells.names)} different words; an axis takes at most {MOST_UNEVEN}")
    if cells.names:
        axis.set_ticks(cells.centers, cells.names,
                       rotation=90 if axis.axis_name == "x" and len(cells.names) > 8 else 0)


def draw_curve(axes: Any, cells: Cells, made: Any, tried: Any, number: int, label: str) -> Any:
    rate, low, high = wilson(made, tried)
    known = tried > 0
    xs, look = cells.centers[known], {"color": style.SERIES[number], "label": label, "gid": f"rate.{number}"}
    marker = style.MARKERS[number] if len(xs) <= MOST_UNEVEN else ""
    if cells.names or len(xs) == 1:
        axes.vlines(xs, low[known], high[known], color=look["color"])
        return axes.plot(xs, rate[known], marker, **look)[0]
    axes.fill_between(xs, low[known], high[known], color=look["color"], alpha=0.22, linewidth=0)
    return axes.plot(xs, rate[known], marker=marker, markersize=4.5, linewidth=1.5, **look)[0]


def make_curves(inputs: Inputs, options: Namespace) -> bytes:
    rows, varied, need = read_counts(inputs, RATE_COMMAND, [options.x, options.series])
    x, series = options.x, options.series
    if not x:
        varied.sort(key=lambda name: -int(rows[name].nunique()))
        if not 1 <= len(varied) <= (1 if series else 2):
            raise need.refusal(
                "a curve needs one swept value, or a column named with --x (in a table's summary, one of "
                f"`carom run --by`), but {varying(varied)}")
        x, series = varied[0], series or next(iter(varied[1:]), None)
    groups = list(rows.groupby(series, sort=False).groups.items()) if series else [("", rows.index)]
    if len(groups) > len(style.SERIES):
        raise PlotError(
            f"{series}: has {len(groups)} values, and at most {len(style.SERIES)} curves can be told "
            f"apart; use `carom-plot map`, or pool them with --x {x}")
    units, cells = Units(inputs.carom), cells_of(rows[x], options.bins)
    figure = style.new_figure(4.2)
    axes = figure.subplots()
    curves = [
        draw_curve(axes, cells, *count_by(rows.loc[own], Cells(cells.index[own], cells.centers, [])), i,
                   str(name)) for i, (name, own) in enumerate(groups)
    ]
    axes.set(xlabel=units.label(x), ylabel="make rate (%), with 95% interval", ylim=(0, None))
    axes.grid(True)
    name_cells(axes.xaxis, cells, x)
    style.percent_ticks(axes.yaxis)
    if series:
        style.legend_below(figure, curves, units.label(series))
    return style.encode(figure, options)


def draw_setting(axes: Any, scene: Optional[Scene], view_name: str) -> None:
    """The scene under a map of places, with a court's lines and ring on top of it."""
    if scene is None:
        return
    view = VIEWS[view_name]
    points = np.vstack([np.transpose([axes.get_xlim(), axes.get_ylim()]), view.project(scene.corners())])
    margin = 0.03 * np.ptp(points, axis=0).max()
    window = Window(points.min(axis=0) - margin, points.max(axis=0) + margin)
    draw_fixed(axes, scene.fixed, view, window)
    draw_markings(axes, scene, view, "#b8bdc4", 2.5)
    axes.set(xlim=(window.low[0], window.high[0]), ylim=(window.low[1], window.high[1]))


def make_map(inputs: Inputs, options: Namespace) -> bytes:
    rows, varied, need = read_counts(inputs, MAP_COMMAND, [options.x, options.y])
    if [options.x, options.y].count(None) not in (0, len(varied)):
        raise need.refusal(
            f"a map needs two swept values, or columns named with --x and --y, but {varying(varied)}")
    x, y = (name or varied.pop(0) for name in (options.x, options.y))
    units, across, up = Units(inputs.carom), cells_of(rows[x], options.bins), cells_of(rows[y], options.bins)
    figure = style.new_figure(5.6)
    axes = figure.subplots()
    name_cells(axes.xaxis, across, x)
    name_cells(axes.yaxis, up, y)
    rate = wilson(*count_by(rows, up, across))[0]
    best = np.nanmax(rate, initial=0)
    mesh = axes.pcolormesh(across.edges, up.edges, rate, cmap="viridis", vmin=0, vmax=best or 1, zorder=2,
                           rasterized=rate.size > 2500)
    if (x, y) in PLACES:
        draw_setting(axes, inputs.scene(), PLACES[x, y])
    axes.set(xlabel=units.label(x), ylabel=units.label(y))
    if (x, y) in PLACES or (units.of(x) == units.of(y) == "m" and 0.1 < axes.get_data_ratio() < 10):
        axes.set_aspect("equal")
    bar = figure.colorbar(mesh, cax=axes.inset_axes([1.04, 0, 0.035, 1]), label="make rate (%)")
    style.percent_ticks(bar.ax.yaxis)
    return style.encode(figure, options)
