"""Impacts and lasting contact, against closed forms and the conservation of energy."""
import math

import numpy
import pytest
from balls import (AIR, G, INERTIA, MASS, NORMAL, RADIUS, SPIN, VACUUM, VELOCITY, XYZ, events, frames,
                   greatest_gain, obj_text, outcome, play, scaled, uniform, vector)
from pytest import approx

ON_THE_FLOOR = [0, 0, RADIUS]


def among(obstacles, shot, **keys):
    return {"kind": "ball", "world": VACUUM, "obstacles": obstacles, "shot": shot, **keys}


def plane(normal=(0, 0, 1), **surface):
    return {"shape": "plane", "normal": list(normal), **surface}


def on_slope(degrees, surface, **keys):
    """A ball at rest on a plane that falls toward +x."""
    normal = numpy.array([math.sin(math.radians(degrees)), 0, math.cos(math.radians(degrees))])
    return among([plane(normal, **surface)], {"position": list(RADIUS * normal)}, **keys)


def test_bounces_come_at_their_closed_form_times_until_too_slow(carom):
    rows = events(carom, among([plane(name="slab", restitution=0.8)], {"position": [0, 0, 2 + RADIUS]}))
    speeds = [math.sqrt(4 * G)]
    while 0.8 * speeds[-1] >= 0.02:
        speeds.append(0.8 * speeds[-1])
    assert list(rows.event) == ["impact"] * (len(speeds) - 1) + ["contact", "rest", "end"]
    touches = rows[:len(speeds)]
    assert list(touches.t) == approx((2 * numpy.cumsum(speeds) - speeds[0]) / G, abs=1e-5)
    assert list(touches.speed) == approx(speeds, abs=1e-5)
    assert (vector(touches, NORMAL) == [0, 0, 1]).all()
    assert set(zip(touches.body, touches.other)) == {("ball", "slab")}


def test_the_thousandth_elastic_bounce_is_as_high_as_the_first(carom):
    fall = math.sqrt(2 / G)
    drop = among([plane(restitution=1)], {"position": [0, 0, 1 + RADIUS]}, sim={"max_time": 2000 * fall})
    end = outcome(carom, drop)
    assert (end.impacts, end.result) == (1000, "timeout")
    assert end.z == approx(1 + RADIUS, abs=1e-6)


@pytest.mark.parametrize("friction, grip, inertia", [(0, 0, 0.4), (0.05, 1, 0.4), (2, 0, 0.4), (2, 0.6, 0.9)])
def test_an_impact_trades_slip_for_spin(carom, friction, grip, inertia):
    velocity, spin, up = numpy.array([3, 1, -4]), numpy.array([5, -12, 7]), numpy.array([0, 0, 1])
    end = frames(carom, among([plane(restitution=0.7, friction=friction)],
                              {"velocity": velocity.tolist(), "spin": spin.tolist()},
                              world={"gravity": 0, "air_density": 0}, sim={"max_time": 0.5},
                              ball={"grip": grip, "inertia": inertia})).iloc[-1]
    slip = velocity * [1, 1, 0] - RADIUS * numpy.cross(spin, up)
    rub = -slip * min(friction * 1.7 * 4 / numpy.linalg.norm(slip), (1 + grip) * inertia / (1 + inertia))
    assert vector(end, VELOCITY) == approx(velocity + 1.7 * 4 * up + rub)
    assert vector(end, SPIN) == approx(spin - numpy.cross(up, rub) / (inertia * RADIUS))


@pytest.mark.parametrize("degrees, surface, share_of_g", [
    (20, {}, math.sin(math.radians(20)) / (1 + INERTIA)),
    (30, {"rolling": 0.1}, 0.5 / (1 + INERTIA) - 0.1 * 0.75**0.5),
    (60, {"friction": 0.2}, 0.75**0.5 - 0.2 * 0.5),
    (30, {"friction": 0}, 0.5)])
def test_down_a_slope_it_rolls_or_slides(carom, degrees, surface, share_of_g):
    end = frames(carom, on_slope(degrees, surface, sim={"max_time": 2})).iloc[-1]
    assert numpy.linalg.norm(vector(end, VELOCITY)) == approx(2 * G * share_of_g, abs=1e-6)


@pytest.mark.parametrize("share, result", [(0.99, "timeout"), (1.01, "rest")])
def test_it_rests_only_on_a_slope_that_can_hold_it(carom, share, result):
    needed = math.tan(math.radians(10)) / (1 + INERTIA)
    assert outcome(carom, on_slope(10, {"rolling": share * needed})).result == result


@pytest.mark.parametrize("inertia", [0.4, 2 / 3])
def test_a_skid_ends_in_a_roll(carom, inertia):
    end = frames(carom, among([plane(friction=0.3)], {"position": ON_THE_FLOOR, "velocity": [5, 0, 0]},
                              ball={"inertia": inertia}, sim={"max_time": 2})).iloc[-1]
    rolling = 5 / (1 + inertia)
    skid_time = (5 - rolling) / (0.3 * G)
    assert (end.vx, end.wy * RADIUS) == approx((rolling, rolling))
    assert end.x == approx(2 * rolling + (5 - rolling) * skid_time / 2, abs=1e-6)


