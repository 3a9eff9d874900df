"""Putting on an open green: strokes, slopes and the cup."""
import math

import numpy
import pytest
from balls import (G, GOLF_RADIUS, NORMAL, VELOCITY, XYZ, events, frames, outcome, play, putt, roll_length,
                   vector)
from pytest import approx

ROLLING = 1.83**2 / (2 * 3.048 * G)  # of the default green
FAR_CUP = {"position": [50, 0]}


def test_the_default_putt_drops(carom):
    end = outcome(carom, {"kind": "minigolf"})
    assert (end.made, end.result, end.strokes, end.distance, end.wall_hits) == (1, "holed", 1, 0, 0)
    assert math.isnan(end.par)
    assert end.z == approx(GOLF_RADIUS - 0.1016, abs=1e-6)
    rows = events(carom, {"kind": "minigolf"})
    assert rows[rows.event == "leave"].x.iloc[0] == approx(-0.053975, abs=1e-5)
    assert rows[rows.event == "score"].t.item() == end.time


@pytest.mark.parametrize("stimp", [4, 10, 14])
def test_a_ball_at_stimp_speed_rolls_the_stimp_distance(carom, stimp):
    end = outcome(carom, putt({"speed": 1.83}, green={"stimp_ft": stimp}, tee=[0, 0], cup=FAR_CUP))
    assert (end.made, end.result) == (0, "rest")
    assert vector(end, XYZ + ["distance"]) == approx([stimp * 0.3048, 0, GOLF_RADIUS, 50 - stimp * 0.3048],
                                                     abs=2e-3)


def test_rolling_may_replace_the_stimp_speed(carom):
    assert outcome(carom, putt(green={"rolling": 0.2}, cup=FAR_CUP)).x == approx(
        -2 + 1.6**2 / (0.4 * G), abs=1e-3)


@pytest.mark.parametrize("roll, friction", [(0, 0.5), (0, 0.2), (0.5, 0.5)])
def test_a_stroke_skids_before_it_rolls(carom, roll, friction):
    rolling = 2 * (1 + 0.4 * roll) / 1.4
    skid = (4 - rolling**2) / (2 * friction * G)
    end = outcome(carom, putt({"speed": 2, "roll": roll}, green={"friction": friction}, cup=FAR_CUP))
    assert end.x + 2 == approx(skid + roll_length(rolling), abs=1e-3)


@pytest.mark.parametrize("stroke, keys, speed", [
    ({"power": 0.3}, {}, 1.5), ({"power": 1}, {"max_speed": 2}, 2), ({"power": 0.5, "max_speed": 8}, {}, 4)])
def test_power_is_a_share_of_max_speed(carom, stroke, keys, speed):
    assert vector(frames(carom, putt(stroke, **keys)), VELOCITY)[0] == approx([speed, 0, 0])


def test_a_putt_runs_straight_at_any_heading(carom):
    rows = play(carom, putt({"speed": 1.4}, tee=[0, 0], cup=FAR_CUP), "--sweep",
                "strokes.0.azimuth_deg=-180:180:7.5")
    turned_back = (rows.x + 1j * rows.y) * numpy.exp(-1j * numpy.radians(rows["strokes.0.azimuth_deg"]))
    assert abs(turned_back - turned_back[0]).max() < 1e-9
    assert turned_back[0] == approx(roll_length(1.4), abs=1e-3)


def test_each_stroke_faces_the_cup_from_where_the_last_stopped(carom):
    scenario = putt({"speed": 1, "azimuth_deg": 90}, {"speed": 1}, {"speed": 1.4}, {"speed": 3}, par=4)
    aside = numpy.array([-2, roll_length(1)])
    nearer = aside * (1 - roll_length(1) / numpy.linalg.norm(aside))
    assert vector(events(carom, scenario, only="stroke"), ["x", "y"]) == approx(
        numpy.array([[-2, 0], aside, nearer]), abs=2e-3)
    assert tuple(outcome(carom, scenario)[["result", "strokes", "par"]]) == ("holed", 3, 4)


def test_max_time_is_for_each_stroke(carom):
    scenario = putt({"speed": 1}, {"speed": 1}, {"speed": 5}, {"speed": 1}, cup=FAR_CUP, sim={"max_time": 2})
    end = outcome(carom, scenario)
    assert (end.result, end.strokes, end.time) == ("timeout", 3, approx(2 / (ROLLING * G) + 2, abs=0.08))


