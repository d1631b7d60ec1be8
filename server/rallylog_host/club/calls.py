"""`ClubService`'s calls on tournaments."""

from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from contextvars import copy_context
from functools import partial

from rallylog.v1 import club_service_pb2 as pb
from rallylog.v1.tournament_pb2 import Tournament
from rallylog_arena.tournaments.club.toolkit import terms_of
from rallylog_arena.tournaments.core.toolkit import planned_minutes, planned_rounds
from rallylog_engine import Match, Reason, Refusal, Unavailable
from rallylog_engine.toolkit import check_length
from rallylog_host.club import asking, founding, reminders
from rallylog_host.club.bulletins import Bulletin, Bulletins, TournamentJournal, off_the_loop
from rallylog_host.club.director import Directors
from rallylog_host.club.following import follow
from rallylog_host.club.messages import listed_message, terms_message
from rallylog_host.club.standpoints import standpoint_of
from rallylog_host.handlers import file_responses, what_is_asked
from rallylog_host.players.ladders import Ladders
from rallylog_replay.toolkit import write_journal
from rallylog_replay.tournaments.toolkit import TOURNAMENT, TournamentState, no_tournament
from rallylog_server.toolkit import Cache, Caller, NoJournal, Pruned, read_to_end

MOST_OPEN = 20  # of one organiser

_MOST_LISTED = 50


