"""Files matches, and knows whether the catalogue has all that the logs have."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable, Mapping
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from functools import partial
from typing import Any

from rallylog_engine import Reason, Refusal, Unavailable
from rallylog_server.catalogue import intents
from rallylog_server.catalogue.cells import Cells, review_cell, row_cell
from rallylog_server.catalogue.committer import WATERMARK, Committer, Watermark
from rallylog_server.catalogue.filings import CatalogueRow, Filing, filing_of
from rallylog_server.catalogue.intents import Intent, open_intents
from rallylog_server.markers import Pruned
from rallylog_server.register import EVERY_MATCH, item_of, match_of
from rallylog_server.sharing.heavy import HeavyWork
from rallylog_server.stores import Store
from rallylog_server.table import Table

_PAGE = 100
_PAGES_A_LISTING = 20  # of the register, that a listing checks before it calls the catalogue behind
_MOST_UNDER_WAY = 1_000  # Further filings are left to their intents.
_FINISHED_AT_ONCE = 50
_LATE = timedelta(seconds=3)  # An item or a log comes no later than this after its time.
_GIVEN_UP = timedelta(minutes=10)  # An intent that has not happened by then never will.
_CLOSING_SECONDS = 5


class Clerk:
    """`cached` gives the table of a match that the server has whole in memory, or None."""

    def __init__(
        self, store: Store, heavy: HeavyWork, cached: Callable[[str], Table | None]
    ) -> None:
        self.is_behind = False  # by more than a listing can make up for
        self.store = store
        self.unreadable: set[str] = set()  # Rounds do not load these again and again.
        self._heavy = heavy
        self._cached = cached
        self._committer = Committer(store)
        self._under_way: dict[object, asyncio.Task[None]] = {}
        self._finished: set[Intent] = set()

    async def note(self, match: str, seq: int, last_hash: str) -> Intent:
        """Call it before the log changes, and then `finish` or `withdraw`."""
        intent = Intent(self.store.now(), match, seq, last_hash)
        await self.store.index(intent.item, [intents.TERM])
        return intent

    def finish(self, intent: Intent, table: Table | None = None) -> None:
        """Files the match in the background. `table` has just had the intent's events added."""
        if len(self._under_way) >= _MOST_UNDER_WAY:
            return
        make = partial(self._read_filing, intent.match)
        if table and table.log:
            make = partial(filing_of, table.log, intent.seq, table.private, self._heavy.slices)
        self._start(intent, partial(self._finish, intent, make))

    def withdraw(self, intent: Intent) -> None:
        self._finished.add(intent)

    def file_soon(self, match: str, item: str = "") -> "asyncio.Task[None]":
        """`item` is where the register has it, for a log that turns out to be unreadable."""

        async def file() -> None:
            await self._committer.file(await self._read_filing(match, item))

        return self._start(match, file)

    async def file(self, items: Iterable[str]) -> None:
        await all_of([self.file_soon(match_of(item), item) for item in items])

    async def settle(self) -> bool:
        """Files whatever has happened and is not filed yet. Gives False if that is too much."""
        if self.is_behind:
            return False
        _, is_whole = await all_of([self.finish_intents(), self.catch_up(_PAGES_A_LISTING)])
        return bool(is_whole)

    async def finish_intents(self, older_than: timedelta = -_LATE) -> None:
        async for page in open_intents(self.store, self.store.now() - older_than):
            page = [intent for intent in page if intent not in self._finished]
            rows = await self.rows([intent.match for intent in page])
            await all_of(list(map(self._finish_if_due, page, rows)))

    async def catch_up(self, most_pages: int | None = None) -> bool:
        """Files the matches that no intent stands for, such as those that 1.0.0 has stored.

        With `most_pages`, it gives False as soon as it finds much to do.
        """
        cells = await Cells(self.store, "catalogue").load([WATERMARK])
        watermark = cells.get(WATERMARK, Watermark) or Watermark()
        after, pages, filed = watermark.filed_to, 0, 0
        while True:
            settled = item_of("", self.store.now() - _LATE)
            items = await self.store.find_after(EVERY_MATCH, after, _PAGE)
            rows = await self.rows([match_of(item) for item in items])
            missing = [item for item, row in zip(items, rows, strict=True) if not row]
            pages, filed = pages + 1, filed + len(missing)
            if most_pages and (pages > most_pages or filed >= _PAGE):
                self.is_behind = True
                return False
            await self.file(missing)
            old = [item for item in items if item < settled]
            if old and (not most_pages or len(old) > _PAGE // 4):
                await self._committer.advance(Watermark(watermark.build, old[-1]))
            if len(items) < _PAGE:
                self.is_behind = False
                return True
            after = items[-1]

    async def rebuild(self) -> None:
        await self._committer.clear()
        await self.catch_up()
        await self.finish_intents()

    async def rows(self, matches: list[str]) -> list[CatalogueRow | None]:
        cells = await Cells(self.store, "catalogue").load(map(row_cell, matches))
        return [cells.get(row_cell(match), CatalogueRow) for match in matches]

    async def review(self, match: str) -> bytes:
        """Gives what `keep_review` was last given, unless a prune or a rebuild has dropped it."""
        [review] = await self.store.cells("catalogue", [review_cell(match)])
        return review

    async def keep_review(self, match: str, review: bytes) -> None:
        await self._committer.keep_review(match, review)

    async def keep_cells(self, cells: Mapping[str, bytes]) -> None:
        """Puts cells in the catalogue that their readers check against the logs."""
        await self._committer.keep_cells(cells)

    async def remove_finished(self) -> None:
        finished = list(self._finished)
        await all_of([self.store.unindex(each.item, [intents.TERM]) for each in finished])
        self._finished.difference_update(finished)

    async def close(self) -> None:
        """Finishes its own intents if it can. Whatever is left, another server will."""
        with suppress(Refusal, TimeoutError):
            async with asyncio.timeout(_CLOSING_SECONDS):
                await all_of([t for key, t in self._under_way.items() if type(key) is Intent])
                await self.remove_finished()
        for task in self._under_way.values():
            task.cancel()
        self._committer.close()

    def _start(
        self, key: object, work: Callable[[], Coroutine[Any, Any, None]]
    ) -> "asyncio.Task[None]":
        def forget(task: asyncio.Task[None]) -> None:
            del self._under_way[key]
            if not task.cancelled():
                task.exception()  # What has failed is tried again by the next round.

        if key not in self._under_way:
            self._under_way[key] = asyncio.create_task(work())
            self._under_way[key].add_done_callback(forget)
        return self._under_way[key]

    async def _finish_if_due(self, intent: Intent, row: CatalogueRow | None) -> None:
        if intent.is_filed_as(row):
            self._finished.add(intent)
        elif (
            intent in self._under_way
            or intent.time < self.store.now() - _GIVEN_UP
            or await intent.may_have_happened(self.store)
        ) and intent not in self._finished:
            make = partial(self._read_filing, intent.match, item_of(intent.match, intent.time))
            await asyncio.shield(self._start(intent, partial(self._finish, intent, make)))

    async def _finish(self, intent: Intent, make: Callable[[], Awaitable[Filing]]) -> None:
        await self._committer.file(await make())
        self._finished.add(intent)
        if len(self._finished) % _FINISHED_AT_ONCE == 0:
            await self.remove_finished()

    async def _read_filing(self, match: str, item: str = "") -> Filing:
        # A table of its own keeps a long catch-up from pushing live matches out of the cache.
        table = self._cached(match) or Table(match, self.store, self._heavy, lambda _: None)
        try:
            async with table:
                await table.refresh_for_command()
                table.check_exists()
                log, seq, private = table.log, len(table.log), table.private
        except Pruned as pruned:
            return Filing.of_marker(pruned.marker)
        except Unavailable:
            raise
        except Refusal as refusal:
            if refusal.reason is Reason.NO_MATCH:
                return Filing(match)
            self.unreadable.add(match)
            return Filing(match, item or item_of(match, self.store.now()))
        self.unreadable.discard(match)
        return await filing_of(log, seq, private, self._heavy.slices)


@asynccontextmanager
async def clerk_of(store: Store) -> AsyncIterator[Clerk]:
    """Gives a clerk to a program that works on the store itself, with no server."""
    heavy = HeavyWork()
    clerk = Clerk(store, heavy, lambda _: None)
    try:
        yield clerk
        with suppress(Unavailable):  # A server will finish what this cannot.
            await clerk.finish_intents()
    finally:
        await clerk.close()
        heavy.close()


async def all_of(work: list[Any]) -> list[Any]:
    """Waits for all, and raises the first failure. Tasks go on if the caller is cancelled."""
    shielded = [asyncio.shield(each) if isinstance(each, asyncio.Task) else each for each in work]
    results = await asyncio.gather(*shielded, return_exceptions=True)
    for result in results:
        if isinstance(result, BaseException):
            raise result
    return results
