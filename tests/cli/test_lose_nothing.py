"""Whatever goes wrong, no command harms an old file or an input, or leaves a part of a new file behind."""
import itertools
import os
import resource
import signal
import subprocess

import pytest

from conftest import capped

SCENARIO = {"kind": "basketball", "table": "shots.csv",
            "obstacles": [{"shape": "mesh", "file": "wall.obj", "position": [-9, 0, 0]}]}
TABLE_FLAGS = ("-o", "--frames", "--events", "--summary")

# Each command that writes a file, up to that file's name, and the inputs that it reads.
SCENE = ("s.json", "shots.csv", "wall.obj")
WRITERS = {
    **{f"run {flag}": (["run", "s.json", "-q", flag], SCENE) for flag in TABLE_FLAGS},
    "export": (["export", "s.json", "--format", "glb", "-o"], SCENE),
    "solve": (["solve", "s.json", "--for", "shot.speed=6:8", "--steps", 50, "-o"], SCENE),
    "merge": (["merge", "1.csv", "2.csv", "-o"], ("1.csv", "2.csv")),
    "golden": (["golden", "verify", "s.json", "--junit"], (*SCENE, "s.golden")),
    "db": (["db", "club.db", "players", "-o"], ("club.db",)),
    "play": (["run", "s.json", "--db", "club.db", "--player", "Ada", "-o"], ("s.json", "club.db")),
}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def refused(carom):
    """Lays out the inputs, and gives a function that runs a command which must fail and change no file."""
    carom.write("s.json", SCENARIO)
    carom.write("shots.csv", "elevation_deg\n50\n55\n")
    carom.write("wall.obj", "v 0 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n")
    carom.write("old.csv", "old\n1\n")
    for part in (1, 2):
        carom("run", "s.json", "--shard", f"{part}/2", "-o", f"{part}.csv")
    carom("golden", "record", "s.json")
    carom("db", "club.db", "add-player", "Ada")

    def run(*args, through=(), file_bytes="unlimited", **streams):
        before = contents(carom.folder)
        command = [*through, *capped(carom.program, *args, seconds=10, file_bytes=file_bytes)]
        done = subprocess.run(command, cwd=carom.folder, text=True, stderr=subprocess.PIPE, timeout=120,
                              **{"stdout": subprocess.DEVNULL, **streams})
        assert done.returncode == 2, done.stderr
        assert contents(carom.folder) == before
        return done.stderr

    return run


@pytest.mark.parametrize("writer", WRITERS)
def test_an_input_is_not_overwritten_by_any_name(carom, refused, writer):
    command, inputs = WRITERS[writer]
    (carom.folder / "here").symlink_to(".")
    for name in inputs:
        (carom.folder / f"soft-{name}").symlink_to(name)
        os.link(carom.folder / name, carom.folder / f"hard-{name}")
        for spelling in (name, f"here/{name}", f"soft-{name}", f"hard-{name}"):
            assert "would overwrite" in refused(*command, spelling)


def test_inputs_named_in_other_ways(carom, refused):
    carom.write("more.csv", "elevation_deg\n51\n")
    assert "would overwrite" in refused("run", "s.json", "--table", "more.csv", "-o", "more.csv")
    with open(carom.folder / "s.json") as scenario, open(carom.folder / "shots.csv", "a") as shots:
        assert "would overwrite" in refused("run", "-", "-o", "s.json", stdin=scenario)
        assert "would overwrite" in refused("run", "s.json", stdout=shots)
    (carom.folder / "s.golden").unlink()
    (carom.folder / "s.golden").symlink_to("shots.csv")
    assert "would overwrite" in refused("golden", "record", "s.json", "--update")


