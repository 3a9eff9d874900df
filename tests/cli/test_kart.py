import json
import math
import random

import pytest

FULL = [{"t": 0, "throttle": 1}]
ZIGZAG = """\
o---o---o---o
|       | G |
o   o   o   o
| S |       |
o---o---o---o
"""


def kart(**keys):
    return {"kind": "kart", **keys}


def box(center, size, **keys):
    return {"shape": "box", "center": center, "size": size, **keys}


def wall_at(x, thickness=0.2):
    return box([x + thickness / 2, 0, 0.5], [thickness, 50, 1], name="wall")


def outcome(carom, scenario, *args):
    (row,) = carom.table(scenario, *args)
    return {key: value if key == "result" else float(value or "nan") for key, value in row.items()}


def events(carom, scenario, name):
    return [row for row in carom.table(scenario, table="--events") if row["event"] == name]


def near(value):
    return pytest.approx(value, abs=1e-9)


def test_acceleration_is_throttle_less_friction_up_to_the_limit(carom):
    for throttle, gain, top in ((1, 3, 10), (-0.5, -1, -4)):
        scenario = kart(controls=[{"t": 0, "throttle": throttle}], sim={"max_time": 5.01, "fps": 4})
        frames = carom.table(scenario, table="--frames")
        assert [float(frame["t"]) for frame in frames] == [k / 4 for k in range(21)] + [5.01]
        for frame in frames:
            t = float(frame["t"])
            gaining = min(t, top / gain)
            assert float(frame["vx"]) == near(gain * gaining)
            assert float(frame["x"]) == near(gain * gaining**2 / 2 + top * (t - gaining))


def test_coasting_stops_by_friction(carom):
    row = outcome(carom, kart(controls=FULL + [{"t": 2, "throttle": 0}]))
    assert (row["result"], row["time"], row["x"], row["distance"]) == ("rest", near(8), near(24), near(24))


def test_a_throttle_that_does_not_beat_friction_leaves_it_at_rest(carom):
    row = outcome(carom, kart(controls=[{"t": 1, "throttle": 0.25}]))
    assert (row["result"], row["time"], row["distance"]) == ("rest", 1, 0)


def test_a_full_circle(carom):
    scenario = kart(kart={"max_speed": 6}, controls=FULL + [{"t": 2, "steer": 1}],
                    sim={"max_time": 6, "fps": 10})
    frames = carom.table(scenario, table="--frames")[20:]
    radius = 6 / (math.pi / 2)
    for frame in frames:
        assert math.hypot(float(frame["x"]) - 6, float(frame["y"]) - radius) == near(radius)
        assert float(frame["wz"]) == near(math.pi / 2)
    assert (float(frames[-1]["x"]), float(frames[-1]["y"])) == (near(6), near(0))


def test_successive_bounces_end_pinned(carom):
    scenario = carom.root / "scenarios/kart/wall-bounce.json"
    expected, t, speed = [], 2, 6
    while True:
        expected.append((near(t), near(speed), near(6), -1, "wall"))
        if 0.75 * speed < 0.02:
            break
        returning = 0.75 * speed * math.sqrt(3 / 5)  # it slows at 5 m/s^2, and gains at 3
        t, speed = t + 0.75 * speed / 5 + returning / 3, returning
    assert [(*(float(hit[key]) for key in ("t", "speed", "x", "nx")), hit["other"])
            for hit in events(carom, scenario, "impact")] == expected
    row = outcome(carom, scenario)
    assert (row["result"], row["time"], row["collisions"]) == ("rest", near(t), len(expected))
    assert carom.table(scenario, table="--events")[-1]["event"] == "end"


def test_a_pinned_kart_backs_away(carom):
    scenario = kart(obstacles=[wall_at(7)], controls=FULL + [{"t": 20, "throttle": -1}], sim={"max_time": 21})
    assert outcome(carom, scenario)["x"] == near(4.5)


@pytest.mark.parametrize("top", [10, 1000])
def test_a_thin_wall_holds_at_top_speed(carom, top):
    scenario = kart(kart={"max_speed": top, "acceleration": 1000}, obstacles=[wall_at(900, 0.01)],
                    controls=FULL)
    first = events(carom, scenario, "impact")[0]
    assert (float(first["x"]), float(first["speed"])) == (near(899), top)
    assert outcome(carom, scenario)["x"] <= 899 + 1e-9


