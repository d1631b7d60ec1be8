"""The executors that analysis runs on, and what is said when one breaks."""

import signal
import subprocess
import sys
from concurrent.futures import wait
from contextlib import ExitStack

import pytest
from distributed import Client

from rallylog_cli import cluster
from rallylog_cli.workers import Workers
from rallylog_engine import Unavailable
from tests.support.command import finish
from tests.support.records import SAMPLES
from tests.support.waiting import DEADLINE_SECONDS, free_port

DICE = SAMPLES / "dice-tennis.rally"
DOUBLES = SAMPLES / "advanced-doubles.rally"


class Dask:
    """A scheduler and a worker, each a process that a test may kill."""

    def __init__(self, stack):
        self._stack = stack
        port = free_port()
        self.address = f"tcp://127.0.0.1:{port}"
        self.scheduler = self._start("scheduler", "--port", str(port))
        # Dask's workers have several threads, which share the bots' caches.
        self.worker = self._start("worker", self.address, "--no-nanny", "--nthreads", "3")
        with self.client() as client:
            client.wait_for_workers(1, DEADLINE_SECONDS)

    def client(self):
        return Client(self.address, timeout=DEADLINE_SECONDS, set_as_default=False)

    def _start(self, *arguments):
        local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        command = [sys.executable, "-m", "dask", *arguments, *local]
        process = self._stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        self._stack.callback(process.kill)
        return process


@pytest.fixture
def dask():
    with ExitStack() as stack:
        yield Dask(stack)


def test_the_figures_are_the_same_on_one_worker_on_several_and_on_a_cluster(me, dask):
    for command in (
        ["whatif", DOUBLES, "--at", 36, "--rollouts", 8, "--seed", 7],
        ["whatif", DICE, "--at", 27, "--rollouts", 60],
        ["review", DICE],
        ["simulate", "dice-tennis", "--games", 20],
    ):
        alone = me.json(*command, "--workers", 1)
        assert me.json(*command, "--workers", 3) == alone
        assert me.json(*command, "--scheduler", dask.address) == alone


def test_a_scheduler_that_is_not_there_exits_3(me):
    address = f"tcp://127.0.0.1:{free_port()}"
    assert address in me.refused("review", DICE, "--scheduler", address, status=3)


def test_a_scheduler_that_dies_exits_3_without_a_traceback(me, dask):
    process = me.start("simulate", "dice-tennis", "--games", 20_000, "--scheduler", dask.address)
    first = process.stderr.readline()
    dask.scheduler.kill()
    ran = finish(process)
    assert first.startswith("Playing")
    said = [line for line in ran.err.splitlines() if not line.startswith("Playing")]
    assert said == [f"Error: The Dask scheduler at {dask.address} has gone away."]
    assert ran.status == 3


def test_a_job_does_not_wait_for_ever_when_the_last_worker_dies(dask, monkeypatch):
    ended = []

    def work():
        with Workers(scheduler=dask.address).executor() as executor:
            monkeypatch.setattr(cluster, "_DESERTED_SECONDS", 1)
            dask.worker.kill()
            dask.worker.wait()
            job = executor.submit(abs, -1)
            ended.append(job in wait([job], DEADLINE_SECONDS).done)
            job.result(0)

    with pytest.raises(Unavailable, match="has no workers"):
        work()
    assert ended == [True]


@pytest.mark.parametrize("who", ["worker", "scheduler"])
def test_a_cluster_with_another_release_is_refused(me, dask, tmp_path, who):
    installed = tmp_path / "site" / "rallylog-0.1.dist-info"
    installed.mkdir(parents=True)
    (installed / "METADATA").write_text("Name: rallylog\nVersion: 0.1\n")
    with dask.client() as client:
        run = client.run if who == "worker" else client.run_on_scheduler
        run(lambda folder: sys.path.insert(0, folder), str(installed.parent))
    said = me.refused("review", DICE, "--scheduler", dask.address)
    assert f"The Dask {who}" in said
    assert "has rallylog 0.1. Install" in said


def test_a_killed_worker_process_is_no_fault_of_ours():
    with pytest.raises(Unavailable, match="was killed"), Workers(workers=2).executor() as executor:
        executor.submit(signal.raise_signal, signal.SIGKILL).result(DEADLINE_SECONDS)
