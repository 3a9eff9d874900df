"""What a batch scores, and which scores are ranked."""
import json

import pytest

JUMPER = {"kind": "basketball", "shot": {"position": [4, 0, 2.13]}, "samples": 20,
          "noise": {"shot.speed": {"normal": 0.08}, "shot.elevation_deg": {"normal": 1}}}
LAP = {"kind": "kart", "pickups": [{"position": [10, 0]}], "controls": [{"t": 0, "throttle": 1}]}


class Contest:
    def __init__(self, carom, scenario):
        self.carom = carom
        carom("db", "club.db", "add-player", "Ada")
        carom("db", "club.db", "add-player", "Bo")
        carom("db", "club.db", "add-course", "main", carom.write("course.json", scenario))

    def scores(self, *flags):
        return json.loads(self.carom("db", "club.db", "scores", "--format", "json", *flags).stdout)

    def play(self, *flags, course=("--course", "main")):
        """The row that it adds to the scores. Its outcomes are kept."""
        done = self.carom("run", "--db", "club.db", *course, "--player", "Ada", "--format", "json", *flags)
        self.outcomes, self.said = json.loads(done.stdout), done.stderr
        return max(self.scores("--all"), key=lambda row: row["id"])

    def verify(self):
        self.carom("db", "club.db", "verify")


@pytest.mark.parametrize("scenario, column, unit", [
    (JUMPER, "points", "points"),
    ({"kind": "ball", "goal": {"center": [3, 0, 1], "radius": 0.2}, "samples": 20,
      "noise": {"shot.speed": {"normal": 0.3}}}, "made", "made"),
    ({"kind": "minigolf", "strokes": [{"speed": 0.3}, {"speed": 1.6}], "samples": 3}, "strokes", "strokes"),
    ({**LAP, "noise": {"kart.friction": {"normal": 0.1}}, "samples": 500}, "time", "seconds"),
    ({"kind": "gun", "controls": [{"t": 0, "fire": True}, {"t": 1, "yaw_deg": 40, "fire": True}]},
     "hits", "hits"),
    ({"kind": "bubbles"}, "trapped", "trapped"),
])
def test_a_score_adds_up_one_column(carom, scenario, column, unit):
    contest = Contest(carom, scenario)
    row = contest.play("--threads", 3)
    total = 0
    for outcome in contest.outcomes:
        total += outcome[column]
    assert (row["rank"], row["score"], row["unit"], row["runs"]) == (1, total, unit, len(contest.outcomes))
    assert total > 0
    carom("db", "club.db", "verify", "--threads", 1)


def test_shortest_lap_first_and_the_earlier_of_equals(carom):
    contest = Contest(carom, LAP)
    for player, throttle, rank in [("Bo", 0.5, 1), ("Bo", 1, 1), ("Ada", 0.75, 2), ("Ada", 1, 2)]:
        contest.play("--player", player, "--set", f"controls.0.throttle={throttle}")
        assert f'rank {rank} on "main"' in contest.said
    unfinished = contest.play("--set", "controls.0.throttle=0")
    assert (unfinished["score"], unfinished["unranked"]) == (None, "unfinished in 1 of 1 run")
    assert [(row["rank"], row["id"]) for row in contest.scores()] == [(1, 2), (2, 4), (3, 3), (4, 1)]
    assert [row["id"] for row in contest.scores("--course", "main", "--top", 2)] == [2, 4]
    assert [row["rank"] for row in contest.scores("--player", "Bo")] == [1, 4]


def test_most_points_first(carom):
    contest = Contest(carom, {"kind": "basketball"})  # it leaves the spot to the player
    for flags in [["--set", "shot.speed=1"], [], ["--set", "shot.position=[7.5, 0, 2]"], ["--seed", 5]]:
        contest.play(*flags)
    assert [(row["score"], row["id"]) for row in contest.scores()] == [(3, 3), (2, 2), (2, 4), (0, 1)]


def test_fewest_strokes_first_and_only_if_holed(carom):
    contest = Contest(carom, {"kind": "minigolf"})
    contest.play("--set", 'strokes=[{"speed": 0.3}, {"speed": 1.6}]')
    contest.play()
    assert "unfinished" in contest.play("--set", "strokes.0.speed=0.3")["unranked"]
    assert contest.play("--set", "cup.radius=0.2")["unranked"] == "changed cup.radius"
    assert [row["score"] for row in contest.scores()] == [1, 2]


