import base64
import json
import math
import struct

import numpy as np
import pytest
from conftest import all_kinds

SHAPES = {
    "kind":
    "basketball",
    "obstacles": [
        {
            "name": "crate",
            "shape": "box",
            "center": [5, 5, 1],
            "size": [1, 2, 0.5],
            "yaw_deg": 30,
            "roll_deg": 10
        },
        {
            "name": "globe",
            "shape": "sphere",
            "center": [5, -5, 1],
            "radius": 0.5
        },
        {
            "name": "a pole\n#2",
            "shape": "capsule",
            "from": [8, 0, 1],
            "to": [8, 3, 5],
            "radius": 0.2
        },
        {
            "name": "tyre",
            "shape": "torus",
            "center": [2, 6, 2],
            "axis": [1, 1, 0],
            "radius": 1,
            "tube_radius": 0.2
        },
    ]
}


def y_up(v):
    return np.asarray(v, dtype=float)[..., [0, 2, 1]] * [1, 1, -1]


def turned(xyzw, v):
    axis, w = np.array(xyzw[:3]), xyzw[3]
    return v + 2 * np.cross(axis, np.cross(axis, v) + w * np.array(v))


class Gltf:
    def __init__(self, carom, scenario, *args, extension="glb"):
        name = carom.write("scenario.json", scenario) if isinstance(scenario, dict) else carom.root / scenario
        carom("export", name, "-o", f"out.{extension}", *args)
        data = (carom.folder / f"out.{extension}").read_bytes()
        if extension == "glb":
            magic, version, total, size, chunk = struct.unpack_from("<4sIII4s", data)
            assert (magic, version, total, size % 4, chunk) == (b"glTF", 2, len(data), 0, b"JSON")
            self.json, self.buffer = json.loads(data[20:20 + size]), data[28 + size:]
        else:
            self.json = json.loads(data)
            self.buffer = base64.b64decode(self.json["buffers"][0].pop("uri").split(",")[1], validate=True)
        self.nodes = {node["name"]: node for node in self.json["nodes"]}

    def array(self, index):
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        data = self.buffer[view["byteOffset"]:][:view["byteLength"]]
        values = np.frombuffer(data, {5125: "<u4", 5126: "<f4"}[accessor["componentType"]])
        return values.reshape(accessor["count"], {"SCALAR": 1, "VEC3": 3, "VEC4": 4}[accessor["type"]])

    def channels(self):
        """(node's name, path) -> (times, values, interpolation)"""
        animation, = self.json["animations"]
        return {(self.json["nodes"][c["target"]["node"]]["name"], c["target"]["path"]):
                (self.array(s["input"])[:, 0], self.array(s["output"]), s["interpolation"])
                for c in animation["channels"] for s in [animation["samplers"][c["sampler"]]]}

    def parents(self):
        return {self.json["nodes"][child]["name"]: node["name"]
                for node in self.json["nodes"] for child in node.get("children", [])}

    def in_world(self, name, point):
        """Where a point of the node is at each key."""
        channels, parents = self.channels(), self.parents()
        points = np.tile(point, (len(channels[name, "translation"][0]), 1))
        while name:
            points = [turned(q, p) for q, p in zip(channels[name, "rotation"][1], points)]
            points, name = points + channels[name, "translation"][1], parents.get(name)
        return points


def numbers(rows, *columns):
    return np.array([[float(row[column]) for column in columns] for row in rows])


