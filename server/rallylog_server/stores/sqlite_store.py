"""Logs in one SQLite file, which several processes may share."""

import asyncio
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from rallylog_engine import Entry, Unavailable
from rallylog_engine.toolkit import NO_HASH
from rallylog_server.stores import sqlite_cells
from rallylog_server.stores import sqlite_logs as logs
from rallylog_server.stores.slices import (
    LongWrites,
    cells_weight,
    is_long,
    read_in_slices,
    weight_of,
)
from rallylog_server.stores.sqlite_file import SIGNATURE, Reader, Writer, prepare
from rallylog_server.stores.store import FEED, HEAD, Appended, Shelf, Wake

_POLL_SECONDS = 0.025
_CLEARING_SECONDS = 60
_READ = f"""SELECT event, hash FROM events WHERE match = :match AND seq >= :seq
    AND NOT EXISTS (SELECT 1 FROM events WHERE match = :match AND seq = {logs.COVER_SEQ})
    ORDER BY seq LIMIT :count"""
# `+match` keeps SQLite from reading the whole index to save a sort.
_GROWN = f"""SELECT match, max(seq), max(id) FROM events WHERE id > ? AND +seq < {logs.COVER_SEQ}
    GROUP BY +match"""
# Made at its first use: an older store lacks it, and must open even if its disk is full.
_COUNTERS = """CREATE TABLE IF NOT EXISTS stored (
    day TEXT, account TEXT, bytes INTEGER NOT NULL, PRIMARY KEY (day, account)) WITHOUT ROWID"""
_FORGET_SOME_COUNTERS = """DELETE FROM stored WHERE (day, account) IN (
    SELECT day, account FROM stored WHERE day < date(?, '-1 day') LIMIT 100)"""
_ADD_TO_COUNTER = """INSERT INTO stored VALUES (?, ?, ?)
    ON CONFLICT (day, account) DO UPDATE SET bytes = bytes + excluded.bytes"""


def _append(
    match: str,
    seq: int,
    last_hash: str,
    entries: Sequence[Entry],
    private: bytes | None,
    db: sqlite3.Connection,
) -> bool | None:
    """Only a new log has a private record. Gives None if a cover is in the way of such a one."""
    if not logs.ends_with(db, match, seq, last_hash):
        return None if private is not None and logs.covered_at(db, match) is not None else False
    if private is not None:
        logs.insert_private(db, match, private)
    logs.insert_entries(db, match, seq, entries)
    return True


