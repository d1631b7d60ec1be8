"""What a server does for the catalogue in the background, and why.

- It finishes the intents of a server that has died, and files a store that 1.0.0 has written.
- A tap writes no intent. So a live match's rallies are filed once it has been quiet for a while.
- A server of release 1.0.0 writes no intents at all. So rows are checked against their logs.
"""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from itertools import count, islice

from rallylog_engine import Drawn, Refusal, Tapped, Unavailable
from rallylog_engine.toolkit import decode_event
from rallylog_server.catalogue.clerk import Clerk, all_of
from rallylog_server.catalogue.filings import CatalogueRow
from rallylog_server.logs import log
from rallylog_server.register import EVERY_MATCH, match_of
from rallylog_server.table import Table

_ROUND_SECONDS = 1.0
_ROUNDS_A_CHECK = 5
_CHECKED_AT_ONCE = 50
_QUIET_SECONDS = 10
_QUIET_A_ROUND = 10  # Each may take a millisecond or two from the taps.
_MOST_UNFILED = 10_000
_ABANDONED = timedelta(minutes=1)
_ABANDONED_A_CHECK = 5
_CLOSING_SECONDS = 2


class Rounds:
    def __init__(self, clerk: Clerk, cached: Callable[[str], Table | None]) -> None:
        self._clerk = clerk
        self._store = clerk.store
        self._cached = cached
        self._unfiled: dict[str, float] = {}  # when a rally last ended or was undone, oldest first
        self._checked_to: str | None = None
        self._has_checked_newest = False
        self._hurry = asyncio.Event()
        self._running = asyncio.create_task(self._run())

    def rallies_changed(self, match: str) -> None:
        self.forget(match)
        if len(self._unfiled) < _MOST_UNFILED:
            self._unfiled[match] = time.monotonic()

    def forget(self, match: str) -> None:
        self._unfiled.pop(match, None)

    async def settle(self, with_rallies: bool = False) -> bool:
        """Gives whether the catalogue can answer for the whole store now."""
        if not await self._clerk.settle():
            self._hurry.set()
            return False
        if not self._has_checked_newest:  # A command's own server lives too short for a round.
            await self._check(None, most_abandoned=0)
            self._has_checked_newest = True
        if with_rallies:
            await self._file_latest_rallies()
        return True

    async def close(self) -> None:
        self._running.cancel()
        with suppress(Refusal, TimeoutError):
            async with asyncio.timeout(_CLOSING_SECONDS):
                await self._file_latest_rallies()

    async def _run(self) -> None:
        is_failing = False
        for number in count(1):
            with suppress(TimeoutError):
                async with asyncio.timeout(_ROUND_SECONDS):
                    await self._hurry.wait()
            try:
                await self._round(number)
                is_failing = False
            except Exception as failure:
                if not is_failing:
                    cause = failure.message if isinstance(failure, Refusal) else repr(type(failure))
                    log.warning("the catalogue is not being kept up", cause=cause)
                is_failing = True
                await asyncio.sleep(_ROUND_SECONDS)
            self._hurry.clear()

    async def _round(self, number: int) -> None:
        await self._clerk.finish_intents(older_than=timedelta(seconds=_ROUND_SECONDS))
        await self._clerk.remove_finished()
        await self._clerk.catch_up()
        quiet_since = time.monotonic() - _QUIET_SECONDS
        oldest = islice(self._unfiled.items(), _QUIET_A_ROUND)
        await self._file_rallies([match for match, since in oldest if since < quiet_since])
        if number % _ROUNDS_A_CHECK == 0:
            below_newest = await self._check(None, _ABANDONED_A_CHECK)
            if before := self._checked_to or below_newest:
                self._checked_to = await self._check(before, _ABANDONED_A_CHECK)

    async def _file_latest_rallies(self) -> None:
        await self._file_rallies(list(islice(reversed(self._unfiled), _CHECKED_AT_ONCE)))

    async def _file_rallies(self, matches: list[str]) -> None:
        for match in matches:
            self.forget(match)
        await all_of([self._clerk.file_soon(match) for match in matches if self._cached(match)])

    async def _check(self, before: str | None, most_abandoned: int) -> str | None:
        """Files again some matches whose rows are out of date. Gives the item to go on from."""
        items = await self._store.find(EVERY_MATCH, before, _CHECKED_AT_ONCE)
        rows = await self._clerk.rows([match_of(item) for item in items])
        verdicts = await all_of([self._what_is_wrong_with(row) for row in rows])
        judged = list(zip(items, verdicts, strict=True))
        abandoned = [item for item, verdict in judged if verdict == "abandoned"]
        wrong = [item for item, verdict in judged if verdict == "wrong"]
        due = wrong + abandoned[:most_abandoned]
        await self._clerk.file(item for item in due if match_of(item) not in self._clerk.unreadable)
        return items[-1] if len(items) == _CHECKED_AT_ONCE else None

    async def _what_is_wrong_with(self, row: CatalogueRow | None) -> str | None:
        """A row that only lacks the latest taps of a match in play is left as it is."""
        if not row:
            return "wrong"
        try:
            if await row.is_current(self._store):
                return None
            length = await self._store.length(row.summary.match)
            entries = await self._store.read(row.summary.match, length, 1)
            if row.summary.status != "playing" or not entries:
                return "wrong"
            event = decode_event(length, entries[0].data)
        except Unavailable:
            raise
        except Refusal:
            return None  # Whoever opens or lists the match is told of the damage.
        if not isinstance(event.body, Tapped | Drawn):
            return "wrong"
        return "abandoned" if event.time < self._store.now() - _ABANDONED else None