@pytest.mark.parametrize("kind", all_kinds())
def test_every_kind_gives_a_sound_lit_replay(carom, kind):
    scenario = json.loads(carom("init", kind).stdout)
    gltf, text = Gltf(carom, scenario), Gltf(carom, scenario, extension="gltf")
    assert (gltf.json, gltf.buffer) == (text.json, text.buffer)
    assert gltf.json["buffers"] == [{"byteLength": len(gltf.buffer)}]
    assert "camera" in gltf.nodes["camera"] and gltf.json["extensionsUsed"] == ["KHR_lights_punctual"]
    assert turned(gltf.nodes["sun"]["rotation"], [0, 0, -1])[1] < -0.5
    assert 1 < gltf.json["extensions"]["KHR_lights_punctual"]["lights"][0]["intensity"] / 683 < 10  # W/m²
    for mesh in gltf.json["meshes"]:
        primitive, = mesh["primitives"]
        positions = gltf.array(primitive["attributes"]["POSITION"])
        assert gltf.json["accessors"][primitive["attributes"]["POSITION"]]["max"] == list(
            positions.max(axis=0))
        assert gltf.array(primitive["indices"]).max() < len(positions)
        assert primitive["material"] < len(gltf.json["materials"])
    assert min(times[0] for times, _, _ in gltf.channels().values()) == 0
    for (_, path), (times, values, _) in gltf.channels().items():
        assert len(times) == len(values) and (np.diff(times) > 0).all() and np.isfinite(values).all()
        if path == "rotation":
            assert np.linalg.norm(values, axis=1) == pytest.approx(1, abs=1e-6)
            assert ((values[1:] * values[:-1]).sum(axis=1) >= 0).all()


@pytest.mark.parametrize("scenario, run, bodies", [
    ("scenarios/basketball/free-throw.json", 7, 1), ("scenarios/player/jump-shot.json", 0, 9),
    ("scenarios/gun/square.json", 0, 3), ("scenarios/kart/slalom.json", 0, 1)])
def test_the_animation_is_the_frames_with_y_up_and_time_from_zero(carom, scenario, run, bodies):
    frames = carom.table(carom.root / scenario, "--runs", run, table="--frames")
    gltf = Gltf(carom, scenario, "--runs", run)
    channels = gltf.channels()
    names = {row["body"] for row in frames}
    assert len(names) == bodies
    for body in names:
        own = [row for row in frames if row["body"] == body]
        times, _, how = channels[body, "translation"]
        places = gltf.in_world(body, [0, 0, 0])
        assert times == pytest.approx(numbers(own, "t")[:, 0] - float(frames[0]["t"]), abs=1e-5)
        assert places == pytest.approx(y_up(numbers(own, "x", "y", "z")), abs=1e-5)
        assert how == ("STEP" if body.startswith("gun.") else "LINEAR")
        arms = [turned(q, [1, 2, 3]) for q in numbers(own, "qx", "qy", "qz", "qw")]
        assert gltf.in_world(body, y_up([1, 2, 3])) - places == pytest.approx(y_up(arms), abs=1e-5)


@pytest.mark.parametrize("scenario, chain", [
    ("scenarios/gun/square.json", ["gun.barrel", "gun.arm", "gun.base"]),
    ("scenarios/player/jump-shot.json",
     ["player.right_hand", "player.right_elbow", "player.right_shoulder", "player.torso"])])
def test_joints_hang_from_each_other(carom, scenario, chain):
    gltf = Gltf(carom, scenario)
    assert [gltf.parents().get(joint) for joint in chain] == [*chain[1:], None]
    roots = {gltf.json["nodes"][node]["name"] for node in gltf.json["scenes"][0]["nodes"]}
    assert roots == set(gltf.nodes) - set(gltf.parents())
    assert np.ptp(gltf.channels()[chain[0], "translation"][1], axis=0).max() < 1e-6  # a bone keeps its length


def test_the_camera_sees_the_ball_at_the_pixels_of_the_frames(carom):
    scenario = "scenarios/camera/tracked-shot.json"
    gltf = Gltf(carom, scenario)
    channels, lens = gltf.channels(), gltf.json["cameras"][0]["perspective"]
    ball = [row for row in carom.table(carom.root / scenario, table="--frames") if row["body"] == "ball"]
    assert lens["aspectRatio"] == 1920 / 1080
    for i, pixel in enumerate(numbers(ball, "px", "py")):
        away = channels["ball", "translation"][1][i] - channels["camera", "translation"][1][i]
        x, y, z = turned(channels["camera", "rotation"][1][i] * [-1, -1, -1, 1], away)
        assert [960, 540] + np.array([x, -y]) / -z * 540 / math.tan(lens["yfov"] / 2) == pytest.approx(
            pixel, abs=0.01)


