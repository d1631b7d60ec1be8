"""A server as a process's whole job: alone, or as one of several workers on a port."""

import asyncio
import multiprocessing
import os
import signal
import socket
import threading
import time
from collections.abc import Callable
from concurrent import futures
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import NamedTuple, Self

import structlog

from rallylog_cli.garbage import collect_in_small_steps
from rallylog_cli.server_logs import log_as_json
from rallylog_engine import Refusal, Unavailable
from rallylog_server import ServerOptions, serving
from rallylog_server.background import run_to_its_end
from rallylog_server.edge.access import check_may_listen
from rallylog_server.server import cannot_listen
from rallylog_server.tally import TALLY, Tally
from rallylog_wire import Address

log = structlog.get_logger()

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_RESTART_SECONDS = 1.0
_TALLY_SECONDS = 1.0
_STOP_SECONDS = 15.0  # longer than a sound worker takes to finish its calls


class Job(NamedTuple):
    store: str
    listen: str
    options: ServerOptions
    log_level: str


def serve_until_signalled(job: Job, ready: Callable[[str], None]) -> None:
    async def serve() -> None:
        stop = asyncio.Event()
        for number in STOP_SIGNALS:
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        async with serving(job.store, job.listen, job.options) as address:
            ready(address)
            await stop.wait()

    collect_in_small_steps()
    run_to_its_end(serve())


def _work(job: Job, number: int, parent: Connection) -> None:
    """Tells the parent that it listens, or why not. Then each message asks for its tally."""

    def answer_parent() -> None:
        with suppress(EOFError, OSError):
            while True:
                parent.recv()
                parent.send(TALLY.copy())
        signal.raise_signal(signal.SIGTERM)  # The parent is dead, and the port must not stay taken.

    def ready(address: str) -> None:
        parent.send(None)
        threading.Thread(target=answer_parent, daemon=True).start()

    log_as_json(job.log_level, worker=number)
    try:
        serve_until_signalled(job, ready)
    except Refusal as refusal:
        parent.send(refusal)


class _Worker:
    def __init__(self, job: Job, number: int) -> None:
        spawning = multiprocessing.get_context("spawn")  # grpcio does not survive a fork
        self.pipe, theirs = spawning.Pipe()
        self.process = spawning.Process(target=_work, args=(job, number, theirs))
        self.process.start()
        theirs.close()
        self._asker = futures.ThreadPoolExecutor(1, "tally")
        self._question: futures.Future[Tally | None] | None = None

    def wait_until_ready(self) -> None:
        try:
            refusal = self.pipe.recv()
        except (EOFError, OSError):
            refusal = Unavailable("A worker died as it started.")
        if refusal:
            raise refusal

    def ask_for_tally(self) -> futures.Future[Tally | None] | None:
        """Gives None while the last question is unanswered.

        So the pipe holds one question at most, and a late answer is never taken for a new one.
        """
        if self._question and not self._question.done():
            return None
        self._question = self._asker.submit(self._fetch_tally)
        return self._question

    def ask_to_stop(self) -> None:
        if self.process.is_alive() and self.process.pid:
            self.process.terminate()
            os.kill(self.process.pid, signal.SIGCONT)  # A stopped process would not act on it.

    def _fetch_tally(self) -> Tally | None:
        try:
            self.pipe.send(None)
            tally: Tally = self.pipe.recv()
        except (EOFError, OSError):
            return None
        return tally


class Workers:
    """They run while the `with` block does. The kernel deals connections out to them."""

    def __init__(self, job: Job, count: int) -> None:
        self._job = job
        self._count = count
        self._started: dict[int, _Worker] = {}
        self._ready: dict[int, _Worker] = {}
        self._asking = threading.Lock()

    def __enter__(self) -> Self:
        self.address = _free_address(self._job)
        self._job = self._job._replace(listen=self.address)
        try:
            self._started = {number: _Worker(self._job, number) for number in range(self._count)}
            for worker in self._started.values():
                worker.wait_until_ready()
        except BaseException:
            self.__exit__()
            raise
        self._ready = dict(self._started)
        return self

    def __exit__(self, *exception: object) -> None:
        for worker in self._started.values():
            worker.ask_to_stop()
        deadline = time.monotonic() + _STOP_SECONDS
        for number, worker in self._started.items():
            worker.process.join(max(0, deadline - time.monotonic()))
            if worker.process.is_alive():
                log.error("a worker did not stop, and is killed", worker=number)
                worker.process.kill()
                worker.process.join()

    def keep_running(self) -> None:
        """Replaces workers that die, until an exception ends it."""
        while True:
            wait([worker.process.sentinel for worker in self._started.values()])
            time.sleep(_RESTART_SECONDS)
            for number, worker in self._started.items():
                if (status := worker.process.exitcode) is not None:
                    log.error("a worker died", worker=number, status=status)
                    self._replace(number)

    def tallies(self) -> dict[int, Tally | None]:
        """Gives each worker's tally, or None for one that is dead or does not answer in time."""
        with self._asking:
            questions = {number: worker.ask_for_tally() for number, worker in self._ready.items()}
            answered = futures.wait(filter(None, questions.values()), _TALLY_SECONDS).done
        return {
            number: question.result() if question in answered else None
            for number, question in questions.items()
        }

    def _replace(self, number: int) -> None:
        worker = self._started[number] = _Worker(self._job, number)
        try:
            worker.wait_until_ready()
        except Refusal as refusal:
            log.error("a worker cannot start", worker=number, cause=refusal.message)
        else:
            self._ready[number] = worker


def _free_address(job: Job) -> str:
    """Workers share their port, so they would not notice another server's workers on it."""
    address = Address.parse(job.listen)
    check_may_listen(address, job.options)
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        with socket.create_server((address.host.strip("[]"), address.port), family=family) as probe:
            return str(Address(address.host, probe.getsockname()[1]))
    except OSError:
        raise cannot_listen(address) from None
