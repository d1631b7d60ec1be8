"""Changing a store behind its servers' backs, as a failover or a careless operator would."""

import sqlite3
from contextlib import closing

from tests.support.redis_processes import connect


def cut_log(url, match, keep):
    """Lose every event after the first `keep`."""
    edit_log(url, match, lambda rows: rows[:keep])


def edit_log(url, match, edit):
    """`edit` gets the list of (bytes, hash) and returns another."""
    if url.startswith("sqlite"):
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as db, db:
            query = "SELECT event, hash FROM events WHERE match = ? ORDER BY seq"
            rows = edit([(event.encode(), hash) for event, hash in db.execute(query, (match,))])
            db.execute("DELETE FROM events WHERE match = ?", (match,))
            db.executemany(
                "INSERT INTO events (match, seq, event, hash) VALUES (?, ?, ?, ?)",
                [(match, seq, data.decode(), hash) for seq, (data, hash) in enumerate(rows, 1)],
            )
        return
    key = f"rallylog:{{{match}}}:log"
    with connect(url) as redis, redis.pipeline(transaction=True) as together:
        rows = edit([(row[b"event"], row[b"hash"].decode()) for _, row in redis.xrange(key)])
        together.delete(key)
        for seq, (data, hash) in enumerate(rows, 1):
            together.xadd(key, {"event": data, "hash": hash}, id=f"{seq}-0")
        together.execute()
