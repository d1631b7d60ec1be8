"""The catalogue's and the feed's cells in SQLite. Each shelf is a table, made at its first use."""

import sqlite3
from collections.abc import Mapping, Sequence

from rallylog_server.stores.slices import SLICE
from rallylog_server.stores.sqlite_file import Writer
from rallylog_server.stores.store import HEAD, Shelf

_ROWS_AT_ONCE = 200
_OLD = "old_catalogue"


def read(db: sqlite3.Connection, shelf: Shelf, names: Sequence[str]) -> list[bytes]:
    if not _exists(db, shelf):
        return [b""] * len(names)
    marks = ", ".join("?" * len(names))
    found = dict(db.execute(f"SELECT name, value FROM {shelf} WHERE name IN ({marks})", names))
    return [found.get(name.encode(), b"") for name in names]


def commit(
    db: sqlite3.Connection, head: bytes, cells: Mapping[Shelf, Mapping[str, bytes]], clear: bool
) -> bool:
    if read(db, "feed", [HEAD]) != [head]:
        return False
    if clear and _exists(db, "catalogue"):
        db.execute(f"DROP TABLE IF EXISTS {_OLD}")
        db.execute(f"ALTER TABLE catalogue RENAME TO {_OLD}")
    for shelf, values in cells.items():
        db.execute(f"CREATE TABLE IF NOT EXISTS {shelf} (name TEXT PRIMARY KEY, value BLOB)")
        rows = list(values.items())
        for start in range(0, len(rows), _ROWS_AT_ONCE):  # See `insert_entries` for why.
            piece = rows[start : start + _ROWS_AT_ONCE]
            db.execute(
                f"INSERT INTO {shelf} VALUES {', '.join(['(?, ?)'] * len(piece))} "
                "ON CONFLICT (name) DO UPDATE SET value = excluded.value",
                [value for row in piece for value in row],
            )
    return True


async def drop_cleared(write: Writer) -> None:
    """Deletes a cleared catalogue in slices, since dropping it whole would hold up taps."""

    def delete_some(db: sqlite3.Connection) -> bool:
        if not _exists(db, _OLD):
            return False
        some = f"SELECT rowid FROM {_OLD} LIMIT {_ROWS_AT_ONCE}"
        if not db.execute(f"DELETE FROM {_OLD} WHERE rowid IN ({some})").rowcount:
            db.execute(f"DROP TABLE {_OLD}")
        return True

    while await write(delete_some, SLICE):
        pass


def _exists(db: sqlite3.Connection, table: str) -> bool:
    return bool(db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (table,)).fetchall())