def test_things_show_only_while_they_exist(carom):
    def scale(channels, name):
        times, values, how = channels[name, "scale"]
        assert how == "STEP"
        return list(zip(times.astype(float).round(2), values[:, 0]))

    bubbles = Gltf(carom, "scenarios/bubbles/five.json").channels()
    assert ("bubble.0", "scale") not in bubbles and scale(bubbles, "bubble.3") == [(0, 0), (3, 1)]
    assert scale(Gltf(carom, "scenarios/kart/slalom.json").channels(), "pickup.0") == [(0, 1), (2.75, 0)]
    gun = {"kind": "gun", "gun": {"muzzle_speed": 100}, "controls": [{"t": t, "fire": True} for t in (1, 2)]}
    shots = Gltf(carom, gun, "--set", "sim.fps=100", "--set", "world.air_density=0").channels()
    assert scale(shots, "ball") == [(0, 0), (1, 1), (1.09, 0)] and scale(shots, "mark.1") == [(0, 0),
                                                                                              (2.09, 1)]


def test_an_unreachable_shot_is_a_still_scene(carom):
    gltf = Gltf(carom, {"kind": "basketball", "shot": {"elevation_deg": -30}})
    assert [len(times) for times, _, _ in gltf.channels().values()] == [1, 1] and "rim" in gltf.nodes


def test_scene_json_has_exact_shapes_and_closed_outward_meshes(carom):
    scene = json.loads(carom("export", carom.write("s.json", SHAPES), "--set", "hoop.height=2.6").stdout)
    parts = {part["name"]: part for part in reversed(scene["fixed"])}
    assert scene["scenario"]["hoop"]["height"] == 2.6
    assert parts["rim"]["center"][2] + parts["rim"]["tube_radius"] == pytest.approx(2.6)
    assert [(body["name"], body["radius"]) for body in scene["bodies"]] == [("ball", 0.1194)]
    volumes = {"crate": 1, "globe": 4 / 3 * math.pi * 0.5**3, "tyre": 2 * math.pi**2 * 0.2**2,
               "a pole\n#2": math.pi * 0.2**2 * (5 + 4 / 3 * 0.2)}
    for name, volume in volumes.items():
        mesh = scene["meshes"][parts[name]["mesh"]]
        corners = (np.array(mesh["vertices"]) + parts[name]["offset"])[mesh["triangles"]]
        assert 0.95 * volume < np.linalg.det(corners).sum() / 6 < volume + 1e-9  # it is inscribed


def test_obj_reads_back_as_an_obstacle_in_the_same_place(carom):
    carom("export", carom.write("s.json", SHAPES), "-o", "court.OBJ")
    assert "\no a_pole__2\n" in (carom.folder / "court.OBJ").read_text()
    drop = {"kind": "basketball", "shot": {"position": [5, 5, 4], "velocity": [0, 0, 0]}}
    touches = [carom.table({**drop, "obstacles": obstacles}, table="--events")[:1]
               for obstacles in (SHAPES["obstacles"], [{"shape": "mesh", "file": "court.OBJ"}])]
    assert touches[0][0]["other"] == "crate"
    assert numbers(touches[1], "t", "z", "nx") == pytest.approx(numbers(touches[0], "t", "z", "nx"), abs=1e-6)


@pytest.mark.parametrize("args, message", [
    (["-o", "out.stl"], ".json, .obj, .gltf or .glb"),
    (["-o", "s.json"], "s.json"),
    (["-o", "old.glb", "--samples", 5, "--runs", "1-2"], "a single run"),
    (["-o", "old.glb", "--runs", 3], "--runs"),
    (["-o", "old.glb", "--set", "sim.fps=1e5"], "lower sim.fps"),
])
def test_a_refusal_leaves_every_file_as_it_was(carom, args, message):
    carom.write("s.json", {"kind": "bubbles"})
    carom.write("old.glb", "old")
    before = {path: path.read_bytes() for path in carom.folder.iterdir()}
    assert message in carom("export", "s.json", *args, status=2).stderr
    assert {path: path.read_bytes() for path in carom.folder.iterdir()} == before
