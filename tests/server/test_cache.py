"""A server keeps only a cache: whatever happens to the store, the store has the last word."""

import itertools

import pytest

from rallylog.v1 import match_service_pb2 as pb
from rallylog_engine import Detail, Refusal
from rallylog_engine.commands import Draft
from rallylog_server import cache, lookout, playing, serving_in_background, starting
from rallylog_server.players import caller_from
from rallylog_server.stores import open_store
from rallylog_server.watching import Watcher
from tests.support.command import User
from tests.support.raw import Raw, receipt, refused
from tests.support.redis_processes import connect
from tests.support.tampering import cut_log, edit_log
from tests.support.waiting import eventually


@pytest.fixture
def other(store_url):
    """Ann, on another server of the same store."""
    with serving_in_background(store_url) as address, Raw(address, "ann") as raw:
        yield raw


@pytest.fixture
def quick_sweep(monkeypatch):
    monkeypatch.setattr(lookout, "_SWEEP_SECONDS", 0.02)


def test_a_server_neither_reads_nor_refuses_from_an_old_cache(ann, other):
    view = other.tap(ann.create(), "stand h1")
    assert ann.view(view) == view
    view = other.tap(view, "stand f11")
    assert ann.Tap(match_id=view.match_id, tap="pass").view.step == 3  # illegal in its cache
    other.Undo(match_id=view.match_id, taps=3)
    refused("FAILED_PRECONDITION", "ILLEGAL_TAP", ann.Tap, match_id=view.match_id, tap="draw")


def test_after_a_failover_a_seq_may_hold_another_event(ann, other, store_url):
    start = ann.create()
    lost = ann.tap(start, "stand h1")
    cut_log(store_url, start.match_id, keep=start.seq)
    kept = other.tap(start, "stand g1")
    assert kept.seq == lost.seq
    refused("ABORTED", "LOG_GONE", ann.tap, lost, "stand f11")
    refused("ABORTED", "LOG_GONE", next, ann.Watch(match_id=lost.match_id, after=receipt(lost)))
    assert ann.view(start) == kept


@pytest.mark.parametrize("keep", [0, 3])
def test_a_live_watcher_is_told_when_its_log_is_gone(quick_sweep, ann, store_url, keep):
    view = ann.tap(ann.create(), "stand h1")
    stream = ann.watch(view)
    cut_log(store_url, view.match_id, keep)
    refused("ABORTED", "LOG_GONE", next, stream)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data.replace(b"stand h1", b"stand g1"),
        lambda data: data.replace(b'"tap",', b'"shout",'),
        lambda data: data[:20],
    ],
    ids=["changed", "unknown", "cut"],
)
def test_a_damaged_log_is_refused_with_its_seq_and_harms_no_other(ann, other, store_url, damage):
    sound, view = ann.create(), ann.tap(ann.create(), "stand h1", "stand f11")
    edit_log(
        store_url,
        view.match_id,
        lambda rows: [*rows[:3], (damage(rows[3][0]), rows[3][1]), rows[4]],
    )
    assert refused("DATA_LOSS", "DAMAGED_LOG", other.view, view).seq == 4
    assert refused("DATA_LOSS", "DAMAGED_LOG", other.tap, view, "pass").seq == 4
    page = other.ListMatches()
    assert [summary.created.match_id for summary in page.matches] == [sound.match_id]
    assert page.unreadable == [view.match_id]


@pytest.mark.parametrize("lose", ["XDEL", "XTRIM"])
def test_a_cached_match_that_lost_an_entry_does_not_replace_a_good_archive(
    redis_url, tmp_path, lose
):
    archive = tmp_path / "match.jsonl"
    with serving_in_background(redis_url) as address, Raw(address, "ann") as ann:
        match = ann.tap(ann.create(), "stand h1", "stand f11", "pass").match_id
        user = User(tmp_path / "home", RALLYLOG_SERVER=address)
        user("export", match, "-o", archive)
        good, which = archive.read_bytes(), ["3-0"] if lose == "XDEL" else ["MAXLEN", 4]
        with connect(redis_url) as redis:
            assert redis.execute_command(lose, f"rallylog:{{{match}}}:log", *which)
        assert "The log is damaged at event" in user.refused("export", match, "-o", archive)
    assert archive.read_bytes() == good


