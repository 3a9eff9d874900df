"""Tubes, materials, hazards and moving obstacles, against closed forms."""
import json
import math

import numpy
import pytest
from balls import G, SPIN, VACUUM, VELOCITY, XYZ, events, frames, obj_text, outcome, play, putt, vector
from pytest import approx

R = 0.05
FLOOR = {"name": "floor", "shape": "plane", "rolling": 0.05}
GLIDE = {"period": 1e5, "swing": [2 * 1e5 / (2 * math.pi), 0, 0]}  # 2 m/s along x, for as long as a run lasts
STRIPS = """v 0 -1 0\nv 1 -1 0\nv 3 -1 0\nv 0 1 0\nv 1 1 0\nv 3 1 0
o lane\nusemtl felt\nf 1 2 5 4\nusemtl Sand.001\nf 2 3 6 5\n"""


def scene(shot, *obstacles, time=2, **keys):
    return {"kind": "ball", "world": VACUUM, "ball": {"radius": R, "mass": 0.1, "inertia": 0.4}, "shot": shot,
            "sim": {"max_time": time}, "obstacles": list(obstacles), **keys}


def rolling(position, speed):
    return {"position": position, "velocity": [speed, 0, 0], "spin": [0, speed / R, 0]}


def ball_frames(carom, scenario, *args):
    rows = frames(carom, scenario, *args)
    return rows[rows.body == "ball"]


@pytest.mark.parametrize("slope", [0.3, 1, 4])
def test_a_ball_settles_in_the_tip_of_a_cone(carom, slope):
    cone = {"shape": "tube", "from": [0, 0, 0], "to": [0, 0, slope], "radius": 0, "to_radius": 1,
            "rolling": 0.1}
    end = outcome(carom, scene({"position": [0.05, 0.02, 0.6], "velocity": [0, 0.1, 0]}, cone, time=30))
    assert end.result == "rest"
    assert vector(end, XYZ) == approx([0, 0, R * math.hypot(1, slope)], abs=1e-6)


def test_a_ball_rocks_in_a_pipe_with_the_period_of_a_rolling_pendulum(carom):
    pipe = {"shape": "tube", "from": [0, -1, 0], "to": [0, 1, 0], "radius": 0.5}
    arm, angle = 0.5 - R, 0.02
    rows = frames(carom,
                  scene({"position": [arm * math.sin(angle), 0, -arm * math.cos(angle)], "speed": 0}, pipe))
    expected = rows.x[0] * numpy.cos(math.sqrt(G / 1.4 / arm) * rows.t.to_numpy())
    assert rows.x.to_numpy() == approx(expected, abs=0.003 * rows.x[0])  # second-order steps of 1/64 s


@pytest.mark.parametrize("start, hits", [(0, [0.45, 1.35]), (-1, [0.45])])
def test_a_tube_has_two_sides_and_open_ends(carom, start, hits):
    tube = {"shape": "tube", "from": [0, 0, 0], "to": [0, 0, 1], "radius": 0.5, "restitution": 1}
    across = scene({"position": [start, 0, 0.5], "velocity": [1, 0, 0]}, tube, world={**VACUUM, "gravity": 0})
    assert list(events(carom, across, only="impact").t) == approx(hits)
    assert outcome(carom, scene({"position": [0.4, 0, 2], "speed": 0}, tube)).impacts == 0


