"""Entrants that are Python functions. Each runs in a process where it can hang or crash alone."""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import Pipe, get_context
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pkgutil import resolve_name

from rallylog_arena.tournaments.seats import Connect, SeatPass
from rallylog_client import Reason, Refusal, View
from rallylog_replay.toolkit import kill_own_group, serve_only_the_parent

_LEAST_SECONDS_TO_LOAD = 30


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


def start_playing(connect: Connect, seat: SeatPass, folder: str) -> BaseProcess:
    return _start(_play, connect, seat, folder)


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


def _play(connect: Connect, seat: SeatPass, folder: str) -> None:
    try:
        choose = _load(seat.player, folder)
        with connect(seat.key).with_patience(None) as client:
            client.play(client.join(seat.invite), choose)
    except Exception as failure:
        said = ascii(str(failure)[:300])
        failed = f"{seat.player} failed in match {seat.invite.match}"
        sys.stderr.write(f"{failed}: {type(failure).__name__}: {said}\n")
    finally:
        sys.stderr.flush()
        kill_own_group()  # Once this has ended, `stop` cannot reach its children.
