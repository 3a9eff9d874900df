"""The basketball kind's court, aim, results and columns."""
import math

import numpy
import pytest
from balls import (G, RADIUS, RING, RING_HEIGHT, SPIN, VACUUM, VELOCITY, XYZ, events, frames, outcome, play,
                   shot, vector)
from pytest import approx

FOOT = 0.3048
INCH = 0.0254
OUNCE = 0.028349523


def straight(position, velocity, **court):
    """A shot that nothing bends."""
    return shot({"position": position, "velocity": velocity, "backspin_hz": 0},
                world={"gravity": 0, "air_density": 0}, **court)


def test_a_swish_in_a_vacuum_has_its_closed_form_columns(carom):
    end = outcome(carom, shot(world=VACUUM))
    slope = math.tan(math.radians(52))
    flight = math.sqrt(2 * (4.03 * slope - (3.048 - 2.13)) / G)
    ahead = 4.03 / flight
    up = ahead * slope
    assert (end.made, end.result, end.points) == (1, "swish", 2)
    assert (end.speed, end.elevation_deg, end.azimuth_deg) == approx((math.hypot(ahead, up), 52, 0), abs=1e-5)
    assert end.apex == approx(2.13 + up**2 / (2 * G), abs=1e-5)
    assert (end.entry_depth, end.entry_left) == approx((0.03, 0), abs=1e-5)
    assert end.entry_angle_deg == approx(math.degrees(math.atan2(G * flight - up, ahead)), abs=1e-3)


def test_an_airball_ends_on_the_floor(carom):
    end = outcome(carom, shot({"speed": 3, "elevation_deg": 0, "azimuth_deg": 90}, world=VACUUM))
    fall = math.sqrt(2 * (2.13 - RADIUS) / G)
    assert (end.made, end.result, end.points, end.first_hit) == (0, "airball", 0, "floor")
    assert (end.time, end.x, end.y, end.z) == approx((fall, 4, -3 * fall, RADIUS), abs=1e-6)
    assert end[["board_y", "board_z", "entry_depth", "entry_left", "entry_angle_deg"]].isna().all()


@pytest.mark.parametrize("keys, result, first_hit", [
    ({"aim": {"depth": 0.13}}, "rim_in", "rim"),
    ({"aim": {"left": 0.3}}, "rim_out", "rim"),
    ({"position": [2.2, 2.2, 2.2], "aim": {"board": [0.2, 3.45]}}, "bank_in", "board"),
    ({"aim": {"board": [0.7, 3.6]}}, "board_out", "board"),
    ({"aim": {"depth": -1}}, "airball", "floor")])
def test_a_result_names_what_was_touched(carom, keys, result, first_hit):
    end = outcome(carom, shot(keys))
    touched = list(events(carom, shot(keys), only="impact contact").other)
    assert (end.result, end.first_hit, end.made) == (result, first_hit, result.endswith("_in"))
    assert (end.rim_hits, end.board_hits) == (touched.count("rim"), touched.count("board"))


@pytest.mark.parametrize("keys", [
    {"elevation_deg": 10}, {"elevation_deg": 20}, {"aim": {"board": [0, 9]}, "elevation_deg": 30}])
def test_an_aim_with_no_solution_is_unreachable(carom, keys):
    end = outcome(carom, shot(keys))
    assert (end.made, end.result, end.points) == (0, "unreachable", 0)


def test_a_shot_ends_at_max_time_or_end_height(carom):
    assert tuple(outcome(carom, shot(sim={"max_time": 0.5}))[["result", "time"]]) == ("timeout", 0.5)
    end = outcome(carom, shot(sim={"end_height": 2.5}))
    assert (end.result, end.z) == ("swish", approx(2.5))


def test_the_floor_gives_its_bounces(carom):
    rows = events(carom, shot({"velocity": [1, 0, 0], "backspin_hz": 0}, world=VACUUM,
                              floor={"bounces": 2, "restitution": 0.5, "friction": 0}), only="impact")
    assert list(rows.speed) == approx(math.sqrt(2 * G * (2.13 - RADIUS)) * numpy.array([1, 0.5, 0.25]))
    assert list(rows.x) == approx(list(4 + rows.t))


@pytest.mark.parametrize("position", [[4, 0, 2.13], [0, -6.8, 2.3], [-0.2, 2, 2], [20, 5, 1.8]])
@pytest.mark.parametrize("aim", [{}, {"entry_angle_deg": 55}])
def test_the_aim_holds_in_wind_and_with_sidespin(carom, position, aim):
    scenario = shot({"position": position, "elevation_deg": 66, "sidespin_hz": 1,
                     "aim": {"depth": -0.02, "left": 0.04, **aim}}, world={"wind": [1, 2, 0]}, board=False)
    end = outcome(carom, scenario)
    assert (end.entry_depth, end.entry_left) == approx((-0.02, 0.04), abs=1e-5)
    assert (end.entry_angle_deg if aim else end.elevation_deg) == approx(55 if aim else 66, abs=1e-3)

    arrival = frames(carom, scenario, "--set", "sim.fps=500").query("vz < 0")[::-1]
    ahead = -numpy.array(position[:2]) / math.hypot(*position[:2])
    assert [numpy.interp(3.048, arrival.z, arrival[axis]) for axis in "xy"] == approx(
        -0.02 * ahead + 0.04 * numpy.array([-ahead[1], ahead[0]]), abs=1e-4)


