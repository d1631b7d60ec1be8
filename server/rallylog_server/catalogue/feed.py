"""The feed: every match's changes, numbered in the order in which they were filed.

A cursor is a number and that change's random *mark*. So a cursor of another store, or of a part of
the feed that the store has lost, is told from a good one.
"""

import asyncio
import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import Context
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct

from rallylog_engine import Change, Created, Reason, Refusal, Unavailable
from rallylog_engine.toolkit import MIB, quoted
from rallylog_server.catalogue.cells import Cells
from rallylog_server.catalogue.filings import CatalogueRow, Filing
from rallylog_server.markers import KeptChange
from rallylog_server.stores.store import FEED, HEAD, Store

START = "0"
_PAGE = 100
_KEPT_BYTES = 8 * MIB
_WOKEN_AT_ONCE = 25
_LOOK_SECONDS = 1.0  # A store's wake-up can get lost.


class Head(Struct):
    """Every commit writes a new `version`, even one that adds nothing to the feed."""

    version: str = ""
    length: int = 0
    mark: str = ""  # of the last change

    @property
    def cursor(self) -> str:
        return f"{self.length}-{self.mark}" if self.length else START


class _Line(Struct):
    mark: str
    match: str
    change: KeptChange


class _Told(Struct):
    """What the feed has told of a match so far, and what all of its changes share."""

    created: Created
    invites: list[str]
    changes: int = 0  # of those in its log
    last_seq: int = 0  # of the last of them
    last_hash: str = ""
    is_pruned: bool = False


def told_cell(match: str) -> str:
    return f"told:{match}"


def last_told(cells: Cells, match: str) -> tuple[int, str]:
    """Gives the `seq` and hash of the log's last change that the feed has."""
    told = cells.get(told_cell(match), _Told)
    return (told.last_seq, told.last_hash) if told else (0, "")


def add_to_feed(cells: Cells, head: Head, filing: Filing, now: datetime, most: int) -> bool:
    """Adds up to `most` changes of the log that are not told yet. Gives False if more are left."""
    if not (row := filing.row):
        return True
    told = cells.get(told_cell(filing.match), _Told) or _Told(row.summary.created, row.invites)
    last = filing.changes[: told.changes][-1:]
    if [change.summary["hash"] for change in last] != [told.last_hash]:
        told.changes = 0  # The log is new, or the store has lost what was told of it.
    news = list(filing.changes[told.changes : told.changes + most])
    if news:
        told.changes += len(news)
        told.last_seq, told.last_hash = news[-1].summary["seq"], news[-1].summary["hash"]
    is_done = told.changes >= len(filing.changes)
    if is_done and told.is_pruned != row.summary.pruned:
        told.is_pruned = row.summary.pruned
        time = filing.pruned_at or now
        news.append(KeptChange.of("pruned" if told.is_pruned else "restored", time, row.summary))
    for change in news:
        head.length, head.mark = head.length + 1, secrets.token_hex(4)
        cells.put(str(head.length), _Line(head.mark, filing.match, change))
    told.created, told.invites = row.summary.created, row.invites
    cells.put(told_cell(filing.match), told)
    return is_done


class Told(NamedTuple):
    change: Change
    row: CatalogueRow  # for a filter
    size: int


class Feed:
    """One server's reader. Its followers share what it has read lately."""

    def __init__(self, store: Store) -> None:
        self.cursor = START  # of the latest change that it knows of
        self._store = store
        self._length = 0
        self._kept: dict[int, Told] = {}
        self._kept_bytes = 0
        self._reading = asyncio.Lock()
        self._followers: set[Callable[[], None]] = set()
        self._following: asyncio.Task[None] | None = None

    async def look(self) -> None:
        """Learns how far the feed has come."""
        async with self._reading:
            # No follower may get a cursor that a failover could take away.
            cells = Cells(self._store, "feed", durable=True)
            await cells.load([HEAD, str(self._length)])
            head, line = cells.get(HEAD, Head) or Head(), cells.get(str(self._length), _Line)
            if self._length and not (line and self.cursor.endswith(line.mark)):
                self._forget()
            self.cursor, self._length = head.cursor, head.length

    async def after(self, cursor: str) -> list[Told]:
        """Gives a page of the changes that follow. Call `look` first."""
        if cursor == self.cursor:
            return []
        number = _number_in(cursor)
        numbers = range(max(number, 1), min(number + _PAGE, self._length) + 1)
        page = await self._read(numbers)
        if number and not (page and page.pop(0).change.cursor == cursor):
            raise Refusal(
                Reason.LOG_GONE,
                f"This store's feed has no change {quoted(cursor)}. It may be another store, or "
                "one restored from a backup. Read the feed again from its start.",
            )
        size = 0
        for count, told in enumerate(page, 1):
            if (size := size + told.size) > MIB:
                return page[:count]
        return page

    @contextmanager
    def following(self, wake: Callable[[], None]) -> Iterator[None]:
        self._followers.add(wake)
        self._following = self._following or asyncio.create_task(self._follow(), context=Context())
        try:
            yield
        finally:
            self._followers.discard(wake)
            if not self._followers and self._following:
                self._following.cancel()
                self._following = None
                self._store.unfollow(FEED)

    async def _follow(self) -> None:
        has_news = asyncio.Event()
        self._store.follow(FEED, lambda _, __: has_news.set())
        told = None
        while True:
            has_news.clear()
            with suppress(Refusal):
                await self.look()
            if told != self.cursor:
                told = self.cursor
                await self._wake_followers()
            with suppress(TimeoutError):
                async with asyncio.timeout(_LOOK_SECONDS):
                    await has_news.wait()

    async def _wake_followers(self) -> None:
        for number, wake in enumerate(list(self._followers), 1):
            wake()
            if number % _WOKEN_AT_ONCE == 0:  # Thousands at once would hold up the taps.
                await asyncio.sleep(0.002)

    async def _read(self, numbers: range) -> list[Told]:
        if any(number not in self._kept for number in numbers):
            async with self._reading:
                if self._kept_bytes > _KEPT_BYTES:
                    self._forget()
                await self._keep([number for number in numbers if number not in self._kept])
        return [self._kept[number] for number in numbers]

    async def _keep(self, numbers: list[int]) -> None:
        cells = await Cells(self._store, "feed", durable=True).load(map(str, numbers))
        lines = [cells.get(str(number), _Line) for number in numbers]
        await cells.load(told_cell(line.match) for line in lines if line)
        for number, line in zip(numbers, lines, strict=True):
            if not (line and (told := cells.get(told_cell(line.match), _Told))):
                raise Unavailable(f"The store has lost change {number:,} of its feed.")
            kept, size = line.change, len(cells.data(told_cell(line.match))) + 1_000
            summary = kept.summary_with(told.created)
            change = Change(f"{number}-{line.mark}", kept.kind, kept.time, summary)
            self._kept[number] = Told(change, CatalogueRow(summary, "", told.invites), size)
            self._kept_bytes += size

    def _forget(self) -> None:
        self._kept, self._kept_bytes = {}, 0


def _number_in(cursor: str) -> int:
    if cursor == START:
        return 0
    if not (found := re.fullmatch(r"([1-9][0-9]{0,15})-[0-9a-f]{8}", cursor)):
        cause = f"{quoted(cursor)} is not a cursor. Give one just as the feed gave it."
        raise Refusal(Reason.BAD_REQUEST, cause)
    return int(found[1])
