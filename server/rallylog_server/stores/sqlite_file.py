"""Opening the SQLite file, and taking turns on it with other processes."""

import asyncio
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from rallylog_engine import Unavailable
from rallylog_engine.toolkit import FORMAT, check_format
from rallylog_server.stores.batching import Batcher, Then
from rallylog_server.stores.slices import LIGHT, SLICE
from rallylog_server.tally import TALLY, Timings

T = TypeVar("T")

_APPLICATION_ID = int.from_bytes(b"RLOG")
SIGNATURE = f"PRAGMA application_id = {_APPLICATION_ID}"
_BUSY_SECONDS = 5
_RETRY_SECONDS = 0.001
_REST_SECONDS = 0.003  # after a slice: time enough for another process to retry
_WAL_BYTES = 4 * 1024 * 1024  # about where SQLite itself would make a checkpoint
_WEIGHT_A_LOOK = 32  # A look at that log's size slows the next commit, so not every tap takes one.
_SCHEMA = (
    # `id` only ever rises, so that one query finds what any process has appended.
    """CREATE TABLE events (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        match TEXT NOT NULL, seq INTEGER NOT NULL, event TEXT NOT NULL, hash TEXT NOT NULL,
        UNIQUE (match, seq))""",
    "CREATE TABLE private (match TEXT PRIMARY KEY, record TEXT NOT NULL) WITHOUT ROWID",
    "CREATE TABLE listing (term TEXT, item TEXT, PRIMARY KEY (term, item)) WITHOUT ROWID",
    SIGNATURE,
    f"PRAGMA user_version = {FORMAT}",
)


def prepare(path: Path) -> None:
    """Makes the store if there is none. Another program's file is refused, and left as it is."""
    if not path.exists():
        path.touch(mode=0o600)  # it holds the seeds of live matches
    with closing(_connect(path)) as db:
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
        _use_write_ahead_log(db)  # A copy made by VACUUM INTO has lost it.


def _connect(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    db.text_factory = bytes
    try:
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA fullfsync = ON")  # macOS does not reach the disk without it
        db.execute("PRAGMA wal_autocheckpoint = 0")  # see Writer._checkpoint
        db.execute(f"PRAGMA journal_size_limit = {_WAL_BYTES}")
    except sqlite3.Error:
        db.close()
        raise
    return db


def _is_blank(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM sqlite_master").fetchone() is None


def _use_write_ahead_log(db: sqlite3.Connection) -> None:
    try:
        # SQLite does not wait for this lock itself, and two processes may open the file at once.
        _execute_when_free(db, "PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        if not _is_kind(error, sqlite3.SQLITE_READONLY):  # A read-only copy can still be read.
            raise


def _execute_when_free(db: sqlite3.Connection, statement: str) -> None:
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            db.execute(statement)
        except sqlite3.OperationalError as error:
            if not _is_kind(error, sqlite3.SQLITE_BUSY) or time.monotonic() > deadline:
                raise
            time.sleep(_RETRY_SECONDS)
        else:
            return


def _is_kind(error: sqlite3.Error, primary_code: int) -> bool:
    return error.sqlite_errorcode & 0xFF == primary_code


class _Job(NamedTuple):
    run: Callable[[sqlite3.Connection], Any]
    weight: int


class _Connection:
    """A connection on a thread of its own. Each batch of jobs is one transaction."""

    def __init__(self, path: Path, timings: Timings) -> None:
        self._db = _connect(path)
        self._thread = ThreadPoolExecutor(1, "sqlite")
        self._batcher = Batcher(self._run, timings)

    async def __call__(self, job: Callable[[sqlite3.Connection], T], weight: int = 0) -> T:
        answer: T = await self._batcher.submit(_Job(job, weight), weight)
        return answer

    def send(self, job: Callable[[sqlite3.Connection], Any], then: Then, weight: int) -> None:
        self._batcher.send(_Job(job, weight), then, weight)

    async def close(self) -> None:
        await self._batcher.finish()
        self._thread.submit(self._db.close)
        self._thread.shutdown()

    async def _run(self, jobs: list[_Job]) -> list[object]:
        loop = asyncio.get_running_loop()
        try:
            return await loop.run_in_executor(self._thread, self._transact, jobs)
        except sqlite3.Error as error:
            hint = " Is its disk full?" if "I/O" in str(error) else ""
            raise Unavailable(f"The SQLite store failed: {error}.{hint}") from error

    def _transact(self, jobs: list[_Job]) -> list[object]:
        with self._db as db:
            self._begin()
            return [job.run(db) for job in jobs]

    def _begin(self) -> None:
        self._db.execute("BEGIN")


class Reader(_Connection):
    def __init__(self, path: Path) -> None:
        super().__init__(path, TALLY.store_reads)

    async def select(self, query: str, values: tuple[object, ...] = ()) -> list[Any]:
        return await self(lambda db: db.execute(query, values).fetchall())


class Writer(_Connection):
    """SQLite has one write lock and no queue for it, so a writer must leave gaps for the others."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, TALLY.store_writes)
        # SQLite's own retries grow to 100 ms apart, and would miss the gaps between slices.
        self._db.execute("PRAGMA busy_timeout = 0")
        self._checkpointer = _connect(path)
        self._wal = Path(f"{path.resolve()}-wal")
        self._weight_until_look = 0
        self._resting_until = 0.0

    async def close(self) -> None:
        await super().close()
        self._checkpointer.close()

    def _begin(self) -> None:
        if (rest := self._resting_until - time.monotonic()) > 0:
            time.sleep(rest)
        _execute_when_free(self._db, "BEGIN IMMEDIATE")

    def _transact(self, jobs: list[_Job]) -> list[object]:
        answers = super()._transact(jobs)
        self._weight_until_look -= sum(job.weight or 1 for job in jobs)
        if self._weight_until_look <= 0:
            with suppress(OSError, sqlite3.Error):  # The jobs are durable. The next try will do.
                if self._wal.stat().st_size > _WAL_BYTES:
                    self._checkpoint()
                self._weight_until_look = _WEIGHT_A_LOOK
        heavy = sum(job.weight for job in jobs if job.weight > LIGHT)
        self._resting_until = time.monotonic() + _REST_SECONDS * min(heavy / SLICE, 1)
        return answers

    def _checkpoint(self) -> None:
        """Copies the write-ahead log into the file, while no process can commit.

        SQLite's automatic checkpoints run without the write lock. Before 3.51.3 (and 3.50.7 and
        3.44.6), a commit that resets the log just as one starts can corrupt the file: see "The
        WAL-Reset Bug" in SQLite's wal.html. So one connection holds the lock while another copies.
        """
        with self._db as db:
            db.execute("BEGIN IMMEDIATE")
            self._checkpointer.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