def test_only_the_shot_may_differ(carom):
    contest = Contest(carom, JUMPER)
    carom.write("one.csv", "elevation_deg,world.gravity\n55,9.80665\n")
    carom.write("two.csv", "elevation_deg\n55\n56\n")
    for flags, reason in [
        (["--set", "shot.elevation_deg=58", "--set", "shot.speed=7"], None),
        (["--set", "world.gravity=9.80665", "--samples", 20, "--seed", 0, "--runs", "0-19"], None),
        (["--set", "sim.fps=5", "--set", "camera.fov_deg=40", "--set", "player.height=2"], None),
        (["--table", "one.csv"], None),
        (["--set", "world.gravity=9.8"], "changed world.gravity"),
        (["--sweep", "hoop.inner_radius=0.3"], "changed hoop.inner_radius"),
        (["--set", "sim.step=0.01"], "changed sim.step"),
        (["--set", "shot.points=100"], "changed shot.points"),
        (["--set", "shot.position.0=1"], "changed shot.position.0"),
        (["--set", "shot.elevation_limits_deg=[52, 90]"], "changed shot.elevation_limits_deg.0"),
        (["--samples", 21], "changed samples"),
        (["--seed", 1], "changed seed"),
        (["--runs", "3-9"], "only 7 of the course's 20 runs"),
        (["--table", "two.csv"], "changed table"),
        (["--sweep", "shot.elevation_deg=50,52"], "changed sweep"),
        (["--set", "noise=null"], "changed noise.shot.elevation_deg, noise.shot.speed"),
        (["--noise", "shot.speed=uniform:0.08"], "changed noise.shot.speed"),
        (["--sweep", "noise.shot.speed.normal=0"], "changed noise.shot.speed.normal"),
        (["--noise", "hoop.height=normal:0.1"], "changed noise.hoop.height"),
    ]:
        row = contest.play(*flags)
        assert (row["unranked"], row["rank"] is None) == (reason, reason is not None), flags
    assert len(contest.scores()) == 4
    contest.verify()


def test_a_course_with_a_table_keeps_its_rows(carom):
    spots = carom.write("spots.csv", "position.0,wind.0\n3,1\n5,\n")
    contest = Contest(carom, {"kind": "basketball", "table": spots})
    for rows, flags, reason in [
        ("wind.0,elevation_deg,position.0\n1,50,3\n,60,5\n", [], None),
        ("position.0,wind.0,speed\n3,1,\n5,,8\n", [], None),
        ("position.0,wind.0\n3,1\n3,\n", [], "changed shot.position.0"),
        ("position.0,wind.0\n3,\n5,1\n", [], "changed world.wind.0"),
        ("position.0,wind.0\n3,1\n5,\n", ["--set", "world.wind.0=2"], "changed world.wind.0"),
    ]:
        assert contest.play("--table", carom.write("mine.csv", rows), *flags)["unranked"] == reason, rows


def test_a_row_cannot_dodge_the_noise(carom):
    noisy = {**LAP, "table": [{"kart.friction": 1}, {"kart.friction": 2}],
             "controls": [{"t": 0, "throttle": 0.9, "steer": 0}],
             "noise": {"controls.0.steer": {"normal": 0.001}}}
    contest = Contest(carom, noisy)
    carom.write("straight.csv", "t,throttle\n0,1\n")
    assert contest.play()["unranked"] is None
    rows = carom.write("mine.csv", "kart.friction,controls\n1,\n2,straight.csv\n")
    assert contest.play("--table", rows)["unranked"] == "changed noise.controls.0.steer"


def test_files_count_by_their_contents(carom):
    maze = (carom.root / "scenarios/kart/garden.txt").read_text()
    carom.write("maze.txt", maze)
    contest = Contest(carom, {"kind": "kart", "maze": {"file": "maze.txt"}, "driver": "auto"})
    assert contest.play("--set", "maze.file=" + carom.write("copy.txt", maze))["unranked"] is None
    carom.write("maze.txt", maze.replace("G", " ", 1))
    assert contest.play("course.json")["unranked"] == "changed maze.file"
    assert contest.play()["unranked"] is None
    contest.verify()


def test_a_gun_may_not_fire_more_often(carom):
    contest = Contest(carom, {"kind": "gun"})
    assert contest.play("--set", 'controls=[{"t": 1, "yaw_deg": 2, "fire": true}]')["rank"] == 1
    twice = contest.play("--set", 'controls=[{"t": 0, "fire": true}, {"t": 1, "fire": true}]')
    assert (twice["score"], twice["unranked"]) == (2, "2 shots, where the course has 1")


def test_bubbles_keep_their_seed(carom):
    assert Contest(carom, {"kind": "bubbles"}).play("--seed", 1)["unranked"] == "changed seed"


def test_a_scenario_of_ones_own(carom):
    contest = Contest(carom, LAP)
    mine = carom.write("mine.json", {**LAP, "name": "Mine", "controls": [{"t": 0, "throttle": 0.8}]})
    assert contest.play(mine)["rank"] == 1
    assert contest.play(carom.write("gun.json", {"kind": "gun"}))["unranked"] == "changed kind"
    assert contest.play("course.json", course=())["course"] == "main"
    contest.play(mine, course=())
    contest.play("course.json", "--set", "kart.friction=0", course=())
    assert [(row["rank"], row["course"], row["id"]) for row in contest.scores()] == \
        [(1, "main", 3), (2, "main", 1), (None, None, 5), (None, None, 4)]
    contest.verify()
