"""Tables in CSV, JSON or JSON Lines. Only the columns that a picture needs are parsed."""
import csv
import io
import json
import re
import warnings
from typing import Any, Optional, Sequence

import numpy as np
import pandas as pd

from .messages import PlotError

HEAD_BYTES = 1 << 20
TEXT_COLUMNS = ("body", "event", "other", "result")
JSON_CELL = rb'\s*:\s*("(?:[^"\\]|\\.)*"|[^,}\s]+)'


def first_object(data: bytes) -> Optional[dict[str, Any]]:
    """The JSON object at the start of the text, or of the list that the text is."""
    try:
        value = json.JSONDecoder().raw_decode(
            data[:HEAD_BYTES].decode(errors="replace").lstrip("[ \t\r\n"))[0]
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


class Table:
    def __init__(self, label: str, data: bytes) -> None:
        self.label = label
        self._data = data
        self._is_json = data[:HEAD_BYTES].lstrip()[:1] in (b"[", b"{")
        if self._is_json:
            self.columns = list(first_object(data) or {})
            if not self.columns and data.strip(b"[]{} \t\r\n"):
                raise PlotError(f"{label}: expected a table of flat JSON objects, as `carom run` writes")
            return
        head = data[:HEAD_BYTES]
        if b"\0" in head:
            raise PlotError(
                f"{label}: is not text; expected a CSV, JSON or JSON Lines table from `carom run`")
        header = re.split("[\r\n]", head.decode(errors="replace").lstrip("\r\n"), maxsplit=1)[0][:100_000]
        self._separator = max(",;\t", key=header.count)
        self.columns = next(csv.reader([header], delimiter=self._separator), [])

    def read(self, numbers: Sequence[str] = (), others: Sequence[str] = ()) -> pd.DataFrame:
        """Those of the columns that it has. `numbers` become floats, with NaN for no value."""
        names = [name for name in dict.fromkeys([*numbers, *others]) if name in self.columns]
        try:
            rows = self._read_json(names) if self._is_json else self._read_csv(names)
        except (ValueError, RecursionError) as error:
            raise PlotError(f"{self.label}: cannot be read as a table: {error}") from None
        for name in names:
            if name in numbers:
                rows[name] = self._as_numbers(name, rows[name])
        return rows

    def _as_numbers(self, name: str, cells: pd.Series) -> pd.Series:
        values = pd.to_numeric(cells, errors="coerce").astype(float)
        bad = np.flatnonzero(cells.notna() & ~np.isfinite(values))
        if len(bad) > 0:
            raise PlotError(
                f'{self.label}: row {bad[0] + 1}, column {name}: found "{cells.iloc[bad[0]]!s:.40}"; '
                "expected a finite number")
        return values

    def _read_csv(self, names: list[str]) -> pd.DataFrame:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # _as_numbers names the odd cell
            return pd.read_csv(io.BytesIO(self._data), sep=self._separator, usecols=names, index_col=False,
                               decimal="," if self._separator == ";" else ".", encoding_errors="replace",
                               keep_default_na=False, na_values=[""], dtype=dict.fromkeys(TEXT_COLUMNS, str))

    def _read_json(self, names: list[str]) -> pd.DataFrame:
        """Searches for each key, which is several times faster than building a million objects."""
        is_list = self._data[:HEAD_BYTES].lstrip().startswith(b"[")
        if not self._data[-HEAD_BYTES:].rstrip().endswith(b"]" if is_list else b"}"):
            raise ValueError("it is cut short")
        columns = {}
        for name in names:
            cells = re.findall(
                re.escape(json.dumps(name, ensure_ascii=False).encode()) + JSON_CELL, self._data)
            columns[name] = json.loads(b"[" + b",".join(cells) + b"]")
        if len({len(cells) for cells in columns.values()}) == 1 and all(columns.values()):
            return pd.DataFrame(columns)
        rows = json.loads(
            self._data) if is_list else [json.loads(row) for row in self._data.splitlines() if row]
        return pd.DataFrame(rows, columns=names)
