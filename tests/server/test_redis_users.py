"""The users that docs/stores.md gives are enough, and a server says what a lesser one hides."""

import re
from pathlib import Path

import pytest
from structlog.testing import capture_logs

from rallylog_client import Client
from rallylog_engine import Unavailable
from rallylog_engine.events import NO_HASH, Entry
from rallylog_server import serving_in_background
from rallylog_server.stores import open_store
from rallylog_server.stores import redis as redis_store
from rallylog_server.stores.slices import is_long
from tests.support.redis_processes import Cluster, RedisProcess, Sentinel, running
from tests.support.waiting import eventually

MANUAL = Path(__file__).parents[2] / "docs" / "stores.md"
LOGIN = "rallylog:PASSWORD@"
LONG_LOG = [Entry(b"{}", "h")] * 5_000


def documented(user):
    """The words of the command that makes that user."""
    return re.search(rf"ACL SETUSER {user} [^`]*", MANUAL.read_text())[0].split()


def refusals_by(redis):
    """Even those that the store passed over. The user `default` is the test itself."""
    return [entry for entry in redis.ask("ACL", "LOG") if b"default" not in entry]


def warnings_in(logs):
    return [entry["event"] for entry in logs if entry["log_level"] == "warning"]


async def use_every_call(url):
    assert is_long(LONG_LOG)
    store, other, woken = await open_store(url), await open_store(url), []
    other.follow("m", lambda *wake: woken.append(wake))
    await eventually(lambda: woken)
    assert await store.append("m", 0, NO_HASH, [Entry(b"{}", "h")], b"p")
    await eventually(lambda: ("m", 1) in woken)
    assert await store.confirm("m", 1, "h")
    assert await store.read("m", 1, 9)
    assert await store.private("m")
    await store.index("m", ["term"])
    assert await store.find("term", None, 9) == ["m"]
    assert await store.find_after("term", "", 9) == ["m"]
    [head] = await store.cells("feed", ["head"], durable=True)
    assert await store.commit(head, {"feed": {"head": b"{}"}, "catalogue": {"a": b"1"}}, clear=True)
    await store.unindex("m", ["term"])
    assert await store.length("m") == 1
    assert await store.count_stored("2026-01-01", {"ann": 5, "bob": 0}) == {"ann": 5, "bob": 0}
    assert await store.size()
    assert await store.append("long", 0, NO_HASH, LONG_LOG, b"p")
    await store.try_writing()
    assert await store.delete("m", 1, "h", b"marker")
    await store.close()
    await other.close()


async def test_the_documented_user_is_refused_nothing():
    with RedisProcess() as redis, RedisProcess() as replica:
        replica.follow(redis)
        redis.ask(*documented("rallylog"))
        url = f"redis://{LOGIN}{redis.address}/1?replicas=1"
        with capture_logs() as logs, serving_in_background(url) as address, Client(address) as ann:
            view = ann.tap(ann.create("pickleball").view, "stand h1")
            assert [each.match for each in ann.matches()] == [view.match]
            await use_every_call(url)
        assert warnings_in(logs) == []
        assert refusals_by(redis) == []


async def test_the_documented_user_is_refused_nothing_in_a_cluster():
    with running(Cluster) as cluster:
        for node in cluster.nodes:
            node.ask(*documented("rallylog"))
        url = cluster.url.replace("//", f"//{LOGIN}")
        await use_every_call(url)
        store = await open_store(url)
        with cluster.resharding("m"):
            assert await store.read("m", 1, 9) == []
        await store.close()
        assert [refusals_by(node) for node in cluster.nodes] == [[], [], []]


async def test_sentinels_are_asked_as_the_documented_user():
    with RedisProcess() as redis, Sentinel(f"sentinel monitor g 127.0.0.1 {redis.port} 1") as one:
        redis.ask(*documented("rallylog"))
        one.ask(*documented("rallylog-sentinel"))
        one.ask("ACL", "SETUSER", "default", "-@all", "+acl")
        login = "sentinel_username=rallylog-sentinel&sentinel_password=PASSWORD"
        await use_every_call(f"redis+sentinel://{LOGIN}{one.address}/g?replicas=0&{login}")
        assert refusals_by(one) == refusals_by(redis) == []


def test_every_command_in_a_script_or_sent_for_a_key_is_documented():
    """This covers the branches that no run above takes."""
    source = "".join(path.read_text() for path in Path(redis_store.__file__).parent.glob("*.py"))
    sent = re.findall(r"""(?:redis\.p?call|\._read|\._write)\(\s*["']([A-Z]+)""", source)
    assert {"XADD", "ZADD"} <= set(sent)
    assert {f"+{command.lower()}" for command in sent} <= set(documented("rallylog"))


async def warnings_for(redis, rules):
    redis.ask("ACL", "SETUSER", "rallylog", "reset", "on", ">PASSWORD", "~*", "&*", *rules.split())
    with capture_logs() as logs:
        await (await open_store(f"redis://{LOGIN}{redis.address}")).close()
    return warnings_in(logs)


async def test_each_check_that_a_user_may_not_make_is_named():
    with RedisProcess("maxmemory-policy allkeys-lru") as redis:
        eviction, durability, replicas = await warnings_for(redis, "+@all -@dangerous")
        assert "eviction policy could not be checked" in eviction
        assert "`+info`" in eviction
        assert "may be lost if Redis or its machine crashes" in durability
        assert "replicas could not be checked" in replicas
        for remedy in ("+info", "+config|get"):
            with pytest.raises(Unavailable, match="allkeys-lru"):
                await warnings_for(redis, f"+@all -@dangerous {remedy}")


async def test_a_redis_that_hides_its_mode_is_warned_of():
    with RedisProcess('rename-command HELLO ""') as redis:
        assert "Cluster could not be checked" in str(await warnings_for(redis, "+@all -info"))


async def test_a_user_who_may_not_ask_the_time_is_told_so():
    with RedisProcess() as redis, pytest.raises(Unavailable, match="'time'"):
        await warnings_for(redis, "+@all -time")
