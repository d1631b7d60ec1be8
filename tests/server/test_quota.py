"""The operator bounds what one client may store in a day, and what all may store."""

from contextlib import contextmanager
from datetime import timedelta
from functools import partial

from rallylog_server import ServerOptions, serving_in_background
from rallylog_server.stores.sqlite_store import SqliteStore
from tests.support import hogs
from tests.support.command import User
from tests.support.raw import RECORD, Raw, refused
from tests.support.waiting import until

LABELS = {f"{number:0200}": "x" * 200 for number in range(64)}  # 26 KiB of a match's first event


@contextmanager
def players(store_url, names, **options):
    with serving_in_background(store_url, options=ServerOptions(**options)) as address:
        raws = [Raw(address, name) for name in names]
        yield raws
        for raw in raws:
            raw.channel.close()


def fill(raw):
    """Makes matches until one is refused, and gives their number."""
    outcomes = (hogs.outcome(lambda: raw.create(labels=LABELS)) for _ in range(1_000))
    return next(count for count, outcome in enumerate(outcomes) if outcome == "LIMIT")


def full(call, *arguments, **fields):
    return refused("RESOURCE_EXHAUSTED", "LIMIT", call, *arguments, **fields).message


def test_a_clients_day_is_full_for_new_matches_first_and_on_every_server(store_url):
    with players(store_url, ["ann", "bob"], max_mib_per_day=1) as (ann, bob):
        view = ann.create()
        assert 30 <= fill(ann) <= 36
        assert "One client may store 1 MiB a day" in full(ann.create, labels=LABELS)
        assert ann.tap(view, "stand h1").step == 1
        bob.create(labels=LABELS)
    with players(store_url, ["ann"], max_mib_per_day=1) as [ann]:
        full(ann.create, labels=LABELS)


def test_an_import_and_a_branch_count_in_full(store_url):
    record = hogs.long_record(2_000)
    with players(store_url, ["ann", "bob"], max_mib_per_day=1) as (ann, bob):
        match = ann.upload(record, RECORD).view.match_id
        full(ann.upload, record, RECORD)
        full(ann.Branch, match_id=match)
        bob.Branch(match_id=match)
        assert len(ann.ListMatches().matches) == 2


def test_fresh_keys_fill_their_addresss_day(sqlite_url):
    with players(sqlite_url, "abc", max_mib_per_day=1, players_per_address=2) as (a, b, c):
        assert fill(a) == fill(b) > 0
        assert fill(c) <= 1
        assert "One address may store 2 MiB" in full(c.create, labels=LABELS)


def test_a_match_can_always_be_ended(sqlite_url):
    with players(sqlite_url, ["ann"]) as [ann]:
        view = ann.upload(hogs.long_record(5_000), RECORD).view
    with players(sqlite_url, ["ann"], max_mib_per_day=1) as [ann]:
        full(ann.create)
        full(ann.tap, view, view.legal[0])
        assert ann.Resign(match_id=view.match_id).view.HasField("result")


def test_the_count_begins_again_each_day(sqlite_url, monkeypatch):
    with players(sqlite_url, ["ann"], max_mib_per_day=1) as [ann]:
        today = fill(ann)
        now = SqliteStore.now
        monkeypatch.setattr(SqliteStore, "now", lambda store: now(store) + timedelta(days=1))
        assert fill(ann) >= today - 1


def test_a_full_store_takes_new_matches_again_after_a_prune(store_url, tmp_path):
    with players(store_url, "ab", max_store_mib=4) as (ann, bob):
        upload = partial(ann.upload, record := hogs.long_record(1_000), RECORD)
        assert next(count for count in range(100) if hogs.outcome(upload) == "LIMIT") > 3
        assert "--max-store-mib" in full(bob.upload, record, RECORD)
        for summary in ann.ListMatches().matches:
            ann.Resign(match_id=summary.created.match_id)
        User(tmp_path)("backup", "-o", tmp_path / "backup", "--prune", "--store", store_url)
        until(lambda: hogs.outcome(lambda: bob.upload(record, RECORD)) == "OK")
