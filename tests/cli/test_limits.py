"""Past each limit of docs/files.md, carom exits with 2 and states the limit, with little time and memory."""
import json
import subprocess

import pytest

from conftest import capped

MESH = {"kind": "ball", "obstacles": [{"shape": "mesh", "file": "input"}]}
COURSE = {"kind": "minigolf", "course": {"file": "input"}}
MAZE = {"kind": "kart", "maze": {"file": "input"}}
TABLE = {"kind": "basketball", "table": "input"}
WIDE = [f"c{i}" for i in range(1000)]
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 0 1\n"


def refusal(carom, *args):
    """The CPU time is capped only to catch a hang."""
    done = subprocess.run(capped(carom.program, *args, seconds=20), cwd=carom.folder, text=True,
                          capture_output=True)
    assert done.returncode == 2, done.stderr
    return done.stderr.replace(",", "")


@pytest.mark.parametrize("scenario", [MESH, COURSE, MAZE, TABLE, None])
def test_a_file_that_is_too_large(carom, scenario):
    with open(carom.folder / "input", "wb") as sparse:
        sparse.write(b" " * 2**17)
        sparse.truncate(2**30 + 1)
    path = carom.write("s.json", scenario) if scenario else "input"
    assert "input: the file is too large" in refusal(carom, "run", path)


# The scenario that names the file, what makes its content, and what the message says.
FILES = {
    "nesting": (None, lambda: '{"kind": "ball", "table": ' + "[" * 100_000, "64 levels"),
    "nesting in a table": (TABLE, lambda: '{"a":' * 100_000 + "1" + "}" * 100_000, "64 levels"),
    "values": (None, lambda: '{"kind": "ball", "keep": [' + "0," * 4_000_000 + "0]}", "4000000"),
    "scenario size": (None, lambda: '{"kind": "ball", "name": "' + "a" * 2**26 + '"}', "64 MiB"),
    "columns": (TABLE, lambda: ",".join(f"c{i}" for i in range(20_001)) + "\n" + "1," * 20_000 + "1",
                "20000"),
    "JSON columns": (TABLE, lambda: json.dumps({f"c{i}": 1 for i in range(20_001)}), "20000"),
    "cells": ({**TABLE, "keep": WIDE}, lambda: ",".join(WIDE) + "\n" + "," * 999 + "\n1" * 200_000,
              "200000000"),
    "controls": ({"kind": "kart", "controls": "input"}, lambda: "t\n" + "1\n" * 2_000_001, "2000000"),
    "triangles": (MESH, lambda: TRIANGLE + ("f" + " 1 2 3" * 334 + "\n") * 5001, "5000000"),
    "corners of a face": (MESH, lambda: TRIANGLE + "f" + " 1 2 3" * 667, "2000"),
    "coordinate": (MESH, lambda: TRIANGLE + "v 2e9 0 0\nf 1 2 4\n", "1e9"),
    "maze width": (MAZE, lambda: "\n".join(["o---" * 1025 + "o", "|   " * 1025 + "|", "o---" * 1025 + "o"]),
                   "1024"),
    "maze height": (MAZE, lambda: "o---o\n|   |\n" * 1025 + "o---o\n", "1024"),
    "corners of a tile": (COURSE, lambda: "tile 1 1001" + " 0" * 4004, "1000"),
    "obstacles": (None, lambda: json.dumps({"kind": "ball", "obstacles": [{}] * 200_001}), "200000"),
    "pickups": (None, lambda: json.dumps({"kind": "kart", "pickups": [{}] * 100_001}), "100000"),
}


@pytest.mark.parametrize("limit", FILES)
def test_a_limit_of_a_file(carom, limit):
    scenario, content, stated = FILES[limit]
    carom.write("input", content())
    assert stated in refusal(carom, "run", carom.write("s.json", scenario) if scenario else "input")


@pytest.mark.parametrize("opening,between,closing", [("[", ", ", "]"), ("", " ", ""), ("", "\r", "\r")])
def test_many_json_rows_with_no_line_feed_are_within_the_limits(carom, opening, between, closing):
    """json.dump and pandas write a whole table on one line. The CPU time is capped only to catch a hang."""
    numbers = [str(i) for i in range(200_000)]
    carom.write("input", opening + between.join(f'{{"shot": {i}}}' for i in numbers) + closing)
    done = subprocess.run(capped(carom.program, "table", "input", seconds=20), cwd=carom.folder, text=True,
                          capture_output=True, check=True)
    assert done.stdout.split() == ["shot", *numbers]


@pytest.mark.parametrize("kind,words,stated", [
    ("ball", "run --samples 1000000000000001", "1000000000000000"),
    ("ball", "run --samples 1e15 --sweep shot.speed=1,2", "1000000000000000"),
    ("ball", "run --sweep shot.speed=0:1:1e-8", "100000000"),
    ("ball", "run --shard 1/1000001", "1000000"),
    ("ball", "run --threads 513", "512"),
    ("ball", "run --set sim.fps=2000 --set sim.max_time=1e6 --frames -", "1000000000"),
    ("ball", "run --sweep ball.drag=0,1 --sweep shot.speed=0:5:1e-6 --summary - --by shot.speed", "4000000"),
    ("ball", "solve --for shot.speed=1:2 --steps 100000001", "100000000"),
    ("bubbles", "run --set bubbles.count=1000001", "1000000"),
    ("bubbles", "run --set bubbles.speed=1000 --set sim.max_time=1e6", "2000000000"),
])
def test_a_limit_of_a_batch(carom, kind, words, stated):
    assert stated in refusal(carom, *words.split(), carom.write("s.json", {"kind": kind}))
