"""How a ball is released and aimed, and what its flight reports, against closed forms."""
import json
import math

import pytest
from balls import (G, RADIUS, SPIN, VACUUM, VELOCITY, XYZ, frames, outcome, play, scaled, shot, uniform,
                   vector)
from pytest import approx

FLOOR = {"name": "floor", "shape": "plane", "point": [0, 0, -RADIUS]}
LANDING = ["flight_time", "carry", "side", "landing_speed", "landing_angle_deg"]
WHEELS = {"wheel_radius": 0.05, "top_wheel_hz": 10, "efficiency": 0.8}
HOOP = {"center": [4, 3, 2], "radius": 0.3}


def throw(keys, **others):
    return {"kind": "ball", "world": VACUUM, "shot": {"position": [0, 0, 0], **keys}, **others}


@pytest.mark.parametrize("ending", [{"obstacles": [FLOOR]}, {"sim": {"end_height": 0}}])
def test_the_landing_of_a_parabola(carom, ending):
    row = outcome(carom, throw({"position": [1, 2, 3], "speed": 10, "elevation_deg": 30, "azimuth_deg": 30},
                               **ending))
    level, down = 10 * math.cos(math.pi / 6), math.sqrt(25 + 2 * G * 3)
    time = (5 + down) / G
    assert list(row[["speed", "elevation_deg", "azimuth_deg", "apex"]]) == approx([10, 30, 30, 3 + 12.5 / G])
    assert list(row[LANDING]) == approx([time, level * time, level * time / 2, math.hypot(level, down),
                                         math.degrees(math.atan2(down, level))])
    assert (row.first_hit == "floor") == ("obstacles" in ending)


def test_a_ball_that_never_lands_has_no_carry(carom):
    row = outcome(carom, throw({"speed": 10, "elevation_deg": 90}, sim={"max_time": 0.5}))
    assert row[LANDING + ["first_hit", "miss_left", "wheel_hz"]].isna().all()
    assert row.apex == approx(5 - G / 8)


def test_side_and_the_miss_of_a_flat_goal_are_seen_from_the_shooter(carom):
    row = outcome(carom, throw({"velocity": [-1, 6, G / 2]}, goal={"center": [0, 5, 0]},
                               sim={"end_height": -G}))
    assert list(row[["miss_left", "miss_long", "side"]]) == approx([1, 1, 2])


def test_the_miss_of_an_upright_goal_is_in_its_plane(carom):
    row = outcome(carom, throw({"velocity": [4, 2, G]}, goal={"center": [4, 3, 1], "normal": [-1, 0, 0]}))
    assert list(row[["miss_left", "miss_long"]]) == approx([-1, G / 2 - 1])


def test_the_columns_are_the_same_with_and_without_lanes(carom):
    batch = throw({"speed": 7, "backspin_hz": 5}, world={}, goal={"center": [4, 0, 1]}, obstacles=[FLOOR],
                  sim={"max_time": 1.2}, samples=300,
                  noise=uniform({"shot.speed": 6, "shot.elevation_deg": 40, "shot.azimuth_deg": 20}))
    assert carom.table(batch) == carom.table(batch, "--simd", "off")


def test_a_tilted_axis_splits_the_spin_and_curves_right(carom):
    tilted = throw({"speed": 20, "total_spin_hz": 10, "spin_axis_deg": 30}, world={}, sim={"end_height": 0})
    assert vector(frames(carom, tilted), SPIN)[0] / (2 * math.pi) == approx([0, -math.sqrt(75), -5])
    assert outcome(carom, tilted).side < -0.1


@pytest.mark.parametrize("keys", [{"velocity": [3, 0, 4]},
                                  {"speed": 5, "elevation_deg": math.degrees(math.atan2(4, 3))}])
def test_the_carriers_velocity_is_added(carom, keys):
    moving = throw({**keys, "carrier_velocity": [1, 2, 3]}, sim={"max_time": 0.1})
    assert vector(frames(carom, moving), VELOCITY)[0] == approx([4, 2, 7])
    assert outcome(carom, moving).speed == approx(5)


