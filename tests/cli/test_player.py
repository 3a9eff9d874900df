import math

import pytest

ARMS = [f"player.{side}_{joint}" for side in ("left", "right") for joint in ("shoulder", "elbow", "hand")]
BODIES = ["ball", "player.torso", "player.head", *ARMS]


def shot(z=2.13, **player):
    scenario = {"kind": "basketball", "shot": {"position": [4, 1, z]}, "sim": {"fps": 200}}
    return scenario | ({"player": player} if player else {})


def point(row, prefix=""):
    return [float(row[prefix + axis]) for axis in "xyz"]


@pytest.mark.parametrize("style", ["overhand", "underhand"])
@pytest.mark.parametrize("z", [1.2, 2.13, 3])
def test_the_wind_up_leads_into_an_unchanged_shot(carom, style, z):
    scenario = shot(z, style=style)
    for table in ("-o", "--events"):
        assert carom.table(scenario, table=table) == carom.table(shot(z), table=table)
    frames = carom.table(scenario, table="--frames")
    assert [row["body"] for row in frames] == BODIES * (len(frames) // len(BODIES))
    ball = frames[::len(BODIES)]
    carried = [row for row in ball if float(row["t"]) < 0]
    assert ball[len(carried):] == carom.table(shot(z), table="--frames")
    assert len(carried) >= 160 and float(carried[-1]["t"]) == -0.005
    last, release = carried[-1], ball[len(carried)]
    swing = math.hypot(*point(release, "v")) ** 2 / 0.5  # m/s^2, on an arc as tight as a bent arm's
    assert math.dist(point(last, "v"), point(release, "v")) < swing * 0.005
    earlier = [p - 0.005 * v for p, v in zip(point(release), point(release, "v"))]
    assert math.dist(point(last), earlier) < swing * 0.005 ** 2 / 2


def test_a_shot_with_no_aim_has_no_wind_up(carom):
    args = ("--set", "shot.elevation_deg=0")
    assert carom.table(shot(height=2), *args)[0]["result"] == "unreachable"
    assert all(float(row["t"]) >= 0 for row in carom.table(shot(height=2), *args, table="--frames"))


def test_a_bad_player_is_refused_with_its_path(carom):
    assert "player.style" in carom.error(shot(style="hook"))
    assert "player.height" in carom.error(shot(height=0))
