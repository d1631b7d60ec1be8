"""Handing a duel's games to workers, each of which keeps its referee between jobs."""

import secrets
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from typing import NamedTuple

from rallylog_arena.duels.games import Duel, DuelGame
from rallylog_arena.duels.watching import RefereeProcess
from rallylog_arena.own_bots.names import BotName
from rallylog_engine import Setup, Step, Unavailable
from rallylog_replay.analysis.toolkit import batches, in_order

_IDLE_SECONDS = 10  # Nobody tells a Dask worker that a duel is over.


class _Job(NamedTuple):
    key: str
    duel: Duel
    numbers: range


class _Referees:
    """The referees that this process keeps for one duel."""

    def __init__(self, duel: Duel) -> None:
        self._duel = duel
        self._lock = threading.Lock()
        self._idle: list[RefereeProcess] = []
        self._busy: set[RefereeProcess] = set()
        self._is_dismissed = False
        self._last_used = time.monotonic()

    def play(self, number: int) -> DuelGame:
        with self._lock:
            if self._is_dismissed:
                raise Unavailable("The duel is over.")
            referee = self._idle.pop() if self._idle else RefereeProcess(self._duel)
            self._busy.add(referee)
        try:
            return referee.play(number)
        except BaseException:
            referee.kill()
            raise
        finally:
            with self._lock:
                self._busy.remove(referee)
                self._last_used = time.monotonic()
                if referee.is_usable:
                    self._idle.append(referee)
                else:
                    referee.close()

    def is_unused(self) -> bool:
        return not self._busy and time.monotonic() - self._last_used > _IDLE_SECONDS

    def dismiss(self) -> None:
        with self._lock:
            self._is_dismissed = True
            for referee in self._busy:
                referee.kill()
            while self._idle:
                self._idle.pop().close()


_kept: dict[str, _Referees] = {}
_kept_lock = threading.Lock()


def _referees_for(job: _Job) -> _Referees:
    with _kept_lock:
        if job.key not in _kept:  # So this is a worker in a cluster.
            _kept[job.key] = _Referees(job.duel)
            threading.Thread(target=_dismiss_when_unused, args=[job.key], daemon=True).start()
        return _kept[job.key]


def _dismiss_when_unused(key: str) -> None:
    while True:
        time.sleep(1)
        with _kept_lock:
            if _kept[key].is_unused():
                _kept.pop(key).dismiss()
                return


def _play(job: _Job) -> list[DuelGame]:
    return [_referees_for(job).play(number) for number in job.numbers]


@contextmanager
def playing(
    duel: Duel, games: int, executor: Executor, games_a_job: int = 2
) -> Iterator[Iterator[DuelGame]]:
    """Gives the games in their order. Leaving it ends the bots, even in the middle of a game.

    The executor has threads, or is a cluster's: the referees are the processes that do the work.
    """
    key = secrets.token_hex(8)
    _kept[key] = referees = _Referees(duel)  # It stays there, to turn away a job that comes late.
    parts = batches(games, games_a_job)
    jobs = (_Job(key, duel, numbers) for numbers in parts)
    try:
        with closing(in_order(executor, _play, jobs, count=len(parts))) as done:
            yield (game for batch in done for game in batch)
    finally:
        referees.dismiss()


@contextmanager
def lines_against_itself(
    bot: BotName, setup: Setup, seed: str, games: int, executor: Executor, games_a_job: int
) -> Iterator[Iterator[Step]]:
    """Gives the games for a simulation, which a bot's failure would falsify and so ends."""
    duel = Duel((bot, bot), setup, seed, is_paired=False)

    def line_of(game: DuelGame) -> Step:
        if game.failure:
            raise game.failure.as_refusal(f"In game {game.number + 1}, {bot.text}")
        return duel.line(game.number, game.taps)

    with playing(duel, games, executor, games_a_job) as played:
        yield map(line_of, played)
