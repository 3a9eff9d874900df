"""The look that all pictures share."""
import io
from argparse import Namespace
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

# The Okabe-Ito palette, which colour-blind readers can tell apart.
MADE = "#0072b2"
MISSED = "#e69f00"
SERIES = (MADE, "#d55e00", "#009e73", "#cc79a7", MISSED, "#56b4e9", "#000000", "#999999")
MARKERS = "osD^vP*X"
INK = "#2b2f36"
FAINT = "#9aa1ab"
WIDTH = 8.0  # inches

matplotlib.rcdefaults()
matplotlib.rcParams.update({
    "font.size": 10, "text.color": INK, "axes.labelcolor": INK, "xtick.color": INK, "ytick.color": INK,
    "axes.edgecolor": FAINT, "axes.spines.top": False, "axes.spines.right": False, "axes.axisbelow": True,
    "axes.titlelocation": "left", "axes.titleweight": "bold", "axes.titlesize": 11, "grid.color": "#e6e8eb",
    "legend.frameon": False, "axes.formatter.useoffset": False, "agg.path.chunksize": 10_000,
    "text.parse_math": False,  # a $ in a name stays text
    "svg.fonttype": "none", "svg.hashsalt": "carom",  # searchable, and the same bytes every time
})


def new_figure(height: float, width: float = WIDTH) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def percent_ticks(axis: Any) -> None:
    axis.set_major_formatter(PercentFormatter(1, symbol=""))


def legend_below(figure: Figure, handles: list[Any], title: str = "") -> None:
    figure.legend(handles=handles, loc="upper center", bbox_to_anchor=(0.5, 0), ncol=4, title=title or None)


def encode(figure: Figure, options: Namespace) -> bytes:
    if options.title:
        figure.axes[0].set_title(options.title)
    out = io.BytesIO()
    figure.savefig(out, format=options.format, dpi=options.dpi, bbox_inches="tight", pad_inches=0.15,
                   metadata={"Date" if options.format == "svg" else "Software": None})
    return out.getvalue()
