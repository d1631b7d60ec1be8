"""Logs in one SQLite file, which several processes may share."""

import asyncio
import sqlite3
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from rallylog_engine import Unavailable
from rallylog_engine.events import FORMAT, NO_HASH, Entry, check_format
from rallylog_server.stores.batching import Batcher
from rallylog_server.stores.store import Wake
from rallylog_server.tally import TALLY, Timings

T = TypeVar("T")
_Job = Callable[[sqlite3.Connection], Any]

_APPLICATION_ID = int.from_bytes(b"RLOG")
_SIGNATURE = f"PRAGMA application_id = {_APPLICATION_ID}"
_BUSY_SECONDS = 5
_POLL_SECONDS = 0.025
_SCHEMA = (
    # `id` only ever rises, so that one query finds what any process has appended.
    """CREATE TABLE events (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        match TEXT NOT NULL, seq INTEGER NOT NULL, event TEXT NOT NULL, hash TEXT NOT NULL,
        UNIQUE (match, seq))""",
    "CREATE TABLE private (match TEXT PRIMARY KEY, record TEXT NOT NULL) WITHOUT ROWID",
    "CREATE TABLE listing (term TEXT, item TEXT, PRIMARY KEY (term, item)) WITHOUT ROWID",
    _SIGNATURE,
    f"PRAGMA user_version = {FORMAT}",
)
# Made at its first use: an older store lacks it, and must open even if its disk is full.
_COUNTERS = """CREATE TABLE IF NOT EXISTS stored (
    day TEXT, account TEXT, bytes INTEGER NOT NULL, PRIMARY KEY (day, account)) WITHOUT ROWID"""
_FORGET_SOME_COUNTERS = """DELETE FROM stored WHERE (day, account) IN (
    SELECT day, account FROM stored WHERE day < date(?, '-1 day') LIMIT 100)"""
_ADD_TO_COUNTER = """INSERT INTO stored VALUES (?, ?, ?)
    ON CONFLICT (day, account) DO UPDATE SET bytes = bytes + excluded.bytes"""


