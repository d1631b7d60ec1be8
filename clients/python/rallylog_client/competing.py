"""The tournament methods of both clients. A tournament is a `rallylog.v1.Tournament` message."""

from collections.abc import AsyncGenerator, Callable, Coroutine, Generator, Mapping
from contextlib import aclosing, closing
from typing import Any, Concatenate, ParamSpec, Unpack

from rallylog.v1.club_service_pb2 import ListTournamentsRequest, PreviewTournamentResponse
from rallylog.v1.club_service_pb2_grpc import ClubServiceStub
from rallylog.v1.tournament_pb2 import Tournament
from rallylog_client import tournament_calls as calls
from rallylog_client.analysing import Analysing, AsyncAnalysing
from rallylog_client.calls import built
from rallylog_client.connection import Connection, as_method
from rallylog_client.tournament_calls import AnyTournament, TermsKeywords, TournamentCall
from rallylog_engine import View

P = ParamSpec("P")


class _WithTournaments(Connection):
    _channels: list[Any]

    @property
    def _tournaments(self) -> Any:
        return ClubServiceStub(self._channels[0])


def _blocking(
    build: Callable[P, TournamentCall],
) -> Callable[Concatenate["Competing", P], Tournament]:
    def method(self: "Competing", /, *args: P.args, **kwargs: P.kwargs) -> Tournament:
        return send(self, built(build, *args, **kwargs))

    return as_method(method, build)


def send(client: "Competing", call: TournamentCall) -> Tournament:
    response = client._ask(getattr(client._tournaments, call.method), call.request)
    tournament: Tournament = response.tournament
    return tournament


def _awaited(
    build: Callable[P, TournamentCall],
) -> Callable[Concatenate["AsyncCompeting", P], Coroutine[Any, Any, Tournament]]:
    async def method(self: "AsyncCompeting", /, *args: P.args, **kwargs: P.kwargs) -> Tournament:
        call = built(build, *args, **kwargs)
        response = await self._ask(getattr(self._tournaments, call.method), call.request)
        tournament: Tournament = response.tournament
        return tournament

    return as_method(method, build)


class Competing(Analysing, _WithTournaments):
    view: Callable[..., View]

    create_tournament = _blocking(calls.create_tournament)
    tournament = _blocking(calls.tournament)
    sign_up = _blocking(calls.sign_up)
    check_in = _blocking(calls.check_in)
    withdraw = _blocking(calls.withdraw)
    direct = _blocking(calls.direct)

    def preview_tournament(
        self,
        game: str,
        settings: Mapping[str, object] | None = None,
        *,
        entrants: int,
        **terms: Unpack[TermsKeywords],
    ) -> PreviewTournamentResponse:
        """The terms with their defaults, and the rounds and minutes that so many entrants need."""
        request = built(calls.preview, game, settings, entrants, terms)
        answer: PreviewTournamentResponse = self._ask(self._tournaments.PreviewTournament, request)
        return answer

    def tournaments(self, player: str = "") -> Generator[Tournament, None, None]:
        """All tournaments in brief, or those that a player id organises or is in, newest first."""
        request = ListTournamentsRequest(player=player)
        while True:
            page = self._ask(self._tournaments.ListTournaments, request)
            yield from page.tournaments
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def follow_tournament(self, tournament: AnyTournament) -> Generator[Tournament, None, None]:
        """Yields it now, and again whenever it or a score changes. It resumes by itself."""
        request = built(calls.watch, tournament)
        responses = self._hear(self._tournaments.WatchTournament, request, resumes=True)
        with closing(responses):
            yield from (response.tournament for response in responses)

    def tournament_games(self, tournament: AnyTournament) -> Generator[View, None, None]:
        """Checks you in, yields each of your games as it begins, and ends with the tournament."""
        while view := self._next_game(tournament):
            yield view

    def _next_game(self, tournament: AnyTournament) -> View | None:
        with closing(self.follow_tournament(tournament)) as updates:
            for now in updates:
                if calls.is_over(now):
                    break
                if calls.must_check_in(now):
                    self.check_in(now)
                elif now.you.match_id and not (view := self.view(now.you.match_id)).result:
                    return view
        return None

    def export_tournament(self, tournament: AnyTournament) -> bytes:
        """Its journal as a file, which `rallylog audit` checks."""

        def whole_file(request: Any, **options: Any) -> bytes:
            pieces = self._tournaments.ExportTournament(request, **options)
            return b"".join(piece.data for piece in pieces)

        data: bytes = self._ask(whole_file, built(calls.export, tournament))
        return data


class AsyncCompeting(AsyncAnalysing, _WithTournaments):
    view: Callable[..., Coroutine[Any, Any, View]]

    create_tournament = _awaited(calls.create_tournament)
    tournament = _awaited(calls.tournament)
    sign_up = _awaited(calls.sign_up)
    check_in = _awaited(calls.check_in)
    withdraw = _awaited(calls.withdraw)
    direct = _awaited(calls.direct)

    async def preview_tournament(
        self,
        game: str,
        settings: Mapping[str, object] | None = None,
        *,
        entrants: int,
        **terms: Unpack[TermsKeywords],
    ) -> PreviewTournamentResponse:
        """The terms with their defaults, and the rounds and minutes that so many entrants need."""
        request = built(calls.preview, game, settings, entrants, terms)
        method = self._tournaments.PreviewTournament
        answer: PreviewTournamentResponse = await self._ask(method, request)
        return answer

    async def tournaments(self, player: str = "") -> AsyncGenerator[Tournament, None]:
        """All tournaments in brief, or those that a player id organises or is in, newest first."""
        request = ListTournamentsRequest(player=player)
        while True:
            page = await self._ask(self._tournaments.ListTournaments, request)
            for tournament in page.tournaments:
                yield tournament
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    async def follow_tournament(
        self, tournament: AnyTournament
    ) -> AsyncGenerator[Tournament, None]:
        """Yields it now, and again whenever it or a score changes. It resumes by itself."""
        request = built(calls.watch, tournament)
        responses = self._hear(self._tournaments.WatchTournament, request, resumes=True)
        async with aclosing(responses):
            async for response in responses:
                yield response.tournament

    async def tournament_games(self, tournament: AnyTournament) -> AsyncGenerator[View, None]:
        """Checks you in, yields each of your games as it begins, and ends with the tournament."""
        while view := await self._next_game(tournament):
            yield view

    async def _next_game(self, tournament: AnyTournament) -> View | None:
        async with aclosing(self.follow_tournament(tournament)) as updates:
            async for now in updates:
                if calls.is_over(now):
                    break
                if calls.must_check_in(now):
                    await self.check_in(now)
                elif now.you.match_id and not (view := await self.view(now.you.match_id)).result:
                    return view
        return None

    async def export_tournament(self, tournament: AnyTournament) -> bytes:
        """Its journal as a file, which `rallylog audit` checks."""

        async def whole_file(request: Any, **options: Any) -> bytes:
            pieces = self._tournaments.ExportTournament(request, **options)
            return b"".join([piece.data async for piece in pieces])

        data: bytes = await self._ask(whole_file, built(calls.export, tournament))
        return data
