"""A long log comes and goes in slices that let others in, and yet whole or not at all."""

import asyncio
import sqlite3
import sys
from contextlib import closing

import pytest

from rallylog_engine import Unavailable
from rallylog_engine.events import NO_HASH, Entry
from rallylog_server import backups
from rallylog_server.catalogue.clerk import clerk_of
from rallylog_server.stores import open_store, sqlite_logs
from rallylog_server.stores.batching import Batcher
from rallylog_server.stores.slices import SLICE, read_in_slices, weight_of
from rallylog_server.stores.store import read_to_end
from rallylog_server.tally import Timings
from tests.support.redis_processes import Cluster, RedisProcess, connect, running
from tests.support.waiting import eventually


def log_of(name, count=10_000, size=0):
    return [Entry(f"{name}{n}".ljust(size).encode(), f"{name}{n}") for n in range(1, count + 1)]


LONG, HEAVY, SHORT = log_of("long"), log_of("heavy", 400, 10_000), log_of("short", 2)


@pytest.fixture
async def opened():
    stores = []

    async def open_until_the_end(url):
        stores.append(await open_store(url))
        return stores[-1]

    yield open_until_the_end
    for each in stores:
        await each.close()


@pytest.fixture
async def store(opened, store_url):
    return await opened(store_url)


@pytest.fixture
async def other(opened, store_url):
    return await opened(store_url)


def select(url, query):
    with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as db:
        return db.execute(query).fetchall()


def held(url):
    """How many rows or entries the store has, seen or unseen."""
    if url.startswith("sqlite"):
        return select(url, "SELECT count(*) FROM events")[0][0]
    with connect(url) as redis:
        return sum(map(redis.xlen, redis.scan_iter(_type="stream")))


async def under_way(store, url, entries=LONG):
    """An append to "m" that has written its first slice, and has most of them to go."""
    append = asyncio.create_task(store.append("m", 0, NO_HASH, entries, b"first"))
    while held(url) < 2:
        assert not append.done()
        await asyncio.sleep(0)
    assert held(url) < len(entries) / 2
    return append


async def seen(store):
    asks = read_to_end(store, "m", 1), store.length("m"), store.private("m")
    return tuple(await asyncio.gather(*asks))


@pytest.mark.parametrize("entries", [LONG, HEAVY], ids=["many", "large"])
async def test_taps_go_between_the_slices_and_nobody_sees_a_part(store, other, store_url, entries):
    append, woken = await under_way(store, store_url, entries), []
    other.follow("m", lambda *wake: woken.append(wake))
    assert await seen(other) == ([], 0, None)
    assert await store.append("n", 0, NO_HASH, SHORT, b"p")
    assert not append.done()
    await eventually(lambda: woken)
    while not append.done():
        assert await other.length("m") in (0, len(entries))
        assert not await other.read("m", 1, 1) or await other.private("m")
    assert await append
    assert await seen(other) == (entries, len(entries), b"first")
    await eventually(lambda: {("m", len(entries)), ("m", None)} & set(woken))
    assert await other.append("m", len(entries), entries[-1].hash, SHORT)


async def test_a_part_can_be_neither_added_to_nor_deleted(store, other, store_url):
    append = await under_way(store, store_url)
    ends = [(seq, LONG[seq - 1].hash) for seq in range(SLICE, len(LONG), SLICE)]
    assert not any(await asyncio.gather(*(other.append("m", *end, SHORT) for end in ends)))
    assert not any(await asyncio.gather(*(other.delete("m", *end) for end in ends)))
    assert await append
    assert await seen(other) == (LONG, len(LONG), b"first")


@pytest.mark.parametrize("sizes", [(2,), (3_000,), (3_000, 2_000, 3_000)], ids=str)
async def test_of_racing_appends_one_wins_and_the_losers_find_it(store, other, store_url, sizes):
    async def rival(entries):
        won = await other.append("m", 0, NO_HASH, entries, entries[0].data)
        assert await other.length("m")
        return won

    rivals = [log_of(f"rival{n}-", size) for n, size in enumerate(sizes)]
    won = await asyncio.gather(await under_way(store, store_url), *map(rival, rivals))
    assert won.count(True) == 1
    entries, private = [(LONG, b"first"), *((r, r[0].data) for r in rivals)][won.index(True)]
    assert await seen(store) == (entries, len(entries), private)
    assert held(store_url) == len(entries)


