"""A log's rows in SQLite, and how a long log comes and goes at once although it takes many commits.

How this works. SQLite cannot rename many rows quickly, so a long log is written where it will stay,
under a *cover*: one more row of that match, with a seq above any event's.

- A covered match has no log for any reader, and no append fits its end. Release 1.0.0 knows no
  covers, but takes this row for a damaged event, so it too neither uses the log nor adds to it.
- The commit that takes the cover off adds the last slice and the private record. Deleting goes the
  other way: one commit puts a cover on and replaces the private record, and the rows follow.
- The cover names its owner, and when that last wrote. Each slice checks that it is still the owner.
- An owner may have been killed. So a new append of that match takes the cover over at once, and
  clears what is under it. An owner that was alive after all then waits for the outcome, and takes
  the cover back only if it is abandoned. Two appends therefore never undo each other in turns.
- Covered matches are also listed under a term, so that any process can clear abandoned ones.
"""

import asyncio
import secrets
import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum, auto
from functools import partial

from rallylog_engine import Entry, Unavailable
from rallylog_engine.toolkit import NO_HASH
from rallylog_server.stores.slices import SLICE, slices_of, weight_of
from rallylog_server.stores.sqlite_file import Reader, Writer

COVER_SEQ = 2**62
_COVER = f"match = ? AND seq = {COVER_SEQ}"
_INSERT = "INSERT INTO events (match, seq, event, hash) VALUES (?, ?, CAST(? AS TEXT), ?)"
_ANOTHER_ROW = ", (?, ?, CAST(? AS TEXT), ?)"
_COVERED_TERM = "covered"
_ABANDONED_SECONDS = 15
_WAIT_SECONDS = 0.05
_ROWS_A_DELETE = 200  # fewer than a slice, since their sizes are not known


def ends_with(db: sqlite3.Connection, match: str, seq: int, last_hash: str) -> bool:
    last = db.execute(
        "SELECT seq, hash FROM events WHERE match = ? ORDER BY seq DESC LIMIT 1", (match,)
    ).fetchone()
    return (last or (0, NO_HASH.encode())) == (seq, last_hash.encode())


def insert_entries(db: sqlite3.Connection, match: str, seq: int, entries: Sequence[Entry]) -> None:
    # Not `executemany`, which waits for Python's global lock after each row, with the write lock
    # held. Beside a busy thread that can take 5 ms a row.
    for start in range(0, len(entries), SLICE):
        piece = entries[start : start + SLICE]
        values: list[object] = []
        for number, (data, hash) in enumerate(piece, seq + start + 1):
            values += match, number, data, hash
        db.execute(_INSERT + _ANOTHER_ROW * (len(piece) - 1), values)


def insert_private(db: sqlite3.Connection, match: str, private: bytes) -> None:
    db.execute("REPLACE INTO private VALUES (?, CAST(? AS TEXT))", (match, private))


def covered_at(db: sqlite3.Connection, match: str) -> float | None:
    """When the cover's owner last wrote, or None if the match has no cover."""
    row = db.execute(f"SELECT event FROM events WHERE {_COVER}", (match,)).fetchone()
    return float(row[0]) if row else None


async def clear_abandoned(read: Reader, write: Writer) -> None:
    for (match,) in await read.select("SELECT item FROM listing WHERE term = ?", (_COVERED_TERM,)):
        await Cover(write, match.decode()).clear_if_abandoned()


class _Claim(Enum):
    OWNED = auto()
    BUSY = auto()
    HAS_LOG = auto()


