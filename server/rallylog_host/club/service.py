"""The table of `ClubService`'s calls, and the search for tournaments that are running."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from google.protobuf.message import Message

from rallylog.v1 import club_service_pb2 as pb
from rallylog_engine import Reason, Refusal
from rallylog_host.club.reminders import all_reminders
from rallylog_server.toolkit import (
    FILES,
    SENDER,
    Allowance,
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

_LOOK_SECONDS = 1.0
_WAIT = "Wait for an answer, and send it again."
_CALLS = Allowance(64, "64 open calls on tournaments", Reason.TOO_FAST, _WAIT)

_Fill = Callable[[Caller, Any, Any], Awaitable[None]]
_Responses = Callable[[Caller, Any], AsyncGenerator[bytes, None]]


@asynccontextmanager
async def club_part(reception: Reception) -> AsyncIterator[None]:
    club = _Club(reception.cache)
    watch = club.stream(pb.WatchTournamentRequest, lambda calls: calls.watch)
    export = club.stream(pb.ExportTournamentRequest, lambda calls: calls.export)
    handlers: dict[str, Single | Streamed] = {
        "PreviewTournament": club.single(lambda calls: calls.preview),
        "CreateTournament": club.single(lambda calls: calls.create),
        "ListTournaments": club.single(lambda calls: calls.page),
        "GetTournament": club.single(lambda calls: calls.get),
        "WatchTournament": Streamed(watch),
        "EnterTournament": club.single(lambda calls: calls.enter),
        "DirectTournament": club.single(lambda calls: calls.direct),
        "ExportTournament": Streamed(export, FILES, may_finish=True),
    }
    reception.offer(methods_of(pb.DESCRIPTOR.services_by_name["ClubService"], handlers))
    looking = asyncio.create_task(club.keep_looking())
    try:
        yield
    finally:
        looking.cancel()
        await club.close()


class _Club:
    """The code for tournaments is slow to load, so a server that has none never loads it."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._tournaments: Tournaments | None = None

    def single(self, choose: "Callable[[Tournaments], _Fill]") -> Single:
        """A call may have to load a journal, so none takes a place that a tap waits for."""

        async def fill(cache: Cache, caller: Caller, request: Any, response: Any) -> None:
            with SENDER.get().holding(_CALLS):
                await choose(self._loaded())(caller, request, response)

        return Single(fill, places=0)

    def stream(
        self, kind: type[Message], choose: "Callable[[Tournaments], _Responses]"
    ) -> Callable[..., YieldedStream]:
        def responses(cache: Cache, caller: Caller, request: Any) -> AsyncGenerator[bytes, None]:
            return choose(self._loaded())(caller, request)

        return partial(YieldedStream, kind, responses)

    async def keep_looking(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            with suppress(Refusal):
                for tournament_id, items in (await all_reminders(self._cache.store)).items():
                    self._loaded().directors.of(tournament_id).note(items)

    async def close(self) -> None:
        if self._tournaments:
            await self._tournaments.directors.close()

    def _loaded(self) -> "Tournaments":
        if not self._tournaments:
            from rallylog_host.club.calls import Tournaments

            self._tournaments = Tournaments(self._cache)
        return self._tournaments
