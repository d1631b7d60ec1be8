"""Opening an SQLite store, and the wrong things that a path can name."""

import asyncio
import sqlite3
import stat
from contextlib import closing

import pytest

from rallylog_engine import Reason, Refusal, Unavailable
from rallylog_engine.events import NO_HASH, Entry
from rallylog_server.stores import open_store, sqlite_file


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


async def test_only_its_owner_can_read_the_file_that_holds_the_seeds(sqlite_url, tmp_path):
    store = await open_store(sqlite_url)
    await store.index("item", ["term"])
    assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()} == {0o600}
    await store.close()


async def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(Unavailable, match="nowhere does not exist"):
        await open_store(f"sqlite:///{tmp_path}/nowhere/store.db")


@pytest.mark.parametrize("kind", ["text", "database"])
async def test_someone_elses_file_is_refused_and_left_alone(sqlite_url, tmp_path, kind):
    path = tmp_path / "store.db"
    if kind == "text":
        path.write_text("game: pickleball\n" * 100)
    else:
        run_sql(path, "CREATE TABLE recipes (name)")
    before = path.read_bytes()
    with pytest.raises(Unavailable, match="cannot be opened"):
        await open_store(sqlite_url)
    assert path.read_bytes() == before


async def test_a_store_of_a_later_release_is_refused(sqlite_url, tmp_path):
    await (await open_store(sqlite_url)).close()
    run_sql(tmp_path / "store.db", "PRAGMA user_version = 2")
    with pytest.raises(Refusal, match="Upgrade") as refusal:
        await open_store(sqlite_url)
    assert refusal.value.reason is Reason.NEWER_FORMAT


@pytest.mark.parametrize("url", ["", "store.db", "sqlite://", "sqlite:///", "sqlite:///:memory:"])
async def test_what_is_not_a_store_is_refused_and_leaves_no_file(url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Refusal, match="sqlite:///PATH") as refusal:
        await open_store(url)
    assert refusal.value.reason is Reason.BAD_REQUEST
    assert not list(tmp_path.iterdir())


async def copy_of_a_store(sqlite_url, tmp_path):
    store = await open_store(sqlite_url)
    await store.append("m", 0, NO_HASH, [Entry(b"{}", "h")], b"p")
    await store.close()
    run_sql(tmp_path / "store.db", f"VACUUM INTO '{tmp_path}/copy.db'")
    return tmp_path / "copy.db"


async def test_a_vacuumed_copy_takes_writes_while_it_is_read(sqlite_url, tmp_path):
    copy = await copy_of_a_store(sqlite_url, tmp_path)
    store = await open_store(f"sqlite:///{copy}")
    with closing(sqlite3.connect(copy)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM events").fetchall()
        assert await store.append("m", 1, "h", [Entry(b"{}", "i")])
    await store.close()


async def test_a_read_only_copy_can_be_read(sqlite_url, tmp_path, monkeypatch):
    copy, connect = await copy_of_a_store(sqlite_url, tmp_path), sqlite3.connect
    # A file's mode would not stop root, who may be running the tests.
    monkeypatch.setattr(
        sqlite3, "connect", lambda path, **how: connect(f"file:{path}?mode=ro", uri=True, **how)
    )
    store = await open_store(f"sqlite:///{copy}")
    assert await store.read("m", 1, 9) == [Entry(b"{}", "h")]
    with pytest.raises(Unavailable, match="readonly"):
        await store.append("m", 1, "h", [Entry(b"{}", "i")])
    await store.close()


async def test_a_write_waits_for_the_lock_but_not_for_ever(sqlite_url, tmp_path, monkeypatch):
    store = await open_store(sqlite_url)
    with closing(sqlite3.connect(tmp_path / "store.db")) as holder:
        holder.execute("BEGIN IMMEDIATE")
        with monkeypatch.context() as impatient:
            impatient.setattr(sqlite_file, "_BUSY_SECONDS", 0.02)
            with pytest.raises(Unavailable, match="locked"):
                await store.try_writing()
        asyncio.get_running_loop().call_later(0.02, holder.rollback)
        assert await store.append("m", 0, NO_HASH, [Entry(b"{}", "h")], b"p")
    await store.close()


async def test_nobody_can_commit_during_a_checkpoint(sqlite_url, tmp_path, monkeypatch):
    """A commit at that moment is what sets off SQLite's WAL-reset bug."""
    connect, could_write, automatic = sqlite3.connect, [], set()

    class Watched(sqlite3.Connection):
        def execute(self, statement, *values):
            if statement.startswith("BEGIN"):
                automatic.add(super().execute("PRAGMA wal_autocheckpoint").fetchone()[0])
            if "wal_checkpoint" in statement:
                could_write.append(can_write())
            return super().execute(statement, *values)

    def can_write():
        with closing(connect(tmp_path / "store.db", timeout=0)) as rival:
            try:
                rival.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError:
                return False
        return True

    monkeypatch.setattr(sqlite3, "connect", lambda *a, **how: connect(*a, factory=Watched, **how))
    store = await open_store(sqlite_url)
    await store.append("m", 0, NO_HASH, [Entry(b"x" * 10_000, "h")] * 1_500, b"p")
    assert (automatic, set(could_write)) == ({0}, {False})
    assert len(could_write) < 10
    assert (tmp_path / "store.db-wal").stat().st_size < 6e6
    await store.close()
