"""scripts/run-parallel and scripts/run-slurm, on the real GNU parallel and Slurm."""
import os
import select
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CAROM = os.environ.get("CAROM", str(ROOT / "build/release/carom"))
AWKWARD = """it's "a" $(touch x) `b`; {} {= 1 =} %a *é"""

# Stands in for carom, to note which shards are run. While the pipe exists, shard 3 also sends its frames
# there, and so stalls in mid-run until it is killed.
WATCHER = """\
#!/usr/bin/env bash
here=$(dirname "$0") shard=${*: -1}
if [[ $shard == ?/4 ]]; then echo "$shard" >>"$here/started" && echo "$4" >>"$here/threads"; fi
if [[ $shard == 3/4 && -p $here/pipe ]]; then
  echo $$ "${SLURM_ARRAY_JOB_ID-}_${SLURM_ARRAY_TASK_ID-}" >"$here/victim"
  set -- "$@" --frames "$here/pipe"
fi
exec "$REAL_CAROM" "$@"
"""


class Batch:
    """Four shards of two tables, with awkward names throughout."""

    def __init__(self, tmp_path, launcher, env):
        self.folder = tmp_path / AWKWARD
        self.folder.mkdir()
        self.launcher = ROOT / "scripts" / launcher
        watcher = self.folder / "watcher"
        watcher.write_text(WATCHER)
        watcher.chmod(0o755)
        self.env = {**env, "CAROM": str(watcher), "REAL_CAROM": CAROM, "PARALLEL_HOME": str(tmp_path)}
        (self.folder / f"{AWKWARD}.json").write_text('{"kind": "basketball", "samples": 300}')
        self.table = self.folder / f"{AWKWARD} in.csv"
        self.table.write_text("shot.elevation_deg\n45\n50\n55\n")
        self.flags = [f"{AWKWARD}.json", "--table", self.table.name, "--noise", "shot.speed=normal:1%",
                      "--set", "shot.position=[5, 0, 2]", "--by", "row"]
        self.outputs = [self.folder / f"{AWKWARD} out.csv", self.folder / f"{AWKWARD}.jsonl"]

    def start(self, *more):
        tables = ["-o", self.outputs[0].name, f"--summary={self.outputs[1].name}"]
        return subprocess.Popen([self.launcher, "--shards", "4", *self.flags, *tables, *more],
                                cwd=self.folder, env=self.env, stderr=subprocess.PIPE, text=True)

    def run(self, *more, status=0):
        return finish(self.start(*more), status)

    def started(self):
        """The shards begun since the last call."""
        log = self.folder / "started"
        shards = sorted(log.read_text().split()) if log.exists() else []
        log.unlink(missing_ok=True)
        return [int(shard[0]) for shard in shards]

    def stall_third_shard(self, *more):
        """Gives the launcher, the stalled shard's process and job, and the pipe that holds it."""
        os.mkfifo(self.folder / "pipe")
        pipe = open(os.open(self.folder / "pipe", os.O_RDWR), "rb", buffering=0)
        launcher = self.start(*more)
        ready = select.select([pipe], [], [], 60)[0]
        assert ready and pipe.read(4) == b"run,"
        (self.folder / "pipe").unlink()
        pid, job = (self.folder / "victim").read_text().split()
        return launcher, int(pid), job, pipe

    def assert_whole(self, *more):
        subprocess.run([CAROM, "run", "-q", *self.flags, *more, "-o", "a.csv", "--summary", "a.jsonl"],
                       cwd=self.folder, check=True)
        for output in self.outputs:
            assert output.read_bytes() == (self.folder / f"a{output.suffix}").read_bytes()
        assert not list(self.folder.parent.rglob("x"))


def finish(launcher, status):
    errors = launcher.communicate(timeout=180)[1]
    assert launcher.returncode == status, errors
    return errors


@pytest.fixture
def local(tmp_path):
    return Batch(tmp_path, "run-parallel", os.environ)


@pytest.fixture
def queued(tmp_path, slurm):
    return Batch(tmp_path, "run-slurm", slurm.env)


def test_parallel_redoes_only_a_killed_shard(local):
    launcher, pid, _, pipe = local.stall_third_shard()
    with pipe:
        os.kill(pid, signal.SIGKILL)
        assert "missing shards: 3." in finish(launcher, 2)
    assert local.started() == [1, 2, 3, 4] and not local.outputs[0].exists()
    local.run("--jobs", "1")
    assert local.started() == [3]
    local.assert_whole()


@pytest.mark.parametrize("damage", [lambda part: part[:-10],
                                    lambda part: part.replace(b"swish", b"swash", 1)])
def test_a_damaged_part_is_redone(local, damage):
    local.run()
    local.started()
    [part] = local.folder.glob("carom-parts/*/2.output.csv")
    part.write_bytes(damage(part.read_bytes()))
    local.run()
    assert local.started() == [2]
    local.assert_whole()


