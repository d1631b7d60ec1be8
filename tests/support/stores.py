"""Reaching into a store beside its servers."""

import asyncio
import sqlite3
from contextlib import closing

from rallylog_server.stores import open_store
from tests.support.redis_processes import connect

_CATALOGUE_KEY, _FEED_KEY = "rallylog:{*}:catalogue", "rallylog:{*}:feed"


def on_store(url, work, *arguments):
    """Gives what `await work(store, *arguments)` does."""

    async def run():
        store = await open_store(url)
        try:
            return await work(store, *arguments)
        finally:
            await store.close()

    return asyncio.run(run())


def _database(url):
    return closing(sqlite3.connect(url.removeprefix("sqlite:///"), timeout=10))


def change_cells(url, change):
    """`change` gets the catalogue's cells by name, and gives those to write, as this does."""
    if url.startswith("sqlite"):
        with _database(url) as db, db:
            cells = change(dict(db.execute("SELECT name, value FROM catalogue")))
            db.executemany("REPLACE INTO catalogue VALUES (?, ?)", cells.items())
        return cells
    with connect(url) as redis:
        redis.hset(_CATALOGUE_KEY, mapping=(cells := change(redis.hgetall(_CATALOGUE_KEY))))
    return cells


def as_release_1(url):
    """Takes away all that release 1.0.0 would not have written."""
    if url.startswith("sqlite"):
        with _database(url) as db, db:
            db.execute("DROP TABLE catalogue")
            db.execute("DROP TABLE feed")
            db.execute("DELETE FROM listing WHERE term = 'intents'")
        return
    with connect(url) as redis:
        redis.delete(_CATALOGUE_KEY, _FEED_KEY, "rallylog:index:intents")
