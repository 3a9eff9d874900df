"""Which runs a batch has: tables, sweeps, noise and their order."""
import json
import statistics
from decimal import Decimal

import pytest

SHOT = {"kind": "basketball"}
NOISY = {**SHOT, "noise": {"shot.speed": {"normal": 0.1}, "shot.azimuth_deg": {"uniform": 2}}}


def column(rows, name):
    return [row[name] for row in rows]


def results(row):
    names = list(row)
    return {name: row[name] for name in names[names.index("made"):]}


def test_rows_then_sorted_paths_then_samples(carom):
    rows = carom.table({**NOISY, "table": [{"shot.position.0": 3}, {"shot.position.0": 5}], "samples": 2,
                        "sweep": {"shot.elevation_deg": [50, 60], "ball.drag": [0.4, 0]}})
    assert list(rows[0])[:11] == ["run", "row", "sample", "shot.position.0", "ball.drag",
                                  "shot.elevation_deg", "noise.shot.azimuth_deg", "noise.shot.speed",
                                  "made", "result", "time"]
    assert column(rows, "run") == [str(i) for i in range(16)]
    assert [(r["row"], r["ball.drag"], r["shot.elevation_deg"], r["sample"]) for r in rows] == [
        (a, b, c, d) for a in "01" for b in ("0.4", "0.0") for c in ("50.0", "60.0") for d in "01"]


@pytest.mark.parametrize("start, end, step, count", [
    ("7", "7.6", "0.1", 7), ("0.3", "-0.3", "-0.1", 7), ("0", "1", "0.3", 4), ("2", "2", "1", 1),
    ("-1.15", "1.15", "0.01", 231), ("0", "3e-9", "1e-9", 4)])
def test_ranges_are_exact_decimals(carom, start, end, step, count):
    rows = carom.table(SHOT, "--sweep", f"shot.sidespin_hz={start}:{end}:{step}")
    assert [Decimal(text) for text in column(rows, "shot.sidespin_hz")] == [
        Decimal(start) + i * Decimal(step) for i in range(count)]


def test_a_computed_step_still_reaches_the_end(carom):
    for step in 1 / 3, 0.3333333333334333:
        assert column(carom.table(SHOT, "--sweep", f"ball.grip=0:1:{step}"), "ball.grip")[3:] == ["1.0"]


@pytest.mark.parametrize("path, values", [
    ("league", ["wnba", "nba", "fiba"]), ("hoop.height", ["3", "2.5"]), ("hoop.bracket", ["true", "false"]),
    ("shot.position", ["[5,1,2]", "[3,0,2]"]), ("shot.speed", ["7.5", "null"]), ("floor.bounces", ["2", "0"]),
    ("sim.integrator", ["euler", "rk4"]), ("board", ["false", '{"restitution":0.1,"width":1}']),
    ("seed", ["4", "0"]), ("noise.shot.speed.normal", ["0.3", "0"]), ("shot.aim.depth", ["0.2", "0"])])
def test_sweeping_or_tabling_a_value_is_setting_it(carom, path, values):
    wanted = [results(row) for value in values
              for row in carom.table(NOISY, "--set", f"{path}={value}", "--samples", 5)]
    swept = carom.table(NOISY, "--sweep", f"{path}={','.join(values)}", "--samples", 5)
    assert [results(row) for row in swept] == wanted
    cell = values[0].replace('"', '""')
    tabled = carom.table(NOISY, "--table", carom.write("t.csv", f'{path}\n"{cell}"\n'), "--samples", 5)
    assert [results(row) for row in tabled] == wanted[:5]


def test_more_structures_than_a_worker_keeps(carom):
    places = [f"[{3 + i / 10},0,2]" for i in range(20)]
    rows = carom.table(SHOT, "--sweep", "ball.drag=0.5,0.5", "--sweep", f"shot.position={','.join(places)}")
    assert [results(row) for row in rows[:20]] == [results(row) for row in rows[20:]]
    assert len(set(column(rows, "speed"))) == 20


