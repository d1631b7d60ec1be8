"""Starting a referee's process and watching over it, in the way that referee.py describes."""

import mmap
import os
import select
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from math import inf
from multiprocessing import Pipe
from typing import Any

from rallylog_arena.duels.games import A, B, Duel, DuelGame, bot_on
from rallylog_arena.duels.referee import Load
from rallylog_arena.own_bots.failures import (
    LONGEST_TRACEBACK,
    BotFailed,
    Failure,
    cannot_be_loaded,
    how_it_ended,
    too_slow,
)
from rallylog_arena.own_bots.loading import SECONDS_TO_LOAD
from rallylog_engine import CHANCE, Unavailable
from rallylog_engine.toolkit import MAX_EVENTS, side_of

_TAPE_BYTES = 64 * MAX_EVENTS  # No tap is that long.
_LOOK_SECONDS = 0.05
_SECONDS_TO_LEAVE = 2.5
_SPARE_SECONDS = 2.0  # The referee times a command itself, and can then show its stderr.
_SERVE = (
    "import gc, sys; gc.set_threshold(200_000, 20, 100); "
    "from rallylog_arena.duels.referee import serve; serve(*map(int, sys.argv[1:]))"
)


class RefereeProcess:
    """One thread at a time may play on it, but any thread may kill it."""

    def __init__(self, duel: Duel) -> None:
        self._duel = duel
        self._unloaded = [bot for bot in (A, B) if duel.bots[bot].kind != "level"]
        self._files = files = ExitStack()
        self._stacks = files.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._orders, their_orders = Pipe()
        their_lifeline, lifeline = Pipe(duplex=False)
        files.enter_context(self._orders)
        files.enter_context(lifeline)
        with their_orders, their_lifeline, tempfile.TemporaryFile() as tape:
            tape.truncate(_TAPE_BYTES)
            self._tape = files.enter_context(mmap.mmap(tape.fileno(), 0))
            passed = [each.fileno() for each in (their_orders, their_lifeline, tape, self._stacks)]
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _SERVE, *map(str, passed)],
                stdin=subprocess.DEVNULL,
                stdout=2,  # Our own stdout is for results.
                pass_fds=passed,
                start_new_session=True,
                # The order of a set of taps is then the same in every process.
                env={"PYTHONHASHSEED": "0", **os.environ},
            )
        self._answers = select.poll()
        self._answers.register(self._orders, select.POLLIN)
        self._orders.send(duel)
        self.is_usable = True

    def play(self, number: int) -> DuelGame:
        """Refuses a bot that cannot be loaded. Any later failure only loses this game."""
        while self._unloaded:
            self._load(self._unloaded.pop(0))
        try:
            winner, failure = self._ask(number, lambda: self._seconds_allowed(number))
        except BotFailed as failed:
            loser, failure = self._next_bot(number), failed.failure
            if loser is None or self._duel.bots[loser].kind == "level":
                raise Unavailable(f"A worker {failure.cause}") from None
            winner = 1 - loser
        tape = self._taped()
        self._tape[: len(tape)] = bytes(len(tape))
        if failure and failure.is_timeout:
            self.kill()  # A command that hangs may have started others that do.
        elif failure and self._duel.bots[1 - winner].kind == "command":
            self._unloaded.append(1 - winner)
        return DuelGame(number, winner, tape, failure)

    def kill(self) -> None:
        """Kills the referee, the bots, and every process that they have started."""
        if self.is_usable:
            self.is_usable = False
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def close(self) -> None:
        """Gives the bots a moment to end by themselves, such as to save what they have learned."""
        if self.is_usable:
            with suppress(OSError, subprocess.TimeoutExpired):
                self._orders.send(None)
                self._process.wait(_SECONDS_TO_LEAVE)
        self.kill()
        self._files.close()

    def _load(self, bot: int) -> None:
        name = self._duel.bots[bot]
        spare = _SPARE_SECONDS if name.kind == "command" else 0
        try:
            failure = self._ask(Load(bot), lambda: SECONDS_TO_LOAD + spare, SECONDS_TO_LOAD)
        except BotFailed as failed:
            failure = failed.failure
        if failure:
            raise failure.as_refusal(cannot_be_loaded(name.text))

    def _ask(self, request: object, allowed: Callable[[], float], least: float = 0) -> Any:
        """Waits for the answer. `allowed` is asked only once the tape has stood still for long."""
        least = least or self._duel.seconds_a_tap
        length, since, limit = 0, time.monotonic(), None
        with suppress(EOFError, ConnectionError):
            self._orders.send(request)
            while not self._answers.poll(1000 * min(_LOOK_SECONDS, least / 4)):
                if self._process.poll() is not None:
                    break
                now, now_long = time.monotonic(), self._tape.find(b"\0", length)
                if now_long != length:
                    length, since, limit = now_long, now, None
                elif now - since > (limit or least):
                    if limit is not None:
                        raise BotFailed(too_slow(least, self._stop_where_it_hangs()))
                    limit = allowed()
            else:
                return self._orders.recv()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_SECONDS_TO_LEAVE)
        self.kill()
        raise BotFailed(Failure(how_it_ended(self._process.returncode), self._stack()))

    def _seconds_allowed(self, number: int) -> float:
        bot = self._next_bot(number)
        kind = "level" if bot is None else self._duel.bots[bot].kind
        spare = {"level": inf, "function": 0, "command": _SPARE_SECONDS}[kind]
        return self._duel.seconds_a_tap + spare

    def _next_bot(self, number: int) -> int | None:
        seat = self._duel.line(number, self._taped().decode().splitlines()).state.next
        return bot_on(side_of(seat), number) if seat and seat != CHANCE else None

    def _taped(self) -> bytes:
        return self._tape[: self._tape.find(b"\0", 0)]

    def _stop_where_it_hangs(self) -> str:
        """The tape is put back as it was, in case the bot answers while it is being stopped."""
        taped = self._taped()
        # Python writes its stack at this signal, even from inside compiled code.
        self._process.send_signal(signal.SIGUSR1)
        deadline = time.monotonic() + 1
        while "in serve" not in self._stack(whole=True) and time.monotonic() < deadline:
            time.sleep(0.005)
        self.kill()
        self._tape[len(taped)] = 0
        return self._stack()

    def _stack(self, whole: bool = False) -> str:
        """Gives what Python wrote as it crashed or hung, up to the first frame of our own."""
        text = os.pread(self._stacks.fileno(), LONGEST_TRACEBACK, 0).decode(errors="replace")
        lines = text.splitlines()
        ours = (n for n, line in enumerate(lines) if "rallylog_arena" in line and not whole)
        return "\n".join(lines[: next(ours, None)])
