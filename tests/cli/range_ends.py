"""Scenarios with keys at the ends of their ranges, made from `carom schema`, and the trial each must pass.

Run as a program, it tries random combinations of ends: range_ends.py SECONDS [SEED [KIND...]].
"""
import copy
import csv
import json
import random
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from conftest import CAROM, ROOT, WINDOWS, capped

CUBE = ("".join(f"v {x} {y} {z}\n" for x in (-.5, .5) for y in (-.5, .5) for z in (-.5, .5))
        + "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n")
# Where an added obstacle is likely to be met, without holding the start inside it.
IN_THE_WAY = {"basketball": [0, 0, 1], "kart": [5, 0, 0], "minigolf": [-1, 0.45, -0.3]}
GENERAL_KEYS = ("table", "keep", "sweep", "noise", "samples", "map", "correlation", "noise_from", "expect")
TABLE_BYTES = 20_000_000


def ask(*args):
    return subprocess.run([CAROM, *map(str, args)], check=True, capture_output=True).stdout


def kinds():
    return json.loads(ask("schema"))["definitions"]


def words(schema):
    """The words that a key takes, as the schema spells them."""
    return [word for word in schema.get("anyOf", [{}])[0].get("enum", []) if word is not None]


def ends(schema, path=()):
    """Each (path, value). In a path, a dict stands for a list's item, and holds the word that picks it."""
    if schema is True:
        return
    if "minimum" in schema:
        yield from ((path, schema[end]) for end in ("minimum", "maximum"))
    elif words(schema):
        yield from ((path, word) for word in words(schema))
    elif "minimum" in schema.get("items", {}):
        usual = schema.get("default") or [1] * schema["minItems"]
        for _, end in ends(schema["items"]):
            yield path, [end] * len(usual)
            yield from ((path, usual[:i] + [end] + usual[i + 1:]) for i in range(len(usual))
                        if len(usual) > 1)
    elif schema.get("items", {}).get("maxItems") == 2:  # the points of a curve
        yield from ((path, points) for points in ([[0, 0]], [[0, 0], [1e-9, 5]], [[0, 5], [1e9, 0]]))
    elif "minimum" in schema.get("items", {}).get("items", {}):
        yield from ((path, [[-3, -1, 0], [1, -1, 0], corner]) for _, corner in ends(schema["items"]))
    elif "items" in schema:
        for variant in schema["items"].get("anyOf", [schema["items"]]):
            keys = variant.get("properties", {}).items()
            selector = {key: words(s)[0] for key, s in keys
                        if "anyOf" in schema["items"] and len(words(s)) == 1}
            yield from ends(variant, path + ((selector, tuple(key for key, _ in keys)),))
    elif "boolean" in schema.get("type", []) and "properties" not in schema:
        yield from ((path, flag) for flag in (False, True))
    for variant in schema.get("anyOf", [schema]):
        for key, inner in variant.get("properties", {}).items():
            yield from ends(inner, path + (key,))


def item_for(items, selector, keys, kind):
    """The last item that the selector fits, or a new one."""
    for item in reversed(items):
        if all(item.get(key) == word for key, word in selector.items()):
            return item
    x, y, z = IN_THE_WAY.get(kind, [0, 0, 0])
    places = {"center": [x, y, z], "position": [x, y, z], "from": [x - 1, y, z], "to": [x + 1, y, z],
              "file": "cube.obj", "points": [[x - 1, y - 1], [x + 1, y - 1], [x, y + 1]]}
    items.append({**selector, **{key: places[key] for key in keys if selector and key in places}})
    if "velocity" in keys:  # another ball, which must not start in the ground
        items[-1]["position"] = [x, y, z + 5]
    return items[-1]


def changed(scenario, changes):
    scenario = copy.deepcopy(scenario)
    for path, value in changes:
        node = scenario
        for key, following in zip(path, path[1:]):
            if isinstance(key, tuple):
                node = item_for(node, *key, scenario["kind"])
                continue
            form = list if isinstance(following, tuple) else dict
            if not isinstance(node.get(key), form):
                node[key] = form()
            node = node[key]
        node[path[-1]] = value
        if len(path) > 1 and path[-2] == "motion":
            slides = path[-1] in ("swing", "period")
            node.update({**({"swing": [0.1, 0, 0], "period": 2} if slides else {"rate_deg": 30}), **node})
        if len(path) > 1 and path[-2] in ("drag_table", "lift_table"):
            node.update({"by": "speed", "points": [[0, 0.5], [20, 0.2]], **node})
    # A few frames will do, however long the run.
    sim = scenario.setdefault("sim", {})
    if any(path == ("sim", "fps") for path, _ in changes):
        sim["max_time"] = min(sim.get("max_time", 30), 1000 / sim["fps"])
    else:
        sim["fps"] = max(0.001, 30 / max(sim.get("max_time", 30), 1))
    return scenario


