"""A ball's run is the same on any vector unit and thread count, whichever tables are written."""
import pytest
from balls import scaled, uniform

SHOOTER = uniform({"shot.speed": 0.25, "shot.elevation_deg": 3, "shot.azimuth_deg": 3})
MOVING = SHOOTER | uniform({"shot.position.0": 2, "shot.position.1": 4, "shot.sidespin_hz": 2})
BATCHES = {
    "free throws": {"kind": "basketball", "noise": SHOOTER},
    "field goals": {"kind": "basketball", "noise": MOVING, "world": {"wind": [2, -1, 0]},
                    "floor": {"bounces": 2}, "shot": {"aim": {"entry_angle_deg": 44}}},
    "euler": {"kind": "basketball", "noise": SHOOTER, "sim": {"integrator": "euler"}},
    "shapes": {"kind": "ball", "noise": MOVING, "goal": {"center": [5, 0, 1]}, "sim": {"max_time": 4},
               "obstacles": [{"shape": "plane", "rolling": 0.2},
                             {"shape": "torus", "center": [5, 0, 1.1], "radius": 0.3},
                             {"shape": "capsule", "from": [5.4, 0, 0], "to": [5.4, 0, 2], "radius": 0.05},
                             {"shape": "sphere", "center": [6, 1, 0]},
                             {"shape": "box", "center": [6, -1, 0], "yaw_deg": 30}]},
    "escapes": {"kind": "ball", "noise": MOVING, "goal": {"center": [5, 0, 1]}},
    "putts": {"kind": "minigolf", "green": {"slope_deg": 1}, "strokes": [{"speed": 1.9}, {"speed": 1}],
              "noise": uniform({"strokes.0.speed": 0.6, "strokes.0.azimuth_deg": 6})},
}


@pytest.fixture(params=BATCHES)
def run(carom, request):
    carom.write("batch.json", BATCHES[request.param] | {"samples": scaled(1003)})
    return lambda *args, **keys: carom("run", "batch.json", "-q", *args, **keys).stdout.splitlines()


def vector_units(carom):
    carom.write("one.json", {"kind": "basketball", "samples": 100})
    refusal = carom("run", "one.json", env={"CAROM_LANES": "abacus"}, status=2).stderr
    return refusal.split("allows ")[1].strip().split(", ")


def test_every_vector_unit_and_thread_count_gives_the_same_bytes(carom, run):
    plain = run("--simd", "off", "--threads", 1)
    assert run("--threads", 5) == plain
    for unit in vector_units(carom):
        assert run("--threads", 2, env={"CAROM_LANES": unit}) == plain, unit


def test_the_tables_written_never_change_the_outcomes(carom, run):
    plain = run()
    assert run("--events", "events.csv") == plain
    assert run("--frames", "frames.csv", "--set", "sim.fps=3.7", "--summary", "summary.csv") == plain
    assert run("--summary", "-") == (carom.folder / "summary.csv").read_text().splitlines()
    assert run("--events", "-", "--frames", "frames.csv", "--set", "sim.fps=1") == (
        carom.folder / "events.csv").read_text().splitlines()
    picked = [plain[0].split(",").index(name) for name in ("result", "time")]
    assert run("--columns", "result,time") == [",".join(line.split(",")[i] for i in picked) for line in plain]


def test_a_run_alone_is_as_it_was_in_its_batch(run):
    plain = run("--no-header")
    assert run("--no-header", "--runs", "3,11-17") == plain[3:4] + plain[11:18]


TURNED = [{"shape": "box", "center": [5, 0, 0.3], "size": [1, 2, 0.6], "yaw_deg": 20}, {"shape": "plane"},
          {"shape": "capsule", "from": [4, -1, 1], "to": [4, 1, 1.2], "radius": 0.1},
          {"shape": "torus", "center": [5, 0, 1.5], "axis": [1, 0, 3], "radius": 0.3, "tube_radius": 0.02}]
VARIED = {
    "air": {"kind": "basketball", "noise": uniform({
        "ball.mass": 0.1, "ball.radius": 0.01, "world.wind.1": 2, "world.gravity": 1, "shot.speed": 0.2})},
    "court": {"kind": "basketball", "shot": {"aim": {"entry_angle_deg": 45}, "elevation_limits_deg": [0, 54]},
              "noise": uniform({"hoop.inner_radius": 0.05, "hoop.height": 0.3, "hoop.restitution": 0.5,
                                "board.offset": 0.1, "shot.position.0": 2, "shot.speed": 0.2})},
    "hard aims": {"kind": "basketball", "ball": {"preset": "table_tennis", "spin_decay": 0.001},
                  "samples": scaled(150),  # one that has no answer takes a long search
                  "noise": uniform({"shot.position.0": 4, "shot.backspin_hz": 60, "world.wind.0": 6})},
    "forms": {"kind": "basketball", "sweep": {"ball.lift": [0, 0.8], "world.wind.0": [0, 1, 2]},
              "noise": uniform({"shot.speed": 0.2})},
    "wheels": {"kind": "basketball", "shot": {"launcher": {"top_wheel_hz": 8}, "carrier_velocity": [0, 1, 0]},
               "noise": uniform({"shot.position.1": 5, "shot.carrier_velocity.1": 2, "shot.speed": 0.2})},
    "straight": {"kind": "ball", "world": {"gravity": 0, "air_density": 0}, "shot": {"elevation_deg": 0},
                 "goal": {"center": [5, 0, 1], "normal": [-1, 0, 0]},
                 "noise": uniform({"shot.position.1": 3})},
    "shapes": {"kind": "ball", "goal": {"center": [5, 0, 1.5], "radius": 0.2}, "obstacles": TURNED,
               "sim": {"max_time": 12},
               "noise": uniform({"obstacles.0.yaw_deg": 20, "obstacles.2.to.2": 1, "obstacles.3.axis.0": 1,
                                 "goal.center.1": 1, "sim.max_time": 9, "shot.speed": 1})},
}


@pytest.mark.parametrize("name", VARIED)
@pytest.mark.parametrize("table", ["-o", "--events", "--summary"])
def test_runs_whose_settings_differ_give_the_same_bytes_on_lanes(carom, name, table):
    scenario = {"samples": scaled(500), **VARIED[name]}
    alone = carom.table(scenario, "--simd", "off", table=table)
    assert carom.table(scenario, "--threads", "1", table=table) == alone


@pytest.mark.parametrize("noise", [{"shot.speed": 0.3}, {"shot.speed": 0.3, "ball.mass": 0.1}])
def test_nothing_that_is_kept_from_one_run_outlasts_a_change(carom, noise):
    sweep = {"hoop.height": [3.05, 2.9], "shot.position.1": [0, 2], "ball.radius": [0.11, 0.12]}
    scenario = {"kind": "basketball", "samples": 150, "noise": uniform(noise)}
    together = carom.table({**scenario, "sweep": sweep}, "--threads", "1")
    for first in range(0, len(together), 150):
        rows = together[first:first + 150]
        alone = carom.table(scenario, *(f"--set={path}={rows[0][path]}" for path in sweep))
        assert [(row["time"], row["x"]) for row in rows] == [(row["time"], row["x"]) for row in alone]
