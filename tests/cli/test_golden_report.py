"""What a failure of a golden file says, and the scenario's own `expect`."""
import json
import math
import re
import shutil
import subprocess

import pytest

SHOTS = {"kind": "basketball", "noise": {"shot.speed": {"normal": 0.12}}, "samples": 60, "sim": {"fps": 2}}
DROP = {"kind": "ball", "shot": {"position": [0, 0, 1], "speed": 0}, "sim": {"max_time": 1, "fps": 2},
        "obstacles": [{"shape": "mesh", "file": "../art/mat.obj"}]}
MAT = "v -1 0 -1\nv 1 0 -1\nv 0 0 1\nf 1 2 3\n"


def report(carom, before, after, *flags, status=1):
    carom("golden", "record", carom.write("s.json", before), "--update", "--detail", 2)
    return carom("golden", "verify", carom.write("s.json", after), *flags, status=status).stdout


def causes(text):
    return re.split(r"\n +", re.search(r"\n  cause: +(.*(?:\n {11}.*)*)", text)[1])


@pytest.mark.parametrize("before, after, expected", [
    ({"hoop": {"restitution": 0.6}}, {"hoop": {"restitution": 0.62}}, ["hoop.restitution: 0.6 -> 0.62"]),
    ({}, {"world": {"gravity": 9}, "seed": 2}, ["seed: 0 -> 2", "world.gravity: 9.80665 -> 9"]),
    ({}, {"noise": {"shot.speed": {"normal": 0.2}}}, ["noise.shot.speed.normal: 0.12 -> 0.2"]),
    ({"player": {}}, {"name": "any", "world": {"gravity": 9.80665}}, ["player: {} -> (not set)"]),
    ({"table": [{"speed": 7}]}, {"table": [{"speed": 7.3}]}, ["table.0.speed: 7 -> 7.3"]),
    ({}, {"kind": "ball"}, ["the kind was basketball and is now ball"]),
])
def test_the_keys_that_changed_are_named(carom, before, after, expected):
    assert causes(report(carom, {**SHOTS, **before}, {**SHOTS, **after})) == expected


def test_a_file_is_named_if_more_than_its_line_ends_changed(carom):
    carom.write("art/mat.obj", MAT)
    carom("golden", "record", carom.write("levels/s.json", DROP))
    carom.write("art/mat.obj", MAT.replace("\n", "\r\n"))
    assert "unchanged" in carom("golden", "record", carom.folder / "levels", "--update").stdout
    carom.write("art/mat.obj", MAT.replace("v 0 0", "v 0 0.1"))
    assert causes(carom("golden", "verify", "levels", status=1).stdout) == [
        'the file "../art/mat.obj" changed']


def test_the_revision_is_a_cause_and_so_is_nothing(carom):
    texts = []
    for name, depth in [("other", 0.1), ("s", 0)]:
        carom("golden", "record", carom.write(name + ".json", {**SHOTS, "shot": {"aim": {"depth": depth}}}))
        texts.append((carom.folder / f"{name}.golden").read_text().partition("\nevent "))
    grafted = texts[1][0] + texts[0][1] + texts[0][2]
    carom.write("s.golden", grafted)
    assert causes(carom("golden", "verify", "s.json", status=1).stdout)[0].startswith("nothing in the input")
    carom.write("s.golden", re.sub(r"revision \d+", "revision 0", grafted))
    assert "revision: ball 0 -> ball" in causes(carom("golden", "verify", "s.json", status=1).stdout)[0]


def test_a_change_to_no_effect_passes(carom):
    after = {**SHOTS, "sim": {"fps": 2, "max_time": 40}}
    assert "to no effect: sim.max_time" in report(carom, SHOTS, after, status=0)
    assert "unchanged" in carom("golden", "record", "s.json").stdout


@pytest.mark.parametrize("change, verdict", [({"seed": 1}, "within"),
                                             ({"shot": {"aim": {"left": 0.13}}}, "beyond")])
def test_the_rate_the_flips_and_the_largest_changes(carom, change, verdict):
    pairs = list(zip(carom.table(SHOTS), carom.table({**SHOTS, **change})))
    text = report(carom, SHOTS, {**SHOTS, **change})
    made = [sum(int(pair[side]["made"]) for pair in pairs) for side in (0, 1)]
    flips = [(a, b) for a, b in pairs if a["made"] != b["made"]]
    lost = sum(a["made"] == "1" for a, _ in flips)
    tail = sum(math.comb(len(flips), k) for k in range(min(lost, len(flips) - lost) + 1)) / 2**len(flips)
    assert f"{made[0] / 60:.2%} -> {made[1] / 60:.2%} made ({made[0]} of 60 -> {made[1]} of 60)" in text
    assert f"{verdict} chance" in text and (2 * tail < 0.05) == (verdict == "beyond")
    assert ", ".join(f"run {a['run']} ({a['result']} -> {b['result']})" for a, b in flips[:5]) in text
    largest = {column: max((abs(float(a[column]) - float(b[column])), -int(a["run"])) for a, b in pairs
                           if a[column] and b[column])
               for column in pairs[0][0] if column not in ("made", "result", "first_hit")
               and any(a[column] and b[column] for a, b in pairs)}
    scale = {column: max([1e-6] + [abs(float(row[column])) for a, b in pairs for row in (a, b)
                                   if a[column] and b[column] and a[column] != b[column]])
             for column in largest}
    shown = re.findall(r"outcomes +(\S+) +(\S+) +run (\d+): ", text)
    assert shown == [(column, f"{size:.3g}", str(-run)) for column, (size, run)
                     in sorted(largest.items(), key=lambda item: -item[1][0] / scale[item[0]])[:3]]


