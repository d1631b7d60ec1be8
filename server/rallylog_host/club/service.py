"""The table of `ClubService`'s calls, and the search for tournaments that are running."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from google.protobuf.message import Message

from rallylog.v1 import club_service_pb2 as pb
from rallylog.v1.players_pb2 import GetInsightsRequest
from rallylog_engine import Refusal
from rallylog_host.analysis.service import LONG_QUESTIONS, Analysis
from rallylog_host.club.reminders import all_reminders
from rallylog_host.handlers import apart_from_taps, open_calls
from rallylog_server.toolkit import (
    FILES,
    Cache,
    Caller,
    Reception,
    Single,
    Streamed,
    YieldedStream,
    methods_of,
)

if TYPE_CHECKING:
    from rallylog_host.club.calls import Tournaments
    from rallylog_host.players.calls import Players

_LOOK_SECONDS = 1.0
_CALLS = open_calls(64, "open calls on players and tournaments")

_Fill = Callable[[Caller, Any, Any], Awaitable[None]]
_Responses = Callable[[Caller, Any], AsyncGenerator[bytes, None]]


@asynccontextmanager
async def club_part(analysis: Analysis, reception: Reception) -> AsyncIterator[None]:
    club = _Club(reception.cache, analysis)
    watch = _stream(pb.WatchTournamentRequest, lambda: club.tournaments().watch)
    export = _stream(pb.ExportTournamentRequest, lambda: club.tournaments().export)
    insights = _stream(GetInsightsRequest, lambda: club.players().insights)
    handlers: dict[str, Single | Streamed] = {
        "PreviewTournament": _single(lambda: club.tournaments().preview),
        "CreateTournament": _single(lambda: club.tournaments().create),
        "ListTournaments": _single(lambda: club.tournaments().page),
        "GetTournament": _single(lambda: club.tournaments().get),
        "WatchTournament": Streamed(watch),
        "EnterTournament": _single(lambda: club.tournaments().enter),
        "DirectTournament": _single(lambda: club.tournaments().direct),
        "ExportTournament": Streamed(export, FILES, may_finish=True),
        "TakeName": _single(lambda: club.players().take_name),
        "GetNames": _single(lambda: club.players().names),
        "GetPlayer": _single(lambda: club.players().profile),
        "GetLadder": _single(lambda: club.players().ladder),
        "GetInsights": Streamed(insights, LONG_QUESTIONS),
    }
    reception.offer(methods_of(pb.DESCRIPTOR.services_by_name["ClubService"], handlers))
    looking = asyncio.create_task(club.keep_looking())
    try:
        yield
    finally:
        looking.cancel()
        await club.close()


def _single(choose: Callable[[], _Fill]) -> Single:
    async def fill(cache: Cache, caller: Caller, request: Any, response: Any) -> None:
        await choose()(caller, request, response)

    return apart_from_taps(_CALLS, fill)  # Any call may have to load a journal.


def _stream(kind: type[Message], choose: Callable[[], _Responses]) -> Callable[..., YieldedStream]:
    def responses(cache: Cache, caller: Caller, request: Any) -> AsyncGenerator[bytes, None]:
        return choose()(caller, request)

    return partial(YieldedStream, kind, responses)


class _Club:
    """The code for its calls is slow to load, so it is loaded when it is first needed."""

    def __init__(self, cache: Cache, analysis: Analysis) -> None:
        self._cache = cache
        self._analysis = analysis
        self._players: Players | None = None
        self._tournaments: Tournaments | None = None

    async def keep_looking(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            with suppress(Refusal):
                for tournament_id, items in (await all_reminders(self._cache.store)).items():
                    self.tournaments().directors.of(tournament_id).note(items)

    async def close(self) -> None:
        if self._tournaments:
            await self._tournaments.directors.close()

    def tournaments(self) -> "Tournaments":
        if not self._tournaments:
            from rallylog_host.club.calls import Tournaments

            self._tournaments = Tournaments(self._cache, self.players().ladders)
        return self._tournaments

    def players(self) -> "Players":
        if not self._players:
            from rallylog_host.players.calls import Players

            self._players = Players(self._cache, self._analysis)
        return self._players