class Cover:
    """One would-be owner of a match's cover."""

    def __init__(self, write: Writer, match: str) -> None:
        self._write = write
        self._match = match
        self._owner = secrets.token_hex(8)

    async def store_log(self, entries: Sequence[Entry], private: bytes) -> bool:
        """Gives False if the match has a log, or gets another meanwhile."""
        try:
            claim = await self._write(partial(self._claim, at_once=True))
            while claim is not _Claim.HAS_LOG:
                if claim is _Claim.OWNED and await self._fill(entries, private):
                    return True
                await asyncio.sleep(_WAIT_SECONDS)
                claim = await self._write(partial(self._claim, at_once=False))
        except BaseException:
            await self._discard()
            raise
        return False

    async def delete_log(self, seq: int, last_hash: str, marker: bytes) -> bool:
        """Gives False if the log does not end with that event."""

        def hide(db: sqlite3.Connection) -> bool:
            if not ends_with(db, self._match, seq, last_hash):
                return False
            db.execute("DELETE FROM private WHERE match = ?", (self._match,))
            if marker:
                insert_private(db, self._match, marker)
            self._put_on(db)
            self._discard_some(db)
            return True

        if not await self._write(hide, min(seq, SLICE)):
            return False
        if seq >= _ROWS_A_DELETE:
            await self._discard()
        return True

    async def clear_if_abandoned(self) -> None:
        def take_over(db: sqlite3.Connection) -> bool:
            is_covered = covered_at(db, self._match) is not None
            return is_covered and self._claim(db, at_once=False) is _Claim.OWNED

        if await self._write(take_over):
            await self._discard()

    async def _fill(self, entries: Sequence[Entry], private: bytes) -> bool:
        """Gives False if the cover was taken over."""

        def add(seq: int, piece: Sequence[Entry], db: sqlite3.Connection) -> bool:
            insert_entries(db, self._match, seq, piece)
            if seq + len(piece) == len(entries):
                insert_private(db, self._match, private)
                self._take_off(db)
            return True

        while await self._as_owner(self._delete_some):
            pass
        for seq, piece in slices_of(entries):
            if not await self._as_owner(partial(add, seq, piece), weight_of(piece)):
                return False
        return True

    async def _discard(self) -> None:
        with suppress(Unavailable):  # Then the cover stays, and is cleared as abandoned.
            while await self._as_owner(self._discard_some):
                pass

    async def _as_owner(
        self, step: Callable[[sqlite3.Connection], bool], weight: int = SLICE
    ) -> bool:
        """The step's answer, or False without running it if the cover is no longer ours."""

        def run(db: sqlite3.Connection) -> bool:
            touch = f"UPDATE events SET event = ? WHERE {_COVER} AND hash = ?"
            is_owner = db.execute(touch, (time.time(), self._match, self._owner)).rowcount == 1
            return is_owner and step(db)

        return await self._write(run, weight)

    def _claim(self, db: sqlite3.Connection, at_once: bool) -> _Claim:
        touched = covered_at(db, self._match)
        if touched is None:
            if not ends_with(db, self._match, 0, NO_HASH):
                return _Claim.HAS_LOG
        elif not at_once and abs(time.time() - touched) < _ABANDONED_SECONDS:
            return _Claim.BUSY
        self._put_on(db)
        return _Claim.OWNED

    def _put_on(self, db: sqlite3.Connection) -> None:
        cover = (self._match, COVER_SEQ, time.time(), self._owner)
        db.execute("REPLACE INTO events (match, seq, event, hash) VALUES (?, ?, ?, ?)", cover)
        db.execute("REPLACE INTO listing VALUES (?, ?)", (_COVERED_TERM, self._match))

    def _take_off(self, db: sqlite3.Connection) -> None:
        db.execute(f"DELETE FROM events WHERE {_COVER}", (self._match,))
        db.execute("DELETE FROM listing WHERE term = ? AND item = ?", (_COVERED_TERM, self._match))

    def _delete_some(self, db: sqlite3.Connection) -> bool:
        """Whether rows may be left under the cover."""
        some = "SELECT id FROM events WHERE match = ? AND seq < ? LIMIT ?"
        values = (self._match, COVER_SEQ, _ROWS_A_DELETE)
        deleted = db.execute(f"DELETE FROM events WHERE id IN ({some})", values).rowcount
        return deleted == _ROWS_A_DELETE

    def _discard_some(self, db: sqlite3.Connection) -> bool:
        """Like `_delete_some`, but the cover goes with the last rows."""
        if self._delete_some(db):
            return True
        self._take_off(db)
        return False
