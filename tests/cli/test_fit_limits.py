"""What carom fit must not claim, and data that it must not take at its word."""
import csv
import io

from pytest import approx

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


def test_a_time_limit_that_bends_a_fit_is_named(carom):
    assert fit_to_landings(carom, "carry") == (approx(0.3), "")
    times = [float(carom.table(BALL, "--set", f"ball.drag={drag}", "--set", "shot.speed=18")[0]["time"])
             for drag in (0.3, 0.5)]
    short = ("--set", f"sim.max_time={sum(times) / 2}")
    drag, said = fit_to_landings(carom, "carry", *short)
    assert drag > 0.35 and "may be biased" in said and "sim.max_time: line 5" in said
    assert "sim.max_time, and is compared as it was then: line 5" in fit_to_landings(carom, "x", *short)[1]


def test_a_shot_with_no_such_outcome_is_left_out_with_the_cause(carom):
    drag, said = fit_to_landings(carom, "carry", "--set", "sim.max_time=1.5")
    assert drag == approx(0.3) and "left out" in said and "sim.max_time: lines 3, 4, 5" in said
    wide = ("--set", 'goal={"center": [14, 0, 1], "normal": [-1, 0, 0], "radius": 50}')
    drag, said = fit_to_landings(carom, "carry", *wide)
    assert drag == approx(0.3) and "it ends with the result goal: lines 4, 5" in said
