"""Several servers that share a port, each in a process of its own.

This process is their parent and serves no calls. It has one pipe to each child.
The child first sends None once it listens, or the refusal that stopped it. After that, each message
from the parent asks for the child's tally, and a closed pipe tells the child to stop.
"""

import multiprocessing
import os
import signal
import threading
import time
from concurrent import futures
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Self

import structlog
from msgspec.structs import replace

from rallylog_engine import Refusal, Unavailable
from rallylog_host.serving.json_logs import log_as_json
from rallylog_host.serving.one_process import ServerPlan, serve_here
from rallylog_server import ServerOptions
from rallylog_server.toolkit import TALLY, Tally, check_may_listen, listening_socket, web_url
from rallylog_wire import Address

log = structlog.get_logger()

_RESTART_SECONDS = 1.0
_TALLY_SECONDS = 1.0
_STOP_SECONDS = 15.0  # longer than a sound worker takes to finish its calls


def _serve_as_child(plan: ServerPlan, number: int, parent: Connection) -> None:
    def answer_parent() -> None:
        with suppress(EOFError, OSError):
            while True:
                parent.recv()
                parent.send(TALLY.copy())
        signal.raise_signal(signal.SIGTERM)  # The parent is dead, and the port must not stay taken.

    def ready(address: str, web: str | None) -> None:
        parent.send(None)
        threading.Thread(target=answer_parent, daemon=True).start()

    log_as_json(plan.log_level, worker=number)
    try:
        serve_here(plan, ready)
    except Refusal as refusal:
        parent.send(refusal)


class _ServerProcess:
    def __init__(self, plan: ServerPlan, number: int) -> None:
        spawning = multiprocessing.get_context("spawn")  # grpcio does not survive a fork
        self.pipe, theirs = spawning.Pipe()
        self.process = spawning.Process(target=_serve_as_child, args=(plan, number, theirs))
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


class ServerProcesses:
    """Servers on one port, for the length of a `with` block. The kernel deals out connections."""

    def __init__(self, plan: ServerPlan, count: int) -> None:
        self._plan = plan
        self._count = count
        self._started: dict[int, _ServerProcess] = {}
        self._ready: dict[int, _ServerProcess] = {}
        self._asking = threading.Lock()

    def __enter__(self) -> Self:
        self._choose_ports()
        try:
            self._started = {
                number: _ServerProcess(self._plan, number) for number in range(self._count)
            }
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

    def _choose_ports(self) -> None:
        """A port of 0 would give each worker a port of its own."""
        options, host_options = self._plan.options, self._plan.host_options
        self.address = str(_free_address(self._plan.listen, options))
        self.web = None
        if web := host_options.web:
            address = _free_address(web.listen, options)
            self.web = web_url(address, has_tls=bool(options.tls_cert))
            host_options = replace(host_options, web=replace(web, listen=str(address)))
        self._plan = self._plan._replace(listen=self.address, host_options=host_options)

    def _replace(self, number: int) -> None:
        worker = self._started[number] = _ServerProcess(self._plan, number)
        try:
            worker.wait_until_ready()
        except Refusal as refusal:
            log.error("a worker cannot start", worker=number, cause=refusal.message)
        else:
            self._ready[number] = worker


def _free_address(listen: str, options: ServerOptions) -> Address:
    """Checks the port first, since processes that share it would not notice another server."""
    address = Address.parse(listen)
    check_may_listen(address, options)
    with listening_socket(address) as probe:
        return address._replace(port=probe.getsockname()[1])