class SqliteStore:
    def __init__(self, path: Path) -> None:
        try:
            prepare(path)
            self._write, self._read = Writer(path), Reader(path)
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise Unavailable(f"The SQLite store {path} cannot be opened: {cause}.") from error
        self._followed: dict[str, Wake] = {}
        self._polling: asyncio.Task[None] | None = None
        self._long_writes = LongWrites()
        self._clearing = asyncio.create_task(self._keep_clearing())

    async def append(
        self, match: str, seq: int, last_hash: str, entries: Sequence[Entry], private: bytes = b""
    ) -> bool:
        is_new = not seq and last_hash == NO_HASH
        if not (is_new and is_long(entries)):
            append = partial(_append, match, seq, last_hash, entries, private if is_new else None)
            is_done = await self._write(append, weight_of(entries))
            if is_done is not None:
                return is_done
        cover = logs.Cover(self._write, match)
        return await self._long_writes.run(cover.store_log(entries, private))

    def append_soon(
        self,
        match: str,
        seq: int,
        last_hash: str,
        entries: Sequence[Entry],
        then: Callable[[Appended], None],
    ) -> None:
        append = partial(_append, match, seq, last_hash, entries, None)
        self._write.send(append, then, weight_of(entries))

    async def confirm(self, match: str, seq: int, last_hash: str) -> bool:
        return True  # Nothing can be read before it is on the disk.

    async def read(self, match: str, seq: int, count: int) -> list[Entry]:
        async def read(seq: int, count: int, weight: int) -> list[Entry]:
            values = {"match": match, "seq": seq, "count": count}
            rows = await self._read(lambda db: db.execute(_READ, values).fetchall(), weight)
            return [Entry(data, hash.decode(errors="replace")) for data, hash in rows]

        return await read_in_slices(read, seq, count)

    async def length(self, match: str) -> int:
        [(last,)] = await self._read.select("SELECT max(seq) FROM events WHERE match = ?", (match,))
        return 0 if last in (None, logs.COVER_SEQ) else int(last)

    async def private(self, match: str) -> bytes | None:
        rows = await self._read.select("SELECT record FROM private WHERE match = ?", (match,))
        return rows[0][0] if rows else None

    def follow(self, match: str, wake: Wake) -> None:
        self._followed[match] = wake
        if self._polling is None:
            self._polling = asyncio.create_task(self._poll())

    def unfollow(self, match: str) -> None:
        self._followed.pop(match, None)

    async def index(self, item: str, terms: Sequence[str]) -> None:
        rows = [(term, item) for term in terms]
        insert = "INSERT OR IGNORE INTO listing VALUES (?, ?)"
        await self._write(lambda db: db.executemany(insert, rows).rowcount)

    async def unindex(self, item: str, terms: Sequence[str]) -> None:
        rows = [(term, item) for term in terms]
        delete = "DELETE FROM listing WHERE term = ? AND item = ?"
        await self._write(lambda db: db.executemany(delete, rows).rowcount)

    async def find(self, term: str, before: str | None, count: int) -> list[str]:
        rows = await self._read.select(
            "SELECT item FROM listing WHERE term = ? AND item < ? ORDER BY item DESC LIMIT ?",
            (term, "\U0010ffff" if before is None else before, count),
        )
        return [item.decode() for (item,) in rows]

    async def find_after(self, term: str, after: str, count: int) -> list[str]:
        rows = await self._read.select(
            "SELECT item FROM listing WHERE term = ? AND item > ? ORDER BY item LIMIT ?",
            (term, after, count),
        )
        return [item.decode() for (item,) in rows]

    async def cells(
        self, shelf: Shelf, names: Sequence[str], *, durable: bool = False
    ) -> list[bytes]:
        return await self._read(lambda db: sqlite_cells.read(db, shelf, names), cells_weight(names))

    async def commit(
        self, head: bytes, cells: Mapping[Shelf, Mapping[str, bytes]], *, clear: bool = False
    ) -> bool:
        is_done = await self._write(lambda db: sqlite_cells.commit(db, head, cells, clear))
        if is_done and (wake := self._followed.get(FEED)):
            wake(FEED, None)
        if clear:
            await sqlite_cells.drop_cleared(self._write)
        return is_done

    def now(self) -> datetime:
        return datetime.now(UTC)

    async def delete(self, match: str, seq: int, last_hash: str, marker: bytes = b"") -> bool:
        cover = logs.Cover(self._write, match)
        return await self._long_writes.run(cover.delete_log(seq, last_hash, marker))

    async def count_stored(self, day: str, amounts: Mapping[str, int]) -> dict[str, int]:
        def count(db: sqlite3.Connection) -> dict[str, int]:
            db.execute(_COUNTERS)
            db.execute(_FORGET_SOME_COUNTERS, (day,))
            db.executemany(_ADD_TO_COUNTER, [(day, *each) for each in amounts.items() if each[1]])
            total = "SELECT coalesce(sum(bytes), 0) FROM stored WHERE day = ? AND account = ?"
            return {account: db.execute(total, (day, account)).fetchone()[0] for account in amounts}

        return await self._write(count)

    async def size(self) -> int | None:
        [(size,)] = await self._read.select(
            "SELECT (page_count - freelist_count) * page_size "
            "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        )
        return int(size)

    async def try_writing(self) -> None:
        await self._write(lambda db: db.execute(SIGNATURE).fetchall())

    async def close(self) -> None:
        if self._polling:
            self._polling.cancel()
        self._clearing.cancel()
        await self._long_writes.finish()
        await self._write.close()
        await self._read.close()

    async def _keep_clearing(self) -> None:
        """A process that was killed in a long write has left its rows behind."""
        while True:
            with suppress(Unavailable):
                await logs.clear_abandoned(self._read, self._write)
            await asyncio.sleep(_CLEARING_SECONDS)

    async def _poll(self) -> None:
        """SQLite cannot tell one process of another's writes."""
        seen: int | None = None
        head = b""
        while self._followed:
            with suppress(Unavailable):
                seen = await self._wake_followers(seen)
                if wake := self._followed.get(FEED):
                    before, [head] = head, await self.cells("feed", [HEAD])
                    if head != before:
                        wake(FEED, None)
            await asyncio.sleep(_POLL_SECONDS)
        self._polling = None

    async def _wake_followers(self, seen: int | None) -> int:
        if seen is None:
            [(newest,)] = await self._read.select("SELECT coalesce(max(id), 0) FROM events")
            grown = [(match.encode(), None, newest) for match in self._followed]
        else:
            newest, grown = seen, await self._read.select(_GROWN, (seen,))
        for match, seq, _ in grown:
            if wake := self._followed.get(match.decode()):
                wake(match.decode(), seq)
        return int(max([newest, *(row_id for _, _, row_id in grown)]))
