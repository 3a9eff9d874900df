"""Counts of made and missed runs by the values of some columns, from outcomes or a summary."""
import re
from dataclasses import dataclass
from typing import Optional, Sequence

import numpy as np
import pandas as pd

from .inputs import Inputs, Need
from .messages import listed
from .scene import Floats
from .tables import Table

Z_95 = 1.959963984540054
MOST_UNEVEN = 60  # distinct values
MOST_EVEN = 4000


def varied_columns(table: Table) -> list[str]:
    """Swept, tabled and kept columns, which stand before the counts or `made`."""
    leading = table.columns[:table.columns.index("runs" if "runs" in table.columns else "made")]
    return [
        name for name in leading
        if not re.fullmatch(r"run|row|sample|noise\..*(?<!\.normal)(?<!\.uniform)", name)
    ]


def read_counts(inputs: Inputs, command: str,
                named: Sequence[Optional[str]]) -> tuple[pd.DataFrame, list[str], Need]:
    """Rows with `made` and `tried`; and the columns that vary and are not among those `named`."""
    columns = [name for name in named if name]
    by_summary = inputs.has_scenario and not inputs.tables and inputs.sweeps(columns)
    need = Need("summary or outcomes", ("made", *columns), "--summary" if by_summary else "-o", command)
    table = inputs.require(need)
    varied = [name for name in varied_columns(table) if name not in columns]
    rows = table.read(["made", "missed"], ["result", *columns, *varied])
    if "missed" in rows:
        rows["tried"] = rows["made"] + rows["missed"]
    elif rows["made"].max() > 1:
        raise need.refusal(f"{table.label}: has counts in made, but no column missed")
    else:
        rows["tried"] = (rows["result"] != "invalid").astype(float) if "result" in rows else 1.0
    rows = rows[(rows["tried"] > 0) & rows[["made", *columns]].notna().all(axis=1)]
    if rows.empty:
        raise need.refusal(f"{table.label}: has no runs" +
                           (f" with a value for {listed(columns)}" if columns else ""))
    return rows, [name for name in varied if rows[name].nunique() > 1], need


@dataclass
class Cells:
    """A column's values sorted into the cells along one axis."""
    index: pd.Series  # of each row's cell; -1 for none
    centers: Floats
    names: list[str]  # only for words

    @property
    def edges(self) -> Floats:
        if len(self.centers) == 1:
            return np.array([self.centers[0] - 0.5, self.centers[0] + 0.5])
        middles = (self.centers[1:] + self.centers[:-1]) / 2
        return np.array([2 * self.centers[0] - middles[0], *middles, 2 * self.centers[-1] - middles[-1]])


def cells_of(column: pd.Series, bins: Optional[int]) -> Cells:
    """A cell for each value of a sweep; equal bins for scattered values, or on request."""
    if not pd.api.types.is_numeric_dtype(column):
        index, names = pd.factorize(column)
        return Cells(pd.Series(index, column.index), np.arange(len(names), dtype=float), [*map(str, names)])
    values = column.astype(float).replace([np.inf, -np.inf], np.nan)
    index, distinct = pd.factorize(values, sort=True)
    steps = np.diff(distinct)
    is_sweep = len(distinct) <= MOST_UNEVEN or (len(distinct) <= MOST_EVEN
                                                and np.allclose(steps, steps[0], atol=0))
    if len(distinct) < 2 or (is_sweep and not bins):
        return Cells(pd.Series(index, column.index), distinct.to_numpy(), [])
    count = bins or int(np.clip(len(values) ** (1 / 3), 8, 60))
    width = (distinct[-1] - distinct[0]) / count
    index = ((values - distinct[0]) // width).clip(upper=count - 1).fillna(-1).astype(int)
    return Cells(index, distinct[0] + width * (np.arange(count) + 0.5), [])


def count_by(rows: pd.DataFrame, *cells: Cells) -> tuple[Floats, Floats]:
    """Made and tried, as arrays with a dimension for each of `cells`."""
    shape = [len(cell.centers) for cell in cells]
    placed = np.all([cell.index >= 0 for cell in cells], axis=0)
    flat = np.ravel_multi_index([cell.index[placed].to_numpy() for cell in cells], shape)
    made, tried = (np.bincount(flat, rows[name][placed], int(np.prod(shape))).reshape(shape).astype(float)
                   for name in ("made", "tried"))
    return made, tried


def wilson(made: Floats, tried: Floats) -> tuple[Floats, Floats, Floats]:
    """The rate, and the ends of its 95% interval. They are NaN where nothing was tried."""
    n = np.where(tried > 0, tried, np.nan)
    rate = made / n
    middle = (made + Z_95**2 / 2) / (n + Z_95**2)
    half = Z_95 * np.sqrt(n * rate * (1 - rate) + Z_95**2 / 4) / (n + Z_95**2)
    return rate, middle - half, middle + half