def test_tilted_and_overhead_boxes(carom):
    beam = box([4, 0, 1.1], [1, 10, 1])
    diamond = box([10, 0, 1], [math.sqrt(2), 10, math.sqrt(2)], pitch_deg=45)
    first = events(carom, kart(obstacles=[beam, diamond], controls=FULL), "impact")[0]
    assert (first["other"], float(first["x"])) == ("obstacle.1", near(10 - 0.6 - 1))


def test_pickups_are_collected_on_touch_and_the_last_one_wins(carom):
    scenario = kart(pickups=[{"position": [15, 0]}, {"position": [7.3, 0.9]}, {"position": [2.8, 0, 1]}],
                    controls=FULL)
    assert [(got["other"], float(got["t"])) for got in events(carom, scenario, "pickup")] == [
        ("pickup.2", near(1)), ("pickup.1", near(2)), ("pickup.0", near(3))]
    row = outcome(carom, scenario)
    assert (row["result"], row["made"], row["time"], row["pickups"]) == ("won", 1, near(3), 3)


def test_controls_from_files_in_any_order_with_sweeps_and_noise(carom):
    controls = [{"t": 2, "throttle": 0}, {"t": 0, "throttle": 1}, {"t": 3, "steer": 0}]
    expected = carom.table(kart(controls=controls))
    carom.write("drive.csv", "t,throttle,steer\n2,0,\n0,1,\n3,,0\n")
    carom.write("drive.json", controls)
    for name in ("drive.csv", "drive.json"):
        assert carom.table(kart(controls=name)) == expected
    rows = carom.table(kart(controls="drive.csv"), "--sweep", "controls.0.t=1,2", "--samples", 3,
                       "--noise", "controls.0.t=uniform:0.1")
    assert len(rows) == 6
    for row in rows:
        assert float(row["x"]) == near(6 * (float(row["controls.0.t"]) + float(row["noise.controls.0.t"]))**2)


def test_a_maze_places_its_walls_start_and_pickups(carom):
    scenario = kart(maze={"file": carom.write("maze.txt", ZIGZAG), "cell": 5, "wall": 0.4}, controls=FULL)
    row = outcome(carom, scenario)
    assert (row["x"], row["y"], row["heading_deg"]) == (2.5, near(10 - 0.2 - 1), 90)
    assert events(carom, scenario, "impact")[0]["other"] == "wall"
    moved = carom.table(scenario, "--sweep", "maze.cell=4,6", "--set", "kart.heading_deg=0")
    assert [(float(row["x"]), float(row["y"])) for row in moved] == [(near(2.8), 2), (near(4.8), 3)]


def test_a_lone_post_is_solid(carom):
    carom.write("maze.txt", "o---o---o\n|       |\no   o   o\n|       |\no---o---o\n")
    scenario = kart(maze={"file": "maze.txt"}, kart={"position": [4, 1.5]}, controls=FULL)
    assert outcome(carom, scenario)["y"] == near(2.9)


def test_a_maze_as_one_mesh_with_its_floor_and_roof(carom):
    quads = [[(0, 0, z), (12, 0, z), (12, 8, z), (0, 8, z)] for z in (0, 1)]
    walls = ((0, 0, 12, 0), (12, 0, 12, 8), (12, 8, 0, 8), (0, 8, 0, 0), (4, 0, 4, 4), (8, 8, 8, 4))
    for x0, y0, x1, y1 in walls:
        quads.append([(x0, y0, 0), (x1, y1, 0), (x1, y1, 1), (x0, y0, 1)])
    carom.write("maze.obj", "".join("".join(f"v {x} {z} {-y}\n" for x, y, z in quad) + "f -4 -3 -2 -1\n"
                                    for quad in quads))
    scenario = kart(obstacles=[{"shape": "mesh", "file": "maze.obj"}], kart={"position": [2, 2]},
                    pickups=[{"position": [10, 6]}], controls=FULL)
    assert outcome(carom, scenario)["x"] == near(3)
    driven = outcome(carom, scenario, "--set", "driver=auto")
    assert (driven["result"], driven["collisions"]) == ("won", 0)


@pytest.mark.parametrize("name, pickups", [("maze-script", 5), ("maze-driver", 5), ("slalom", 4)])
def test_the_examples_are_won_cleanly(carom, name, pickups):
    row = outcome(carom, carom.root / f"scenarios/kart/{name}.json")
    assert (row["result"], row["pickups"], row["collisions"]) == ("won", pickups, 0)


def test_the_drivers_controls_replay_to_the_same_bytes(carom):
    carom.write("auto.json", kart(maze={"file": carom.write("maze.txt", ZIGZAG)}, driver="auto"))
    resolved = carom("check", "auto.json", "--resolved", "--runs", 0).stdout
    assert json.loads(resolved)["driver"] == "script"
    carom.write("replay.json", resolved)
    for table in ("-o", "--frames", "--events"):
        assert carom.table("replay.json", table=table) == carom.table("auto.json", table=table)


