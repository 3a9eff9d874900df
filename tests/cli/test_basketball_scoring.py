"""Known faults of basketball simulators: wrong scores, gained energy and shots that never end."""
import math

import numpy
import pytest
from balls import (BUOYED, G, RADIUS, RING, RING_HEIGHT, VACUUM, energy, events, frames, greatest_gain,
                   outcome, play, scaled, shot, uniform)
from pytest import approx

ALL_OVER = uniform({"shot.position.0": 7, "shot.position.1": 7.5, "shot.position.2": 0.5,
                    "shot.elevation_deg": 17,
                    "shot.aim.depth": 0.4, "shot.aim.left": 0.3, "shot.backspin_hz": 5,
                    "shot.sidespin_hz": 2})


def released(position, velocity=(0, 0, 0), **court):
    return shot({"position": position, "velocity": list(velocity), "backspin_hz": 0}, **court)


def test_the_score_comes_one_radius_under_the_rings_middle(carom):
    drop = released([0, 0, 4], world=VACUUM)
    time = math.sqrt(2 * (4 - RING_HEIGHT + RADIUS) / G)
    assert list(events(carom, drop, only="score").t) == approx([time])
    rows = play(carom, drop, "--sweep", f"sim.max_time={time - 1e-4},{time + 1e-4}")
    assert list(rows.result) == ["timeout", "swish"]


@pytest.mark.parametrize("speed", [4.8, 7, 30])
def test_a_ball_from_below_cannot_score_on_its_way_down(carom, speed):
    end = outcome(carom, released([0, 0, 2], [0, 0, speed]))
    assert end.apex > RING_HEIGHT
    assert (end.result, end.x, end.y) == ("airball", 0, 0)


def test_a_ball_that_bounces_back_through_the_ring_scores_once(carom):
    drop = released([0, 0, 5], world=VACUUM, floor={"restitution": 1, "bounces": 3})
    assert list(events(carom, drop).event) == ["score"] + ["impact"] * 4 + ["end"]
    assert tuple(outcome(carom, drop)[["result", "points"]]) == ("swish", 2)


def test_a_ball_that_dips_into_the_ring_and_comes_out_has_not_scored(carom):
    lid = {"shape": "box", "center": [0, 0, 2.8], "size": [0.1, 0.1, 0.02], "restitution": 1}
    end = outcome(carom, released([0, 0, 4], world=VACUUM, obstacles=[lid], sim={"max_time": 3}))
    assert (end.made, end.result) == (0, "timeout")


def test_a_result_is_fixed_at_the_score(carom):
    end = outcome(carom, released([0, 0, 5], [-0.12, 0, 0], world=VACUUM,
                                  floor={"restitution": 1, "friction": 0, "bounces": 1}))
    assert (end.result, end.rim_hits > 0) == ("swish", True)


@pytest.mark.parametrize("lean, result", [(-0.02, "rim_in"), (0.02, "rim_out")])
def test_a_ball_rolls_off_the_ring_to_the_side_that_it_leans(carom, lean, result):
    reach = RADIUS + 0.0079
    perch = released([RING + reach * math.sin(lean), 0, RING_HEIGHT + reach * math.cos(lean) + 1e-5])
    assert outcome(carom, perch).result == result
    assert "leave" in list(events(carom, perch).event)


def test_a_ball_that_rolls_round_the_ring_drops_in(carom):
    reach = (RADIUS + 0.0079) / 2**0.5
    scenario = released([RING - reach, 0, RING_HEIGHT + reach + 1e-5], [0, 1.3, 0])
    path = frames(carom, scenario).query(f"z > {RING_HEIGHT}")
    assert numpy.unwrap(numpy.arctan2(path.y, path.x))[-1] > math.pi / 2
    assert outcome(carom, scenario).result == "rim_in"


@pytest.mark.parametrize("position, court", [
    ([RING, 0, 3.048 + RADIUS], {}), ([0, RING, 3.5], {}), ([-0.26, 0, 3.3], {}),
    ([0.01, 0, 3.5], {"ball": {"radius": 0.3}})])
def test_a_ball_balanced_on_the_ring_or_bracket_is_stuck(carom, position, court):
    end = outcome(carom, released(position, **court))
    assert (end.made, end.result) == (0, "stuck")
    assert end.z > 3.048


def test_a_ball_that_grazes_the_rings_inside_goes_in(carom):
    offsets = [0.2286 - RADIUS + side * 10.0**-power for side in (-1, 1) for power in range(3, 16)]
    for height in (RING_HEIGHT + 0.05, 4):
        rows = play(carom, released([0, 0, height], sweep={"shot.position.0": offsets}))
        assert rows.made.all()
        assert rows.time.max() < 2


@pytest.mark.parametrize("integrator", ["rk4", "euler"])
@pytest.mark.parametrize("position, velocity, result, first_hit", [
    ([0, 0, 9], [0, 0, -900], "swish", "floor"), ([0, RING, 9], [0, 0, -900], None, "rim"),
    ([6, 0, 3.6], [-900, 0, 0], "board_out", "board")])
def test_a_ball_at_900_m_s_passes_nothing_unnoticed(carom, integrator, position, velocity, result, first_hit):
    noise = uniform({"shot.position.2" if velocity[2] else "shot.position.0": 4})
    rows = play(carom, released(position, velocity, sim={"integrator": integrator}, noise=noise, samples=100))
    assert set(rows.first_hit) == {first_hit}
    assert result is None or set(rows.result) == {result}


def test_a_million_shots_from_all_over_the_court_end_with_no_more_energy(carom):
    spots = numpy.random.default_rng(1).uniform([-1, -7.5, 1.5], [13, 7.5, 2.5], (1000, 3))
    table = [{"shot.position": spot.tolist(), "shot.elevation_deg": 75 - 2 * math.hypot(*spot[:2])}
             for spot in spots if math.hypot(*spot[:2]) > 0.9]
    noise = uniform({"shot.speed": 0.25, "shot.elevation_deg": 3, "shot.azimuth_deg": 3})
    samples = scaled(1_000_000) // len(table) + 1
    rows = frames(carom, shot(table=table, noise=noise, samples=samples, sim={"fps": 0.001}), "--digits", 5)
    first, last = rows[0::2], rows[1::2]
    assert len(last) == samples * len(table)
    assert (first.t == 0).all() and last.t.between(0.1, 29).all()
    assert (energy(last, BUOYED) < energy(first, BUOYED)).all()


@pytest.mark.parametrize("court, gravity", [
    ({}, BUOYED), ({"world": VACUUM, "hoop": {"restitution": 0.1}}, G),
    ({"world": VACUUM, "ball": {"grip": 1}, "hoop": {"restitution": 1}, "board": {"restitution": 1}}, G)])
def test_no_shot_gains_energy_from_one_frame_to_the_next(carom, court, gravity):
    batch = shot({"position": [6, 0, 2], "elevation_deg": 58}, noise=ALL_OVER, samples=scaled(2000),
                 sim={"fps": 15}, **court)
    assert greatest_gain(frames(carom, batch), gravity=gravity) < 1e-5
