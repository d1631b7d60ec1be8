"""Opening an SQLite store, and the wrong things that a path can name."""

import sqlite3
import stat
from contextlib import closing

import pytest

from rallylog_engine import Reason, Refusal, Unavailable
from rallylog_server.stores import open_store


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
