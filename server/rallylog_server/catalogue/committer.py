"""Commits filings, many at a time. Of two servers that commit at once, one starts again."""

import asyncio
import random
import secrets
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from contextvars import Context

from msgspec import Struct

from rallylog_engine import Unavailable
from rallylog_server.catalogue.cells import Cells, rallies_cell, review_cell, row_cell
from rallylog_server.catalogue.feed import Head, add_to_feed, last_told, told_cell
from rallylog_server.catalogue.filings import CatalogueRow, Filing
from rallylog_server.catalogue.index import EXTENT, add_to_index, place_cell
from rallylog_server.catalogue.results import enter_result
from rallylog_server.stores.store import HEAD, Shelf, Store
from rallylog_server.tally import TALLY

WATERMARK = "watermark"
_FILINGS_AT_ONCE = 25
_CHANGES_AT_ONCE = 100  # of one match
_MOST_CONFLICTS = 30
# A commit costs as much as several taps, so a busy server waits for filings to share the next.
_REST_SECONDS, _BUSY_REST_SECONDS = 0.01, 0.08
_TAPS_OF_A_BUSY_SERVER = 25  # between two commits

_Edit = Callable[[Cells, Cells, Head], Awaitable[None]]


class Watermark(Struct, frozen=True):
    """Every match in the register up to the item `filed_to` has been filed."""

    build: str = ""  # It changes when the catalogue is cleared.
    filed_to: str = ""


