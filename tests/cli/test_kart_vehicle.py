"""Bicycle steering, sliding walls, gates and the driver, against closed forms."""
import itertools
import math
import random

import pytest
from test_kart import FULL, box, events, kart, near, outcome

BICYCLE = {"steering": "bicycle", "wheelbase": 1.4, "max_steer_deg": 30}


def frames(carom, scenario):
    return [{key: float(value) for key, value in row.items() if key != "body"}
            for row in carom.table(scenario, table="--frames")]


def speed(frame):
    return math.hypot(frame["vx"], frame["vy"])


@pytest.mark.parametrize("throttle, steer", [(1, 1), (1, -0.3), (-1, 0.5)])
def test_a_bicycle_turns_about_a_point_level_with_its_rear_axle(carom, throttle, steer):
    radius = 1.4 / math.tan(math.radians(30 * steer))
    for frame in frames(carom, kart(kart=BICYCLE, controls=[{"throttle": throttle, "steer": steer}],
                                    sim={"max_time": 60, "fps": 2})):
        heading = 2 * math.atan2(frame["qz"], frame["qw"])
        x, y = frame["x"] - 0.7 * math.cos(heading), frame["y"] - 0.7 * math.sin(heading)
        assert (x - radius * math.sin(heading), y + radius * math.cos(heading)) == near((-0.7, radius))
        assert (frame["vx"], frame["vy"]) == near((frame["wz"] * (radius - frame["y"]),
                                                   frame["wz"] * (frame["x"] + 0.7)))


def test_a_bicycle_does_not_turn_at_rest(carom):
    end = outcome(carom, kart(kart=BICYCLE, controls=[{"steer": 1}]))
    assert (end["result"], end["heading_deg"]) == ("rest", 0)


def test_past_its_grip_a_bicycle_runs_wide(carom):
    rows = frames(carom, kart(kart={**BICYCLE, "grip": 4}, controls=[{"throttle": 1, "steer": 1}],
                              sim={"max_time": 5}))
    tightest = math.hypot(1.4 / math.tan(math.radians(30)), 0.7)
    for frame in rows:
        sideways = speed(frame) * frame["wz"]
        assert sideways <= 4 + 1e-12
        assert sideways == pytest.approx(min(speed(frame) ** 2 / tightest, 4), rel=2.1e-3)
    assert speed(rows[-1]) / rows[-1]["wz"] == near(25)


def grazing(angle, **keys):
    return kart(kart={"walls": "slide", "heading_deg": angle, "friction": 0, **keys},
                obstacles=[box([0, 6, 0.5], [400, 1, 1])], controls=FULL + [{"t": 1, "throttle": 0}],
                sim={"max_time": 12, "fps": 1})


@pytest.mark.parametrize("angle, friction", [(10, 0), (30, 0.5), (80, 0), (80, 0.5), (90, 0)])
def test_a_slide_keeps_the_speed_along_the_wall_less_coulomb_friction(carom, angle, friction):
    scenario = grazing(angle, wall_friction=friction)
    end = frames(carom, scenario)[-1]
    sin, cos = math.sin(math.radians(angle)), math.cos(math.radians(angle))
    assert (end["vx"], end["vy"]) == near((4 * max(cos - friction * sin, 0), 0))
    assert end["y"] == near(5.5 - sin - cos / 2)
    (impact,) = events(carom, scenario, "impact")
    assert float(impact["speed"]) == near(4 * sin)


@pytest.mark.parametrize("steering", ["spot", "bicycle"])
def test_a_sliding_kart_can_steer_off_the_wall(carom, steering):
    scenario = grazing(20, steering=steering)
    scenario["controls"] += [{"t": 6, "steer": -0.5}, {"t": 7.5, "steer": 0}]
    end = outcome(carom, scenario)
    assert end["y"] < 0 and end["collisions"] == 1


