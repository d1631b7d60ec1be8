"""One server's watch over the tournaments that are running."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Iterable, Sequence
from contextlib import aclosing, suppress
from contextvars import Context
from datetime import datetime, timedelta
from functools import partial

from rallylog_engine import Reason, Refusal, Unavailable
from rallylog_host.club import reminders
from rallylog_host.club.agenda import Agenda
from rallylog_host.club.arbiting import Arbiter
from rallylog_host.club.bulletins import TournamentJournal
from rallylog_host.club.drawing import Drawing
from rallylog_host.club.games import bring_up_to_date, director_as_caller
from rallylog_host.handlers import PASSING
from rallylog_replay.tournaments.toolkit import TOURNAMENT, TournamentState, events
from rallylog_server.toolkit import Cache, Seen, ServerFault, Table, log, time_of

_LONGEST_SLEEP = timedelta(seconds=30)
_AFTER_AN_OUTAGE = timedelta(seconds=0.5)
_AFTER_AN_OBSTACLE = timedelta(seconds=5)
_PATIENCE_SECONDS = 5  # of a command, for the director to act on it
_CLOSING_SECONDS = 3
_BEYOND_HELP = (Reason.NO_MATCH, Reason.DAMAGED_LOG)


class Directors:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._at_work: dict[str, Director] = {}
        self._since = cache.store.now()
        self._drawing = Drawing(cache)

    def of(self, tournament_id: str, context: Context | None = None) -> "Director":
        """With no `context`, a new director works for no one client."""
        if tournament_id not in self._at_work:
            leave = partial(self._at_work.__delitem__, tournament_id)
            arbiter = Arbiter(self._cache, self._since)
            director = Director(
                self._cache, tournament_id, arbiter, self._drawing, leave, context or Context()
            )
            self._at_work[tournament_id] = director
        return self._at_work[tournament_id]

    def obstacle_of(self, tournament_id: str) -> str:
        director = self._at_work.get(tournament_id)
        return director.obstacle if director else ""

    async def close(self) -> None:
        if tasks := [director.task for director in self._at_work.values()]:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks, timeout=_CLOSING_SECONDS)
        await self._drawing.close()


class Director:
    """It sleeps until the journal grows, a game ends or a time runs out. At rest, it leaves."""

    def __init__(
        self,
        cache: Cache,
        tournament_id: str,
        arbiter: Arbiter,
        drawing: Drawing,
        leave: Callable[[], None],
        context: Context,
    ) -> None:
        self.obstacle = ""
        self._cache = cache
        self._id = tournament_id
        self._arbiter = arbiter
        self._drawing = drawing
        self._reminders: set[str] = set()
        self._has_news = asyncio.Event()
        self._waiting: list[asyncio.Future[None]] = []
        self._watched: dict[Table, Callable[[], None]] = {}
        self._following: asyncio.Task[None] | None = None
        self._agenda = "", Agenda([], {})  # after the hash that it is for
        self._wakes_at = cache.store.now()
        self.task = asyncio.create_task(self._work(leave), context=context)

    def note(self, items: Iterable[str]) -> None:
        self._reminders.update(items)

    async def catch_up(self) -> None:
        """Waits a while for it to do all that is due."""
        self._waiting.append(done := asyncio.get_running_loop().create_future())
        self._has_news.set()
        await asyncio.wait([done], timeout=_PATIENCE_SECONDS)

    async def _work(self, leave: Callable[[], None]) -> None:
        try:
            while True:
                self._has_news.clear()
                waiting, self._waiting = self._waiting, []
                wakes_at = await self._try_to_direct()
                for done in waiting:
                    done.set_result(None)
                if not (wakes_at or self._reminders or self._has_news.is_set()):
                    return
                await self._sleep_until(wakes_at or self._now() + reminders.ON_ITS_WAY)
        finally:
            leave()
            self._watch_only([])
            if self._following:
                self._following.cancel()

    async def _sleep_until(self, time: datetime) -> None:
        self._wakes_at = time
        with suppress(TimeoutError):
            async with asyncio.timeout((time - self._now()).total_seconds()):
                await self._has_news.wait()

    async def _try_to_direct(self) -> datetime | None:
        """Gives when to look again, or None if only a command can give it more to do."""
        began = self._now()
        try:
            wakes_at = await self._direct()
            await self._tidy_reminders(began, is_at_rest=not wakes_at)
        except Refusal as refusal:
            if refusal.reason in PASSING:
                return self._now() + _AFTER_AN_OUTAGE
            self.obstacle = refusal.message
            if refusal.reason in _BEYOND_HELP:
                with suppress(Unavailable):
                    await self._tidy_reminders(began, is_at_rest=True)
                return None
        except Exception as failure:
            log.error("a director failed", journal=self._id, exc_info=ServerFault.of(failure))
            self.obstacle = "The server failed. Its log has the details."
        else:
            return wakes_at
        return self._now() + _AFTER_AN_OBSTACLE

    async def _direct(self) -> datetime | None:
        self._wakes_at = self._now() + _LONGEST_SLEEP
        while True:
            journal = await self._cache.journals.read(TOURNAMENT, self._id)
            self._follow(journal)
            state, obstacles = journal.state, list[str]()
            self._watch_only([self._cache.table(game.match) for game in state.live_games])
            bodies = await bring_up_to_date(self._cache, state, obstacles)
            if not (bodies or state.orders):
                bodies = (await self._agenda_of(journal)).bodies
            if bodies:
                await self._append(state, bodies)
                continue
            to_void = {} if state.orders else self._agenda[1].to_void
            times = await self._arbiter.watch_over(state, to_void)
            self.obstacle = next(iter(obstacles), "")
            if obstacles:
                times.append(self._now() + _AFTER_AN_OBSTACLE)
            if not times:
                return None
            if (first := min(*times, self._now() + _LONGEST_SLEEP)) > self._now():
                return first

    async def _agenda_of(self, journal: TournamentJournal) -> Agenda:
        if self._agenda[0] != journal.hash:
            self._agenda = journal.hash, await self._drawing.agenda(journal.state)
        return self._agenda[1]

    async def _append(self, seen: TournamentState, bodies: Sequence[events.ByDirector]) -> None:
        def decide(state: TournamentState) -> Sequence[events.ByDirector]:
            return bodies if state.seq == seen.seq else []

        caller, request = director_as_caller(seen), f"after/{seen.seq}"
        await self._cache.journals.append(TOURNAMENT, self._id, caller, request, b"", decide)

    async def _tidy_reminders(self, began: datetime, is_at_rest: bool) -> None:
        """The newest reminder stands for all."""
        store, items = self._cache.store, sorted(self._reminders)
        if not (items or is_at_rest):  # It was restored from a backup, and someone has opened it.
            self._reminders.add(await reminders.remind(store, self._id))
        is_done = is_at_rest and items and time_of(items[-1]) + reminders.ON_ITS_WAY < began
        spent = items if is_done else items[:-1]
        await reminders.forget(store, spent)
        self._reminders.difference_update(spent)

    def _follow(self, journal: TournamentJournal) -> None:
        if not self._following or self._following.done():
            all_news = self._cache.journals.follow(
                TOURNAMENT, self._id, Seen(journal.seq, journal.hash)
            )
            self._following = asyncio.create_task(self._wake_at_each(all_news), context=Context())

    async def _wake_at_each(self, all_news: AsyncGenerator[object, None]) -> None:
        with suppress(Refusal):  # The next look follows it anew.
            async with aclosing(all_news):
                async for _ in all_news:
                    self._has_news.set()

    def _watch_only(self, tables: list[Table]) -> None:
        for table in tables:
            if table not in self._watched:
                self._watched[table] = partial(self._look_at, table)
                self._cache.watch(table, self._watched[table])
        for table in self._watched.keys() - tables:
            self._cache.unwatch(table, self._watched.pop(table))

    def _look_at(self, table: Table) -> None:
        """It is called at every tap of a game, so it is quick."""
        if table.log and self._arbiter.is_needed_before(table.log.now, self._wakes_at):
            self._has_news.set()

    def _now(self) -> datetime:
        return self._cache.store.now()
