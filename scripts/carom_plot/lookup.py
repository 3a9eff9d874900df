"""The answers of `carom solve` over the value that was swept."""
from argparse import Namespace
from typing import Any

import pandas as pd

from . import style
from .inputs import Inputs, Need
from .units import Units

COMMAND = "carom solve SCENARIO --sweep PATH=FROM:TO:STEP --for PATH=FROM:TO --best > lookup.csv"


def draw_answer(axes: Any, rows: pd.DataFrame, x: str, column: str, label: str) -> None:
    if column == "from":
        axes.vlines(rows[x], rows["from"], rows["to"], color=style.MADE, linewidth=3, capstyle="projecting")
        axes.set_ylabel(label)
    elif column == "rate":
        axes.fill_between(rows[x], rows["rate_low"], rows["rate_high"], color=style.MADE, alpha=0.22,
                          linewidth=0)
        axes.plot(rows[x], rows["rate"], "o-", color=style.MADE, markersize=4)
        axes.set(ylabel="make rate (%)", ylim=(0, None))
        style.percent_ticks(axes.yaxis)
    else:
        axes.plot(rows[x], rows[column], "o-", color=style.MADE, markersize=4)
        axes.set_ylabel(label)
    axes.grid(True)


def make(inputs: Inputs, options: Namespace) -> bytes:
    intervals = any("from" in table.columns for table in inputs.tables)
    ends = ("from", "to") if intervals else ("rate", "rate_low", "rate_high")
    need = Need("lookup table", (*ends, *([options.x] if options.x else [])), "", COMMAND)
    table = inputs.require(need)
    leading = [name for name in table.columns[:table.columns.index(ends[0])] if name != "row"]
    if "runs" in leading or len(leading) < (1 if intervals else 2):
        raise need.refusal(f"{table.label}: is not a table of answers over a swept value")
    x = options.x or leading[0]
    answers = [ends[0]] if intervals else [*(name for name in leading if name != x and "." in name), ends[0]]
    rows = table.read([x, *answers, *ends]).sort_values(x, kind="stable")
    if rows[ends[0]].isna().all():
        raise need.refusal(f"{table.label}: has no answers")
    units = Units(inputs.carom)
    figure = style.new_figure(2.2 + 1.5 * len(answers))
    grid = figure.subplots(len(answers), sharex=True, squeeze=False)[:, 0]
    for axes, column in zip(grid, answers):
        solved = f"{units.label(options.solved)} that makes it" if options.solved else "values that make it"
        draw_answer(axes, rows, x, column, solved if intervals else units.label(column).replace(" (", "\n("))
    grid[-1].set_xlabel(units.label(x))
    figure.align_ylabels()
    return style.encode(figure, options)
