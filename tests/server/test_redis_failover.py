"""Every connection of a store leaves a primary that has been replaced, though it stays up."""

from contextlib import AsyncExitStack

import psutil
import pytest

from rallylog_engine import Unavailable
from rallylog_engine.events import NO_HASH, Entry
from rallylog_server.stores import open_store
from rallylog_server.stores.redis import primaries, scripts
from tests.faults.proxy import Proxy
from tests.support.redis_processes import Cluster, RedisProcess, Sentinel
from tests.support.waiting import eventually

ENTRIES = [Entry(b"{}", "h")]
NO_INFO = "user default on nopass ~* &* +@all -@dangerous +replicaof"


@pytest.fixture
async def stack():
    async with AsyncExitStack() as opened:
        yield opened


@pytest.fixture
def never_looking(monkeypatch):
    monkeypatch.setitem(primaries._SECONDS_BETWEEN_LOOKS, "single", 3600)


async def opened(stack, url):
    store = await open_store(url)
    stack.push_async_callback(store.close)
    return store


def create(store, match):
    return store.append(match, 0, NO_HASH, ENTRIES, b"p")


async def behind_one_address(stack, *settings):
    """Gives a store, its Redis, another that alone has the match `m`, and the store's proxy."""
    old, new = (stack.enter_context(RedisProcess(*settings)) for _ in range(2))
    proxy = await stack.enter_async_context(Proxy(old.address))
    await create(await opened(stack, new.url), "m")
    return await opened(stack, f"redis://{proxy.address}"), old, new, proxy


async def listening(store, match):
    """Gives the list that the match's wake-ups are added to."""
    woken = []
    store.follow(match, lambda *wake: woken.append(wake))
    await eventually(lambda: woken)
    return woken


def listeners(redis):
    return redis.ask("PUBSUB", "NUMSUB", "rallylog:appended")[1]


def hang(redis):
    psutil.Process(redis.pid).suspend()


@pytest.mark.parametrize(
    ("befall", "settings"),
    [
        (RedisProcess.follow_nobody, []),
        (RedisProcess.follow_nobody, [NO_INFO]),
        (RedisProcess.follow_nobody, ["replica-serve-stale-data no"]),
        (hang, [NO_INFO]),
        (lambda redis: None, []),
    ],
    ids=["stale", "stale, without INFO", "refusing reads", "hung", "still a primary"],
)
async def test_a_store_that_only_reads_and_watches_follows_the_address(stack, befall, settings):
    store, old, new, proxy = await behind_one_address(stack, *settings)
    woken = await listening(store, "n")
    befall(old)
    proxy.lead_to(new.address)
    await eventually(lambda: listeners(new))
    assert await store.read("m", 1, 9) == ENTRIES
    await create(await opened(stack, new.url), "n")
    await eventually(lambda: ("n", 1) in woken)


async def test_once_health_can_write_again_reads_come_from_the_same_redis(stack, never_looking):
    store, old, new, proxy = await behind_one_address(stack, NO_INFO)
    old.follow_nobody()
    proxy.lead_to(new.address)
    with pytest.raises(Unavailable, match="read only"):
        await store.try_writing()
    await store.try_writing()
    assert await store.read("m", 1, 9) == ENTRIES


async def test_a_connection_that_is_first_opened_after_the_move_takes_the_others_along(
    stack, never_looking
):
    store, old, new, proxy = await behind_one_address(stack)
    old.follow_nobody()
    proxy.lead_to(new.address)
    assert await create(store, "n")
    assert await store.read("n", 1, 9) == ENTRIES


async def test_readonly_is_heard_inside_a_scripts_error(stack, never_looking, monkeypatch):
    as_redis_6_words_it = b"""
    local refusal = redis.pcall('SET', KEYS[2], '').err
    return redis.error_reply('ERR Error running script: @user_script: 1: -' .. refusal)
    """
    monkeypatch.setattr(scripts, "DELETE", as_redis_6_words_it)
    store, old, new, proxy = await behind_one_address(stack)
    old.follow_nobody()
    proxy.lead_to(new.address)
    with pytest.raises(Unavailable):
        await store.delete("m", 1, "h")
    assert await store.read("m", 1, 9) == ENTRIES


async def test_an_address_that_stays_costs_no_connection(stack, monkeypatch):
    monkeypatch.setitem(primaries._SECONDS_BETWEEN_LOOKS, "single", 0.01)
    redis = stack.enter_context(RedisProcess())
    store = await opened(stack, redis.url)
    woken = await listening(store, "m")
    await eventually(lambda: redis.ask("INFO", "commandstats")["cmdstat_hello"]["calls"] > 200)
    assert woken == [("m", None)]


async def test_a_follower_leaves_a_primary_that_sentinel_has_replaced(stack):
    old, new = (stack.enter_context(RedisProcess()) for _ in range(2))
    sentinel = stack.enter_context(Sentinel(f"sentinel monitor games 127.0.0.1 {old.port} 1"))
    store = await opened(stack, f"redis+sentinel://{sentinel.address}/games?replicas=0")
    await listening(store, "m")
    sentinel.ask("SENTINEL", "REMOVE", "games")
    sentinel.ask("SENTINEL", "MONITOR", "games", "127.0.0.1", new.port, 1)
    await eventually(lambda: listeners(new) and not listeners(old))


async def test_a_follower_leaves_a_hung_cluster_node_once_it_is_replaced(stack, monkeypatch):
    monkeypatch.setitem(primaries._SECONDS_BETWEEN_LOOKS, "cluster", 0.1)
    cluster = Cluster(stack)
    replica = cluster.add_replica(stack, cluster.nodes[0])
    store = await opened(stack, cluster.url)
    await listening(store, "m")
    hang(cluster.nodes[0])
    replica.ask("CLUSTER", "FAILOVER", "TAKEOVER")
    await eventually(lambda: listeners(replica))