def test_two_tables_do_not_share_a_file(carom, refused):
    (carom.folder / "soft.csv").symlink_to("new.csv")
    os.link(carom.folder / "old.csv", carom.folder / "hard.csv")
    pairs = [("new.csv", "./new.csv"), ("new.csv", "soft.csv"), ("old.csv", "hard.csv"), ("-", "/dev/stdout")]
    for (first, second), (name, alias) in itertools.product(itertools.combinations(TABLE_FLAGS, 2), pairs):
        assert "the same file" in refused("run", "s.json", first, name, second, alias)


@pytest.mark.parametrize("writer", WRITERS)
def test_a_place_that_cannot_be_written(carom, refused, writer):
    command, _ = WRITERS[writer]
    assert "old.csv: cannot write" in refused(*command, "old.csv", file_bytes=8)
    assert "No space left" in refused(*command, "/dev/full")
    assert "its folder must exist" in refused(*command, "nowhere/new.csv")

    carom.write("locked/old.csv", "old")
    (carom.folder / "locked").chmod(0o555)
    (carom.folder / "old.csv").chmod(0o444)
    # Root may write anywhere, unless it gives that up.
    plain_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []
    for path in ("locked/new.csv", "locked/old.csv", "old.csv"):
        assert f"{path}: cannot write it: Permission denied" in refused(*command, path, through=plain_user)


def test_a_full_disk_spares_golden_files_and_databases(carom, refused):
    carom.write("shots.csv", "elevation_deg\n51\n")
    assert "s.golden: cannot write" in refused("golden", "record", "s.json", "--update", file_bytes=500)
    for command in (["db", "club.db", "add-course", "wall", "s.json"], [*WRITERS["play"][0], "/dev/null"]):
        assert "club.db: " in refused(*command, file_bytes=500)


def test_a_full_stdout_is_an_error(refused):
    commands = [["run", "s.json"], ["check", "s.json", "--resolved"], ["init", "kart"], ["schema"],
                ["--help"],
                ["--version"], ["diff", "old.csv", "old.csv"], ["golden", "verify", "s.json"],
                ["db", "club.db", "show"]]
    with open("/dev/full", "w") as full:
        for command in commands:
            assert "stdout: cannot write" in refused(*command, stdout=full)


@pytest.fixture
def endless(carom):
    """Starts a batch too long to finish, which must leave old.csv and its folder as they were."""
    carom.write("s.json", {"kind": "basketball", "samples": 10**11})
    carom.write("old.csv", "old")
    started = []

    def start(*args, **options):
        command = [carom.program, "run", "s.json", "-o", "old.csv", *args]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(subprocess.Popen(command, cwd=carom.folder, **pipes, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()
    assert (carom.folder / "old.csv").read_text() == "old"
    killed = started[0].returncode == -signal.SIGKILL
    assert {name for name in os.listdir(carom.folder) if not (killed and name.endswith(".tmp"))} == {
        "old.csv", "s.json"}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_loses_nothing(endless, number):
    # A shell starts its background jobs with SIGINT ignored, and nohup does so with SIGHUP.
    process = endless("--events", "-", preexec_fn=lambda: [signal.signal(n, signal.SIG_DFL) for n in (1, 2)])
    process.stdout.read(500_000)
    process.send_signal(number)
    assert process.wait(30) == -number


@pytest.mark.parametrize("restore_signals", [True, False])
def test_a_closed_pipe_ends_it_quietly(endless, restore_signals):
    process = endless("--frames", "-", restore_signals=restore_signals)
    process.stdout.readline()
    process.stdout.close()
    assert process.wait(30) == -signal.SIGPIPE and process.stderr.read() == b""


def test_a_full_disk_loses_nothing(endless):
    process = endless(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)))
    assert process.wait(30) == 2 and b"old.csv: cannot write" in process.stderr.read()


@pytest.mark.parametrize("path", ["/dev/full", "nowhere/f.csv", ".", "./old.csv", "s.json"])
def test_a_bad_second_output_loses_nothing(endless, path):
    process = endless("--samples", "1", "--frames", path)
    assert process.wait(30) == 2 and f"{path}: ".encode() in process.stderr.read()