@pytest.mark.parametrize("rest_speed", [0.02, 0.5])
def test_rolling_resistance_slows_it_to_the_rest_speed(carom, rest_speed):
    shot = {"position": ON_THE_FLOOR, "velocity": [2, 0, 0], "spin": [0, 2 / RADIUS, 0]}
    end = outcome(carom, among([plane(rolling=0.1)], shot, sim={"rest_speed": rest_speed}))
    assert end.result == "rest"
    assert (4 - rest_speed**2) / (0.2 * G) - 1e-6 <= end.x <= 4 / (0.2 * G) + 1e-6


def test_the_air_acts_on_a_rolling_ball(carom):
    shot = {"position": ON_THE_FLOOR, "velocity": [6, 0, 0], "spin": [0, 6 / RADIUS, 0]}
    end = outcome(carom, among([plane()], shot, world={}, sim={"max_time": 4}))
    drag = 0.5 * AIR * math.pi * RADIUS**2 / (2 * MASS) / (1 + INERTIA)
    assert end.x == approx(math.log(1 + drag * 6 * 4) / drag, abs=1e-4)


@pytest.mark.parametrize("dome", [{"shape": "sphere", "radius": 1},
                                  {"shape": "capsule", "from": [0, -1, 0], "to": [0, 1, 0], "radius": 1}])
def test_it_leaves_a_dome_where_the_normal_force_ends(carom, dome):
    reach = 1 + RADIUS
    rows = events(carom,
                  among([dome | {"friction": 0}], {"position": [0, 0, reach], "velocity": [0.5, 0, 0]}))
    assert rows[rows.event == "leave"].z.tolist() == approx([(2 * reach + 0.25 / G) / 3], abs=2e-3)


def test_two_surfaces_hold_it_in_a_groove(carom):
    # Each side leans 40 degrees, so the ball rolls on a smaller radius. The groove falls 10 degrees.
    lean, fall = math.radians(40), math.radians(10)
    up = numpy.array([math.sin(fall), 0, math.cos(fall)])
    sides = [plane(math.cos(lean) * up + [0, side * math.sin(lean), 0], friction=1) for side in (-1, 1)]
    end = frames(carom, among(sides, {"position": list(RADIUS / math.cos(lean) * up)}, sim={"max_time": 2}))
    speed = 2 * G * math.sin(fall) / (1 + INERTIA / math.cos(lean)**2)
    assert numpy.linalg.norm(vector(end, VELOCITY)[-1]) == approx(speed, abs=1e-5)


@pytest.mark.parametrize("friction", [0.3, 0.5, 1])
def test_a_ball_dropped_in_a_gutter_settles_on_both_sides(carom, friction):
    sides = [plane([0.05, -0.3, 1], friction=friction), plane([0, 1, -0.02], friction=friction)]
    gutter = among(sides, {"position": [0, 0.5, 0.3]}, sim={"max_time": 5})
    rows, fine = events(carom, gutter), events(carom, gutter, "--set", "sim.step=1e-4")
    assert rows.t.iloc[-2] < 2
    assert vector(rows, XYZ)[-1] == approx(vector(fine, XYZ)[-1], abs=1e-3)


@pytest.mark.parametrize("integrator", ["rk4", "euler"])
def test_three_surfaces_bring_it_to_rest_in_a_pit(carom, integrator):
    sides = [plane([0.6 * math.cos(turn), 0.6 * math.sin(turn), 0.8], rolling=0.02) for turn in (0, 2, 4)]
    rows = play(carom, among(sides, {"position": [0, 0, 2], "speed": 1}, sim={"integrator": integrator},
                             noise=uniform({"shot.azimuth_deg": 180, "shot.position.0": 1}),
                             samples=scaled(200)))
    assert set(rows.result) == {"rest"}
    assert abs(vector(rows, XYZ) - [0, 0, RADIUS / 0.8]).max() < 1e-3


@pytest.mark.parametrize("sides", [5, 16, 24, 100])
def test_it_comes_to_rest_in_the_tip_of_a_funnel(carom, sides):
    rim = [(math.cos(turn), math.sin(turn), 0.5) for turn in numpy.arange(sides) * 2 * math.pi / sides]
    carom.write("funnel.obj",
                obj_text([*rim, (0, 0, 0)], [(i, (i + 1) % sides, sides) for i in range(sides)]))
    funnel = {"shape": "mesh", "file": "funnel.obj", "up": "z", "rolling": 0.05}
    rows = play(carom, among([funnel], {"position": [0, 0, 0.16]}, samples=4,
                             noise=uniform({"shot.position.0": 0.02, "shot.position.1": 0.02})))
    assert set(rows.result) == {"rest"}
    assert abs(vector(rows, XYZ) - [0, 0,
                                    RADIUS * math.hypot(1, 0.5 / math.cos(math.pi / sides))]).max() < 1e-6


