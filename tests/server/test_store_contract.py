"""What the service needs of a store, asked of both. `other` is a second server's connection."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from rallylog_engine.events import NO_HASH, Entry
from rallylog_server.stores import open_store
from tests.support.redis_processes import connect
from tests.support.waiting import eventually


@pytest.fixture
async def store(store_url):
    opened = await open_store(store_url)
    yield opened
    await opened.close()


@pytest.fixture
async def other(store_url):
    opened = await open_store(store_url)
    yield opened
    await opened.close()


def entries(*names):
    return [Entry(f'{{"é早":"{name}"}}'.encode(), f"hash of {name}") for name in names]


async def test_a_log_reads_back_byte_for_byte_from_any_seq(store, other):
    assert await store.append("m", 0, NO_HASH, entries("a", "b"), b"private")
    assert await store.append("m", 2, "hash of b", entries("c"))
    assert await other.read("m", 1, 10) == entries("a", "b", "c")
    assert await other.read("m", 2, 1) == entries("b")
    assert await other.read("m", 4, 10) == []
    assert await other.private("m") == b"private"


async def test_an_append_with_no_future_calls_back_later_with_its_own_answer(store, other):
    await store.append("m", 0, NO_HASH, entries("a"), b"private")
    answers = []
    for name in "bc":
        store.append_soon("m", 1, "hash of a", entries(name), answers.append)
    assert not answers
    await eventually(lambda: len(answers) == 2)
    assert answers == [True, False]
    assert await other.read("m", 1, 10) == entries("a", "b")


async def test_an_unknown_match_is_empty(store):
    assert (await store.read("m", 1, 10), await store.private("m")) == ([], None)


@pytest.mark.parametrize(
    ("seq", "last_hash"),
    [(0, NO_HASH), (1, "hash of a"), (2, "hash of x"), (1, "hash of b"), (3, "hash of b")],
)
async def test_an_append_needs_the_last_seq_and_hash_or_changes_nothing(store, seq, last_hash):
    await store.append("m", 0, NO_HASH, entries("a", "b"), b"first")
    assert not await store.append("m", seq, last_hash, entries("x", "y"), b"second")
    assert (await store.read("m", 1, 10), await store.private("m")) == (entries("a", "b"), b"first")


async def test_a_log_cannot_begin_in_the_middle(store):
    assert not await store.append("m", 2, "hash of b", entries("c"), b"private")
    assert (await store.read("m", 1, 10), await store.private("m")) == ([], None)


async def test_of_racing_appends_exactly_one_wins_with_its_private_record(store, other):
    racers = [(each, str(n)) for n, each in enumerate([store, other] * 10)]
    won = await asyncio.gather(
        *(each.append("m", 0, NO_HASH, entries(n, n), n.encode()) for each, n in racers)
    )
    assert won.count(True) == 1
    winner = str(won.index(True))
    assert await store.read("m", 1, 10) == entries(winner, winner)
    assert await store.private("m") == winner.encode()


async def test_in_a_batch_across_matches_each_append_gets_its_own_answer(store):
    matches = [f"m{n}" for n in range(1200)]
    won = await asyncio.gather(
        *(store.append(m, n % 2, NO_HASH, entries(m), b"p") for n, m in enumerate(matches))
    )
    assert won == [True, False] * 600
    logs = await asyncio.gather(*(store.read(m, 1, 5) for m in matches))
    assert logs == [entries(m) if is_in else [] for m, is_in in zip(matches, won, strict=True)]


async def test_a_long_append_keeps_its_order(store):
    long = entries(*map(str, range(12_000)))
    assert await store.append("m", 0, NO_HASH, long, b"p")
    assert await store.read("m", 1, 20_000) == long


async def test_an_append_whose_caller_gave_up_is_whole_and_harms_no_other(store):
    given_up, kept = (
        asyncio.create_task(store.append(m, 0, NO_HASH, entries("a", "b"), b"p")) for m in "mn"
    )
    await asyncio.sleep(0)
    given_up.cancel()
    assert await kept
    assert await store.read("m", 1, 10) == entries("a", "b")


async def test_a_follower_is_woken_by_anothers_appends_until_it_unfollows(store, other):
    woken = []
    for match in "mn":
        store.follow(match, lambda *wake: woken.append(wake))
    await eventually(lambda: ("m", None) in woken and ("n", None) in woken)
    await other.append("m", 0, NO_HASH, entries("a", "b"), b"p")
    await eventually(lambda: ("m", 2) in woken)

    store.unfollow("m")
    await other.append("m", 2, "hash of b", entries("c"))
    await other.append("n", 0, NO_HASH, entries("a"), b"p")
    await eventually(lambda: ("n", 1) in woken)
    assert ("m", 3) not in woken


async def test_items_are_found_by_term_in_falling_order(store, other):
    for item in ("2", "1", "3", "2"):
        await store.index(item, ["all", f"only {item}"])
    assert await other.find("all", None, 10) == ["3", "2", "1"]
    assert await other.find("all", "3", 1) == ["2"]
    assert await other.find("only 1", None, 10) == ["1"]
    assert await other.find("none", None, 10) == []
    await store.unindex("2", ["all", "none"])
    assert await other.find("all", None, 10) == ["3", "1"]


async def test_delete_removes_one_log_and_its_private_record(store):
    for match in "mn":
        await store.append(match, 0, NO_HASH, entries("a"), b"p")
    assert not await store.delete("m", 1, "hash of b")
    assert await store.delete("m", 1, "hash of a")
    assert (await store.read("m", 1, 10), await store.private("m")) == ([], None)
    assert await store.read("n", 1, 10) == entries("a")
    assert await store.append("m", 0, NO_HASH, entries("b"), b"q")


async def test_the_length_is_the_last_seq(store, other):
    assert await other.length("m") == 0
    await store.append("m", 0, NO_HASH, entries("a", "b"), b"p")
    await store.append("m", 2, "hash of b", entries("c"))
    assert (await other.length("m"), await other.length("n")) == (3, 0)


async def test_servers_share_each_accounts_count_for_the_day(store, other):
    assert await store.count_stored("2026-12-26", {"ann": 5, "bob": 0}) == {"ann": 5, "bob": 0}
    await asyncio.gather(
        *(s.count_stored("2026-12-26", {"bob": 2**32}) for s in [store, other] * 4)
    )
    assert await other.count_stored("2026-12-26", {"ann": 0, "bob": 1}) == {
        "ann": 5,
        "bob": 2**35 + 1,
    }
    assert await other.count_stored("2026-12-27", {"ann": 1}) == {"ann": 1}


async def test_old_counts_vanish(store, store_url):
    await store.count_stored("2026-12-24", {"ann": 5})
    if store_url.startswith("redis"):
        with connect(store_url) as redis:
            assert 24 * 3600 < redis.ttl("rallylog:stored:2026-12-24:ann") <= 2 * 24 * 3600
    else:
        await store.count_stored("2026-12-26", {"bob": 1})
        assert await store.count_stored("2026-12-24", {"ann": 0}) == {"ann": 0}


async def test_the_size_follows_what_is_stored(store, other):
    heavy = [Entry(b"x" * 10_000, "h")] * 1_000
    empty = await other.size()
    await store.append("m", 0, NO_HASH, heavy, b"p")
    assert 8e6 < await other.size() - empty < 60e6
    await store.delete("m", 1_000, "h")
    async with asyncio.timeout(30):
        while await other.size() - empty > 5e6:
            await other.try_writing()  # Redis frees it in the background.


@pytest.mark.parametrize(("rule", "tells"), [("-@dangerous", True), ("-memory", False)])
async def test_redis_tells_its_size_unless_that_is_forbidden(redis_url, rule, tells):
    with connect(redis_url) as redis:
        redis.execute_command(f"ACL SETUSER sizer reset on >hunter2 ~rallylog:* &* +@all {rule}")
        store = await open_store(redis_url.replace("//", "//sizer:hunter2@"))
        size = await store.size()
        await store.close()
        redis.acl_deluser("sizer")
    assert size > 100_000 if tells else size is None


async def test_the_time_is_utc_and_advances(store):
    first = store.now()
    assert first.utcoffset() == timedelta(0)
    assert abs(first - datetime.now(UTC)) < timedelta(minutes=30)
    await eventually(lambda: store.now() > first)


async def test_closing_waits_for_appends_that_were_begun(store_url, other):
    store = await open_store(store_url)
    append = asyncio.create_task(store.append("m", 0, NO_HASH, entries("a"), b"p"))
    await asyncio.sleep(0)
    await store.close()
    assert await other.read("m", 1, 10) == entries("a")
    assert await append