@pytest.mark.parametrize("share", [0.99, 1.01])
def test_a_putt_up_a_slope_barely_too_steep_comes_back(carom, share):
    slope = math.atan(share * 1.4 * ROLLING)
    rows = frames(carom, putt({"speed": 1}, green={"slope_deg": math.degrees(slope)}, tee=[0, 0],
                              cup={"position": [0, -50]}))
    climb = 1 / (2 * G * (math.sin(slope) / 1.4 + ROLLING * math.cos(slope)))
    assert rows.y.min() - rows.y[0] == approx(-climb * math.cos(slope), abs=1e-3)
    assert (rows.y.iloc[-1] > rows.y.min() + 1) == (share > 1)


def test_a_ball_left_on_a_steep_green_rolls_down(carom):
    end = frames(carom, putt({"speed": 0}, green={"slope_deg": 10}, sim={"max_time": 2})).iloc[-1]
    sin, cos = math.sin(math.radians(10)), math.cos(math.radians(10))
    assert vector(end, VELOCITY) == approx(2 * G * (sin / 1.4 - ROLLING * cos) * numpy.array([0, cos, -sin]))


@pytest.mark.parametrize("offset, fastest",
                         [(0, 1.629), (0.01, 1.527), (0.02, 1.297), (0.03, 1.073), (0.04, 0.665)])
def test_the_fastest_putt_that_drops_is_the_references(carom, offset, fastest):
    aside = -math.degrees(math.atan2(-offset, 0.2))
    rows = play(carom,
                putt({"azimuth_deg": aside}, tee=[-0.2, offset], green={"rolling": 0}, sim={"max_time": 3}),
                "--sweep", "strokes.0.speed=0.3:2.5:0.005")
    speeds = rows["strokes.0.speed"]
    assert speeds[rows.made == 1].max() == approx(fastest, abs=0.02)
    assert rows.made[speeds < fastest - 0.02].all()


def test_a_wider_cup_takes_a_faster_putt(carom):
    def made(**cup):
        return play(carom, putt(cup=cup, tee=[-0.3, 0]), "--sweep", "strokes.0.speed=1:3:0.02").made.sum()

    assert made(radius=0.04) < made() < made(radius=0.08)


@pytest.mark.parametrize("restitution", [0, 0.8])
def test_the_cup_has_its_own_restitution(carom, restitution):
    scenario = putt({"speed": 1}, tee=[-0.2, 0], cup={"restitution": restitution, "depth": 1},
                    green={"rolling": 0, "friction": 0}, sim={"fps": 500})
    hit = events(carom, scenario, only="impact contact").query("other == 'cup' and x > 0").iloc[0]
    after = frames(carom, scenario).query(f"t > {hit.t}").iloc[0]
    normal = vector(hit, NORMAL)
    assert vector(after, VELOCITY) @ normal == approx(restitution * hit.speed, abs=0.02)


def test_the_cups_axis_is_the_greens_normal(carom):
    normal = numpy.array([0, math.sin(math.radians(20)), math.cos(math.radians(20))])
    end = outcome(carom, putt({"speed": 0}, green={"slope_deg": 20}, tee=[1, 1.9],
                              cup={"position": [1, 2], "depth": 0.3}))
    assert end.result == "holed"
    assert vector(end, XYZ) @ normal == approx(GOLF_RADIUS - 0.3, abs=1e-6)


def test_a_putt_bounces_off_an_obstacle(carom):
    post = {"name": "post", "shape": "capsule", "from": [-1, 0, -1], "to": [-1, 0, 1], "radius": 0.1}
    touch = events(carom, putt(obstacles=[post]), only="impact").iloc[0]
    assert (touch.other, touch.x) == ("post", approx(-1.1 - GOLF_RADIUS))
    assert outcome(carom, putt(obstacles=[post])).wall_hits == 0


@pytest.mark.parametrize("scenario, words", [
    (putt({"speed": 1, "power": 0.5}), ["speed", "power"]),
    (putt({"power": 1.5}), ["strokes.0.power", "0 to 1"]),
    (putt(strokes=[]), ["strokes"]),
    (putt(tee=[1]), ["tee"]),
    (putt(green={"stimp_ft": 0}), ["green.stimp_ft"])])
def test_bad_input_is_refused_with_its_place(carom, scenario, words):
    message = carom.error(scenario)
    assert all(word in message for word in words), message
