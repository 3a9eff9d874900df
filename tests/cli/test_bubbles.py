import math

import pytest
from pytest import approx

CORNER = 4.6  # of a default bubble's centre
REACH = 3.1   # of a trapped one's


def bubbles(max_time=30, fps=10, controls=(), **keys):
    return {"kind": "bubbles", "bubbles": keys, "controls": list(controls),
            "sim": {"max_time": max_time, "fps": fps}}


def pair(row, prefix=""):
    return float(row[prefix + "x"]), float(row[prefix + "y"])


def at(frames, t, body="bubble.0"):
    return next(row for row in frames if float(row["t"]) == t and row["body"] == body)


def test_a_diagonal_bubble_is_trapped_on_time_and_crosses_the_diameter(carom):
    scenario = bubbles(count=1, directions_deg=[45], max_time=9)
    trapped = (CORNER * math.sqrt(2) - REACH) / 2
    events = carom.table(scenario, table="--events")
    assert [(row["event"], row["other"]) for row in events] == [
        ("release", ""), ("trap", "circle"), ("impact", "circle"), ("impact", "circle"), ("end", "")]
    times = [0, trapped, trapped + 3.1, trapped + 6.2, 9]
    assert [float(row["t"]) for row in events] == approx(times, abs=1e-12)
    assert pair(events[2], "n") == approx((-math.sqrt(0.5), -math.sqrt(0.5)))
    assert float(events[2]["speed"]) == approx(2)
    [outcome] = carom.table(scenario)
    assert [outcome[key] for key in ("result", "made", "collisions", "bounces")] == ["trapped", "1", "0", "2"]
    assert float(outcome["all_trapped_time"]) == approx(trapped, abs=1e-12)


def test_free_bubbles_appear_on_time_and_pass_through_each_other(carom):
    scenario = bubbles(count=3, interval=2.5, directions_deg=[0, 90], max_time=20)
    frames = carom.table(scenario, table="--frames")
    for i, axis in enumerate([0, 1, 0]):
        own = [row for row in frames if row["body"] == f"bubble.{i}"]
        assert float(own[0]["t"]) == 2.5 * i
        for row in own:
            travel = 2 * (float(row["t"]) - 2.5 * i)
            assert pair(row)[axis] == approx(CORNER - abs(travel % (4 * CORNER) - 2 * CORNER), abs=1e-12)
            assert pair(row)[1 - axis] == -CORNER
    [outcome] = carom.table(scenario)
    assert (outcome["result"], outcome["trapped"], outcome["all_trapped_time"]) == ("free", "0", "")


@pytest.mark.parametrize("rule", ["reflect", "elastic"])
def test_each_collision_follows_its_rule(carom, rule):
    scenario = bubbles(count=2, directions_deg=[40, 58], collision=rule, max_time=200, fps=50)
    frames = {(round(float(row["t"]) * 50), row["body"]): complex(*pair(row, "v"))
              for row in carom.table(scenario, table="--frames")}
    events = carom.table(scenario, table="--events")
    ticks = [int(float(row["t"]) * 50) for row in events]
    lone = [(k, row) for k, row in zip(ticks, events) if row["other"] == "bubble.1" and ticks.count(k) == 1]
    assert len(lone) > 5
    for k, row in lone:
        normal = complex(*pair(row, "n"))
        a, b, a_after, b_after = (frames[tick, f"bubble.{i}"] / normal for tick in (k, k + 1) for i in (0, 1))
        assert float(row["speed"]) == approx(b.real - a.real)
        along = (abs(a.real), -abs(b.real)) if rule == "reflect" else (b.real, a.real)
        assert (a_after, b_after) == approx((complex(along[0], a.imag), complex(along[1], b.imag)))


def test_speed_stops_at_its_limits_and_a_pause_holds_still(carom):
    controls = [{"t": 3, "pause": False}, {"t": 0.5, "speed": 100}, {"t": 1, "speed": -100},
                {"t": 2, "pause": True}, {"t": 2.5, "speed": 1}]
    scenario = bubbles(count=2, interval=2.2, directions_deg=[0], max_time=4, controls=controls)
    frames = carom.table(scenario, table="--frames")
    expected = [(0.4, 0.8, 2), (0.5, 1, 10), (1, 6, 0.5), (2, 6.5, 0), (2.9, 6.5, 0), (4, 8, 1.5)]
    for t, travel, speed in expected:
        assert (float(at(frames, t)["x"]), float(at(frames, t)["vx"])) == approx((travel - CORNER, speed))
    assert pair(at(frames, 2.2, "bubble.1")) == (-CORNER, -CORNER)
    assert float(at(frames, 4, "bubble.1")["x"]) == approx(1.5 - CORNER)


def test_drawn_directions_span_their_range_and_follow_the_seed(carom):
    def directions(seed):
        frames = carom.table(bubbles(count=300, interval=0, max_time=0), "--seed", seed, table="--frames")
        return [math.degrees(math.atan2(float(row["vy"]), float(row["vx"]))) for row in frames]

    assert 5 <= min(directions(1)) < 7 and 83 < max(directions(1)) <= 85
    assert directions(1) != directions(2)


def test_frames_and_the_length_of_a_run_change_nothing(carom):
    def events(max_time, *args):
        scenario = bubbles(count=40, radius=0.15, interval=0.5, max_time=max_time)
        return [row for row in carom.table(scenario, *args, table="--events") if float(row["t"]) < 15]

    plain = events(60)
    assert plain == events(60, "--frames", "frames.csv", "--set", "sim.fps=7.3") == events(15)
    assert [float(row["t"]) for row in plain] == sorted(float(row["t"]) for row in plain)


@pytest.mark.parametrize("setting, path", [
    ("bubbles.radius=3.6", "bubbles.radius"), ("circle=5.1", "circle"),
    ("bubbles.speed_limits=[3,1]", "bubbles.speed_limits"), ("bubbles.count=1000001", "bubbles.count")])
def test_impossible_settings_are_refused_with_their_path(carom, setting, path):
    assert path in carom.error({"kind": "bubbles"}, "--set", setting)


def test_a_run_that_would_take_hours_is_refused(carom):
    message = carom.error(bubbles(count=1, speed=1000, max_time=1e6) | {"square": 1, "circle": 0.5})
    assert "sim.max_time" in message and "2000000000 steps" in message


@pytest.mark.parametrize("settings", [
    "bubbles.radius=3.5", "bubbles.radius=3.49", "bubbles.radius=1.75", "bubbles.radius=0.0001", "circle=5",
    "square=10000", "square=10000 circle=5000 bubbles.radius=0.0001 bubbles.speed=1000", "bubbles.speed=0",
    "bubbles.speed=1e-300", "bubbles.speed=1000", "bubbles.interval=0", "bubbles.interval=1e-300",
    "bubbles.interval=1e6", "bubbles.count=1000000", "bubbles.directions_deg=[-3600,225,180]",
    "sim.max_time=0"])
def test_the_ends_of_the_ranges_stay_inside_the_square(carom, settings):
    args = [word for setting in settings.split() for word in ("--set", setting)]
    frames = carom.table(bubbles(fps=1, collision="elastic"), *args, table="--frames")
    half = 5000 if "square" in settings else 5
    assert max(abs(part) for row in frames for part in pair(row)) <= half
    assert max(math.hypot(*pair(row, "v")) for row in frames) < 3000
