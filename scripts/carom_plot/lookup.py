"""The answers of `carom solve` over the value that was swept."""
from argparse import Namespace
from typing import Any, Optional

import numpy as np
import pandas as pd

from . import style
from .inputs import Inputs, Need
from .tables import columns_of
from .units import NO_UNITS, Units

COMMAND = "carom solve SCENARIO --sweep PATH=FROM:TO:STEP --for PATH=FROM:TO --best > lookup.csv"
INTERVALS = Need("lookup table", ("from", "to"), "", COMMAND)
RATES = Need("lookup table", ("rate", "rate_low", "rate_high"), "", COMMAND)


def draw_answer(axes: Any, rows: pd.DataFrame, xs: pd.Series, column: str, solved: Optional[str],
                units: Units) -> None:
    if column == "from":
        scale = units.shown(units.of(solved or ""))[1]
        axes.vlines(xs, scale * rows["from"], scale * rows["to"], color=style.MADE, linewidth=3,
                    capstyle="projecting")
        axes.set_ylabel(f"{units.label(solved)} that makes it" if solved else "values that make it")
    elif column == "rate":
        axes.fill_between(xs, rows["rate_low"], rows["rate_high"], color=style.MADE, alpha=0.22, linewidth=0)
        axes.plot(xs, rows["rate"], "o-", color=style.MADE, markersize=4)
        axes.set(ylabel="make rate (%)", ylim=(0, None))
        style.percent_ticks(axes.yaxis)
    else:
        values, label = units.convert(rows[column])
        axes.plot(xs, values, "o-", color=style.MADE, markersize=4)
        axes.set_ylabel(label.replace(" (", "\n("))
    axes.grid(True)


@style.styled
def lookup(table: pd.DataFrame, x: Optional[str] = None, *, solved: Optional[str] = None,
           units: Units = NO_UNITS, ax: Any = None) -> Any:
    """The intervals of the path `solved`; or the best values and their rate, which give a list of axes."""
    need = INTERVALS if "from" in table else RATES
    rows = columns_of(table, [*table.columns, *need.columns, x])
    first = need.columns[0]
    leading = [name for name in rows.columns[:list(rows.columns).index(first)] if name != "row"]
    if "runs" in leading or len(leading) < (1 if need is INTERVALS else 2):
        raise need.refusal("the table is not one of answers over a swept value")
    if rows[first].isna().all():
        raise need.refusal("the table has no answers")
    x = x or leading[0]
    answers = [*(name for name in leading if need is RATES and name != x and "." in name), first]
    rows = rows.sort_values(x, kind="stable")
    xs, label = units.convert(rows[x])
    grid = np.ravel(style.new_figure(2.2 + 1.5 * len(answers)).subplots(len(answers), sharex=True)
                    if ax is None else ax)
    for axes, column in zip(grid, answers):
        draw_answer(axes, rows, xs, column, solved, units)
    grid[-1].set_xlabel(label)
    grid[0].figure.align_ylabels(grid)
    return list(grid) if len(grid) > 1 else grid[0]


def make(inputs: Inputs, options: Namespace) -> Any:
    need = INTERVALS if any("from" in table.columns for table in inputs.tables) else RATES
    table = inputs.require(need)
    return lookup(table.read(need.columns, table.columns), options.x, solved=options.solved,
                  units=inputs.units)
