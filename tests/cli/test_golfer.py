"""The minigolf golfer: what it plays, how its errors count, and its replay as a script."""
import json
import math

import pytest
from conftest import ROOT, release_only

TOUR = {"aim_sd_deg": 1.24, "speed_sd": 0.06}
GREEN = {"kind": "minigolf", "tee": [-2, 0], "golfer": {}}
DOGLEG = ROOT / "scenarios/minigolf/dogleg.json"
SLOWING = 1.83**2 / (2 * 10 * 0.3048)  # m/s², at a Stimp speed of 10 ft


def lane(length, width, **keys):
    corners = [[0, -width / 2, 0], [length, -width / 2, 0], [length, width / 2, 0], [0, width / 2, 0]]
    return {"kind": "minigolf", "course": {"tiles": [{"vertices": corners}]}, "tee": [0.2, 0],
            "cup": {"position": [length - 0.3, 0]}, **keys}


def water(x, y, size):
    return {"shape": "box", "center": [x, y, -0.01], "size": [*size, 0.02], "hazard": True}


def resolved(carom, scenario, *args):
    return json.loads(carom("check", carom.write("golfer.json", scenario), "--resolved", *args).stdout)


@pytest.mark.parametrize("past", [0.45, 0.1, 1])
def test_a_straight_putt_is_meant_to_run_past_the_cup_by_so_much(carom, past):
    stroke, = resolved(carom, GREEN, "--set", f"golfer.past={past}", "--runs", 0)["strokes"]
    assert stroke["azimuth_deg"] == 0
    assert stroke["speed"] == pytest.approx(math.sqrt(2 * SLOWING * (2 + past)), rel=2e-3)


def test_it_reads_the_break_from_every_side(carom):
    rows = carom.table({**GREEN, "green": {"slope_deg": 2.5}}, "--sweep", "tee=[-4,0],[3,1],[0,-3],[0.5,6]")
    assert [(row["result"], row["strokes"]) for row in rows] == [("holed", "1")] * 4


@release_only
def test_first_putts_drop_as_often_as_on_tour(carom):
    # Broadie's counts of 2018, as Gelman's case study of putting gives them: feet, tries and successes.
    counts = [(2.92, 113094, 108953), (4.94, 53659, 41106), (7.95, 33275, 16615), (11.95, 24636, 7687),
              (20.44, 28280, 4086), (32.39, 31641, 1996)]
    tees = ",".join(str(-0.3048 * feet) for feet, _, _ in counts)
    rows = carom.table({**GREEN, "golfer": {**TOUR, "max_strokes": 1}}, "--sweep", f"tee.0={tees}",
                       "--samples", 10000,
                       table="--summary")
    for row, (_, tries, successes) in zip(rows, counts, strict=True):
        assert float(row["rate"]) == pytest.approx(successes / tries, abs=0.025)
        assert int(row["picked_up"]) == int(row["missed"])


@release_only
def test_with_no_errors_it_aces_the_dogleg_and_more_error_costs_strokes(carom):
    carom.write("skills.csv", "golfer.aim_sd_deg,golfer.speed_sd\n0,0\n1.24,0.06\n6,0.25\n")
    rows = carom.table(DOGLEG, "--table", "skills.csv", "--samples", 150, "--by", "row", "--stats", "strokes",
                       "--threads", 1, table="--summary")
    means = [float(row["strokes.mean"]) for row in rows]
    assert means[0] == 1 and means[0] < means[1] < means[2] - 0.3
    assert [row["holed"] for row in rows] == ["150"] * 3


@release_only
def test_only_a_good_golfer_tries_the_causeway(carom):
    # Water lies across the lane but for 6 cm in the middle, and a broad way round at one side.
    hole = lane(3, 2, obstacles=[water(1.8, 0.515, (0.5, 0.97)), water(1.8, -0.215, (0.5, 0.37))], penalty=2)
    first = [resolved(carom, {**hole, "golfer": golfer}, "--runs", 0)["strokes"][0]["azimuth_deg"]
             for golfer in ({"aim_sd_deg": 0.1}, {"aim_sd_deg": 3, "speed_sd": 0.1})]
    assert abs(first[0]) < 1 and abs(first[1]) > 10


def test_a_penalty_is_added_and_play_goes_on_from_the_last_lie(carom):
    hole = lane(2, 2, obstacles=[water(0.2, 0.6, (0.4, 0.4))],
                strokes=[{"speed": 1.2, "azimuth_deg": 90}, {"speed": 1.4}])
    assert [(row["result"], row["strokes"]) for row in carom.table(hole, "--sweep", "penalty=0,2")] == \
        [("holed", "2"), ("holed", "4")]
    assert [(row["result"], row["strokes"]) for row in carom.table(hole)] == [("out", "1")]
    strokes = [row for row in carom.table(hole, "--set", "penalty=1", table="--events") if row["event"]
               == "stroke"]
    assert [strokes[0][key] for key in "xy"] == [strokes[1][key] for key in "xy"]


def test_a_crushed_ball_is_played_again_with_the_penalty(carom):
    press = {"shape": "box", "center": [0, 0.5, 0.4], "size": [0.6, 0.6, 0.2],
             "motion": {"swing": [0, 0, -0.3], "period": 8}}
    hole = lane(2, 2, obstacles=[press], strokes=[{"speed": 0.7, "azimuth_deg": 90}, {"speed": 1.4}])
    assert [(row["result"], row["strokes"]) for row in carom.table(hole)] == [("crushed", "1")]
    assert [(row["result"], row["strokes"]) for row in carom.table(hole, "--set", "penalty=1")] == \
        [("holed", "3")]
    events = carom.table(hole, "--set", "penalty=1", table="--events")
    assert [row["other"] for row in events if row["event"] == "penalty"] == ["crushed"]


@release_only
def test_a_play_replays_as_a_script_and_is_the_same_alone_or_in_any_batch(carom):
    gate = {"shape": "box", "center": [0.8, 0, 0.03], "size": [0.05, 0.2, 0.06],
            "motion": {"swing": [0, 0.15, 0], "period": 2}}
    hole = lane(1.6, 0.6, obstacles=[gate, water(1.1, 0.2, (0.2, 0.2))], samples=24,
                golfer={"aim_sd_deg": 7, "speed_sd": 0.2, "max_strokes": 3},
                noise={"obstacles.0.motion.phase": {"uniform": 0.5}})
    gate["motion"]["phase"] = 0.5
    rows = carom.table(hole, "--threads", 1)
    assert carom.table(hole, "--threads", 2, "--runs", "11-20") == rows[11:21]
    for result in ("holed", "picked_up"):
        row = max((row for row in rows if row["result"] == result), key=lambda row: row["strokes"])
        replay, = carom.table(resolved(carom, hole, "--runs", row["run"]))
        assert {key: row[key] for key in replay if key != "run"} == {key: replay[key] for key in replay
                                                                     if key != "run"}


def test_it_never_sees_its_draws(carom):
    # Were it to allow for them, the error of a first putt would not be that of the draw alone.
    def first_azimuth(sd):
        return resolved(carom, {**GREEN, "golfer": {"aim_sd_deg": sd}}, "--runs",
                        0)["strokes"][0]["azimuth_deg"]
    assert first_azimuth(2) != 0 and first_azimuth(4) == pytest.approx(2 * first_azimuth(2))
