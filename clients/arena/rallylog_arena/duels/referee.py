"""The process that plays a duel's games, with both bots loaded.

How this works: a Python bot is called directly, because a message for each tap would cost more
than the tap. So a bot can hang or crash this whole process. To let its parent tell who did it,
each tap is written to the *tape*, which is memory that both share. If the tape stands still or the
process dies, the parent plays the tape again, and the bot that is next has lost.
"""

import faulthandler
import mmap
import os
import random
import signal
import subprocess
import sys
from collections import deque
from itertools import islice
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from rallylog_arena.duels.games import Duel, bot_on
from rallylog_arena.own_bots.failures import BotFailed, Failure, refused_tap
from rallylog_arena.own_bots.loading import OwnBot, load
from rallylog_bots.toolkit import choose
from rallylog_engine import Game, Refusal, State, Step
from rallylog_engine.toolkit import MAX_EVENTS, Viewer, read_tap_of, side_of, view_of_step
from rallylog_replay.analysis.toolkit import Chooser, play_by_seat


class Load(NamedTuple):
    """Asks for a bot to be started. The answer is its Failure, or None."""

    bot: int


class _Referee:
    def __init__(self, duel: Duel, tape: mmap.mmap) -> None:
        self._duel, self._tape = duel, tape
        self._own: dict[int, OwnBot] = {}
        self._seats = duel.setup.seats

    def load(self, bot: int) -> Failure | None:
        if bot in self._own:
            self._own.pop(bot).close()
        try:
            self._own[bot] = load(self._duel.bots[bot], seconds_a_tap=self._duel.seconds_a_tap)
        except BotFailed as failed:
            return failed.failure
        return None

    def close(self) -> None:
        for bot in self._own.values():
            bot.close()

    def play(self, number: int) -> tuple[int | None, Failure | None]:
        """Gives the bot that won, and why the other one lost if it failed."""
        duel = self._duel
        if self._own:
            _seed_shared_generators(f"{duel.seed}/bots/{number}")
        choosers = {seat: self._chooser(side_of(seat), number) for seat in self._seats}
        self._tape.seek(0)
        steps = islice(play_by_seat(duel.setup, choosers, duel.luck_of(number)), MAX_EVENTS)
        last: deque[Step] = deque(maxlen=1)
        try:
            last.extend(steps)
        except BotFailed as failed:
            return 1 - bot_on(side_of(last[0].state.next or ""), number), failed.failure
        winner = last[0].state.winner
        return (bot_on(winner, number) if winner else None), None

    def _chooser(self, side: str, number: int) -> Chooser:
        bot, setup, write = bot_on(side, number), self._duel.setup, self._tape.write
        game, level = setup.game, self._duel.bots[bot].text

        def built_in(step: Step, seat: str, rng: random.Random) -> str:
            tap = choose(game, level, step.state, rng)  # It hides the other side's secrets.
            write(tap.encode() + b"\n")
            return tap

        if bot not in self._own:
            return built_in
        # As on a server, a bot holds both seats of its side in doubles.
        seats = tuple(seat for seat in self._seats if side_of(seat) == side)
        viewer = Viewer(seats, seats if game.has_secrets else self._seats)
        ask, receipt = self._own[bot].__call__, (f"game-{number + 1}", 0, "")

        def brought(step: Step, seat: str, rng: random.Random) -> str:
            view = view_of_step(setup, step, viewer, receipt=receipt, luck="chosen")
            if (tap := ask(view)) not in view.legal:
                tap = _as_legal(game, step.state, tap)
            write(tap.encode() + b"\n")
            return tap

        return brought


def _as_legal(game: Game[Any], state: State, written: str) -> str:
    """Forgives the spelling that a server forgives."""
    try:
        tap = read_tap_of(game, state, written)
        game.apply(state, tap)
    except Refusal as refusal:
        raise BotFailed(refused_tap(written, refusal)) from None
    return tap


def _seed_shared_generators(seed: str) -> None:
    """A bot that uses them then plays the same, whichever process has the game."""
    random.seed(seed)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(random.getrandbits(32))


def _answer(parent: Connection, tape: mmap.mmap) -> None:
    referee = _Referee(parent.recv(), tape)
    while (request := parent.recv()) is not None:
        parent.send(
            referee.load(request.bot) if isinstance(request, Load) else referee.play(request)
        )
    referee.close()


def serve(orders: int, lifeline: int, tape: int, stacks: int) -> None:
    """Takes the file descriptors that the parent has passed."""
    for descriptor in (orders, lifeline, tape, stacks):
        os.set_inheritable(descriptor, False)
    # The lifeline closes when the parent has gone. A thread could not act on that while a bot
    # hangs in compiled code, so a shell waits for it, and then kills the whole group.
    watchdog = subprocess.Popen(["/bin/sh", "-c", "read line; kill -KILL 0"], stdin=lifeline)
    sys.stdout = sys.stderr
    faulthandler.enable(stacks, all_threads=False)
    faulthandler.register(signal.SIGUSR1, stacks, all_threads=False)
    try:
        _answer(Connection(orders), mmap.mmap(tape, 0))
    except (EOFError, ConnectionError):
        watchdog.wait()
