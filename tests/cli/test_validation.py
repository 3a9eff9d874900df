"""The model against measurements of the real game. docs/validation.md has the figures."""
import bisect
import csv
import io
import math
import random

from conftest import release_only

INCH = 0.0254
FREE_THROW = {"kind": "basketball", "shot": {"position": [4, 0, 2.13], "backspin_hz": 3}}
SKILLED = {"shot.speed": {"normal": 0.08}, "shot.elevation_deg": {"normal": 1.3},
           "shot.azimuth_deg": {"normal": 1}}

# 125 free throws of one shooter (MLSE Sport Performance Lab, SPL Open Data), by inches from the centre.
BAND_ENDS = [2, 4, 5, 6, 7, 8]
MADE_OF_TAKEN = [(18, 18), (33, 36), (19, 21), (9, 12), (7, 13), (2, 11), (0, 14)]


def smaller_tail(made, taken, rate):
    """The chance of a count at least as far out as this one, on its own side."""
    chances = [math.comb(taken, k) * rate**k * (1 - rate)**(taken - k) for k in range(taken + 1)]
    return min(sum(chances[:made + 1]), sum(chances[made:]))


def test_a_tracked_shooters_arrivals_go_in_as_the_real_ones_did(carom):
    draw = random.Random(1).gauss
    shots = [(draw(0.75, 4.0) * INCH, draw(0.1, 3.5) * INCH, draw(43.9, 1.8)) for _ in range(10000)]
    lines = ["depth,left,entry_angle_deg"] + ["%r,%r,%r" % shot for shot in shots]
    rows = carom.table(FREE_THROW, "--table", carom.write("arrivals.csv", "\n".join(lines)))
    made = [int(row["made"]) for row in rows]
    assert 0.65 <= sum(made) / len(shots) <= 0.80

    bands = [[] for _ in MADE_OF_TAKEN]
    for (depth, left, _), result in zip(shots, made):
        bands[bisect.bisect(BAND_ENDS, math.hypot(depth, left) / INCH)].append(result)
    rates = [sum(band) / len(band) for band in bands]
    assert rates == sorted(rates, reverse=True)
    for (really_made, taken), rate in zip(MADE_OF_TAKEN, rates):
        assert smaller_tail(really_made, taken, rate) > 0.025


def test_the_default_ball_passes_the_bounce_test(carom):
    radius = 0.1194
    drop = {"kind": "basketball", "floor": {"bounces": 1}, "sim": {"fps": 500},
            "shot": {"position": [4, 0, 72 * INCH + radius], "speed": 0, "backspin_hz": 0}}
    top = max(float(row["z"]) for row in carom.table(drop, table="--frames") if float(row["vz"]) > 0) + radius
    assert 49 <= top / INCH <= 54


def test_no_swish_enters_below_32_degrees(carom):
    rows = carom.table(FREE_THROW, "--sweep", "shot.aim.entry_angle_deg=20:34:0.25",
                       "--sweep", "shot.aim.depth=-0.1:0.1:0.001", "--columns", "result,entry_angle_deg")
    assert 32 <= min(float(row["entry_angle_deg"]) for row in rows if row["result"] == "swish") < 34


@release_only
def test_the_best_free_throw_is_near_52_degrees_and_past_the_centre(carom):
    done = carom("solve", carom.write("s.json", {**FREE_THROW, "noise": SKILLED}), "--best",
                 "--for", "shot.elevation_deg=35:70", "--for", "shot.aim.depth=-0.15:0.25")
    [best] = csv.DictReader(io.StringIO(done.stdout))
    assert abs(float(best["shot.elevation_deg"]) - 52) <= 4
    assert float(best["shot.aim.depth"]) > 0
