"""Where shots arrive at the ring, seen from above with the shooter below."""
from argparse import Namespace
from typing import Any

from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Wedge

from . import style
from .inputs import Inputs, Need
from .messages import PlotError, note
from .scene import Scene

ARRIVALS = Need("outcomes", ("made", "entry_depth", "entry_left"), "-o",
                "carom run BASKETBALL_SCENARIO --samples 5000 -o outcomes.csv")
MOST_DOTS = 20_000


def draw_ring(axes: Any, scene: Scene) -> list[Any]:
    inner, tube = scene.value("hoop.inner_radius"), 2 * scene.value("hoop.tube_radius")
    ring = Wedge((0, 0), inner + tube, 0, 360, width=tube, color=style.INK, linewidth=0, zorder=3,
                 label="ring")
    clear = Circle((0, 0), max(inner - scene.value("ball.radius"), 0), fill=False, edgecolor=style.INK,
                   linestyle="--", linewidth=1.6, zorder=3, label="a ball's radius inside it")
    return [axes.add_patch(ring), axes.add_patch(clear)]


def make(inputs: Inputs, options: Namespace) -> bytes:
    table = inputs.require(ARRIVALS)
    rows = table.read(ARRIVALS.columns)
    arrived = rows.dropna()
    if arrived.empty:
        raise ARRIVALS.refusal(f"{table.label}: has no shot that comes down through the ring's height")
    if len(arrived) < len(rows):
        note(f"{len(rows) - len(arrived):,} of {len(rows):,} shots never come down through the ring's height")
    scene = inputs.scene() or inputs.scene_with("hoop")
    if not scene.value("hoop"):
        raise PlotError("the scenario has no hoop for shots to arrive at")
    shown = arrived.sample(MOST_DOTS, random_state=0) if len(arrived) > MOST_DOTS else arrived
    figure = style.new_figure(6, 6)
    axes = figure.subplots()
    handles = []
    for made, name, color, marker in ((1, "made", style.MADE, "o"), (0, "missed", style.MISSED, "x")):
        dots = shown[shown["made"] == made]
        axes.plot(dots["entry_left"], dots["entry_depth"], marker, color=color,
                  markeredgewidth=0 if made else 0.7, markersize=5 if len(shown) < 500 else 2.6, alpha=0.75,
                  rasterized=len(shown) > 2000, gid=name)
        handles.append(Line2D([], [], color=color, marker=marker, linestyle="",
                              label=f"{name} ({(arrived['made'] == made).sum():,})"))
    handles += draw_ring(axes, scene)
    reach = max(1.3 * scene.value("hoop.inner_radius"),
                1.05 * shown[["entry_left", "entry_depth"]].abs().max().max())
    axes.set(xlim=(reach, -reach), ylim=(-reach, reach), aspect="equal",
             xlabel="to the shooter's left of the centre (m)", ylabel="past the centre (m)")
    axes.grid(True)
    style.legend_below(figure, handles)
    return style.encode(figure, options)
