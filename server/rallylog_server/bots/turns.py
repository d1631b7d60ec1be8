"""Plays the bots' turns."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from datetime import timedelta

from rallylog_bots.toolkit import BotQuestion
from rallylog_engine import Detail, Match, Reason, Refusal, Unavailable
from rallylog_server.bots.reminders import Reminder, bot_to_act, bot_to_answer
from rallylog_server.cache import Cache
from rallylog_server.logs import log
from rallylog_server.players import Caller, sha256
from rallylog_server.playing import Command, answer_offer, carry_out
from rallylog_server.service.failures import ServerFault
from rallylog_server.service.reception import Reception
from rallylog_server.sharing.senders import SENDER
from rallylog_server.sharing.turns import Turns
from rallylog_server.table import Seen

_LOOK_SECONDS = 1.0
_OVERDUE = timedelta(seconds=3)  # A server that is still playing renews its reminder sooner.
_NEVER_HAPPENED = timedelta(minutes=10)
_GIVEN_UP = timedelta(days=2)
_FOUND_AT_ONCE = 100
_MOST_MATCHES = 10_000  # Further ones wait in the store.
_PLAYING_AT_ONCE = 4
_CLOSING_SECONDS = 3
_OVERTAKEN = (
    Reason.STALE,
    Reason.LOG_GONE,
    Reason.MATCH_OVER,
    Reason.NO_UNDO,
    Reason.REQUEST_REUSED,
)


Think = Callable[[BotQuestion], Awaitable[str]]


@asynccontextmanager
async def playing_bots(think: Think | None, reception: Reception) -> AsyncIterator[None]:
    """With no `think`, the bots think on a thread."""
    bots = _Bots(reception.cache, think)
    try:
        yield
    finally:
        await bots.close()


class _Bots:
    def __init__(self, cache: Cache, think: Think | None) -> None:
        self._cache = cache
        self._think = think or self._think_on_a_thread
        self._turns = Turns(_PLAYING_AT_ONCE)
        self._reminders: dict[str, set[Reminder]] = {}  # of the matches that are being played
        self._tasks: set[asyncio.Task[None]] = set()
        self._looking = asyncio.create_task(self._keep_looking())
        cache.reminders.wake_bot = self._wake

    async def close(self) -> None:
        """Lets the bots finish their turns, since a command's own server ends with it."""
        self._looking.cancel()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=_CLOSING_SECONDS)
        for task in self._tasks:
            task.cancel()

    def _wake(self, reminder: Reminder) -> None:
        if reminder.match in self._reminders:
            self._reminders[reminder.match].add(reminder)
        elif len(self._reminders) < _MOST_MATCHES:
            self._reminders[reminder.match] = {reminder}
            # It stays the caller's work, so that clients take turns.
            self._tasks.add(task := asyncio.create_task(self._play(reminder.match)))
            task.add_done_callback(self._tasks.discard)

    async def _keep_looking(self) -> None:
        after = ""
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            with suppress(Refusal):
                found = await self._cache.reminders.after(after, _FOUND_AT_ONCE)
                overdue = [each for each in found if self._age_of(each) > _OVERDUE]
                after = overdue[-1].item if len(overdue) == _FOUND_AT_ONCE else ""
                for reminder in overdue:
                    self._wake(reminder)

    async def _play(self, match_id: str) -> None:
        """After a failure the reminders stay, so it is tried again."""
        reminders = self._reminders[match_id]
        try:
            while reminders:
                async with self._turns.turn(SENDER.get()):
                    await self._act_once(match_id, reminders)
        except Refusal as refusal:
            log.debug("a bot could not play", match=match_id, reason=refusal.reason.value)
            patience = _NEVER_HAPPENED if refusal.reason is Reason.NO_MATCH else _GIVEN_UP
            with suppress(Unavailable):
                await self._remove([each for each in reminders if self._age_of(each) > patience])
        except Exception as failure:
            log.error("a bot failed", match=match_id, exc_info=ServerFault.of(failure))
        finally:
            del self._reminders[match_id]

    async def _act_once(self, match_id: str, reminders: set[Reminder]) -> None:
        known = list(reminders)
        async with self._cache.table(match_id) as table:
            await table.refresh_for_command()
            table.check_exists()
            match, seed = table.log.now, table.private.seed
        happened = [r for r in known if r.seq <= match.seq or self._age_of(r) > _NEVER_HAPPENED]
        if not (seed and (seat := bot_to_act(match))):
            reminders.difference_update(known)
            await self._remove(happened)
            return
        if min(map(self._age_of, known)) > _OVERDUE / 2:
            reminders.difference_update(happened)
            reminders.add(await self._cache.reminders.write(match))
            await self._remove(happened)
        try:
            await self._act(match, seat, sha256(f"bot/{seed.text}/{match.line.number}"))
        except Refusal as refusal:
            if refusal.reason not in _OVERTAKEN:
                raise

    async def _act(self, match: Match, seat: str, seed: str) -> None:
        caller, request = Caller("none", match.holders[seat]), f"after/{match.hash[:16]}"
        command = Command(caller, request, match.id, Seen(match.seq, match.hash), Detail.RECEIPT)
        game, state = match.setup.game, match.line.state
        if seat == bot_to_answer(match):
            is_friendly = not (match.arbiter or match.times)
            await answer_offer(self._cache, command, accept=is_friendly)
            return
        tap, *others = game.legal(state)
        if others:
            seen = game.seen_by(state, (seat,))
            tap = await self._think(BotQuestion(game, match.bots[seat], seen, seed))
        await carry_out(self._cache, command, lambda draft: draft.tap(tap))

    async def _think_on_a_thread(self, question: BotQuestion) -> str:
        async with self._cache.heavy.job(is_long=False):
            return await self._cache.heavy.in_thread(question.answer)

    async def _remove(self, reminders: list[Reminder]) -> None:
        for reminder in reminders:
            await self._cache.reminders.remove(reminder)

    def _age_of(self, reminder: Reminder) -> timedelta:
        return self._cache.store.now() - reminder.time