@pytest.mark.parametrize("ring, tube", [(0.12, 0.05), (0.124, 0.008)])
def test_it_settles_in_a_ring_that_is_too_small_and_never_sinks_lower(carom, ring, tube):
    seat = among([{"shape": "torus", "radius": ring, "tube_radius": tube, "rolling": 0.03}],
                 {"position": [0.01, 0.01, 0.2], "velocity": [0, 0.1, 0]}, sim={"fps": 1000})
    assert outcome(carom, seat).result == "rest"
    assert frames(carom, seat).z.min() == approx(math.sqrt((RADIUS + tube)**2 - ring**2), abs=1e-5)


def test_eulers_small_bounces_end_in_lasting_contact(carom):
    rows = events(carom, among([plane(restitution=0.9)], {}, sim={"integrator": "euler"}))
    slowest_bounce = 2 * G / 240 / (1 - 0.9**2)
    assert rows[rows.event == "contact"].speed.item() < slowest_bounce
    assert rows[rows.event == "impact"].speed.min() >= slowest_bounce
    assert list(rows.event[-2:]) == ["rest", "end"]


THIN_THINGS = {
    "plane": plane([-1, 0, 0]),
    "box": {"shape": "box", "size": [1e-4, 1, 1]},
    "sphere": {"shape": "sphere", "radius": 1e-4},
    "capsule": {"shape": "capsule", "from": [0, -1, 0], "to": [0, 1, 0], "radius": 1e-4},
    "torus": {"shape": "torus", "center": [0, 1, 0], "axis": [1, 0, 0], "radius": 1, "tube_radius": 1e-4},
    "mesh": {"shape": "mesh", "file": "sheet.obj", "up": "z"},
}


@pytest.mark.parametrize("integrator", ["rk4", "euler"])
@pytest.mark.parametrize("shape", THIN_THINGS)
def test_nothing_tunnels_at_1000_m_s(carom, shape, integrator):
    carom.write("sheet.obj", obj_text([(0, -1, -1), (0, 1, -1), (0, 1, 1), (0, -1, 1)], [(0, 1, 2, 3)]))
    rows = play(carom, among([THIN_THINGS[shape] | {"friction": 0, "restitution": 1}],
                             {"position": [-3, 0, 0], "velocity": [1000, 0, 0]}, world={},
                             ball={"radius": 0.002, "mass": 0.001}, samples=200,
                             sim={"integrator": integrator, "max_time": 0.1},
                             noise=uniform({"shot.position.0": 2.5, "shot.position.1": 0.001})))
    assert set(rows.impacts) == {1}
    assert rows.x.max() < 0


@pytest.mark.parametrize("restitution, friction, grip",
                         [(1, 0, 0), (1, 3, 1), (0.5, 0.5, 0), (0, 0, 0), (0, 2, 0)])
def test_no_touch_adds_energy_in_a_cluttered_room(carom, restitution, friction, grip):
    carom.write("tent.obj", obj_text([(-1, 0.2, 0), (0, 0.2, 0), (0, 1, 0), (-1, 1, 0), (-0.5, 0.6, 0.4)],
                                     [(0, 1, 4), (1, 2, 4), (2, 3, 4), (3, 0, 4)]))
    things = [plane(), {"shape": "sphere", "center": [0.5, 0.5, 0], "radius": 0.4},
              {"shape": "box", "center": [0.5, -0.5, 0.1], "size": [0.6, 0.4, 0.3], "roll_deg": 20},
              {"shape": "torus", "center": [-0.5, -0.5, 0.3], "radius": 0.14, "tube_radius": 0.04},
              {"shape": "capsule", "from": [-1, 0, 0.1], "to": [1, 0, 0.6], "radius": 0.03},
              {"shape": "mesh", "file": "tent.obj", "up": "z"}]
    things += [plane([x, y, 0], point=[-x, -y, 0]) for x, y in [(1, 0), (-1, 0), (0, 1), (0, -1)]]
    noise = uniform({"shot.position.0": 0.8, "shot.position.1": 0.8, "shot.azimuth_deg": 180,
                     "shot.speed": 1.5, "shot.backspin_hz": 5, "shot.sidespin_hz": 5})
    surface = {"restitution": restitution, "friction": friction}
    rows = frames(carom, among([thing | surface for thing in things], {"speed": 1.5}, ball={"grip": grip},
                               sim={"max_time": 4, "fps": 20}, noise=noise, samples=scaled(200)))
    assert greatest_gain(rows) < 1e-5
    assert abs(vector(rows, ["x", "y"])).max() < 1 - RADIUS + 1e-5
    assert rows.z.min() > RADIUS - 1e-5
