import re
from xml.etree import ElementTree

import pytest

SHOTS = {"kind": "basketball", "noise": {"shot.speed": {"normal": 0.1}}, "samples": 12}


def changed(**changes):
    return {**SHOTS, **changes}


@pytest.fixture
def golden(carom):
    """The golden file of shots.json, freshly recorded."""
    carom("golden", "record", carom.write("shots.json", SHOTS), "--detail", 2)
    return carom.folder / "shots.golden"


def verify(carom, *args, status=0):
    done = carom("golden", "verify", "shots.json", *args, status=status)
    return done.stdout + done.stderr


def test_it_holds_the_rows_that_run_writes(carom, golden):
    lines = golden.read_text().splitlines()
    tables = [("outcome", "-o", "0-11"), ("event", "--events", "0-1"), ("frame", "--frames", "0-1")]
    for tag, table, runs in tables:
        rows = carom("run", "shots.json", table, "-", "--runs", runs, "--no-header").stdout.splitlines()
        assert [line.split()[1] for line in lines if line.startswith(tag + " ")] == rows
    assert "12 runs" in verify(carom)


def test_the_bytes_do_not_depend_on_threads_or_lanes(carom):
    files = set()
    for name, flags in [("a", ["--threads", 1]), ("b", ["--threads", 7]), ("c", ["--simd", "off"])]:
        carom("golden", "record", carom.write(name + ".json", changed(samples=600)), "--detail", 80, *flags)
        files.add((carom.folder / (name + ".golden")).read_bytes())
    assert len(files) == 1


def test_a_tiny_change_fails_unless_tolerated(carom, golden):
    carom.write("shots.json", changed(world={"gravity": 9.80665 + 1e-12}))
    report = verify(carom, status=1)
    place = "first: +frames, run 0, t = 0, body ball, "
    first = re.search(place + r"column (\w+): (\S+) when recorded, (\S+) now", report)
    assert 0 < abs(float(first[2]) - float(first[3])) < 1e-11
    assert "largest:" in report and "0 outcomes flipped" in report
    rerun = re.search("rerun: +carom (.*)", report)[1]
    assert first[3] in carom(*rerun.split()).stdout
    assert "digests were skipped" in verify(carom, "--atol", "1e-3")


def test_flips_are_counted_whatever_the_tolerance(carom, golden):
    before = carom.table("shots.json")
    after = carom.table(carom.write("shots.json", changed(shot={"aim": {"depth": 0.2}})))
    flips = [(a["made"], b["made"]) for a, b in zip(before, after)]
    lost, gained = flips.count(("1", "0")), flips.count(("0", "1"))
    assert lost + gained > 0
    report = verify(carom, "--atol", 1e9, status=1)
    assert f"{lost} from made to missed, {gained} from missed to made" in report


def test_digests_notice_frames_that_were_not_kept(carom):
    carom("golden", "record", carom.write("shots.json", SHOTS), "--detail", 0)
    carom.write("shots.json", changed(sim={"fps": 50}))
    assert "frames, run 0, digest" in verify(carom, status=1)
    verify(carom, "--rtol", 1e-15)


def test_digests_notice_the_events_of_a_late_run(carom):
    def scenario(name):
        return {"kind": "kart", "controls": [{"t": 0, "throttle": 1}], "sim": {"max_time": 2},
                "table": [{"heading_deg": 180}] * 1200 + [{"heading_deg": 0}],
                "obstacles": [{"name": name, "shape": "box", "center": [4, 0, 0], "size": [1, 1, 1]}]}
    carom("golden", "record", carom.write("shots.json", scenario("pillar")))
    carom.write("shots.json", scenario("post"))
    assert "events, run 1200, digest" in verify(carom, status=1)


@pytest.mark.parametrize("samples", [11, 13])
def test_a_batch_of_another_size_differs(carom, golden, samples):
    carom.write("shots.json", changed(samples=samples))
    assert f"had 12 runs and now has {samples}" in verify(carom, status=1)


def test_only_recorded_columns_are_compared(carom):
    table = [{"speed": 7.3, "who": 'A "b",\nc \\', "note": "=1"}, {"speed": 7.4, "who": "Zoë", "note": ""}]
    carom.write("shots.json", {"kind": "basketball", "table": [{"speed": 7.3}, {"speed": 7.4}]})
    carom("golden", "record", "shots.json")
    carom.write("shots.json", {"kind": "basketball", "table": table, "keep": ["who", "note"]})
    verify(carom)
    carom("golden", "record", "shots.json", "--update")
    verify(carom)
    carom.write("shots.json", {"kind": "basketball", "table": [{"speed": 7.3}, {"speed": 7.4}]})
    assert "column who of the outcomes is no longer written" in verify(carom, status=1)


def test_record_replaces_only_on_request(carom, golden):
    old = golden.read_bytes()
    assert "unchanged" in carom("golden", "record", "shots.json").stdout
    carom.write("shots.json", changed(seed=1))
    assert "--update" in carom("golden", "record", "shots.json", status=1).stdout
    assert golden.read_bytes() == old
    carom("golden", "record", "shots.json", "--update")
    verify(carom)


