"""The executors that analysis runs on, and what is said when one breaks."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import wait
from contextlib import ExitStack
from pathlib import Path
from random import Random

import pytest
from distributed import Client

from rallylog_engine import Setup, Unavailable
from rallylog_engine.opening import Opening
from rallylog_host.workers import cluster
from rallylog_host.workers.toolkit import Workers
from rallylog_replay import write_archive
from tests.support.command import finish
from tests.support.desk import Desk
from tests.support.records import SAMPLES
from tests.support.waiting import DEADLINE_SECONDS, free_port, until

DICE = SAMPLES / "dice-tennis.rally"
DOUBLES = SAMPLES / "advanced-doubles.rally"
FEW_DICE = "4"  # Each new process would take seconds to work out its plans for all 8.
SIMULATE = "simulate", "dice-tennis", f"dice={FEW_DICE}"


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

    def kill_before_a_result_is_fetched(self, process):
        pid = process.pid

        def arrange(dask_scheduler):
            gather = dask_scheduler.handlers["gather"]

            async def kill_and_gather(keys):
                os.kill(pid, signal.SIGKILL)
                return await gather(keys)

            dask_scheduler.handlers["gather"] = kill_and_gather

        with self.client() as client:
            client.run_on_scheduler(arrange)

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
    setup = Setup.of("dice-tennis", {"points": "3", "dice": FEW_DICE})
    Path("dice.jsonl").write_bytes(write_archive(Desk(Opening.new(setup)).play(Random(1)).log))
    for command in (
        ["whatif", DOUBLES, "--at", 36, "--rollouts", 8, "--seed", 7],
        ["whatif", "dice.jsonl", "--at", 1, "--rollouts", 60],
        ["review", "dice.jsonl"],
        [*SIMULATE, "--games", 20],
        ["duel", "casual", "random", "dice-tennis", "points=1", "--games", 12],
    ):
        alone = me.json(*command, "--workers", 1)
        assert me.json(*command, "--workers", 3) == alone
        assert me.json(*command, "--scheduler", dask.address) == alone


def test_a_scheduler_that_is_not_there_exits_3(me):
    address = f"tcp://127.0.0.1:{free_port()}"
    assert address in me.refused("review", DICE, "--scheduler", address, status=3)


def test_a_scheduler_that_is_no_address_is_wrong_usage(me):
    assert "no Dask address" in me.refused("review", DICE, "--scheduler", "a://b://c", status=2)


def test_a_scheduler_that_dies_exits_3_without_a_traceback(me, dask):
    process = me.start(*SIMULATE, "--games", 20_000, "--scheduler", dask.address)
    first = process.stderr.readline()
    dask.scheduler.kill()
    ran = finish(process)
    assert first.startswith("Playing")
    said = [line for line in ran.err.splitlines() if not line.startswith("Playing")]
    assert said == [f"Error: The Dask scheduler at {dask.address} has gone away."]
    assert ran.status == 3


def test_a_scheduler_that_dies_while_it_hands_over_a_result_exits_3(me, dask):
    dask.kill_before_a_result_is_fetched(dask.scheduler)
    ran = me.run(*SIMULATE, "--games", 2, "--scheduler", dask.address)
    assert ran.err == f"Error: The Dask scheduler at {dask.address} has gone away.\n"
    assert ran.status == 3


@pytest.mark.parametrize("is_job_done", [False, True])
@pytest.mark.parametrize(("who", "cause"), [("worker", "no workers"), ("scheduler", "gone away")])
def test_a_job_does_not_wait_for_ever_for_the_dead(dask, monkeypatch, who, cause, is_job_done):
    process, ended = getattr(dask, who), []

    def work():
        with Workers(scheduler=dask.address).executor() as executor:
            monkeypatch.setattr(cluster, "_DESERTED_SECONDS", 1)
            if is_job_done:
                dask.kill_before_a_result_is_fetched(process)
            else:
                process.kill()
                process.wait()
            job = executor.submit(abs, -1)
            ended.append(job in wait([job], DEADLINE_SECONDS).done)
            job.result(0)

    with pytest.raises(Unavailable, match=cause):
        work()
    assert ended == [True]


def test_a_cluster_hands_back_failures_and_keeps_no_job_that_is_over(dask):
    with Workers(scheduler=dask.address).executor() as executor, dask.client() as client:
        jobs = [executor.submit(int, text) for text in ("7", "seven")]
        endless = executor.submit(time.sleep, 999)
        assert jobs[0].result(DEADLINE_SECONDS) == 7
        assert isinstance(jobs[1].exception(DEADLINE_SECONDS), ValueError)
        assert endless.cancel()
        assert endless in wait([endless], DEADLINE_SECONDS).done
        until(lambda: not client.run_on_scheduler(lambda dask_scheduler: [*dask_scheduler.tasks]))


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
    with pytest.raises(Unavailable, match="was killed"), Workers(2).executor() as executor:
        executor.submit(signal.raise_signal, signal.SIGKILL).result(DEADLINE_SECONDS)
