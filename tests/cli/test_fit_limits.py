"""What carom fit must not claim, and data that it must not take at its word."""
import csv
import io
import os
import pty
import subprocess

import numpy as np
import pytest
from pytest import approx
from tracks import BALL as LIGHT_BALL
from tracks import RELEASE, fit, fly, text_of

BALL = {"kind": "ball", "ball": {"drag": 0.5}, "sim": {"end_height": 0},
        "shot": {"position": [0, 0, 1], "speed": 12, "elevation_deg": 40}}


def write_track(carom, per_second):
    rows = [f'{float(row["t"]) * per_second},{row["x"]},{row["y"]},{row["z"]}\n'
            for row in carom.table(BALL, table="--frames")]
    return carom.write("track.csv", "t,x,y,z\n" + "".join(rows))


def test_buoyancy_is_not_trusted_to_tell_mass_from_drag(carom):
    done = carom("fit", "scenario.json", "--data", write_track(carom, 1), "--for", "ball.drag,ball.mass")
    row, = csv.DictReader(io.StringIO(done.stdout))
    assert row["se.ball.drag"] == row["se.ball.mass"] == "" and "cannot determine" in done.stderr


def test_times_in_milliseconds_are_named(carom):
    done = carom("fit", "scenario.json", "--data", write_track(carom, 1000), "--for", "ball.drag", status=2)
    assert "t (ms)" in done.stderr


def fit_to_landings(carom, match, *args):
    """A fit of the drag to four throws with a drag of 0.3, which fly for 1.3 to 2.3 s."""
    rows = carom.table(BALL, "--set", "ball.drag=0.3", "--sweep", "shot.speed=9:18:3")
    carom.write("shots.csv", "speed,far\n" + "".join(f'{row["speed"]},{row["carry"]}\n' for row in rows))
    done = carom("fit", "scenario.json", "--data", "shots.csv", "--match", f"{match}=far", "--for",
                 "ball.drag", "-q", *args)
    return float(next(csv.DictReader(io.StringIO(done.stdout)))["ball.drag"]), done.stderr


@pytest.mark.parametrize("match", ["carry", "x"])
@pytest.mark.parametrize("limit", [0.5, 1.5, 2.25, 30])
def test_a_time_limit_does_not_bend_a_fit(carom, match, limit):
    assert fit_to_landings(carom, match, "--set", f"sim.max_time={limit}") == (approx(0.3), "")


def test_the_state_at_a_set_time_is_fitted_as_it_is(carom):
    at = ("--set", "sim.max_time=1")
    rows = carom.table(BALL, *at, "--set", "ball.drag=0.3", "--sweep", "shot.speed=9:18:3")
    data = text_of("speed,far", [[row["speed"], row["x"]] for row in rows])
    (row,), _ = fit(carom, BALL, data, *at, "--match", "x=far", "--for", "ball.drag")
    assert float(row["ball.drag"]) == approx(0.3)


def test_each_shot_may_have_its_own_time(carom):
    rows = carom.table(BALL, "--set", "ball.drag=0.3", "--sweep", "sim.max_time=0.5,1")
    data = text_of("sim.max_time,far", [[row["time"], row["x"]] for row in rows])
    (row,), _ = fit(carom, BALL, data, "--match", "x=far", "--for", "ball.drag")
    assert float(row["ball.drag"]) == approx(0.3)


TIMES = np.arange(31) / 50
PATH = fly([0.2, -0.1, 1.1], [5, 0.5, 2], TIMES) + np.random.default_rng(1).normal(0, 0.001, (31, 3))
FREE = ("--for", "ball.drag", *RELEASE)


