"""One server's copy of every ladder. It is brought up to date whenever it is read."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from functools import partial
from statistics import fmean
from typing import NamedTuple

from rallylog_engine import Unavailable
from rallylog_engine.toolkit import rated_player
from rallylog_host.players.ratings import Ladder
from rallylog_present.toolkit import PRESENTERS
from rallylog_server.toolkit import Cache, RatedResult, ResultsEnd, results_after

_MANY_RESULTS = 1_000

_Results = dict[str, RatedResult | None]


class Mode(NamedTuple):
    """What has a ladder of its own."""

    game: str
    name: str  # such as "basic singles". It is empty in a game that has only one.

    @classmethod
    def of(cls, game: str, settings: Mapping[str, str]) -> "Mode":
        return cls(game, PRESENTERS[game].mode(settings))


class Ladders:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._ladders: dict[Mode, Ladder] = {}
        self._end = ResultsEnd()
        self._lock = asyncio.Lock()

    @asynccontextmanager
    async def current(self) -> AsyncIterator[Mapping[Mode, Ladder]]:
        """The ladders have every result that was answered before, and stand still in the block."""
        if not await self._cache.rounds.settle():
            raise Unavailable("Ratings wait for the catalogue, which is being built. Try again.")
        async with self._lock:
            await self._catch_up()
            yield {mode: ladder for mode, ladder in self._ladders.items() if ladder.results}

    async def for_seeding(
        self, game: str, settings: Mapping[str, str], entrants: Iterable[Iterable[str]]
    ) -> list[float | None]:
        """Gives the mean rating of each entrant's players, or None if none of them has one.

        `settings` are whole, and an entrant is the holders of their seats.
        """
        async with self.current() as ladders:
            ladder = ladders.get(Mode.of(game, settings)) or Ladder()
            return [
                fmean(ladder.now(player).rating for player in players)
                if any(player in ladder.histories for player in players)
                else None
                for players in (set(map(rated_player, holders)) for holders in entrants)
            ]

    async def _catch_up(self) -> None:
        end, ladders, results = self._end, self._ladders, _Results()
        while True:
            later = await results_after(self._cache.store, end)
            if later is None:
                end, ladders, results = ResultsEnd(), {}, {}
            elif later.entries:
                results |= {entry.match: entry.result for entry in later.entries}
                end = later.end
            else:
                break
        if results:
            heavy = self._cache.heavy
            # Entering a result twice does no harm, so this may be cancelled.
            async with heavy.job(is_long=len(results) > _MANY_RESULTS):
                await heavy.in_thread(partial(_enter, ladders, results))
        self._end, self._ladders = end, ladders


def _enter(ladders: dict[Mode, Ladder], results: _Results) -> None:
    changes: dict[Mode, _Results] = defaultdict(dict)
    for match, result in results.items():
        if not result:
            for mode in ladders:
                changes[mode][match] = None
        elif result.game in PRESENTERS:  # A newer server may have more games.
            changes[Mode.of(result.game, result.settings)][match] = result
    for mode, changed in changes.items():
        ladders.setdefault(mode, Ladder()).change(changed)
