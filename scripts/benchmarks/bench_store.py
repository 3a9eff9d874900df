"""The top ten of a million scores, and the cost of recording one more."""
import random
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from measure import CAROM, Command, best_of, report, run_once

SCORES = 1_000_000
PLAYERS = 1_000
# One for each direction. Points tie by the thousand, and lap times hardly ever.
COURSES = {"points": "scenarios/basketball/free-throw.json", "laps": "scenarios/kart/slalom.json"}


def fill(path: Path, scenario: str, whole: bool) -> list[float]:
    """Records one real score, adds made-up ones like it, and gives the true top ten."""
    run_once([CAROM, "db", path, "add-player", "Ada", "-q"])
    run_once([CAROM, "db", path, "add-course", "main", scenario, "-q"])
    run_once([CAROM, "run", "--db", path, "--course", "main", "--player", "Ada", "-q"])
    draw = random.Random(1)
    scores = [draw.randrange(200) if whole else draw.uniform(5, 60) for _ in range(SCORES - 1)]
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("PRAGMA cache_size = -200000")
        database.executemany("INSERT INTO players (name) VALUES (?)", ((str(i),) for i in range(1, PLAYERS)))
        first, direction = database.execute("SELECT score, direction FROM scores").fetchone()
        same = "course_id, kind, direction, runs, made, engine, revision"
        database.executemany(f"INSERT INTO scores (player_id, score, {same}) SELECT ?, ?, {same} "
                             "FROM scores WHERE id = 1", ((1 + i % PLAYERS, s) for i, s in enumerate(scores)))
    return sorted([first, *scores], reverse=direction < 0)[:10]


def main() -> None:
    for name, scenario in COURSES.items():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "scores.db"
            best = fill(path, scenario, name == "points")
            top: Command = [CAROM, "db", path, "scores", "--top", "10", "--no-header"]
            listings = best_of({"one course": [*top, "--course", "main"], "every course": top})
            for what, timing in listings.items():
                if [float(line.split(",")[3]) for line in timing.stdout.splitlines()] != best:
                    raise SystemExit(f"these are not the best ten:\n{timing.stdout}")
                report(f"top ten of a million ({name}), {what}", f"{1000 * timing.wall_s:.1f} ms",
                       "under 100 ms", timing.wall_s < 0.1)
            play: Command = [CAROM, "run", "--db", path, "--course", "main", "-q"]
            timings = best_of({"played": play, "recorded": [*play, "--player", "Ada"]})
            extra_s = timings["recorded"].wall_s - timings["played"].wall_s
            report(f"recording one more ({name})", f"{1000 * extra_s:.1f} ms")


if __name__ == "__main__":
    main()
