"""What carom fit must not claim, and data that it must not take at its word."""
import csv
import io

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