@pytest.mark.parametrize("name", ["out.JSONL.gz", "out.npy"])
def test_a_table_of_any_format_is_merged(local, name):
    local.flags = [f"{AWKWARD}.json", "--samples", "8"]
    local.run("-o", name)
    subprocess.run([CAROM, "run", "-q", *local.flags, "-o", f"whole.{name}"], cwd=local.folder, check=True)
    assert (local.folder / name).read_bytes() == (local.folder / f"whole.{name}").read_bytes()


def put_on_path(batch, **scripts):
    folder = batch.folder.parent / "bin"
    folder.mkdir()
    for name, script in scripts.items():
        (folder / name).write_text(f'#!/bin/sh\necho "$*" >>"$0.calls"\n{script}\n')
        (folder / name).chmod(0o755)
    batch.env["PATH"] = f"{folder}:{os.environ['PATH']}"
    return lambda name: (folder / f"{name}.calls").read_text().splitlines()


@pytest.mark.parametrize("flags, jobs, threads", [([], 3, "1"), (["--jobs", "1"], 1, "3")])
def test_shards_share_the_cpus_of_a_slurm_job(local, flags, jobs, threads):
    calls = put_on_path(local, parallel=f'exec {shutil.which("parallel")} "$@"')
    local.env["SLURM_CPUS_PER_TASK"] = "3"
    local.run(*flags)
    assert f"--jobs {jobs} " in calls("parallel")[0]
    assert (local.folder / "threads").read_text().split() == 4 * [threads]


def test_the_merge_follows_the_shards_to_their_cluster_and_takes_one_cpu(tmp_path):
    batch = Batch(tmp_path, "run-slurm", os.environ)
    calls = put_on_path(batch, sbatch="echo '41;west'", squeue="echo 'CLUSTER: west'")
    for _ in range(2):
        assert "job 41 on west" in batch.run("--launcher", "--clusters=east,west", "--launcher", "-c8")
    shards, merge = calls("sbatch")[:2]
    assert "--cpus-per-task" not in shards and "--cpus-per-task 1 " in merge.split("-c8")[1]
    assert "--clusters west --dependency afterany:41 " in merge
    assert ["--clusters west" in call for call in calls("squeue")] == [False, True]


def test_no_shard_of_another_batch_is_used(local):
    local.run()
    local.started()
    local.table.write_text("shot.elevation_deg\n45\n50\n56\n")
    for flags in [[], ["--seed", "1"], ["--runs", "5-500"], ["--digits", "4"]]:
        local.run(*flags)
        assert local.started() == [1, 2, 3, 4]
        local.assert_whole(*flags)


def test_an_edit_on_the_way_stops_the_shards_that_it_could_reach(local):
    original = local.table.read_text()
    launcher, _, _, pipe = local.stall_third_shard("--jobs", "1")
    local.table.write_text("shot.elevation_deg\n40\n50\n55\n")
    with pipe:
        while launcher.poll() is None:
            if select.select([pipe], [], [], 0.1)[0]:
                pipe.read(1 << 20)
    assert "changed after the batch began" in finish(launcher, 2)
    local.started()
    local.table.write_text(original)
    local.run()
    assert local.started() == [3, 4]
    local.assert_whole()


@pytest.mark.parametrize("flags, message", [
    (["--set", "shot.sped=7"], "did you mean"),
    (["--shards", "0"], "from 1 to 10000"),
    (["--no-header"], "cannot be used"),
    (["--events", "-"], "the name of a file"),
    (["--events", "nowhere/events.csv"], "nowhere"),
    (["--events", f"{AWKWARD}.json"], "would overwrite"),
    (["--events", f"{AWKWARD}.jsonl"], "name one file"),
])
def test_a_bad_command_starts_nothing(local, flags, message):
    assert message in local.run(*flags, status=2)
    assert local.started() == []


def test_slurm_redoes_only_a_cancelled_shard(queued, slurm):
    launcher, _, job, pipe = queued.stall_third_shard("--wait")
    with pipe:
        assert "still in the queue" in queued.run(status=2)
        slurm("scancel", job)
        assert "missing shards: 3." in finish(launcher, 2)
    assert queued.started() == [1, 2, 3, 4] and not queued.outputs[0].exists()

    queued.run("--launcher", "--time=5")
    slurm.wait_until_idle()
    assert queued.started() == [3]
    queued.assert_whole()

    for part in queued.folder.glob("carom-parts/*/[124].summary.jsonl"):
        part.unlink()
    queued.outputs[1].unlink()
    assert "Merged 4 shards" in queued.run("--wait", "--jobs", "1")
    assert queued.started() == [1, 2, 4]
    queued.assert_whole()


def test_slurm_takes_a_folder_with_a_backslash(queued):
    assert "Merged 4 shards" in queued.run("--wait", "--parts", "a\\b %j")
    queued.assert_whole()
