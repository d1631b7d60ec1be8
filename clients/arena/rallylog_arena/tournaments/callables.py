"""Entrants that are functions or commands. Each has a process where it can hang or crash alone."""

import faulthandler
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from math import inf
from multiprocessing import Pipe, get_context
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from rallylog_arena.own_bots.failures import (
    BotFailed,
    Failure,
    cannot_be_loaded,
    how_it_ended,
    printable,
    raised,
    refused_tap,
)
from rallylog_arena.own_bots.loading import OwnBot, load
from rallylog_arena.own_bots.names import read_bot
from rallylog_arena.tournaments.seats import Connect, SeatPass
from rallylog_client import Reason, Refusal, View
from rallylog_replay.toolkit import kill_own_group, serve_only_the_parent

_LEAST_SECONDS_TO_LOAD = 30


def check_loads(target: str, folder: str, seconds: float) -> None:
    """Refuses a bot that cannot be loaded. It is looked for in `folder` first."""
    seconds = max(seconds, _LEAST_SECONDS_TO_LOAD)
    ours, theirs = Pipe(duplex=False)
    with ours, theirs:
        process = _start(_try_loading, target, folder, theirs)
        theirs.close()
        try:
            fault = ours.recv() if ours.poll(seconds) else Failure(f"takes over {seconds:g} s.")
        except EOFError:
            fault = Failure("was not ready when its process ended.")
        finally:
            stop(process)
    if fault:
        raise fault.as_refusal(cannot_be_loaded(target))


class Playing:
    """A bot that plays one side of one game."""

    def __init__(self, connect: Connect, seat: SeatPass, folder: str) -> None:
        self._reports, theirs = Pipe(duplex=False)
        with theirs:
            self._process = _start(_play, connect, seat, folder, theirs)
        self._has_ended = False
        self._failure: Failure | None = None

    def failure(self) -> Failure | None:
        """Gives None while it plays, and once it has played to the end."""
        is_alive = self._process.is_alive()
        if self._has_ended or (is_alive and not self._reports.poll()):
            return self._failure
        self._has_ended = True
        with suppress(EOFError):
            if self._reports.poll():
                reported: Failure | None = self._reports.recv()
                self._failure = reported
                return reported
        assert self._process.pid
        with suppress(OSError):  # It could not end the processes that it had started.
            os.killpg(self._process.pid, signal.SIGKILL)
        stop(self._process)
        self._failure = Failure(how_it_ended(self._process.exitcode or 0))
        return self._failure

    def stop(self) -> None:
        stop(self._process)
        self._reports.close()


def stop(process: BaseProcess) -> None:
    """Kills the process, and every process that it has started."""
    if process.is_alive() and process.pid:
        with suppress(OSError):  # It has no group of its own yet.
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()
    process.join()


def _start(work: Callable[..., None], *arguments: object) -> BaseProcess:
    # It is not a daemon, because a daemon may not start processes of its own.
    process = get_context("spawn").Process(target=work, args=arguments)
    process.start()
    return process


def _load(target: str, folder: str) -> OwnBot:
    os.setsid()
    serve_only_the_parent()
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # The runner's stdout is for results.
    sys.stdout = sys.stderr
    faulthandler.enable()  # A crash in compiled code then prints its traceback too.
    return load(read_bot(target, folder), seconds_to_load=inf)  # The runner keeps the time.


def _try_loading(target: str, folder: str, runner: Connection) -> None:
    try:
        _load(target, folder)
    except BotFailed as failed:
        runner.send(failed.failure)
    else:
        runner.send(None)
    kill_own_group()


def _play(connect: Connect, seat: SeatPass, folder: str, runner: Connection) -> None:
    try:
        failure = _failure_in_game(connect, seat, folder)
        sys.stderr.flush()
        runner.send(failure)
    finally:
        kill_own_group()  # Once this has ended, `stop` cannot reach its children.


def _failure_in_game(connect: Connect, seat: SeatPass, folder: str) -> Failure | None:
    last_tap = ""

    def checked(view: View) -> str:
        nonlocal last_tap
        last_tap = choose(view)
        return last_tap

    try:
        choose = _load(seat.player, folder)
        with connect(seat.key).with_patience(None) as client:
            client.play(client.join(seat.invite), checked)
    except BotFailed as failed:
        return failed.failure
    except Refusal as refusal:
        cannot_play = Failure(printable(f"could not play: {refusal.message}"))
        failure = refused_tap(last_tap, refusal) if last_tap else cannot_play
        return failure._replace(is_seat_lost=refusal.reason is Reason.LOG_GONE)
    except BaseException as fault:
        return raised(fault)
    return None