def _connect(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    db.text_factory = bytes
    try:
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA fullfsync = ON")  # macOS does not reach the disk without it
    except sqlite3.Error:
        db.close()
        raise
    return db


def _prepare(path: Path) -> None:
    if not path.exists():
        path.touch(mode=0o600)  # it holds the seeds of live matches
    db = _connect(path)
    try:
        if _is_blank(db):
            _use_write_ahead_log(db)
            with db:
                db.execute("BEGIN IMMEDIATE")
                if _is_blank(db):
                    for statement in _SCHEMA:
                        db.execute(statement)
        if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise sqlite3.DatabaseError("it is another program's database")
        check_format(db.execute("PRAGMA user_version").fetchone()[0])
    finally:
        db.close()


def _is_blank(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM sqlite_master").fetchone() is None


def _use_write_ahead_log(db: sqlite3.Connection) -> None:
    """SQLite does not wait for this lock itself, and two processes may create the file at once."""
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
        else:
            return


def _ends_with(db: sqlite3.Connection, match: str, seq: int, last_hash: str) -> bool:
    last = db.execute(
        "SELECT seq, hash FROM events WHERE match = ? ORDER BY seq DESC LIMIT 1", (match,)
    ).fetchone()
    return (last or (0, NO_HASH.encode())) == (seq, last_hash.encode())


class _Connection:
    """A connection on a thread of its own. Each batch of jobs is one transaction."""

    def __init__(self, path: Path, begin: str, timings: Timings) -> None:
        self._db = _connect(path)
        self._begin = begin
        self._thread = ThreadPoolExecutor(1, "sqlite")
        self._batcher = Batcher(self._run, timings)

    async def __call__(self, job: Callable[[sqlite3.Connection], T]) -> T:
        answer: T = await self._batcher.submit(job)
        return answer

    async def _run(self, jobs: list[_Job]) -> list[object]:
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._transact, jobs)

    def _transact(self, jobs: list[_Job]) -> list[object]:
        try:
            with self._db as db:
                db.execute(self._begin)
                return [job(db) for job in jobs]
        except sqlite3.Error as error:
            hint = " Is its disk full?" if "I/O" in str(error) else ""
            raise Unavailable(f"The SQLite store failed: {error}.{hint}") from error

    async def close(self) -> None:
        await self._batcher.finish()
        self._thread.submit(self._db.close)
        self._thread.shutdown()


class SqliteStore:
    def __init__(self, path: Path) -> None:
        try:
            _prepare(path)
            self._write = _Connection(path, "BEGIN IMMEDIATE", TALLY.store_writes)
            self._read = _Connection(path, "BEGIN", TALLY.store_reads)
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise Unavailable(f"The SQLite store {path} cannot be opened: {cause}.") from error
        self._followed: dict[str, Wake] = {}
        self._polling: asyncio.Task[None] | None = None

    async def append(
        self, match: str, seq: int, last_hash: str, entries: Sequence[Entry], private: bytes = b""
    ) -> bool:
        def append(db: sqlite3.Connection) -> bool:
            if not _ends_with(db, match, seq, last_hash):
                return False
            if not seq:
                db.execute("REPLACE INTO private VALUES (?, CAST(? AS TEXT))", (match, private))
            db.executemany(
                "INSERT INTO events (match, seq, event, hash) VALUES (?, ?, CAST(? AS TEXT), ?)",
                ((match, number, *entry) for number, entry in enumerate(entries, seq + 1)),
            )
            return True

        return await self._write(append)

    async def confirm(self, match: str, seq: int, last_hash: str) -> bool:
        return True  # Nothing can be read before it is on the disk.

    async def read(self, match: str, seq: int, count: int) -> list[Entry]:
        rows = await self._select(
            "SELECT event, hash FROM events WHERE match = ? AND seq >= ? ORDER BY seq LIMIT ?",
            (match, seq, count),
        )
        return [Entry(data, hash.decode(errors="replace")) for data, hash in rows]

    async def length(self, match: str) -> int:
        [(last,)] = await self._select("SELECT max(seq) FROM events WHERE match = ?", (match,))
        return int(last or 0)

    async def private(self, match: str) -> bytes | None:
        rows = await self._select("SELECT record FROM private WHERE match = ?", (match,))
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
        rows = await self._select(
            "SELECT item FROM listing WHERE term = ? AND item < ? ORDER BY item DESC LIMIT ?",
            (term, "\U0010ffff" if before is None else before, count),
        )
        return [item.decode() for (item,) in rows]

    def now(self) -> datetime:
        return datetime.now(UTC)

    async def delete(self, match: str, seq: int, last_hash: str) -> bool:
        def delete(db: sqlite3.Connection) -> bool:
            if not _ends_with(db, match, seq, last_hash):
                return False
            db.execute("DELETE FROM events WHERE match = ?", (match,))
            db.execute("DELETE FROM private WHERE match = ?", (match,))
            return True

        return await self._write(delete)

    async def count_stored(self, day: str, amounts: Mapping[str, int]) -> dict[str, int]:
        def count(db: sqlite3.Connection) -> dict[str, int]:
            db.execute(_COUNTERS)
            db.execute(_FORGET_SOME_COUNTERS, (day,))
            db.executemany(_ADD_TO_COUNTER, [(day, *each) for each in amounts.items() if each[1]])
            total = "SELECT coalesce(sum(bytes), 0) FROM stored WHERE day = ? AND account = ?"
            return {account: db.execute(total, (day, account)).fetchone()[0] for account in amounts}

        return await self._write(count)

    async def size(self) -> int | None:
        [(size,)] = await self._select(
            "SELECT (page_count - freelist_count) * page_size "
            "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        )
        return int(size)

    async def try_writing(self) -> None:
        await self._write(lambda db: db.execute(_SIGNATURE).fetchall())

    async def close(self) -> None:
        if self._polling:
            self._polling.cancel()
        await self._write.close()
        await self._read.close()

    async def _select(self, query: str, values: tuple[object, ...] = ()) -> list[Any]:
        return await self._read(lambda db: db.execute(query, values).fetchall())

    async def _poll(self) -> None:
        """SQLite cannot tell one process of another's writes."""
        seen: int | None = None
        while self._followed:
            with suppress(Unavailable):
                seen = await self._wake_followers(seen)
            await asyncio.sleep(_POLL_SECONDS)
        self._polling = None

    async def _wake_followers(self, seen: int | None) -> int:
        if seen is None:
            [(newest,)] = await self._select("SELECT coalesce(max(id), 0) FROM events")
            grown = [(match.encode(), None, newest) for match in self._followed]
        else:
            # `+match` keeps SQLite from reading the whole index to save a sort.
            query = "SELECT match, max(seq), max(id) FROM events WHERE id > ? GROUP BY +match"
            newest, grown = seen, await self._select(query, (seen,))
        for match, seq, _ in grown:
            if wake := self._followed.get(match.decode()):
                wake(match.decode(), seq)
        return int(max([newest, *(row_id for _, _, row_id in grown)]))
