"""Axis labels: a column's name with its unit, which carom's schema supplies for paths."""
import json
import re
from typing import Any, Iterator

from .messages import PlotError
from .program import Carom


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
            schema = json.loads(carom(["schema"]))
        except PlotError:  # tables alone can be drawn without carom
            self._units: dict[str, str] = {}
            return
        kinds = schema["definitions"]
        self._units = dict(pair for kind in kinds.values() for pair in units_in(kind, "", kinds))
        self._units.update(schema["$defs"]["units"]["const"]["columns"])

    def of(self, column: str) -> str:
        return self._units.get(re.sub(r"^noise\.|\.(normal|uniform)$|\.\d+", "", column), "")

    def label(self, column: str) -> str:
        unit = self.of(column)
        return f"{column} ({unit})" if unit else column
