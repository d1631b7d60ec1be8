"""A replaced primary may show a new log that the failover has dropped. That refuses nothing."""

from rallylog_replay import read_archive
from rallylog_server import serving_in_background
from rallylog_server.stores.redis.store import RedisStore
from rallylog_server.stores.sqlite_store import SqliteStore
from rallylog_server.table import Table
from tests.support.raw import Raw, refused


def answer_once(monkeypatch, owner, name, stale):
    real = getattr(owner, name)

    async def method(*arguments):
        monkeypatch.setattr(owner, name, real)
        return stale(*arguments)

    monkeypatch.setattr(owner, name, method)


def test_a_match_whose_first_try_was_dropped_is_created(ann, store_url, monkeypatch):
    store = SqliteStore if store_url.startswith("sqlite") else RedisStore
    answer_once(monkeypatch, store, "length", lambda store, match: 3)
    refused("UNAVAILABLE", "UNAVAILABLE", ann.create, request_id="first")
    assert ann.view(view := ann.create(request_id="first")) == view


def test_an_archive_whose_first_try_was_dropped_is_imported(ann, tmp_path, monkeypatch):
    with serving_in_background(f"sqlite:///{tmp_path}/other.db") as other, Raw(other, "bo") as bo:
        archive = bo.export(view := bo.create())
    log = read_archive(archive)
    answer_once(monkeypatch, Table, "refresh", lambda table: table.replace_log(log))
    refused("UNAVAILABLE", "UNAVAILABLE", ann.upload, archive)
    assert ann.upload(archive).view.hash == view.hash