def test_a_slide_passes_the_seams_of_a_wall(carom):
    scenario = grazing(80)
    whole = outcome(carom, scenario)
    scenario["obstacles"] = [box([x, 6, 0.5], [1, 1, 1]) for x in range(-5, 40)]
    pieces = outcome(carom, scenario)
    assert (pieces["x"], pieces["collisions"]) == near((whole["x"], 1))


def gate(x, low=-1, high=1):
    return {"from": [x, low], "to": [x, high]}


def test_gates_count_in_order_and_only_between_their_ends(carom):
    straight = kart(gates=[gate(6), gate(13.5)], controls=FULL, sim={"max_time": 9})
    crossed = [(row["other"], float(row["t"])) for row in events(carom, straight, "gate")]
    assert crossed == [("gate.0", near(2)), ("gate.1", near(3))]
    end = outcome(carom, straight)
    assert (end["result"], end["time"], end["laps"], end["best_lap"]) == ("won", near(3), 1, near(3))
    for gates in ([gate(13.5), gate(6)], [gate(6, 0.01, 1)]):
        (row,) = carom.table({**straight, "gates": gates})
        assert (row["result"], row["laps"], row["best_lap"]) == ("timeout", "0", "")
    assert outcome(carom, {**straight, "pickups": [{"position": [30, 0]}]})["x"] == near(28.5)
    assert "gates.0.to" in carom.error(kart(gates=[gate(1, 2, 2)]))


def test_the_best_lap_of_a_circle_is_its_length_over_the_top_speed(carom):
    end = outcome(carom, kart(kart=BICYCLE, gates=[gate(-0.7, 3, 9), gate(-0.7, -2, 1)], laps=5,
                              controls=[{"throttle": 1, "steer": 1}]))
    assert (end["result"], end["laps"]) == ("won", 5)
    assert end["best_lap"] == near(math.tau * math.hypot(1.4 / math.tan(math.radians(30)), 0.7) / 10)


def test_the_driver_takes_a_bicycle_through_a_maze_and_its_script_replays(carom):
    maze = carom.root / "scenarios/kart/maze-driver.json"
    flags = ["--set", "kart.steering=bicycle", "--set", "kart.grip=5"]
    end = outcome(carom, maze, *flags)
    assert (end["result"], end["collisions"]) == ("won", 0)
    script = carom.write("script.json", carom("check", maze, *flags, "--resolved", "--runs", 0).stdout)
    assert carom.table(script, table="--frames") == carom.table(maze, *flags, table="--frames")


@pytest.mark.parametrize("seed, steering", [(1, "spot"), (2, "spot"), (3, "bicycle")])
def test_the_shortest_order_is_that_of_trying_them_all(carom, seed, steering):
    dice = random.Random(seed)
    places = [(dice.uniform(-90, 90), dice.uniform(-90, 90)) for _ in range(7)]
    best = min(itertools.permutations(range(7)),
               key=lambda order: sum(map(math.dist, [(0, 0)] + [places[i] for i in order],
                                         [places[i] for i in order])))
    scenario = kart(kart={"steering": steering}, pickups=[{"position": at} for at in places],
                    driver="shortest")
    assert [row["other"] for row in events(carom, scenario, "pickup")] == [f"pickup.{i}" for i in best]


def test_the_shortest_order_goes_round_walls_and_has_a_limit(carom):
    scenario = kart(obstacles=[box([3, 0, 0.5], [0.2, 60, 1])], driver="shortest",
                    pickups=[{"position": [6, 0]}, {"position": [-20, 0]}])
    assert [row["other"] for row in events(carom, scenario, "pickup")] == ["pickup.1", "pickup.0"]
    assert "at most 10" in carom.error(kart(driver="shortest", pickups=[{"position": [9, 9]}] * 11))


def test_gates_are_part_of_the_scene(carom):
    assert '"gate.3"' in carom("export", carom.root / "scenarios/kart/circuit.json").stdout
