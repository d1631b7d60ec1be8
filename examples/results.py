"""A projection: `python examples/results.py HOST:PORT results.db` keeps a table of results.

Stop it in any way and run it again. A change and its cursor are saved in one transaction, so it
goes on exactly where it was.
"""

import sqlite3
import sys

from rallylog_client import Change, Client

TABLES = """
CREATE TABLE IF NOT EXISTS results (
    match TEXT PRIMARY KEY, south TEXT, north TEXT, winner TEXT, score TEXT, ended TEXT
);
CREATE TABLE IF NOT EXISTS progress (id INTEGER PRIMARY KEY, cursor TEXT NOT NULL);
INSERT OR IGNORE INTO progress VALUES (1, '');
"""


def apply(db: sqlite3.Connection, change: Change) -> None:
    """A change carries the whole summary, so it does no harm to apply one twice."""
    match, labels = change.summary, change.summary.created.labels
    if match.result:
        names = labels.get("south"), labels.get("north")
        row = change.match, *names, match.result.winner, str(match.score), str(match.ended)
        db.execute("REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?)", row)
    else:  # An undo may have taken its result back.
        db.execute("DELETE FROM results WHERE match = ?", (change.match,))


if len(sys.argv) != 3:
    sys.exit("Usage: python results.py HOST:PORT FILE")
db = sqlite3.connect(sys.argv[2])
db.executescript(TABLES)
(cursor,) = db.execute("SELECT cursor FROM progress").fetchone()
with Client(sys.argv[1], patience=None) as client:
    for change in client.feed(cursor):
        with db:
            apply(db, change)
            db.execute("UPDATE progress SET cursor = ?", (change.cursor,))
        print(change.match, change.kind, flush=True)
