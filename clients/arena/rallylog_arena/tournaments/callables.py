"""Entrants that are Python functions. Each runs in a process where it can hang or crash alone."""

import faulthandler
import os
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import Pipe, get_context
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from rallylog_arena.tournaments.seats import Connect, SeatPass
from rallylog_client import Reason, Refusal, View
from rallylog_engine.toolkit import quoted
from rallylog_replay.toolkit import kill_own_group, serve_only_the_parent

_LEAST_SECONDS_TO_LOAD = 30
_LONGEST_TRACEBACK = 20_000


def check_loads(target: str, folder: str, seconds: float) -> None:
    """Refuses a `module:name` that cannot be loaded. It is looked for in `folder` first."""
    seconds = max(seconds, _LEAST_SECONDS_TO_LOAD)
    ours, theirs = Pipe(duplex=False)
    with ours, theirs:
        process = _start(_try_loading, target, folder, theirs)
        theirs.close()
        try:
            fault = ours.recv() if ours.poll(seconds) else f"it takes over {seconds:g} s"
        except EOFError:
            fault = "its process ended"
        finally:
            stop(process)
    if fault:
        raise Refusal(Reason.BAD_SETTING, f"{target} cannot be loaded: {fault}")


class Failure(NamedTuple):
    cause: str  # one line, which follows the entrant's name
    traceback: str = ""
    is_seat_lost: bool = False  # The store is at fault, and not the function.


class Playing:
    """A function that plays one side of one game."""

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
        self._failure = Failure(_how_it_ended(self._process.exitcode or 0))
        return self._failure

    def stop(self) -> None:
        stop(self._process)
        self._reports.close()


def _how_it_ended(status: int) -> str:
    if status >= 0:
        return f"ended its process, with exit status {status}."
    return f"was killed by signal {-status} ({signal.strsignal(-status)})."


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


def _load(target: str, folder: str) -> Callable[[View], str]:
    os.setsid()
    serve_only_the_parent()
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # The runner's stdout is for results.
    sys.stdout = sys.stderr
    faulthandler.enable()  # A crash in compiled code then prints its traceback too.
    sys.path.insert(0, folder)
    choose: Callable[[View], str] = resolve_name(target)
    if not callable(choose):
        raise TypeError("it is not a function from a view to a tap")
    return choose


def _try_loading(target: str, folder: str, runner: Connection) -> None:
    try:
        _load(target, folder)
    except (Exception, SystemExit) as failure:
        runner.send(f"{type(failure).__name__}: {failure}")
    else:
        runner.send(None)


class _FunctionFailed(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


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
        try:
            tap: object = choose(view)
        except BaseException as fault:
            raise _FunctionFailed(_raised(fault)) from None
        if not isinstance(tap, str):
            cause = f"returned {type(tap).__name__}, and a tap is a string."
            raise _FunctionFailed(Failure(cause))
        last_tap = tap
        return tap

    try:
        choose = _load(seat.player, folder)
        with connect(seat.key).with_patience(None) as client:
            client.play(client.join(seat.invite), checked)
    except _FunctionFailed as failed:
        return failed.failure
    except Refusal as refusal:
        what = f"tapped {quoted(last_tap)}" if last_tap else "could not play"
        cause = _one_line(f"{what}: {refusal.message}")
        return Failure(cause, is_seat_lost=refusal.reason is Reason.LOG_GONE)
    except BaseException as fault:
        return _raised(fault)
    return None


def _raised(fault: BaseException) -> Failure:
    frames = fault.__traceback__.tb_next if fault.__traceback__ else None  # without our own
    said = f"{type(fault).__name__}: {str(fault)[:80]}".removesuffix(": ")
    for frame in traceback.extract_tb(frames)[-1:]:
        said += f" ({Path(frame.filename).name}, line {frame.lineno})"
    lines = traceback.format_exception(type(fault), fault, frames)
    return Failure(_one_line(f"raised {said}."), "".join(lines)[-_LONGEST_TRACEBACK:])


def _one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)