class Committer:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._waiting: deque[tuple[Filing, asyncio.Future[None]]] = deque()
        self._draining: asyncio.Task[None] | None = None
        self._committing = asyncio.Lock()
        self._taps_before = TALLY.taps

    async def file(self, filing: Filing) -> None:
        done = asyncio.get_running_loop().create_future()
        self._waiting.append((filing, done))
        self._draining = self._draining or asyncio.create_task(self._drain(), context=Context())
        await done

    async def advance(self, watermark: Watermark) -> None:
        async def edit(catalogue: Cells, feed: Cells, head: Head) -> None:
            await catalogue.load([WATERMARK])
            now = catalogue.get(WATERMARK, Watermark) or Watermark()
            if now.build == watermark.build and now.filed_to < watermark.filed_to:
                catalogue.put(WATERMARK, watermark)

        await self._commit(edit)

    async def keep_review(self, match: str, review: bytes) -> None:
        async def edit(catalogue: Cells, feed: Cells, head: Head) -> None:
            if await self._store.length(match):  # It may have been pruned meanwhile.
                catalogue.put_data(review_cell(match), review)

        await self._commit(edit)

    async def keep_cells(self, cells: Mapping[str, bytes]) -> None:
        async def edit(catalogue: Cells, feed: Cells, head: Head) -> None:
            for name, data in cells.items():
                catalogue.put_data(name, data)

        await self._commit(edit)

    async def clear(self) -> None:
        """Empties the catalogue. The feed stays, so that its followers' cursors do."""

        async def edit(catalogue: Cells, feed: Cells, head: Head) -> None:
            catalogue.put(WATERMARK, Watermark(secrets.token_hex(8)))

        await self._commit(edit, clear=True)

    def close(self) -> None:
        if self._draining:
            self._draining.cancel()

    async def _drain(self) -> None:
        try:
            while self._waiting:
                await self._file_some()
                is_busy = TALLY.taps - self._taps_before >= _TAPS_OF_A_BUSY_SERVER
                self._taps_before = TALLY.taps
                if len(self._waiting) < _FILINGS_AT_ONCE:
                    await asyncio.sleep(_BUSY_REST_SECONDS if is_busy else _REST_SECONDS)
        finally:
            self._draining = None

    async def _file_some(self) -> None:
        jobs = [self._waiting.popleft() for _ in range(min(len(self._waiting), _FILINGS_AT_ONCE))]
        latest: dict[str, Filing] = {}  # A later filing of a match has all that an earlier one has.
        for filing, _ in jobs:
            if filing.match not in latest or filing.follows(latest[filing.match]):
                latest[filing.match] = filing
        unfinished: set[str] = set()

        async def edit(catalogue: Cells, feed: Cells, head: Head) -> None:
            nonlocal unfinished
            unfinished = await self._enter(list(latest.values()), catalogue, feed, head)

        failure = None
        try:
            await self._commit(edit, matches=list(latest))
        except Exception as error:
            failure = error
        for filing, done in jobs:
            entered = latest[filing.match]
            if done.cancelled():
                continue
            if failure:
                done.set_exception(failure)
            elif filing.match in unfinished or not (entered is filing or entered.follows(filing)):
                self._waiting.append((filing, done))
            else:
                done.set_result(None)

    async def _enter(
        self, filings: list[Filing], catalogue: Cells, feed: Cells, head: Head
    ) -> set[str]:
        """Gives the matches that have more changes than one commit takes. Their rows wait."""
        whole, unfinished = [], set()
        for filing in filings:
            if not await self._is_news(filing, catalogue, feed):
                continue
            if not add_to_feed(feed, head, filing, self._store.now(), _CHANGES_AT_ONCE):
                unfinished.add(filing.match)
                continue
            old, new = catalogue.get(row_cell(filing.match), CatalogueRow), filing.row
            summaries = (row.summary if row else None for row in (old, new))
            await enter_result(catalogue, filing.match, *summaries)
            catalogue.put(row_cell(filing.match), filing.row)
            catalogue.put(rallies_cell(filing.match), filing.rallies or None)
            if not filing.row or filing.row.summary.pruned:
                catalogue.put_data(review_cell(filing.match), b"")
            whole.append(filing)
        if whole:
            await add_to_index(catalogue, whole)
        return unfinished

    async def _is_news(self, filing: Filing, catalogue: Cells, feed: Cells) -> bool:
        """Another server may have filed a later state since this filing was made."""
        old, new = catalogue.get(row_cell(filing.match), CatalogueRow), filing.row
        if new is None:
            if filing.item:  # An unreadable log keeps the row that it has.
                return old is None
            is_placed = bool(catalogue.data(place_cell(filing.match)))
            return is_placed and not await self._store.length(filing.match)
        told_seq, told_hash = last_told(feed, filing.match)
        if told_seq > new.summary.seq and await self._log_has(filing.match, told_seq, told_hash):
            return False
        if old is None or new.summary.seq > old.summary.seq:
            return True
        if old == new:
            return False
        return await new.is_current(self._store) or not await self._was_true(old)

    async def _was_true(self, row: CatalogueRow) -> bool:
        if row.summary.pruned:
            return await row.is_current(self._store)
        return await self._log_has(row.summary.match, row.summary.seq, row.summary.hash)

    async def _log_has(self, match: str, seq: int, event_hash: str) -> bool:
        return [entry.hash for entry in await self._store.read(match, seq, 1)] == [event_hash]

    async def _commit(
        self, edit: _Edit, matches: list[str] | None = None, clear: bool = False
    ) -> None:
        names = [cell(match) for match in matches or () for cell in (row_cell, place_cell)]
        async with self._committing:
            for attempt in range(_MOST_CONFLICTS):
                catalogue, feed = Cells(self._store, "catalogue"), Cells(self._store, "feed")
                # The head is read first. If it still stands at the commit, so does all the rest.
                await feed.load([HEAD, *map(told_cell, matches or ())])
                await catalogue.load([EXTENT, *names] if matches else [])
                read, head = feed.data(HEAD), feed.get(HEAD, Head) or Head()
                try:
                    await edit(catalogue, feed, head)
                except LookupError:  # Cells from before and after another's commit do not fit.
                    if await self._store.cells("feed", [HEAD]) == [read]:
                        raise
                    continue
                if not (catalogue.changed or feed.changed):
                    return
                head.version = secrets.token_hex(8)
                feed.put(HEAD, head)
                cells: dict[Shelf, dict[str, bytes]] = {
                    "feed": feed.changed,
                    "catalogue": catalogue.changed,
                }
                if await self._store.commit(read, cells, clear=clear):
                    return
                await asyncio.sleep(random.uniform(0, 0.003 * attempt))
        raise Unavailable("Other servers kept changing the catalogue meanwhile. Try again.")