def test_table_columns_by_their_ends_units_and_empty_cells(carom):
    carom.write("t.csv", "Speed (ft/s),Elevation (deg),id,result\n24,50,007,=1+1\n,,b,x\n")
    carom.write("s.json", {**SHOT, "table": "t.csv", "keep": ["id"]})
    assert 'column "Speed (ft/s)" is shot.speed' in carom("run", "s.json", "--keep", "result").stderr
    given, blank = carom.table("s.json", "--keep", "result")
    assert (given["shot.speed"], given["speed"], given["elevation_deg"]) == ("7.3152", "7.3152", "50.0")
    assert (given["id"], given["table.result"]) == ("007", "'=1+1")
    assert (blank["shot.speed"], blank["shot.elevation_deg"]) == ("", "52.0")
    assert results(blank) == results(carom.table(SHOT)[0])


def test_a_sweep_overrides_the_table_which_overrides_set(carom):
    scenario = {**SHOT, "table": [{"speed": 6, "elevation_deg": 40}]}
    row, = carom.table(scenario, "--sweep", "shot.speed=8", "--set", "shot.elevation_deg=70")
    assert (row["shot.speed"], row["speed"], row["elevation_deg"]) == ("8.0", "8.0", "40.0")


@pytest.mark.parametrize("table, words", [
    ("speed,shooter\n7,ann\n", ["t.csv:1", "shooter", "--keep"]),
    ("friction\n0.5\n", ["ambiguous", "hoop.friction", "floor.friction"]),
    ("speed,shot.speed\n7,7\n", ["second column"]),
    ("speed\n" + "7\n" * 70000 + "-7\n", ["t.csv:70002", "shot.speed", "-7", "from 0"]),
    ("speed\n7\nfast\n", ["t.csv:3", "fast"]),
    ("speed (kg)\n7\n", ["kg", "m/s"]),
    ("league\nnba\nnbl\n", ["t.csv:3", "nbl"]),
    ("position.0,position.2\n4,2\n-0.4,3.4\n4,2\n", ["t.csv:3", "shot.position"]),
    ("speed\n", ["no rows"]),
], ids=range(9))
def test_a_bad_table_is_refused_before_any_output(carom, table, words):
    carom.write("s.json", SHOT)
    done = carom("run", "s.json", "--table", carom.write("t.csv", table), status=2)
    assert all(word in done.stderr for word in words), done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize("args, word", [
    (["--sweep", "shot.speed=7:8:0"], "positive"),
    (["--sweep", "shot.speed=8:7:0.1"], "negative"),
    (["--sweep", "shot.speed=7:8"], "FROM:TO:STEP"),
    (["--sweep", "shot.speed=0:8:1e-12"], "at most"),
    (["--sweep", "shot.speed=-1:8:1"], "from 0"),
    (["--sweep", "shot.speed=7,x"], '"x"'),
    (["--sweep", "speed=7,8"], "shot.speed"),
    (["--sweep", "shot.sped=7,8"], "speed"),
    (["--sweep", "league=1:2:1"], "list of values"),
    (["--sweep", "shot.speed=0:9:1e-6", "--sweep", "ball.drag=0:1:1e-6", "--samples", "1e9"], "limit"),
    (["--noise", "shot.sped=normal:1"], "shot.speed"),
    (["--noise", "shot.speed=normal:-1"], "from 0"),
    (["--noise", "shot.speed=poisson:1"], "uniform"),
    (["--noise", "sim.end_height=normal:1"], "unset"),
    (["--noise", "league=normal:1"], "not a number"),
    (["--noise", "floor.bounces=normal:1"], "whole number"),
    (["--noise", "shot.position=normal:1"], "shot.position.0"),
    (["--table", "scenario.json"], "the scenario itself"),
    (["--keep", "who"], "--table"),
    (["--runs", "1"], "runs 0 to 0"),
    (["--runs", "3-1"], "rising"),
])
def test_bad_batches(carom, args, word):
    assert word in carom.error(SHOT, *args)