class Tournaments:
    def __init__(self, cache: Cache, ladders: Ladders) -> None:
        self.directors = Directors(cache)
        self._ladders = ladders
        self._cache = cache
        self._bulletins = Bulletins(cache)

    async def preview(
        self,
        _: Caller,
        request: pb.PreviewTournamentRequest,
        response: pb.PreviewTournamentResponse,
    ) -> None:
        terms = await self._cache.heavy.slices.run(partial(founding.read_terms, request.terms))
        founding.check_games(terms, terms.rounds, request.entrants, 0)
        response.terms.CopyFrom(terms_message(terms))
        response.planned_rounds = planned_rounds(terms.format, terms.rounds, request.entrants)
        response.minutes = planned_minutes(terms_of(terms), request.entrants)
        if request.file:
            async with self._cache.heavy.job(False):
                read = partial(founding.entrants_in, request.file)
                response.listed.extend(await self._cache.heavy.in_thread(read))

    async def create(
        self,
        caller: Caller,
        request: pb.CreateTournamentRequest,
        response: pb.CreateTournamentResponse,
    ) -> None:
        caller.check_can_command(request.request_id)
        await self._check_may_organise(caller, request.request_id)
        written = await self._cache.journals.create(
            TOURNAMENT,
            caller,
            request.request_id,
            request.SerializeToString(deterministic=True),
            lambda state: founding.founding_of(request, caller),
        )
        await self._show(written.journal, caller, response.tournament)

    async def page(
        self, _: Caller, request: pb.ListTournamentsRequest, response: pb.ListTournamentsResponse
    ) -> None:
        player, cache = request.player.strip().lower(), self._cache
        page = await cache.journals.page(TOURNAMENT, player, request.page_token, _MOST_LISTED)
        await cache.heavy.slices.for_each(
            page.rows, lambda row: response.tournaments.append(listed_message(row)), 10
        )
        response.next_page_token = page.next

    async def get(
        self, caller: Caller, request: pb.GetTournamentRequest, response: pb.GetTournamentResponse
    ) -> None:
        check_length("The invite code", request.code)
        journal = await self._open(request.tournament_id)
        self._make_sure_of_a_director(journal.state)
        await self._show(journal, caller, response.tournament, request.code)

    async def watch(
        self, caller: Caller, request: pb.WatchTournamentRequest
    ) -> AsyncGenerator[bytes, None]:
        check_length("The invite code", request.code)
        journal, sent = await self._open(request.tournament_id), None
        async with aclosing(follow(self._cache, self._bulletins, journal)) as bulletins:
            async for bulletin in bulletins:
                if not sent or any(game.is_over for game in bulletin.live.values()):
                    self._make_sure_of_a_director(bulletin.state)
                news = bulletin.hash, bulletin.live, self.directors.obstacle_of(journal.id)
                if news != sent:
                    sent, response = news, pb.WatchTournamentResponse()
                    await self._write(bulletin, caller, response.tournament, request.code)
                    yield response.SerializeToString()

    async def enter(
        self,
        caller: Caller,
        request: pb.EnterTournamentRequest,
        response: pb.EnterTournamentResponse,
    ) -> None:
        caller.check_can_command(request.request_id)
        await self._open(request.tournament_id)
        journal = await self._append(caller, request, partial(asking.entering, caller, request))
        if journal.state.orders:
            await self.directors.of(journal.id).catch_up()
        await self._show(await self._open(journal.id), caller, response.tournament)

    async def direct(
        self,
        caller: Caller,
        request: pb.DirectTournamentRequest,
        response: pb.DirectTournamentResponse,
    ) -> None:
        caller.check_can_command(request.request_id)
        state, store = (await self._open(request.tournament_id)).state, self._cache.store
        state.check_is_organiser(caller.player)
        ratings = await self._ratings_for_seeds(state) if request.start else ()
        named = await self._match_named(state, request)
        decide = asking.Directing(caller, request, named, ratings).bodies
        if request.start and not state.is_started:
            await self._check_may_start()
        if not (state.is_started or request.start):
            await self._append(caller, request, decide)
        else:
            reminder = await reminders.remind(store, state.id)
            # It stays the organiser's work, so that clients take turns.
            director_here = partial(self.directors.of, state.id, copy_context())
            director_here().note([reminder])
            await self._append(caller, request, decide)
            await director_here().catch_up()
        await self._show(await self._open(state.id), caller, response.tournament)

    async def export(
        self, _: Caller, request: pb.ExportTournamentRequest
    ) -> AsyncGenerator[bytes, None]:
        journal = await self._open(request.tournament_id)
        entries = await read_to_end(self._cache.store, journal.id, 1)
        write = partial(write_journal, journal.id, entries)
        data = await off_the_loop(self._cache, journal.state, write)
        for response in file_responses(pb.ExportTournamentResponse, data):
            yield response

    async def _open(self, tournament_id: str) -> TournamentJournal:
        try:
            return await self._cache.journals.read(TOURNAMENT, tournament_id)
        except NoJournal:
            raise no_tournament(tournament_id) from None

    async def _append(
        self,
        caller: Caller,
        request: pb.EnterTournamentRequest | pb.DirectTournamentRequest,
        decide: Callable[[TournamentState], Sequence[object]],
    ) -> TournamentJournal:
        asked = what_is_asked(request)
        written = await self._cache.journals.append(
            TOURNAMENT, request.tournament_id, caller, request.request_id, asked, decide
        )
        return written.journal

    async def _ratings_for_seeds(self, state: TournamentState) -> tuple[tuple[int, float], ...]:
        if not state.terms.seed_by_rating:
            return ()
        entrants = [each.holders(("S1", "S2")).values() for each in state.entrants]
        ratings = await self._ladders.for_seeding(state.terms.game, state.terms.settings, entrants)
        return tuple(
            (entrant.number, round(rating, 1))
            for entrant, rating in zip(state.entrants, ratings, strict=True)
            if rating is not None
        )

    async def _match_named(
        self, state: TournamentState, request: pb.DirectTournamentRequest
    ) -> Match | None:
        """Refuses a game that has been pruned, since nothing can be added to its log."""
        if request.WhichOneof("command") in asking.ON_A_GAME and request.match_id in state.games:
            try:
                return (await self._cache.fresh(request.match_id)).log.now
            except Refusal as refusal:
                if isinstance(refusal, Pruned | Unavailable):
                    raise
        return None

    async def _check_may_organise(self, caller: Caller, request_id: str) -> None:
        page = await self._cache.journals.page(TOURNAMENT, caller.player)
        own = [row for row in page.rows if row.creator == caller.player]
        unfinished = {row.id for row in own if not row.summary["is_over"]}
        if len(unfinished - {caller.journal_id(TOURNAMENT.name, request_id)}) >= MOST_OPEN:
            cause = f"You already organise {MOST_OPEN} tournaments that are not over."
            raise Refusal(Reason.LIMIT, f"{cause} End one of them first.")

    async def _check_may_start(self) -> None:
        if len(await reminders.all_reminders(self._cache.store)) >= reminders.MOST_RUNNING:
            cause = f"This server is already running {reminders.MOST_RUNNING:,} tournaments."
            raise Refusal(Reason.LIMIT, f"{cause} Start yours later.")

    def _make_sure_of_a_director(self, state: TournamentState) -> None:
        """A restored tournament has no reminder, and nor has one whose games are all paused."""
        if state.is_started and (state.live_games or state.orders or not state.is_over):
            self.directors.of(state.id)

    async def _show(
        self, journal: TournamentJournal, caller: Caller, message: Tournament, code: str = ""
    ) -> None:
        await self._write(await self._bulletins.of(journal), caller, message, code)

    async def _write(
        self, bulletin: Bulletin, caller: Caller, message: Tournament, code: str
    ) -> None:
        def write() -> None:
            message.MergeFromString(bulletin.message)
            message.obstacle = self.directors.obstacle_of(bulletin.state.id)
            message.you.CopyFrom(standpoint_of(bulletin, caller, code))

        await self._cache.heavy.slices.run(write)