def test_a_bank_shot_touches_the_board_where_it_is_aimed(carom):
    end = outcome(carom, shot({"position": [3, -2, 2], "aim": {"board": [-0.3, 3.5]}}))
    assert (end.board_y, end.board_z) == approx((-0.3, 3.5), abs=1e-5)


def test_angles_and_spins_are_as_the_shooter_sees_them(carom):
    keys = {"position": [0, 5, 2], "speed": 8, "elevation_deg": 60, "azimuth_deg": 90, "sidespin_hz": 1}
    start = frames(carom, shot(keys)).iloc[0]
    assert vector(start, VELOCITY) == approx([4, 0, 48**0.5])
    assert vector(start, SPIN) == approx([0, -6 * math.pi, 2 * math.pi])
    by_vectors = {"position": [0, 5, 2], "velocity": [4, 0, 48**0.5], "spin": list(vector(start, SPIN))}
    columns = ["speed", "elevation_deg", "azimuth_deg", "time"] + XYZ
    assert vector(outcome(carom, shot(by_vectors)),
                  columns) == approx(vector(outcome(carom, shot(keys)), columns))


def test_azimuth_turns_an_aimed_shot(carom):
    end = outcome(carom, shot({"azimuth_deg": 2}))
    assert end.entry_left == approx(4.03 * math.sin(math.radians(2)), abs=1e-5)


@pytest.mark.parametrize("limits, elevation", [([30, 45], 45), ([60, 70], 60)])
def test_the_elevation_is_clamped_before_aiming(carom, limits, elevation):
    end = outcome(carom, shot({"elevation_limits_deg": limits}))
    assert (end.elevation_deg, end.entry_depth) == approx((elevation, 0.03), abs=1e-5)


@pytest.mark.parametrize("league, arc, corner, girth, mass, height", [
    ("nba", 23.75 * FOOT, 22 * FOOT, 2 * math.pi * RADIUS, 22 * OUNCE, 3.048),
    ("wnba", 22.146 * FOOT, 22 * FOOT, 28.75 * INCH, 19 * OUNCE, 3.048),
    ("ncaa", 22.146 * FOOT, 21.656 * FOOT, 29.75 * INCH, 21 * OUNCE, 3.048),
    ("ncaa_women", 22.146 * FOOT, 21.656 * FOOT, 28.75 * INCH, 19 * OUNCE, 3.048),
    ("fiba", 6.75, 6.6, 0.76, 0.6, 3.05)])
def test_each_league_has_its_line_ball_and_hoop(carom, league, arc, corner, girth, mass, height):
    spots = [[0.8 * (arc + off), 0.6 * (arc + off), 2] for off in (-0.005, 0.005)]
    spots += [[0.1, -corner - off, 2] for off in (-0.005, 0.005)]
    rows = play(carom, shot(league=league, sweep={"shot.position": spots}))
    assert list(rows.points) == [2, 3, 2, 3]

    spelt_out = shot(ball={"radius": girth / (2 * math.pi), "mass": mass}, hoop={"height": height})
    assert outcome(carom, shot(league=league)).speed == approx(outcome(carom, spelt_out).speed, abs=1e-4)


def test_points_may_be_given(carom):
    assert outcome(carom, shot({"points": 1})).points == 1


SMALL_HOOP = {"hoop": {"height": 2, "inner_radius": 0.3, "tube_radius": 0.02}}
SMALL_BOARD = {"board": {"offset": 1, "width": 1, "bottom": 1, "top": 2, "thickness": 0.2}}


@pytest.mark.parametrize("court, touch, normal, part", [
    ({}, [0, RING, 3.048], [0, 0, 1], "rim"),
    ({}, [0.2286, 0, RING_HEIGHT], [-1, 0, 0], "rim"),
    ({}, [RING + 0.6 * 0.0079, 0, RING_HEIGHT - 0.8 * 0.0079], [0.6, 0, -0.8], "rim"),
    ({}, [-0.26, 0.075, 3.048], [0, 0, 1], "rim"),
    ({"board": False}, [-0.36, 0.076, RING_HEIGHT], [0, 1, 0], "rim"),
    ({}, [-0.381, 0.9, 3.95], [1, 0, 0], "board"),
    ({}, [-0.431, -0.9, 2.9], [-1, 0, 0], "board"),
    ({}, [-0.4, 0.9144, 3.5], [0, 1, 0], "board"),
    ({}, [-0.4, 0, 3.963], [0, 0, 1], "board"),
    ({}, [-0.4, 0, 2.896], [0, 0, -1], "board"),
    ({"league": "fiba", "ball": {"radius": RADIUS}}, [0, 0.22725 + 0.009, 3.05], [0, 0, 1], "rim"),
    ({"league": "fiba", "ball": {"radius": RADIUS}}, [-0.22725 - 0.151, 0.9, 3.95], [0.48, 0.6, 0.64],
     "board"),
    (SMALL_HOOP, [0, 0.32, 2], [0, 0, 1], "rim"),
    (SMALL_HOOP, [0, 0.34, 1.98], [0, 1, 0], "rim"),
    (SMALL_BOARD, [-1, 0.5, 2], [0.48, 0.6, 0.64], "board"),
    (SMALL_BOARD, [-1.2, -0.5, 1], [-0.48, -0.6, -0.64], "board")])