@pytest.mark.parametrize("times, path, flags, cause", [
    (TIMES, PATH[:, [0, 2, 1]], FREE, "--up y"),
    (TIMES, PATH * 1000, FREE, '"x (mm)"'),
    (TIMES, PATH * 100, FREE, '"x (mm)"'),
    (TIMES, PATH / 0.3048, FREE, '"x (ft)"'),
    (TIMES, PATH / 0.9144, FREE, '"x (ft)"'),
    (TIMES * 2, PATH, FREE, "Check the rate"),
    (TIMES * 50 / 60, PATH, FREE, "Check the rate"),
    (TIMES, PATH * [1, 1, -1], FREE, "falls upward"),
    (TIMES, PATH, ("--for", "ball.drag"), "Fit the release too"),
    (TIMES, PATH + 2 * (TIMES == 0.2)[:, None], FREE, "line 12; --robust"),
    (TIMES, PATH[np.minimum(np.arange(31), 20)], FREE, "Cut away"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_gross_misfit_fails_with_its_cause_and_saves_nothing(carom, times, path, flags, cause):
    data = text_of("t,x,y,z", np.column_stack([times, path]))
    rows, said = fit(carom, LIGHT_BALL, data, *flags, "-q", "--save", "s.json", status=1)
    assert len(rows) == 1 and cause in said and not (carom.folder / "s.json").exists()


def test_outcomes_that_the_scenario_cannot_give_fail(carom):
    said = fit(carom, BALL, "speed,far\n9,30\n12,45\n15,70\n", "--match", "carry=far", "--for", "ball.drag",
               status=1)[1]
    assert "does not give the measured carry" in said


@pytest.mark.parametrize("data, flags", [
    ("speed,far\n9,8\n12,13\n", ("--match", "carry=far")),
    ("speed,hits,shots\n9,80,100\n12,30,100\n",
     ("--match", "made=hits", "--tries", "shots", "--noise", "shot.elevation_deg=1")),
])
def test_a_scenario_that_can_play_no_shot_is_blamed_and_not_the_data(carom, data, flags):
    sunk = BALL | {"obstacles": [{"shape": "plane", "point": [0, 0, 1]}], "goal": {"center": [8, 0, 2]}}
    rows, said = fit(carom, sunk, data, *flags, "--for", "ball.drag", status=2)
    assert rows == [] and "error: fit.json: shot.position: puts the ball's centre" in said


def test_a_fit_that_a_goal_holds_back_fails(carom):
    rows = carom.table(BALL, "--set", "ball.drag=0.3", "--sweep", "shot.speed=9:18:3")
    goal = {"center": [float(rows[-1]["carry"]) - 0.5, 0, 1], "normal": [-1, 0, 0], "radius": 50}
    data = text_of("speed,far", [[row["speed"], row["carry"]] for row in rows])
    said = fit(carom, {**BALL, "goal": goal}, data, "--match", "carry=far", "--for", "ball.drag", status=1)[1]
    assert "data.csv:5: ball.drag stopped short" in said


def test_no_spread_is_saved_of_what_the_data_cannot_determine(carom):
    points = [[k, t, *at * (1 + k / 100)] for k in range(3) for t, at in zip(TIMES, PATH)]
    data = text_of("id,t,x,y,z", points)
    said = fit(carom, LIGHT_BALL, data, "--by", "id", "--each", "ball.drag,ball.mass", *RELEASE,
               "--save", "s.json", status=1)[1]
    assert "its spread is unknown" in said and not (carom.folder / "s.json").exists()


def test_a_shot_with_no_such_outcome_is_left_out_with_the_cause(carom):
    wide = ("--set", 'goal={"center": [14, 0, 1], "normal": [-1, 0, 0], "radius": 50}')
    drag, said = fit_to_landings(carom, "carry", *wide)
    assert drag == approx(0.3) and "it ends with the result goal: lines 4, 5" in said


def test_progress_shows_on_a_terminal(carom):
    data = text_of("speed,far", [[9 + k / 1e4, 8 + k / 1e4] for k in range(100000)])
    screen, terminal = pty.openpty()
    command = [carom.program, "fit", carom.write("s.json", BALL), "--data", carom.write("many.csv", data),
               "--match", "carry=far", "--for", "ball.drag,shot.elevation_deg", "--threads", "1"]
    with subprocess.Popen(command, cwd=carom.folder, stderr=terminal) as process:
        os.close(terminal)
        try:
            shown = b""
            while b"% " not in shown:
                shown += os.read(screen, 200)  # it raises if the fit ends first
            assert b"fitted" not in shown
        finally:
            process.kill()
            os.close(screen)