def test_draws_have_their_distribution_and_are_added(carom):
    rows = carom.table({**NOISY, "shot": {"speed": 7}}, "--samples", 4000)
    normal, uniform = ([float(x) for x in column(rows, f"noise.shot.{k}")] for k in ("speed", "azimuth_deg"))
    assert statistics.stdev(normal) == pytest.approx(0.1, rel=0.04)
    assert statistics.stdev(uniform) == pytest.approx(2 / 3**0.5, rel=0.04)
    assert max(map(abs, uniform)) < 2 and abs(statistics.correlation(normal, uniform)) < 0.05
    assert [float(x) for x in column(rows, "speed")] == [7 + draw for draw in normal]


def test_relative_noise_follows_the_aim(carom):
    aimed = float(carom.table(SHOT)[0]["speed"])
    for row in carom.table(SHOT, "--noise", "shot.speed=normal:2%", "--samples", 5):
        assert float(row["speed"]) == pytest.approx(aimed * (1 + float(row["noise.shot.speed"])), abs=1e-12)


def test_a_draw_depends_only_on_seed_row_sample_and_path(carom):
    def draws(scenario, *args):
        return column(carom.table(scenario, *args), "noise.shot.speed")

    three = draws(NOISY, "--samples", 3)
    assert draws(NOISY, "--samples", 9)[:3] == three
    others = ["--sweep", "ball.drag=0,1", "--noise", "ball.mass=normal:1%"]
    assert draws(NOISY, "--samples", 3, *others) == three * 2
    assert not set(draws(NOISY, "--samples", 3, "--seed", 1)) & set(three)
    by_row = draws({**NOISY, "table": [{"drag": 0}] * 2}, "--samples", 3)
    assert by_row[:3] == three and not set(by_row[3:]) & set(three)


def test_chosen_runs_keep_their_numbers_and_results(carom):
    batch = {**NOISY, "samples": 7, "sweep": {"league": ["nba", "wnba"], "ball.drag": [0, 0.2, 0.5]}}
    rows = carom.table(batch)
    assert carom.table(batch, "--runs", "40,5-9", "--runs", "8-22") == rows[5:23] + [rows[40]]
    far, = carom.table(NOISY, "--samples", "1e15", "--runs", 10**15 - 1)
    assert far["sample"] == str(10**15 - 1)


def test_noise_that_leaves_the_range_makes_runs_invalid(carom):
    carom.write("s.json", {**SHOT, "noise": {"ball.drag": {"normal": 1}}, "samples": 200})
    rows = carom.table("s.json")
    invalid = [row for row in rows if row["result"] == "invalid"]
    assert invalid == [row for row in rows if 0.5 + float(row["noise.ball.drag"]) < 0] != []
    assert {(row["made"], row["time"], row["x"], row["points"]) for row in invalid} == {("0", "", "", "")}
    summary, = carom.table("s.json", table="--summary")
    assert int(summary["made"]) + int(summary["missed"]) == 200 - len(invalid)
    note = f"{summary['invalid']} invalid; the first is run {invalid[0]['run']}: ball.drag"
    assert int(summary["invalid"]) == len(invalid) and note in carom("run", "s.json").stderr


def test_only_what_noise_caused_is_invalid(carom):
    near = {**SHOT, "shot": {"position": [-0.2, 0.5, 3.5], "speed": 1}, "samples": 50,
            "noise": {"shot.position.0": {"normal": 0.1}}}
    assert 0 < column(carom.table(near), "result").count("invalid") < 50
    assert "shot.position" in carom.error(near, "--set", "shot.position.0=-0.3")


def test_a_bad_combination_deep_in_a_batch_leaves_the_old_file(carom):
    carom.write("t.csv", "hoop.height,position.0\n" + "3,4\n" * 1500 + "3,-0.4\n3,4\n")
    carom.write("out.csv", "old")
    scenario = {**SHOT, "shot": {"position": [4, 0, 3.4], "speed": 1}, "table": "t.csv"}
    assert "t.csv:1502" in carom.error(scenario, "-o", "out.csv")
    assert "t.csv:1502" in carom("check", "scenario.json", status=2).stderr
    assert (carom.folder / "out.csv").read_text() == "old"


