import math

import pytest
from pytest import approx

FOCAL = 360 / math.tan(math.radians(30))


def scene(point=(0, 0, 2), **camera):
    """The gun's base is a still body that can be put anywhere."""
    return {"kind": "gun", "gun": {"position": point}, "controls": [{"t": 2}], "sim": {"fps": 2},
            "camera": camera}


def body(carom, scenario, name, t=0):
    frames = carom.table(scenario, table="--frames")
    return next(row for row in frames if row["body"] == name and float(row["t"]) == t)


def numbers(row, *names):
    return [float(row[name]) for name in names]


def look_and_up(row):
    w, x, y, z = numbers(row, "qw", "qx", "qy", "qz")
    assert w >= 0
    return [-2 * (x * z + w * y), -2 * (y * z - w * x), -1 + 2 * (x * x + y * y),
            2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)]


@pytest.mark.parametrize("point, pixel", [
    ((0, 0, 2), (640, 360)), ((0, 1, 2), (640 + FOCAL / 10, 360)),
    ((5, -20, 3), (640 - 4 * FOCAL, 360 - FOCAL / 5))])
def test_pixels_follow_the_pinhole(carom, point, pixel):
    assert numbers(body(carom, scene(point), "gun.base"), "px", "py") == approx(pixel)


def test_field_of_view_resolution_and_a_leaning_up(carom):
    scenario = scene((1, 2, 0), position=[0, 0, 4], look=[0, 0, -9], up=[0, 3, 5],
                     fov_deg=90, resolution=[100, 200])
    assert numbers(body(carom, scenario, "gun.base"), "px", "py") == approx((75, 50))


@pytest.mark.parametrize("point, name", [
    ((11, 0, 2), "gun.base"), ((10, 3, 2), "gun.base"), ((0, 0, 0), "camera")])
def test_what_is_not_in_front_has_no_pixel(carom, point, name):
    row = body(carom, scene(point), name)
    assert (row["px"], row["py"]) == ("", "")


@pytest.mark.parametrize("action, position", [
    ("forward", (7, 0, 2)), ("backward", (13, 0, 2)), ("left", (10, -3, 2)), ("right", (10, 3, 2)),
    ("up", (10, 0, 5)), ("down", (10, 0, -1))])
def test_moves_show_from_their_instant(carom, action, position):
    scenario = scene(controls=[{"t": 1, action: 3}])
    assert numbers(body(carom, scenario, "camera", 0.5), *"xyz") == [10, 0, 2]
    assert numbers(body(carom, scenario, "camera", 1), *"xyz") == approx(position)


@pytest.mark.parametrize("action, axes", [
    ("look_left", (0, -1, 0, 0, 0, 1)), ("look_right", (0, 1, 0, 0, 0, 1)),
    ("look_up", (0, 0, 1, 1, 0, 0)), ("look_down", (0, 0, -1, -1, 0, 0)),
    ("tilt_cw", (-1, 0, 0, 0, 1, 0)), ("tilt_ccw", (-1, 0, 0, 0, -1, 0))])
def test_turns(carom, action, axes):
    for degrees in (90, 450):
        row = body(carom, scene(controls=[{"t": 0, action: degrees}]), "camera")
        assert look_and_up(row) == approx(axes)


def test_an_entry_resets_then_moves_then_turns_in_the_cameras_own_axes(carom):
    scenario = scene(controls=[{"t": 0, "look_down": 90, "forward": 1}, {"t": 1, "forward": 1},
                               {"t": 2, "up": 1, "reset": True}])
    assert numbers(body(carom, scenario, "camera", 1), *"xyz") == approx((9, 0, 1))
    assert numbers(body(carom, scenario, "camera", 2), *"xyz") == approx((10, 0, 3))
    assert look_and_up(body(carom, scenario, "camera", 2)) == approx((-1, 0, 0, 0, 0, 1))


@pytest.mark.parametrize("kind", ["basketball", "ball", "minigolf", "kart", "gun", "bubbles"])
def test_a_camera_never_changes_a_run(carom, kind):
    plain = {"kind": kind, "sim": {"fps": 5, "max_time": 8}}
    watched = plain | {"camera": {"controls": [{"t": 0.13, "left": 1}, {"t": 500, "look_up": 3}]}}
    for table in ("-o", "--events"):
        assert carom.table(watched, table=table) == carom.table(plain, table=table)
    frames = carom.table(watched, table="--frames")
    others = [{key: row[key] for key in row if key not in ("px", "py")}
              for row in frames if row["body"] != "camera"]
    assert others == carom.table(plain, table="--frames")
    instants = list(dict.fromkeys(row["t"] for row in others))
    assert [row["t"] for row in frames if row["body"] == "camera"] == instants


@pytest.mark.parametrize("camera, path", [
    ({"look": [0, 0, -2]}, "camera.look"), ({"look": [0, 0, 0]}, "camera.look"),
    ({"up": [0, 0, 0]}, "camera.up"), ({"fov_deg": 180}, "camera.fov_deg"),
    ({"resolution": [640.5, 480]}, "camera.resolution")])
def test_an_impossible_camera_is_refused_with_its_path(carom, camera, path):
    assert path in carom.error(scene(**camera))