def test_an_export_checks_what_the_store_has_against_the_cache(ann, store_url):
    view = ann.tap(ann.create(), "stand h1", "stand f11")
    edit_log(store_url, view.match_id, lambda rows: [rows[0], rows[2], rows[1], *rows[3:]])
    assert refused("DATA_LOSS", "DAMAGED_LOG", ann.export, view).seq == 2


async def test_watching_many_matches_cannot_swell_the_cache_and_loses_no_update(store_url):
    store, caller = await open_store(store_url), caller_from("Bearer the-key-of-player-ann")
    small, game = cache.Cache(store, capacity=10), starting.NewGame("pickleball", {})
    watchers = []
    for number in range(20):
        match = (await starting.create(small, starting.Start(caller, str(number)), game)).view.match
        watchers.append(Watcher(small, "", match, None, Detail.TURN, lambda: None))
        await watchers[-1].start()
    assert sum(len(small.table(each.match).log) for each in watchers) <= 15
    for watcher in watchers:
        update = pb.WatchResponse.FromString(await eventually(watcher.next_update))
        assert [event.seq for event in update.events] == [1, 2, 3]
    for watcher in watchers:
        command = playing.Command(caller, "tap", watcher.match)
        await playing.carry_out(small, command, lambda draft: draft.tap("stand h1"))
    for watcher in watchers:
        update = pb.WatchResponse.FromString(await eventually(watcher.next_update))
        assert ([event.seq for event in update.events], update.view.tap) == ([4], "stand h1")
    await small.close()
    await store.close()


async def test_a_small_cache_forgets_a_watched_match_last(store_url):
    store, caller = await open_store(store_url), caller_from("Bearer the-key-of-player-ann")
    small, game = cache.Cache(store, capacity=10), starting.NewGame("pickleball", {})
    ids = []
    for number in range(8):
        started = await starting.create(small, starting.Start(caller, str(number)), game)
        ids.append(started.view.match)
        if number == 0:
            small.watch(small.table(ids[0]), lambda: None)
    assert [len(small.table(match).log) for match in ids] == [3, 0, 0, 0, 0, 0, 3, 3]
    for match in ids:
        command = playing.Command(caller, "tap", match, detail=Detail.TURN)
        answer = await playing.carry_out(small, command, lambda draft: draft.tap("stand h1"))
        assert answer.view.step == 1
    await small.close()
    await store.close()


async def test_a_match_that_shrank_to_its_tip_taps_unloaded_and_loads_for_all_else(store_url):
    store, caller = await open_store(store_url), caller_from("Bearer the-key-of-player-ann")
    small, game = cache.Cache(store, capacity=20), starting.NewGame("pickleball", {})
    numbers = map(str, itertools.count())
    first = (await starting.create(small, starting.Start(caller, "new"), game)).view

    async def shrunk(act, request=None, seen=None):
        """The view after a command, and whether that had to load the log."""
        while not small.table(first.match).tip:
            start = starting.Start(caller, next(numbers))
            other = (await starting.create(small, start, game)).view.match
            await playing.carry_out(small, playing.Command(caller, "r", other), Draft.resign)
        command = playing.Command(caller, request or next(numbers), first.match, seen)
        view = (await playing.carry_out(small, command, act)).view
        return view, bool(small.table(first.match).log)

    def tap(text):
        return lambda draft: draft.tap(text)

    stood, loaded = await shrunk(tap("stand h1"), "stand", playing.Seen(first.seq, first.hash))
    assert (stood.tap, loaded) == ("stand h1", False)
    for text in ("stand f11", "pass", "draw"):
        view, loaded = await shrunk(tap(text))
    assert (view.step, view.by, loaded) == (5, "*", False)
    assert await shrunk(tap("stand h1"), "stand") == (stood, True)
    with pytest.raises(Refusal, match="has changed"):
        await shrunk(tap("draw"), seen=playing.Seen(stood.seq, stood.hash))
    view, loaded = await shrunk(Draft.undo)
    assert (view.step, view.tap, loaded) == (3, "pass", True)
    with pytest.raises(Refusal, match="another command"):
        await shrunk(tap("draw"), "new")
    view, loaded = await shrunk(Draft.resign)
    assert (view.tap, view.result.by, loaded) == ("pass", "resignation", True)
    await small.close()
    await store.close()