def test_a_mesh_is_stretched_and_turned_as_a_box_is(carom):
    corners = [(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]
    sides = [(0, 1, 3, 2), (4, 5, 7, 6), (0, 1, 5, 4), (2, 3, 7, 6), (0, 2, 6, 4), (1, 3, 7, 5)]
    carom.write("cube.obj", obj_text(corners, sides))
    turns = {"yaw_deg": 25, "pitch_deg": 10, "roll_deg": -15}
    drop = {"position": [0.3, 0.2, 2], "speed": 0}
    box, mesh = (vector(events(carom, scene(drop, shape | turns), only="impact"), XYZ) for shape in (
        {"shape": "box", "size": [4, 3, 0.5]}, {"shape": "mesh", "file": "cube.obj", "stretch": [4, 3, 0.5]}))
    assert len(box) == 2 and mesh == approx(box, abs=1e-6)


def strips(carom, **materials):
    return {"shape": "mesh", "file": carom.write("strips.obj", STRIPS), "up": "z", "materials": materials}


def test_a_material_has_its_own_surface_and_name(carom):
    level = scene(rolling([0.5, 0, R], 2), strips(carom, **{"Sand.001": {"rolling": 0.5}, "lane": {}}))
    assert outcome(carom, level).x == approx(1 + (4 - 0.02**2) / (2 * G * 0.5))
    assert list(events(carom, level, only="contact").other) == ["lane", "Sand.001"]
    swept = play(carom, level, "--sweep", "obstacles.0.materials.lane.rolling=0.5,1")
    assert list(swept.x) == approx([0.5 + 2 / G / 0.5, 0.5 + 2 / G], abs=1e-4)
    resolved = json.loads(carom("check", "scenario.json", "--resolved").stdout)
    assert resolved["obstacles"][0]["materials"] == {"Sand.001": {"rolling": 0.5}, "lane": {}}


def test_an_unknown_material_is_refused_with_the_files_names(carom):
    message = carom.error(scene(rolling([0.5, 0, R], 2), strips(carom, snad={})))
    assert "scenario.json:" in message and "materials.snad" in message and "Sand.001, felt, lane" in message


@pytest.mark.parametrize("as_material", [False, True])
def test_a_flush_hazard_puts_a_putt_out(carom, as_material):
    water = (strips(carom, **{"Sand.001": {"hazard": True}}) if as_material else
             {"shape": "box", "center": [2, 0, -0.05], "size": [2, 2, 0.1], "hazard": True})
    end = outcome(carom,
                  putt({"speed": 2}, {"speed": 1}, tee=[0.5, 0], cup={"position": [5, 0]}, obstacles=[water]))
    assert (end.result, end.strokes, end.x) == ("out", 1, approx(1, abs=1e-6))


@pytest.mark.parametrize("restitution", [0.3, 1])
def test_a_ball_at_rest_leaves_a_wall_at_one_plus_e_times_its_speed(carom, restitution):
    wall = {"name": "wall", "shape": "box", "center": [-1, 0, 0], "size": [1e-4, 1, 1], "motion": GLIDE,
            "restitution": restitution, "friction": 0}
    struck = scene({"position": [0, 0, R], "speed": 0}, {"shape": "plane", "friction": 0}, wall, time=1)
    hit, = events(carom, struck, only="impact").itertuples()
    assert (hit.t, hit.speed, hit.other) == (approx((1 - R - 5e-5) / 2), approx(2), "wall")
    assert ball_frames(carom, struck).vx.iloc[-1] == approx(2 * (1 + restitution))


def test_a_ball_on_a_turntable_circles_at_two_sevenths_of_its_rate(carom):
    rate = 2 * math.pi
    table = {"shape": "box", "center": [0, 0, -0.5], "size": [4, 4, 1], "friction": 1,
             "motion": {"rate_deg": 360}}
    shot = {"position": [0.2, 0, R], "velocity": [0, 0.3, 0], "spin": [(rate * 0.2 - 0.3) / R, 0, 0]}
    rows = ball_frames(carom, scene(shot, table, time=3.5))
    heading = numpy.unwrap(numpy.arctan2(rows.vy, rows.vx))
    assert heading - heading[0] == approx(2 / 7 * rate * rows.t.to_numpy(), abs=1e-3)
    assert numpy.hypot(rows.vx, rows.vy).to_numpy() == approx(0.3, abs=1e-4)


def test_a_scene_moved_at_constant_velocity_gives_the_still_scenes_result(carom):
    shapes = [{"shape": "box", "center": [0, 0, -0.5], "size": [20, 20, 1], "rolling": 0.03},
              {"shape": "sphere", "center": [0.35, 0.05, 0], "radius": 0.2},
              {"shape": "capsule", "from": [1.5, -5, R], "to": [1.2, 5, R], "radius": 0.1, "friction": 0}]
    still = ball_frames(carom, scene({"position": [0, 0, 1], "velocity": [1, 0, 0]}, *shapes, time=3))
    moved = ball_frames(carom, scene({"position": [0, 0, 1], "velocity": [3, 0, 0]},
                                     *(shape | {"motion": GLIDE} for shape in shapes), time=3))
    assert vector(moved, XYZ) - numpy.outer(moved.t, [2, 0, 0]) == approx(vector(still, XYZ), abs=1e-4)


@pytest.mark.parametrize("integrator", ["rk4", "euler"])
def test_a_thin_fast_blade_never_passes_through_a_ball(carom, integrator):
    blade = {"shape": "box", "center": [0, 0, 0], "size": [4, 1e-4, 1],
             "motion": {"rate_deg": 20000, "phase": 0.5}}
    swatted = scene({"position": [1, 1, 0], "speed": 0}, blade, time=0.02, samples=200,
                    noise={"obstacles.0.motion.phase": {"uniform": 0.1}})
    assert (play(carom, swatted, "--set", f"sim.integrator={integrator}").impacts >= 1).all()


def test_a_lift_throws_a_ball_off_where_it_slows_faster_than_gravity(carom):
    lift = {"shape": "box", "center": [0, 0, -0.5],
            "motion": {"swing": [0, 0, 0.5], "period": 1, "phase": 0.75}}
    left = events(carom, scene({"position": [0, 0, R - 0.5], "speed": 0}, lift, time=0.6), only="leave")
    assert list(left.t) == approx([0.25 + math.asin(G / (0.5 * (2 * math.pi)**2)) / (2 * math.pi)], abs=4e-3)


@pytest.mark.parametrize("restitution", [0, 0.5, 1])
@pytest.mark.parametrize("kind", ["ball", "minigolf"])
def test_a_ball_under_a_press_is_crushed(carom, kind, restitution):
    press = {"shape": "box", "center": [0, 0, 0.8], "restitution": restitution,
             "motion": {"swing": [0, 0, -0.3], "period": 8}}
    radius = R if kind == "ball" else 0.021335
    end = outcome(carom,
                  scene({"position": [0, 0, R], "speed": 0}, FLOOR | {"restitution": restitution}, press)
                  if kind == "ball" else putt({"speed": 0}, tee=[0, 0, 0], cup={"position": [3, 0]},
                                              obstacles=[press]))
    assert (end.result, end.time) == ("crushed",
                                      approx(math.asin(1 - 2 * radius / 0.3) * 4 / math.pi, abs=1e-3))


def test_a_sweeper_pushes_a_ball_along_and_leaves_one_beyond_its_reach_at_rest(carom):
    arm = {"shape": "capsule", "from": [0, 0, R], "to": [1, 0, R], "radius": 0.02, "restitution": 0,
           "friction": 0.1, "motion": {"pivot": [0, 0, 0], "rate_deg": 45}}
    near, far = (outcome(carom, scene({"position": [0, y, R], "speed": 0}, FLOOR, arm,
                                      time=30)) for y in (0.5, 1.08))
    assert near.result == "rest" and near.time > 2 and math.hypot(near.x, near.y) > 1 + 0.02 + R
    assert (far.result, far.time) == ("rest", 0)


def test_a_wait_is_a_change_of_phase(carom):
    gate = {"shape": "box", "center": [-1, 0, 0], "size": [0.05, 0.3, 0.2],
            "motion": {"swing": [0, 0.5, 0], "period": 4}}
    waited = play(carom, putt({"speed": 1.6}, obstacles=[gate]), "--sweep", "strokes.0.wait=0,1,1.3")
    shifted = play(carom, putt({"speed": 1.6}, obstacles=[gate]), "--sweep",
                   "obstacles.0.motion.phase=0,0.25,0.325")
    assert set(waited.result) == {"holed", "rest"}
    assert vector(waited, XYZ) == approx(vector(shifted, XYZ), abs=1e-6)
    assert list(waited.time - shifted.time) == approx([0, 1, 1.3], abs=1e-6)


def test_frames_and_exports_follow_a_moving_obstacle(carom):
    blade = {"name": "blade", "shape": "box", "center": [3, 0, 0],
             "motion": {"pivot": [2, 0, 0], "rate_deg": 90}}
    rows = frames(carom, scene({"position": [0, 0, 30], "speed": 0}, blade, blade, time=1))
    assert list(rows.body[:3]) == ["ball", "blade", "blade.1"]
    last = vector(rows.iloc[-1], XYZ + VELOCITY + SPIN + ["qw", "qz"])
    assert last == approx([2, 1, 0, -math.pi / 2, 0, 0, 0, 0, math.pi / 2, 0.5**0.5, 0.5**0.5])
    carom("export", "scenario.json", "-o", "replay.gltf")
    replay = json.loads((carom.folder / "replay.gltf").read_text())
    channels = replay["animations"][0]["channels"]
    moved = {replay["nodes"][channel["target"]["node"]]["name"] for channel in channels}
    assert {"blade", "blade.1"} <= moved


@pytest.mark.parametrize("keys, words", [
    ({"motion": {}}, "needs a rate_deg"), ({"motion": {"swing": [1, 0, 0]}}, "needs a period"),
    ({"motion": {"rate_deg": 1, "axis": [0, 0, 0]}}, "motion.axis"),
    ({"motion": {"rate_deg": 1e6}}, "at most 1000"),
    ({"shape": "plane", "motion": {"rate_deg": 1}}, "unknown key"),
    ({"shape": "tube", "radius": 0}, "at one end"),
    ({"shape": "tube", "to": [0, 0, 0]}, "away from")])
def test_a_shape_or_motion_that_cannot_be_is_refused(carom, keys, words):
    assert words in carom.error(scene({"position": [0, 0, 3]}, keys))
