"""A duel's terms, and one game of it."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from random import Random
from typing import NamedTuple

from rallylog_arena.own_bots.failures import Failure
from rallylog_arena.own_bots.names import BotName
from rallylog_engine import Result, Setup, Step
from rallylog_engine.toolkit import MAX_EVENTS, SIDES
from rallylog_replay.analysis.toolkit import play_by_seat

A, B = 0, 1
SECONDS_A_TAP = 10.0


class Duel(NamedTuple):
    bots: tuple[BotName, BotName]
    setup: Setup
    seed: str = "0"
    seconds_a_tap: float = SECONDS_A_TAP
    is_paired: bool = True  # If not, every game has luck of its own.

    def luck_of(self, number: int) -> str:
        """Games are numbered from 0. Games 0 and 1 are a pair, and so on."""
        return f"{self.seed}/{number // 2 if self.is_paired else number}"

    def line(self, number: int, taps: Iterable[str]) -> Step:
        """Plays a game again from the bots' taps. Its draws follow from the seed."""
        waiting = list(taps)[::-1]

        def repeat(step: Step, seat: str, rng: Random) -> str:
            return waiting.pop()

        steps = play_by_seat(
            self.setup, dict.fromkeys(self.setup.seats, repeat), self.luck_of(number)
        )
        last = next(steps)
        with suppress(IndexError):  # The taps have run out, since a bot failed here.
            for step in islice(steps, MAX_EVENTS - 1):
                last = step
        return last


def side_played_by(bot: int, number: int) -> str:
    """A is South in the first game of each pair."""
    return SIDES[(bot + number) % 2]


def bot_on(side: str, number: int) -> int:
    return (SIDES.index(side) + number) % 2


class DuelGame(NamedTuple):
    number: int
    winner: int | None  # A or B, or None if the game was stopped at a match's size limit
    tape: bytes  # the bots' taps, one a line
    failure: Failure | None = None  # the loser's

    @property
    def taps(self) -> list[str]:
        return self.tape.decode().splitlines()

    @property
    def ended_off_board(self) -> Result | None:
        if self.failure is None or self.winner is None:
            return None
        side = side_played_by(self.winner, self.number)
        return Result(side, "timeout" if self.failure.is_timeout else "ruling")
