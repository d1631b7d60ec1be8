"""A tournament as it stands, worked out once for all who ask."""

from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple, TypeVar

from rallylog.v1.tournament_pb2 import Tournament
from rallylog_engine import Reason, Refusal, Score
from rallylog_host.club.messages import Outlook, outlook_of
from rallylog_host.keeping import Latest, Locks
from rallylog_replay.toolkit import Journal
from rallylog_replay.tournaments.toolkit import TournamentState
from rallylog_server.toolkit import Cache

T = TypeVar("T")
TournamentJournal = Journal[TournamentState]

_MOST_KEPT = 64
_MANY_ENTRANTS, _MANY_GAMES = 32, 300


async def off_the_loop(cache: Cache, state: TournamentState, work: Callable[[], T]) -> T:
    """Does work that takes time for each of a tournament's entrants or games."""
    is_long = len(state.entrants) > _MANY_ENTRANTS or len(state.games) > _MANY_GAMES
    async with cache.heavy.job(is_long):
        return await cache.heavy.in_thread(work)


class LiveGame(NamedTuple):
    """A game whose result the journal does not have, as its match has it."""

    score: Score
    is_paused: bool
    is_over: bool
    holders: Mapping[str, str]


class Bulletin(NamedTuple):
    state: TournamentState
    hash: str
    outlook: Outlook
    live: dict[str, LiveGame]  # without those whose match is yet to be created
    message: bytes  # a `Tournament`, as anyone may see it
    time: datetime

    @property
    def awaits_a_match(self) -> bool:
        return len(self.live) < len(self.state.live_games)


class Bulletins:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._kept: Latest[str, Bulletin] = Latest(_MOST_KEPT)
        self._locks: Locks[str] = Locks()

    async def of(self, journal: TournamentJournal, age: timedelta = timedelta(0)) -> Bulletin:
        """Its scores are no older than `age`."""
        cache, state = self._cache, journal.state
        oldest = cache.store.now() - age
        async with self._locks.of(journal.id):
            kept = self._kept.get(journal.id)
            if kept and kept.hash != journal.hash:
                kept = None
            if kept and kept.time > oldest:
                return kept
            if kept:
                outlook = kept.outlook
            else:
                outlook = await off_the_loop(cache, state, partial(outlook_of, journal))
            time, live = cache.store.now(), await self._live_games(state)
            if kept and kept.live == live:
                message = kept.message
            else:
                message = await cache.heavy.slices.run(partial(_with_scores, outlook, live))
            new = Bulletin(state, journal.hash, outlook, live, message, time)
            self._kept.keep(journal.id, new)
            return new

    async def _live_games(self, state: TournamentState) -> dict[str, LiveGame]:
        live = {}
        for game in state.live_games:
            table = self._cache.table(game.match)
            try:
                if not (table.watchers and table.log):  # A watched one is kept up to date.
                    table = await self._cache.fresh(game.match)
            except Refusal as refusal:
                if refusal.reason is Reason.UNAVAILABLE:
                    raise
                continue
            match = table.log.now
            is_paused, is_over = bool(match.times and match.times.paused), bool(match.result)
            live[game.match] = LiveGame(match.line.state.score, is_paused, is_over, match.holders)
        return live


def _with_scores(outlook: Outlook, live: dict[str, LiveGame]) -> bytes:
    """A game is shown only once its match exists, so that no link leads nowhere."""
    message = Tournament.FromString(outlook.message)
    for match, (round, pairing, index) in reversed(outlook.places_in_play.items()):
        games = message.rounds[round].pairings[pairing].games
        if game := live.get(match):
            games[index].score.south, games[index].score.north = game.score.south, game.score.north
            games[index].paused = game.is_paused
        else:
            del games[index]
    return message.SerializeToString()