def test_each_part_stands_where_its_keys_say(carom, court, touch, normal, part):
    start = numpy.add(touch, numpy.multiply(normal, RADIUS + 0.05))
    first = events(carom, straight(start.tolist(), [-n for n in normal], **court)).iloc[0]
    assert (first.event, first.other, first.t) == ("impact", part, approx(0.05, abs=1e-6))
    assert vector(first, ["nx", "ny", "nz"]) == approx(normal, abs=1e-5)


@pytest.mark.parametrize("part, surface, restitution, friction", [
    ("hoop", {}, 0.6, 0.6), ("board", {}, 0.75, 0.6), ("floor", {}, 0.79, 0.6),
    ("hoop", {"restitution": 0.3, "friction": 0.1}, 0.3, 0.1),
    ("board", {"restitution": 0.9, "friction": 0.2}, 0.9, 0.2)])
def test_each_part_bounces_with_its_own_surface(carom, part, surface, restitution, friction):
    start, normal = {"hoop": ([0, RING, 3.2], [0, 0, 1]), "board": ([-0.2, 0, 3.6], [1, 0, 0]),
                     "floor": ([3, 0, 0.2], [0, 0, 1])}[part]
    scenario = straight(start, [-n for n in normal], sim={"max_time": 0.1}, floor={"bounces": 1})
    scenario[part] = scenario.get(part, {}) | surface
    end = frames(carom, scenario, "--set", "shot.spin=[0,100,0]").iloc[-1]
    assert vector(end, VELOCITY) == approx(
        restitution * numpy.array(normal) + friction * (1 + restitution) * numpy.cross([0, 1, 0], normal))


def test_the_bracket_and_board_can_be_taken_away(carom):
    def hits(**court):
        return outcome(carom, straight([-0.375, 0, 5], [0, 0, -5], **court)).first_hit

    assert hits() == "board"
    assert hits(board=False) == "rim"
    assert hits(board=False, hoop={"bracket": False}) == "floor"


def test_an_obstacle_blocks_a_shot_but_not_its_entry_columns(carom):
    hand = {"name": "hand", "shape": "box", "center": [3, 0, 3], "size": [0.1, 1, 1]}
    end = outcome(carom, shot(obstacles=[hand]))
    assert (end.result, end.first_hit, end.entry_depth) == ("airball", "hand", approx(0.03, abs=1e-5))


@pytest.mark.parametrize("scenario, words", [
    (shot({"sped": 7}), ["shot.sped", "speed"]),
    (shot({"speed": "fast"}), ["shot.speed", "fast", "number"]),
    (shot(hoop={"restitution": 1.2}), ["hoop.restitution", "1.2", "0 to 1"]),
    (shot(ball={"grip": 1.5}), ["ball.grip", "0 to 1"]),
    (shot(league="nbl"), ["league", "nbl", "fiba"]),
    (shot({"position": [-0.4, 0, 3.5], "speed": 1}), ["shot.position", "inside", "board"]),
    (shot({"position": [4, 0, 0]}), ["shot.position", "inside", "floor"]),
    (shot({"speed": 7, "aim": {"depth": 0}}), ["aim", "speed"]),
    (shot({"speed": 7, "velocity": [1, 0, 0]}), ["speed", "velocity"]),
    (shot({"elevation_limits_deg": [60, 50]}), ["shot.elevation_limits_deg"]),
    (shot({"aim": {"board": [0, 3.4]}}, board=False), ["shot.aim.board"]),
    (shot(board={"top": 2}), ["board.top", "board.bottom"]),
    (shot(sim={"end_height": 3}), ["sim.end_height", "no room to score"]),
    (shot(table="absent.csv"), ["absent.csv"]),
    ('{"kind": "basketball", "shot": {"speed": 7, "speed": 8}}', ["speed", "duplicate"])])
def test_bad_input_is_refused_and_harms_no_output(carom, scenario, words):
    carom.write("old.csv", "kept\n")
    message = carom.error(carom.write("bad.json", scenario), "-o", "old.csv")
    assert all(word in message for word in ["bad.json", *words]), message
    assert (carom.folder / "old.csv").read_text() == "kept\n"