async def test_a_long_log_does_not_replace_one_that_is_there(store, store_url):
    await store.append("m", 0, NO_HASH, SHORT, b"p")
    assert not await store.append("m", 0, NO_HASH, HEAVY, b"q")
    assert (await seen(store), held(store_url)) == ((SHORT, 2, b"p"), 2)


async def test_an_append_that_is_given_up_leaves_nothing(store, store_url):
    append = await under_way(store, store_url)
    append.cancel()
    await asyncio.wait([append])
    assert (await seen(store), held(store_url)) == (([], 0, None), 0)


async def test_closing_waits_for_a_long_append(store_url, other):
    store = await open_store(store_url)
    append = await under_way(store, store_url)
    await store.close()
    assert await other.length("m") == len(LONG)
    assert await append


_DIES_HALFWAY = """
import asyncio, os, sys
from rallylog_engine.events import NO_HASH, Entry
from rallylog_server.stores import open_store

class Fatal(list):
    def __getitem__(self, place):
        if place.start >= 1_000:
            os.kill(os.getpid(), 9)
        return super().__getitem__(place)

async def main():
    store = await open_store(sys.argv[1])
    await store.append("m", 0, NO_HASH, Fatal([Entry(b"{}", "h")] * 5_000), b"dead")

asyncio.run(main())
"""


async def kill_a_writer(url):
    writer = await asyncio.create_subprocess_exec(sys.executable, "-c", _DIES_HALFWAY, url)
    assert await writer.wait() == -9
    assert held(url) >= 1_000


async def test_after_a_kill_the_same_id_can_be_stored_at_once(store, store_url, monkeypatch):
    monkeypatch.setattr(sqlite_logs, "_ABANDONED_SECONDS", 1e9)
    await kill_a_writer(store_url)
    assert await seen(store) == ([], 0, None)
    assert await store.append("m", 0, NO_HASH, SHORT, b"p")
    assert await seen(store) == (SHORT, 2, b"p")


async def test_in_redis_what_a_killed_writer_left_expires_and_a_whole_log_does_not(
    opened, redis_url
):
    await kill_a_writer(redis_url)
    await (await opened(redis_url)).append("m", 0, NO_HASH, HEAVY, b"p")
    with connect(redis_url) as redis:
        [staged] = redis.keys("*:staged:*")
        assert 0 < redis.ttl(staged) <= 60
        assert redis.ttl("rallylog:{m}:log") == -1


async def test_in_sqlite_what_a_killed_writer_left_is_cleared(opened, sqlite_url, monkeypatch):
    await kill_a_writer(sqlite_url)
    # Release 1.0.0 takes this row for the log's last event, which no hash chain leads to.
    assert select(sqlite_url, "SELECT max(seq) FROM events") == [(2**62,)]
    monkeypatch.setattr(sqlite_logs, "_ABANDONED_SECONDS", 0)
    await opened(sqlite_url)
    await eventually(lambda: not held(sqlite_url))
    assert select(sqlite_url, "SELECT * FROM listing") == []


async def test_sqlite_deletes_a_long_log_in_slices_but_hides_it_at_once(opened, sqlite_url):
    store = await opened(sqlite_url)
    await store.append("m", 0, NO_HASH, LONG, b"p")
    delete = asyncio.create_task(store.delete("m", len(LONG), LONG[-1].hash))
    while length := await store.length("m"):
        assert length == len(LONG)
    assert await seen(store) == ([], 0, None)
    assert held(sqlite_url) > 0
    assert await store.append("m", 0, NO_HASH, SHORT, b"q")
    assert await delete
    assert (await seen(store), held(sqlite_url)) == ((SHORT, 2, b"q"), 2)


async def test_redis_running_out_of_memory_halfway_keeps_nothing(opened):
    with RedisProcess("maxmemory 4mb") as redis:
        store = await opened(redis.url)
        with pytest.raises(Unavailable, match="maxmemory"):
            await store.append("m", 0, NO_HASH, HEAVY * 2, b"p")
        assert redis.ask("KEYS", "rallylog:{m}*") == []
        assert redis.ask("INFO", "commandstats")["cmdstat_xadd"]["calls"] > 25
        redis.ask("CONFIG", "SET", "maxmemory", 0)
        assert await store.append("m", 0, NO_HASH, HEAVY * 2, b"p")