def test_the_aim_leads_against_the_carrier(carom):
    # In one second the ball must cover (4, 0, 0), of which the carrier gives (1, 4, 0).
    keys = {"elevation_deg": math.degrees(math.atan2(G / 2, 5)), "carrier_velocity": [1, 4, 0]}
    row = outcome(carom, throw(keys, goal={"center": [4, 0, 0]}))
    assert list(row[["made", "time", "speed", "azimuth_deg"]]) == approx(
        [1, 1, math.hypot(5, G / 2), math.degrees(math.atan2(-4, 3))])


def test_wheels_give_their_mean_speed_and_the_spin_of_their_difference(carom):
    first = frames(carom, throw({"elevation_deg": 0, "launcher": {**WHEELS, "wheel_hz": 50}}))
    lower, upper = 2 * math.pi * 0.05 * 50, 2 * math.pi * 0.05 * 10
    assert vector(first, VELOCITY)[0] == approx([0.8 * (lower + upper) / 2, 0, 0])
    assert vector(first, SPIN)[0] == approx([0, -(lower - upper) / (2 * RADIUS), 0])


@pytest.mark.parametrize("scenario", [throw({"launcher": WHEELS, "elevation_deg": 60}, world={}, goal=HOOP),
                                      shot({"launcher": WHEELS, "carrier_velocity": [0, 1, 0]})])
def test_a_solved_wheel_makes_the_shot_and_a_noisy_run_can_be_written_out(carom, scenario):
    aimed = outcome(carom, scenario)
    given = outcome(carom, scenario, "--set", f"shot.launcher.wheel_hz={aimed.wheel_hz}",
                    "--set", f"shot.azimuth_deg={aimed.azimuth_deg}")
    assert aimed.made and list(given[XYZ]) == list(aimed[XYZ])

    noisy = {**scenario, "noise": uniform({"shot.launcher.wheel_hz": 2, "shot.speed": 0.2})}
    row = outcome(carom, noisy)
    written = carom("check", carom.write("n.json", noisy), "--resolved", "--runs", 0).stdout
    again = outcome(carom, json.loads(written))
    assert row.wheel_hz != aimed.wheel_hz
    assert list(again[XYZ + ["wheel_hz"]]) == list(row[XYZ + ["wheel_hz"]])


def test_the_aim_does_not_know_an_unseen_loss_in_the_wheels(carom):
    robot = throw({"launcher": WHEELS, "elevation_deg": 60}, goal=HOOP, samples=5,
                  noise={"shot.launcher.efficiency": {"uniform": 0.1, "unseen": True}})
    rows = play(carom, robot)
    assert rows.wheel_hz.nunique() == 1 and rows.speed.nunique() == 5


def test_a_top_wheel_that_alone_is_too_fast_cannot_be_aimed(carom):
    assert outcome(carom, throw({"launcher": {"top_wheel_hz": 500}}, goal=HOOP)).result == "unreachable"


@pytest.mark.parametrize("keys, words", [({"launcher": {}, "speed": 3}, "together with shot.launcher"),
                                         ({"launcher": {}}, "wheel_hz: is missing"),
                                         ({"launcher": {"wheel_hz": 1e6}}, "for these wheels")])
def test_a_launcher_that_cannot_work_is_refused(carom, keys, words):
    assert words in carom.error(throw(keys))


@pytest.mark.parametrize("preset, speed, spin", [("golf", 40, 100), ("table_tennis", 12, 60),
                                                 ("soccer", 18, 8), ("baseball", 25, 35)])
def test_the_aim_finds_where_a_real_ball_has_landed(carom, preset, speed, spin):
    base = {"kind": "ball", "ball": {"preset": preset}, "world": {"wind": [-4, 3, 0]}}
    thrown = play(carom, {**base, "sim": {"end_height": 0}, "samples": scaled(100),
                          "shot": {"speed": speed, "backspin_hz": 0},
                          "noise": uniform({"shot.speed": speed * 0.8, "shot.elevation_deg": 44,
                                            "shot.backspin_hz": spin})})
    table = [{"shot.elevation_deg": row.elevation_deg, "shot.backspin_hz": row["noise.shot.backspin_hz"],
              "goal.center.0": row.x, "goal.center.1": row.y} for _, row in thrown.iterrows()]
    assert play(carom, {**base, "goal": {"radius": 0.01}, "table": table}).made.all()
