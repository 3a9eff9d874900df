"""Axis labels: a column's name with its unit, which carom's schema supplies for paths."""
import json
import re
from typing import Any, Iterator

from .messages import PlotError
from .program import Carom

COLUMN_UNITS = {
    "m": r"[xyz]|board_[yz]|apex|entry_depth|entry_left|(miss_)?distance|.*\.position\.\d",
    "m/s": r"v[xyz]|(.*\.)?speed",
    "s": r"t|(.*_)?time",
    "deg": r".*_deg",
    "Hz": r".*_hz",
    "ft": r".*_ft",
}


def units_in(node: Any, path: str, definitions: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Every path under a schema's node whose description gives a unit. Places in lists are left out."""
    if not isinstance(node, dict):
        return
    unit = re.search(r"In (\S+)\.$", node.get("description", ""))
    if unit:
        yield path, unit[1]
    referred = definitions.get(node.get("$ref", "").rpartition("/")[2])
    for other in [referred, node.get("items"), *node.get("anyOf", []), *node.get("allOf", [])]:
        yield from units_in(other, path, definitions)
    for key, child in node.get("properties", {}).items():
        yield from units_in(child, f"{path}.{key}".lstrip("."), definitions)


class Units:
    def __init__(self, carom: Carom) -> None:
        try:
            definitions = json.loads(carom(["schema"]))["definitions"]
        except PlotError:  # tables alone can be drawn without carom
            definitions = {}
        self._by_path = dict(pair for kind in definitions.values()
                             for pair in units_in(kind, "", definitions))

    def of(self, column: str) -> str:
        path = re.sub(r"^noise\.|\.(normal|uniform)$", "", column)
        named = (unit for unit, names in COLUMN_UNITS.items() if re.fullmatch(names, path))
        return next(named, self._by_path.get(re.sub(r"\.\d+", "", path), ""))

    def label(self, column: str) -> str:
        unit = self.of(column)
        return f"{column} ({unit})" if unit else column
