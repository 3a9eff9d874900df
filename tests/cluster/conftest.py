"""A Slurm of one node on loopback, which shares nothing with any other on the machine."""
import getpass
import ipaddress
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

CONFIGURATION = """\
ClusterName=carom
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
MpiDefault=none
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=2
PartitionName=test Nodes=node Default=YES
"""


class Slurm:
    def __init__(self, folder):
        ours = {name: value for name, value in os.environ.items() if not name.startswith(("SLURM", "SBATCH"))}
        self.env = {**ours, "SLURM_CONF": str(folder / "slurm.conf")}

    def __call__(self, *command):
        done = subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=60)
        return done.stdout.strip()

    def wait_for(self, output, *command):
        deadline = time.monotonic() + 120
        while self(*command) != output:
            assert time.monotonic() < deadline, f"{command} never printed {output!r}"
            time.sleep(0.3)

    def wait_until_idle(self):
        self.wait_for("", "squeue", "--noheader")


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        return first.getsockname()[1], second.getsockname()[1]


def listening_addresses(port):
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    return [ipaddress.ip_address(socket.ntohl(int(row[1][:8], 16)))
            for row in rows if row[3] == "0A" and int(row[1][9:], 16) == port]


def stop(daemon):
    daemon.terminate()
    try:
        daemon.wait(30)
    except subprocess.TimeoutExpired:
        daemon.kill()
        daemon.wait()


@pytest.fixture(scope="session")
def slurm():
    # With NoInAddrAny the daemons listen where the host's name points, and they trust whoever connects.
    host = socket.gethostname()
    assert ipaddress.ip_address(socket.gethostbyname(host)).is_loopback, \
        f"the name {host} must resolve to a loopback address, or this Slurm would be open to the network"
    folder = Path(tempfile.mkdtemp(prefix="slurm-"))  # short, since it holds sockets
    ports = free_ports()
    (folder / "state").mkdir()
    (folder / "spool").mkdir()
    (folder / "slurm.conf").write_text(
        CONFIGURATION.format(host=host.split(".")[0], ports=ports, user=getpass.getuser(), folder=folder))
    cluster = Slurm(folder)
    daemons = []
    try:
        for command in (["/usr/sbin/slurmctld", "-D"], ["/usr/sbin/slurmd", "-D", "-N", "node"]):
            daemons.append(subprocess.Popen(command, env=cluster.env, cwd=folder, stdin=subprocess.DEVNULL))
        cluster.wait_for("idle", "sinfo", "--noheader", "--format", "%t")
        for port in ports:
            assert [address.is_loopback for address in listening_addresses(port)] == [True]
        yield cluster
        cluster("scancel", "--partition", "test")
        cluster.wait_until_idle()
    finally:
        for daemon in reversed(daemons):
            stop(daemon)
        shutil.rmtree(folder)