def test_one_changed_run_changes_its_own_line_and_its_key(carom):
    versions = []
    for speed in (7.3, 7.35):
        carom.write("shots.json", {"kind": "basketball", "sweep": {"shot.speed": [7.1, 7.2, speed, 7.4]}})
        carom("golden", "record", "shots.json", "--detail", 1, "--update")
        versions.append(set((carom.folder / "shots.golden").read_text().splitlines()))
    assert sorted(line[:10] for line in versions[1] - versions[0]) == ["key sweep.", "outcome 2,"]


@pytest.mark.parametrize("end,encoding", [("\r\n", "utf-8"), ("\r", "utf-8-sig"), (" \r\n", "utf-16")])
def test_it_survives_a_checkout(carom, golden, end, encoding):
    golden.write_bytes(golden.read_text().rstrip().replace("\n", end).encode(encoding))
    verify(carom)
    assert "unchanged" in carom("golden", "record", "shots.json").stdout


def test_damage_is_refused_with_its_line(carom, golden):
    lines = golden.read_text().splitlines(keepends=True)
    first_outcome = next(i for i, line in enumerate(lines) if line.startswith("outcome "))
    for i in [2, 3, 6, 7, 40, 100, first_outcome - 1, first_outcome, len(lines) - 2, len(lines) - 1]:
        before, line, after = lines[:i], lines[i], lines[i + 1:]
        edited = line[:5] + chr(ord(line[5]) ^ 1) + line[6:]
        for damaged, places in [(before + [edited] + after, [i + 1]), (before + after, [i, i + 1]),
                                (before, [i]), (before + [line[:-4]], [i + 1]),
                                (before + [line, line] + after, [i + 2])]:
            golden.write_text("".join(damaged))
            message = verify(carom, "--atol", 1e9, status=2)
            assert int(re.search(r"shots\.golden:(\d+): ", message)[1]) in places
    golden.write_text("")
    assert "shots.golden:1: " in verify(carom, status=2)
    carom("golden", "record", "shots.json", status=2)
    carom("golden", "record", "shots.json", "--update")
    verify(carom)


def test_a_newer_format_is_refused(carom, golden):
    golden.write_text(golden.read_text().replace("format 2", "format 3", 1))
    assert "shots.golden:1: this golden file has format 3, which is newer" in verify(carom, status=2)


def test_another_revision_is_still_compared(carom, golden):
    golden.write_text(re.sub(r"revision \d+", "revision 0", golden.read_text()))
    assert re.search("revision differs.* 0 outcomes changed", verify(carom))
    carom.write("shots.json", changed(seed=1))
    assert re.search("revision differs.* 12 outcomes changed", verify(carom, status=1))


def test_a_folder_is_gone_through_to_its_end(carom):
    for name in ["a <&>", "b", "c", "deep/d", "gone"]:
        carom.write(f"set/{name}.json", {"kind": "basketball"})
    carom.write("set/table.json", [{"kind": "not a scenario"}])
    carom.write("set/settings.json", {"editor": {"kind": "not one either"}})
    carom("golden", "record", "set")
    (carom.folder / "set/gone.json").unlink()
    assert "ORPHAN set/gone.golden" in carom("golden", "verify", "set").stdout
    assert "ORPHAN" in carom("golden", "verify", "set", "--strict", "--junit", "out.xml", status=1).stdout
    assert 'failures="1" errors="0" skipped="0"' in (carom.folder / "out.xml").read_text()

    carom.write("set/a <&>.json", {"kind": "basketball", "shot": {"backspin_hz": 1}})
    (carom.folder / "set/b.golden").unlink()
    report = carom("golden", "verify", "set", status=1).stdout
    assert "carom run 'set/a <&>.json' --runs 0" in report and "set/b.golden is missing" in report

    carom.write("set/c.json", '{"kind": "basketball"')
    carom("golden", "verify", "set", "--junit", "out.xml", status=2)
    cases = ElementTree.parse(carom.folder / "out.xml").iter("testcase")
    assert {case.get("name"): [child.tag for child in case] for case in cases} == {
        "set/a <&>.json": ["failure"], "set/b.json": ["failure"], "set/c.json": ["error"],
        "set/deep/d.json": [], "set/gone.golden": ["skipped"]}


def test_links_to_folders_are_followed_once(carom):
    for name in ["suite/deep/near.json", "other/far.json", "outside.json"]:
        carom("golden", "record", carom.write(name, {"kind": "basketball"}))
    for link, target in [("linked", "../other"), ("again", "deep"), ("up", ".."), ("self", "self"),
                         ("deep/top", ".."), ("../other/back", "../suite")]:
        (carom.folder / "suite" / link).symlink_to(target)
    assert re.findall(r"ok (\S+):", carom("golden", "verify", "suite").stdout) == [
        "suite/deep/near.json", "suite/linked/far.json"]
    carom.write("other/far.json", {"kind": "basketball", "shot": {"speed": 9}})
    assert "FAILED suite/linked/far.json" in carom("golden", "verify", "suite", status=1).stdout


def test_bad_usage(carom, golden):
    (carom.folder / "empty").mkdir()
    assert "no scenario" in carom("golden", "verify", "empty", status=2).stderr
    assert "record or verify" in carom("golden", "check", "shots.json", status=2).stderr
    assert "nowhere.json" in carom("golden", "verify", "nowhere.json", status=2).stderr
    for flags in (["--update"], ["--atol", "-1"], ["--rtol", "nan"], ["--junit", "shots.golden"]):
        assert flags[0] in verify(carom, *flags, status=2)
    verify(carom)