def one_run_of(path):
    scenario = json.loads(ask("check", "--resolved", path))
    return {key: value for key, value in scenario.items() if key not in GENERAL_KEYS}


def bases(kind, folder):
    """Scenarios to change: the starter, the bare kind and the examples."""
    (folder / "cube.obj").write_text(CUBE)
    (folder / "starter.json").write_bytes(ask("init", kind))
    examples = [one_run_of(path) for path in sorted((ROOT / "scenarios").rglob("*.json"))
                if re.search(rf'"kind":\s*"{kind}"', path.read_text())]
    return [one_run_of(folder / "starter.json"), {"kind": kind}, *examples]


class Fault(Exception):
    pass


def lacks_a_value(frames):
    """The writer leaves NaN out. Only a pixel may be missing, or a reading on a body that has no sensors."""
    def optional(column, body):
        return column in ("px", "py") or (column.startswith("sensor_") and body != "kart")

    lines = frames.splitlines()
    gapped = (line for line in lines[1:] if ",," in line or line.endswith(","))
    return any(not cell and not optional(column, row["body"])
               for row in csv.DictReader([*lines[:1], *gapped]) for column, cell in row.items())


def trial(scenario, folder):
    """Runs the scenario, and gives its refusal or None. Raises Fault."""
    def run(*tables):
        command = capped(CAROM, "run", "-", "-q", "--threads", 1, *tables, seconds=20, file_bytes=TABLE_BYTES)
        return subprocess.run(command, cwd=folder, input=json.dumps(scenario), text=True, capture_output=True)

    done = run("--frames", "frames.csv", "--events", "events.csv")
    recorded = done.returncode == 0
    if "File too large" in done.stderr or (WINDOWS and done.returncode == -signal.SIGXFSZ):
        done = run()
    if done.returncode == 2 and re.match(r"[^\n]*(stdin(:\d+)?: [a-z_.0-9]+|\.\w+:\d+): ", done.stderr):
        return done.stderr
    if done.returncode == -signal.SIGKILL:
        raise Fault("ran out of CPU time")
    if done.returncode != 0:
        raise Fault(f"ended with status {done.returncode} {done.stderr}")
    frames, events = ((folder / name).read_text() if recorded else ""
                      for name in ("frames.csv", "events.csv"))
    if any(re.search(r",-?(nan|inf)(,|$)", table, re.M) for table in (done.stdout, frames, events)):
        raise Fault("a table holds NaN or inf")
    if lacks_a_value(frames) or re.search(r"^\d+,,", events, re.M):
        raise Fault("a frame or an event has an empty cell")
    return None


def combinations(kind, schema, scenarios, seed):
    """An endless seeded series of (changes, scenario)."""
    chance = random.Random(f"{kind} {seed}")
    groups = {}
    for path, value in ends(schema):
        groups.setdefault(path[0], {}).setdefault(repr(path), []).append((path, value))
    while True:
        picked = [chance.choice(list(chance.choice(list(groups.values())).values()))
                  for _ in range(chance.randint(2, 7))]
        changes = [chance.choice(values) for values in picked]
        yield changes, changed(chance.choice(scenarios), changes)


def describe(changes):
    def word(key):
        return key if isinstance(key, str) else "N" + "".join(f"({picked})" for picked in key[0].values())

    return ", ".join(".".join(map(word, path)) + f"={json.dumps(value)}" for path, value in changes)


def main(seconds, seed="0", *names):
    faults = refused = trials = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        series = [combinations(kind, schema, bases(kind, folder), seed)
                  for kind, schema in kinds().items() if kind in names or not names]
        deadline = time.monotonic() + float(seconds)
        while time.monotonic() < deadline:
            changes, scenario = next(series[trials % len(series)])
            trials += 1
            try:
                refused += bool(trial(scenario, folder))
            except Fault as fault:
                faults += 1
                print(f"{scenario['kind']} with {describe(changes)}: {fault}\n{json.dumps(scenario)}",
                      flush=True)
    print(f"ends: {trials} scenarios, {refused} refused, {faults} faults")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