def test_a_batch_of_levels_and_karts_equals_its_runs_alone(carom):
    carom.write("open.txt", ZIGZAG)
    carom.write("shut.txt", ZIGZAG.replace("|       |\no---", "|   |   |\no---"))
    scenario = kart(maze={"file": "open.txt"}, driver="auto",
                    table=[{"maze.file": "open.txt"}, {"maze.file": "shut.txt"}],
                    sweep={"kart.size.0": [2, 3.8], "kart.turn_rate_deg": [45, 180], "maze.cell": [4.1, 6]})
    rows = carom.table(scenario, "--threads", 1)
    assert [row["result"] for row in rows] == ["won"] * 8 + ["unreachable"] * 8
    assert {row["collisions"] for row in rows} == {"0"}
    assert len({row["time"] for row in rows[:8]}) == 8
    for run in (3, 6):
        assert carom.table(scenario, "--runs", run) == [rows[run]]


def test_the_driver_wins_a_contest_size_maze_of_nothing_but_corners_in_time(carom):
    dice = random.Random(5)
    grid = [list(("o---" if y % 2 == 0 else "|   ") * 33)[:-3] for y in range(65)]
    for y in range(32):
        for x in range(32):
            if y > 0 and (x == 31 or dice.random() < 0.5):
                grid[2 * y][4 * x + 1:4 * x + 4] = "   "
            elif x < 31:
                grid[2 * y + 1][4 * x + 4] = " "
    for x, y in ((0, 0), (31, 31), (16, 16)):
        grid[2 * y + 1][4 * x + 2] = "G"
    carom.write("maze.txt", "\n".join(map("".join, grid)))
    row = outcome(carom, kart(maze={"file": "maze.txt"}, driver="auto"))
    assert (row["result"], row["pickups"], row["collisions"]) == ("won", 3, 0)


def test_bad_input_names_its_file_and_place(carom):
    carom.write("ragged.txt", ZIGZAG.replace("| S |       |", "| S |     |"))
    assert "ragged.txt:4" in carom.error(kart(maze={"file": "ragged.txt"}))
    inside = carom.error(kart(obstacles=[wall_at(0.5)], kart={"position": [0, 0]}))
    assert all(part in inside for part in ("scenario.json", "kart.position", "inside", "wall"))
    unknown = carom.error(kart(controls=[{"t": 0, "throtle": 1}]))
    assert all(part in unknown for part in ("scenario.json", "controls.0.throtle", "throttle"))
    carom.write("drive.csv", "t,jump\n0,1\n")
    assert all(part in carom.error(kart(controls="drive.csv")) for part in ("drive.csv", "jump"))
    assert "maze.file" in carom.error(kart(maze={"cell": 3}))


def test_endless_rattling_is_refused(carom):
    scenario = kart(kart={"bounce": 1, "friction": 0}, obstacles=[wall_at(1.0001), wall_at(-1.2)],
                    controls=FULL + [{"t": 0.007, "throttle": 0}], sim={"max_time": 1e6})
    assert "sim.max_time" in carom.error(scenario)


@pytest.mark.parametrize("driver", ["script", "auto"])
def test_each_end_of_each_range_gives_a_finite_result(carom, driver):
    ends = {"kart.acceleration": (0, 1000), "kart.friction": (0, 1000), "kart.max_speed": (0, 1e-300, 1000),
            "kart.max_reverse": (0, 1000), "kart.turn_rate_deg": (0, 1e-300, 3600), "kart.bounce": (0, 1),
            "kart.size.0": (0.001,), "kart.size.1": (0.001,), "kart.size.2": (0.001, 1000),
            "kart.heading_deg": (-3600, 3600), "maze.cell": (1000,), "maze.wall": (1e-4,),
            "maze.height": (0.001, 1000), "maze.pickup_radius": (1e-4, 1e4), "sim.max_time": (0,),
            "sim.rest_speed": (1e-4, 10)}
    scenario = kart(maze={"file": carom.write("maze.txt", ZIGZAG)}, driver=driver, sim={"max_time": 300},
                    controls=FULL + [{"t": 1, "steer": -0.3}, {"t": 9, "throttle": -1}],
                    table=[{path: value} for path, values in ends.items() for value in values])
    for row in carom.table(scenario):
        assert all(math.isfinite(float(row[key])) for key in ("time", "distance", "x", "heading_deg")), row
        assert driver == "script" or row["collisions"] == "0", row