def test_a_change_is_large_for_its_column_whatever_its_unit(carom):
    def shots(elevation, depth):
        return {"kind": "basketball", "table": [{"shot.elevation_deg": elevation, "shot.aim.depth": depth}]}
    shown = re.findall(r"outcomes +(\S+) +\S+ +run 0: ", report(carom, shots(50, 0.01), shots(51, 0.04)))
    assert "shot.aim.depth" in shown and "shot.elevation_deg" not in shown


def test_a_flip_without_noise_is_not_put_down_to_chance(carom):
    for before, certain in [({"kind": "basketball"}, True), (SHOTS, False)]:
        assert ("each flip is certain" in report(carom, before, {**before, "shot": {"speed": 3}})) == certain


def test_two_golden_files_give_the_same_report(carom):
    after = {**SHOTS, "world": {"gravity": 9.7}}
    verified = report(carom, SHOTS, after)
    carom("golden", "record", carom.write("new.json", after), "--detail", 5)
    for new, stdin in [("new.golden", None), ("-", (carom.folder / "new.golden").read_text())]:
        text = carom("diff", "s.golden", new, "--scenario", "s.json", stdin=stdin, status=1).stdout
        assert text.splitlines()[1:] == verified.splitlines()[1:-1]  # less the command that accepts it
    carom("golden", "record", "s.json", "--update")
    assert "match: 60 runs" in carom("diff", "new.golden", "s.golden").stdout
    table = carom.write("t.csv", "x\n1\n")
    assert "t.csv: is not a golden file" in carom("diff", "s.golden", table, status=2).stderr
    assert "for tables" in carom("diff", "s.golden", "new.golden", "--align", "t", status=2).stderr
    carom.write("new.golden", (carom.folder / "s.golden").read_text()[:-30])
    assert "damaged" in carom("diff", "s.golden", "new.golden", status=2).stderr


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_manuals_git_diff_driver(carom):
    page = (carom.root / "docs/golden.md").read_text()
    setup = re.search(r"^\$ (echo .*gitattributes)\n\$ (git config .*)", page, re.M)
    carom.write("after", {**SHOTS, "seed": 3})
    carom("golden", "record", carom.write("s.json", SHOTS))
    script = ["PATH=$(dirname $0):$PATH", "git init -q", *setup.groups(), "git add s.*", "git diff --cached",
              "cp after s.json", "carom golden record --update s.json", "git diff"]
    text = subprocess.check_output(["bash", "-ec", "\n".join(script), carom.program], cwd=carom.folder,
                                   text=True)
    assert "s.golden\nthe golden file is new" in text and "cause:   seed: 0 -> 3" in text


def test_names_stay_text_in_the_markdown(carom):
    name = "`[a](b) <i> @all\n\n# x.json"
    for who in ["Bo", "```\n<script> = 1"]:
        carom.write(name, {"kind": "basketball", "table": [{"speed": 7, who: who}], "keep": [who]})
        carom("golden", "record", name, "--report", "r.md", status=0 if who == "Bo" else 1)
    heading, _, section, _, fence, *body = (carom.folder / "r.md").read_text().splitlines()
    assert heading == "## carom golden, 1 scenario: 0 ok, 1 failed, 0 could not be read"
    assert section == "### FAILED `` `[a](b) <i> @all??# x.json ``"
    assert "<script>" in "".join(body) and [line for line in body if fence[:-4] in line] == body[-1:]
    assert "--report" in carom("golden", "verify", name, "--report", name, status=2).stderr


def test_a_scenario_states_what_must_hold(carom):
    rate = sum(int(row["made"]) for row in carom.table(SHOTS)) / 60
    level = {**SHOTS, "expect": {"rate": [rate - 0.01, rate + 0.01]}}
    carom("run", carom.write("s.json", level))
    carom("golden", "record", "s.json")
    assert json.loads(carom("check", "s.json", "--resolved").stdout)["expect"] == level["expect"]
    assert "expect: " in carom("run", "s.json", "--set", "expect.rate=[0,0.1]", status=1).stderr
    assert "not checked" in carom("run", "s.json", "--runs", 0).stderr

    old = (carom.folder / "s.golden").read_bytes()
    carom.write("s.json", {**level, "shot": {"aim": {"left": 0.3}}})
    carom("run", "s.json", status=1)
    carom("run", "s.json", "--expect", "missed")
    assert "is not met" in carom("golden", "record", "s.json", "--update", status=1).stdout
    assert (carom.folder / "s.golden").read_bytes() == old
    carom.write("s.json", {**level, "expect": "made"})
    for verb in ("verify", "record"):
        assert 'expect: "made" is not met' in carom("golden", verb, "s.json", status=1).stdout


@pytest.mark.parametrize("expect", ["won", 1, {}, {"rat": [0, 1]}, {"rate": [0.7, 0.6]}, {"rate": [60, 70]}])
def test_a_bad_expectation_is_refused(carom, expect):
    carom.write("s.json", {"kind": "basketball", "expect": expect})
    for command in (["run"], ["check"], ["golden", "record"]):
        assert re.search(r"s.json:\d+: expect", carom(*command, "s.json", status=2).stderr)