async def test_a_log_that_lost_slices_as_in_a_failover_is_not_stored(opened, redis_url):
    store = await opened(redis_url)
    append = await under_way(store, redis_url)
    with connect(redis_url) as redis:
        redis.xtrim(*redis.keys("*:staged:*"), maxlen=1, approximate=False)
    with pytest.raises(Unavailable, match="Send it again"):
        await append
    assert (await seen(store), held(redis_url)) == (([], 0, None), 0)


async def test_a_long_append_follows_its_slot_to_another_node(opened):
    with running(Cluster) as cluster:
        store, source = await opened(cluster.url), cluster.owner_of("m")
        append = await under_way(store, source.url)
        with cluster.resharding("m") as move_a_key:
            assert move_a_key()
            for _ in range(3):  # Slices go on meanwhile, in the same batches.
                await store.index("item", ["term"])
        assert await append
        assert await seen(store) == (LONG, len(LONG), b"first")
        assert await store.size() > 2 * source.ask("INFO", "memory")["used_memory_startup"]


async def test_medium_jobs_do_not_add_up_to_a_long_batch_and_light_ones_go_first():
    batches = []

    async def run(jobs):
        batches.append(jobs)
        return jobs

    batcher, weights = Batcher(run, Timings()), [200, 200, 200, 9_000, 200, 1, 3]
    assert await asyncio.gather(*(batcher.submit(w, w) for w in weights)) == weights
    assert batches == [[1, 3, 200, 200], [200], [9_000], [200]]


async def test_a_tap_overtakes_many_medium_appends_and_reads(store):
    matches, medium = [f"m{n}" for n in range(20)], LONG[:400]
    appends = [asyncio.create_task(store.append(m, 0, NO_HASH, medium, b"p")) for m in matches]
    await asyncio.sleep(0)
    assert await store.append("n", 0, NO_HASH, SHORT, b"p")
    assert not appends[-1].done()
    assert all(await asyncio.gather(*appends))
    reads = [asyncio.create_task(store.read(m, 1, 2_000)) for m in matches]
    await reads[0]
    assert await store.read("n", 1, 2_000) == SHORT
    assert not reads[-1].done()
    assert await asyncio.gather(*reads) == [medium] * len(matches)


@pytest.mark.parametrize("entries", [LONG, HEAVY], ids=["many", "large"])
@pytest.mark.parametrize("count", [0, 1, 8, 9, 71, 399, 20_000])
async def test_a_read_takes_a_slice_at_a_time(entries, count):
    async def read(seq, count, weight):
        found = entries[seq - 1 : seq - 1 + count]
        assert weight_of(found) <= SLICE
        return found

    assert await read_in_slices(read, 2, count) == entries[1 : 1 + count]


async def test_a_log_that_is_deleted_between_two_slices_of_a_read_is_not_a_shorter_log():
    stored = list(LONG)

    async def read_and_delete(seq, count, weight):
        found = stored[seq - 1 : seq - 1 + count]
        stored.clear()
        return found

    assert await read_in_slices(read_and_delete, 1, 2_000) == []


async def test_restore_adds_to_a_log_in_slices_of_whole_commands(
    ann, store, opened, tmp_path, monkeypatch
):
    view = ann.tap(ann.create(), "stand h1", "stand f11", "pass", "draw")
    saved = (await backups.copy_of(store, view.match_id)).verified("The copy")
    entries, requests = list(saved.log.entries()), [each.event.request for each in saved.log]
    target = await opened(f"sqlite:///{tmp_path}/target.db")
    await target.append(view.match_id, 0, NO_HASH, entries[:3], saved.private.encode())
    append, slices = target.append, []

    async def note_and_append(match, seq, last_hash, piece):
        slices.append(requests[seq : seq + len(piece)])
        return await append(match, seq, last_hash, piece)

    monkeypatch.setattr(target, "append", note_and_append)
    monkeypatch.setattr(backups, "SLICE", 1)
    async with clerk_of(target) as clerk:
        assert await backups.restore(clerk, saved) == "restored"
    assert await read_to_end(target, view.match_id, 1) == entries
    assert [(len(piece), len(set(piece))) for piece in slices] == [(1, 1), (1, 1), (1, 1), (2, 1)]