def test_a_kept_column_gives_way_to_an_output_column_in_any_case(carom):
    [row] = carom.table(SHOT, "--table", carom.write("t.csv", "Made,speed\nno,7.2\n"), "--keep", "Made")
    assert (row["table.Made"], row["made"]) == ("no", "1")


def test_every_unknown_column_is_named_at_once(carom):
    message = carom.error(SHOT, "--table", carom.write("t.csv", "x,speed,Shot ID,coach\n4,7.2,1,Bo\n"))
    assert 'did you mean "shot.position.0"' in message
    assert 'Also unknown: "Shot ID", "coach"' in message


PUTTS = {"kind": "minigolf", "tee": [-9, 0], "strokes": [{"speed": 1}, {"speed": 2}, {"power": 0.2}]}


def putted(carom, first, second):
    return results(carom.table(PUTTS, "--set", f"strokes.0.speed={first}", "--set",
                               f"strokes.1.speed={second}")[0])


def test_a_star_sweeps_every_index_together_in_one_column(carom):
    carom("run", carom.write("s.json", PUTTS), "--sweep", "strokes.*.speed=0.5:1.5:1", "-o", "out.csv")
    for rows in (carom.table(PUTTS, "--sweep", "strokes.*.speed=0.5,1.5"),
                 carom.table(PUTTS, "--table", "out.csv")):
        assert column(rows, "strokes.*.speed") == ["0.5", "1.5"] and "strokes.0.speed" not in rows[0]
        assert column(rows, "x") == [putted(carom, speed, speed)["x"] for speed in (0.5, 1.5)]


def test_a_path_that_is_written_out_wins_over_a_star(carom):
    swept = carom.table(PUTTS, "--sweep", "strokes.1.speed=0.7", "--sweep", "strokes.*.speed=1.5")
    carom.write("t.csv", "strokes.1.speed,strokes.*.speed\n0.7,1.5\n")
    given = carom.table(PUTTS, "--set", "strokes.1.speed=0.7", "--set", "strokes.*.speed=1.5")
    let = carom.table(PUTTS, "--let", "strokes.1.speed=1.4/2", "--set", "strokes.*.speed=1.5")
    for (row,) in (swept, given, let, carom.table(PUTTS, "--table", "t.csv")):
        assert results(row) == putted(carom, 1.5, 0.7)


def test_set_gives_a_star_to_the_list_as_other_flags_leave_it(carom):
    flags = ("--set", "strokes.*.speed=0.4", "--set", 'strokes=[{"speed": 1}, {"speed": 2}, {"speed": 3}]')
    resolved = json.loads(carom("check", carom.write("s.json", PUTTS), "--resolved", *flags).stdout)
    assert [stroke["speed"] for stroke in resolved["strokes"]] == [0.4] * 3
    assert "fits no value" in carom.error(PUTTS, "--set", "obstacles.*.radius=1")


def test_a_star_sweeps_flags_too(carom):
    floors = {"kind": "ball", "obstacles": [{"shape": "sphere", "center": [9, 9, 9]}, {"shape": "plane"}]}
    rows = carom.table(floors, "--sweep", "obstacles.*.foul=false,true")
    assert column(rows, "result") == ["rest", "foul"]


@pytest.mark.parametrize("words, message", [
    (["obstacles.*.radius=1,2"], "must fit a value"), (["strokes.*.speed=-1,1"], "expected a number from 0"),
    (["strokes.*.speed=1,2", "--sweep", "strokes=[{}],[{},{}]"], "strokes varies as a whole"),
])
def test_a_star_that_cannot_be_swept_is_refused(carom, words, message):
    assert message in carom.error(PUTTS, "--sweep", *words)


@pytest.mark.parametrize("scenario, rated", [
    ({"kind": "ball"}, False), ({"kind": "kart"}, False), ({"kind": "ball", "goal": True}, True),
    ({"kind": "ball", "sweep": {"goal": [False, True]}}, True), ({"kind": "kart", "pickups": [{}]}, True),
])
def test_the_totals_give_a_rate_only_if_there_is_a_goal(carom, scenario, rated):
    said = carom("run", carom.write("s.json", scenario)).stderr
    assert ("rate" in said) == rated != ("with no goal" in said) and "results: " in said
