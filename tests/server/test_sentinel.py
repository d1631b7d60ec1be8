"""Moments around a failover that are too short for tests/faults to hit often."""

import asyncio
from contextlib import ExitStack, asynccontextmanager

import pytest

from rallylog_engine import Unavailable
from rallylog_engine.events import NO_HASH, Entry
from rallylog_server.stores import open_store
from rallylog_server.stores.redis import primaries
from rallylog_server.stores.redis.urls import RedisUrl
from tests.support.redis_processes import RedisProcess, Sentinel, UnderSentinel, running
from tests.support.waiting import until


@asynccontextmanager
async def closing(thing):
    try:
        yield thing
    finally:
        await thing.close()


def create(store, match):
    return store.append(match, 0, NO_HASH, [Entry(b"{}", "h")], b"p")


def promote(replica):
    """A planned failover's first step. The other replica follows the old primary a while yet."""
    replica.ask("REPLICAOF", "NO", "ONE")


async def test_a_replica_that_is_promoted_as_soon_as_it_is_back_is_waited_for(monkeypatch):
    monkeypatch.setitem(primaries._SECONDS_BETWEEN_LOOKS, "sentinel", 3600)
    with running(UnderSentinel) as redis:
        returning = redis.nodes[1]
        returning.kill()
        until(lambda: "s_down" in redis.report_on(returning)["flags"])
        async with closing(await open_store(redis.url)) as store:
            assert await create(store, "while it is away")
            returning.start()
            until(redis.sentinels_know_everyone)
            promote(returning)
            with pytest.raises(Unavailable, match="replicas"):
                await create(store, "m")


async def test_with_a_replica_away_no_write_counts_once_a_failover_has_begun():
    with running(UnderSentinel) as redis:
        (_, heir, away), sentinel = redis.nodes, redis.sentinels[0]
        away.kill()
        until(lambda: "s_down" in redis.report_on(away)["flags"])
        async with closing(await open_store(redis.url)) as store:
            assert await create(store, "before")
            # These hold the failover at its start.
            heir.ask("ACL", "SETUSER", "default", "-slaveof", "-replicaof")
            sentinel.ask("SENTINEL", "SET", "games", "failover-timeout", 600_000)
            until(redis.begin_failover)
            until(lambda: "promoted" in redis.report_on(heir)["flags"])
            with pytest.raises(Unavailable, match="changed its primary"):
                await create(store, "after")


async def test_a_replica_that_is_never_promoted_does_not_stand_in_for_one_that_is():
    with running(UnderSentinel) as redis:
        _, heir, spare = redis.nodes
        spare.ask("CONFIG", "SET", "replica-priority", 0)
        until(lambda: redis.report_on(spare)["slave-priority"] == 0)
        async with closing(await open_store(redis.url)) as store:
            assert await create(store, "before")
            promote(heir)
            with pytest.raises(Unavailable, match="2 replicas"):
                await create(store, "after")


async def test_look_ups_at_once_forget_no_sentinel():
    with RedisProcess() as redis, ExitStack() as stack:
        watch = f"sentinel monitor games 127.0.0.1 {redis.port} 1"
        first, second = (stack.enter_context(Sentinel(watch)) for _ in range(2))
        url = RedisUrl.parse(f"redis+sentinel://{first.address},{second.address}/games")
        async with closing(primaries.Primaries(url)) as found:
            first.kill()
            await asyncio.gather(found.look_up(), found.look_up())
            first.start()
            second.kill()
            assert await found.look_up() == [("127.0.0.1", redis.port)]
