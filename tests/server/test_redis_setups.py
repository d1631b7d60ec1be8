"""Redis behind TLS, with replicas, under Sentinel and as a Cluster. tests/faults breaks them."""

import asyncio
from contextlib import ExitStack

import psutil
import pytest
from redis.asyncio import Redis
from structlog.testing import capture_logs

from rallylog_client import Client
from rallylog_engine import Refusal, Unavailable
from rallylog_engine.events import NO_HASH, Entry
from rallylog_server import serving_in_background
from rallylog_server.stores import open_store, without_password
from rallylog_server.stores.redis import pipeline
from rallylog_server.stores.redis.urls import RedisUrl
from tests.support.certificates import certificates
from tests.support.raw import Raw, kinds, refused, request
from tests.support.redis_processes import (
    SLOTS,
    Cluster,
    ClusterNode,
    RedisProcess,
    Sentinel,
    running,
)
from tests.support.waiting import free_port, until


@pytest.mark.parametrize(
    ("url", "nodes", "service", "replicas", "db"),
    [
        ("redis://a", [("a", 6379)], "", 0, None),
        ("rediss://u:p%40@[::1]:7/3?replicas=2", [("::1", 7)], "", 2, 3),
        ("redis+sentinel://:p@a,b:2/Games/4", [("a", 26379), ("b", 2)], "Games", 1, 4),
        ("redis+sentinel://a/g?replicas=0&sentinel_password=p", [("a", 26379)], "g", 0, None),
        ("redis://a?password=p@b", [("a", 6379)], "", 0, None),
        ("rediss+cluster://a:1,b:2/", [("a", 1), ("b", 2)], "", 0, None),
    ],
)
def test_urls(url, nodes, service, replicas, db):
    parsed = RedisUrl.parse(url)
    assert (list(parsed.nodes), parsed.service, parsed.replicas) == (nodes, service, replicas)
    assert parsed.options.get("db") == db


@pytest.mark.parametrize(
    "url",
    [
        "redis://:hunter2@a,b",
        "redis://:hunter2@a/games",
        "redis://:hunter2/x@a",
        "redis://a?replicas=-1&password=hunter2",
        "redis+sentinel://a?sentinel_password=hunter2",
        "redis+ring://:hunter2@a",
        "redis+sentinel://a?sentinel_password=p@hunter2",
        "redis://app:12#hunter2@a",
        "redis://app:12?hunter2@a",
        "rediss://:hunter2@a?ssl_cert_reqs=REQUIRED",
    ],
)
def test_a_bad_url_is_refused_without_its_password(url):
    with pytest.raises(Refusal, match="not a Redis URL") as refusal:
        RedisUrl.parse(url)
    assert "hunter2" not in refusal.value.message + without_password(url)


async def test_redis_behind_tls(tmp_path):
    tls, port = certificates(tmp_path), free_port()
    with RedisProcess(*tls_settings(tls, port)):
        with pytest.raises(Unavailable, match="certificate"):
            await open_store(f"rediss://127.0.0.1:{port}")
        store = await open_store(f"rediss://127.0.0.1:{port}?ssl_ca_certs={tls.ca}")
        assert await store.append("m", 0, NO_HASH, [Entry(b"{}", "h")], b"p")
        await store.close()


def tls_settings(tls, port):
    files = f"tls-cert-file {tls.cert}", f"tls-key-file {tls.key}", f"tls-ca-cert-file {tls.ca}"
    return f"tls-port {port}", *files, "tls-auth-clients no", "tls-replication yes"


async def check_it_needs_each_password(url, *passwords):
    for password in passwords:
        with pytest.raises(Unavailable) as refusal:
            await open_store(url.replace(password, "hunter2"))
        assert "hunter2" not in refusal.value.message
        assert "password" in refusal.value.message.rpartition(".pem")[2]
    store = await open_store(url)
    assert await store.append("m", 0, NO_HASH, [Entry(b"{}", "h")], b"p")
    await store.close()


async def test_sentinel_behind_tls_with_passwords(tmp_path):
    tls, port, watching = certificates(tmp_path), free_port(), free_port()
    watch = f"sentinel monitor games 127.0.0.1 {port} 1", "sentinel auth-pass games first"
    with (
        RedisProcess(*tls_settings(tls, port), "requirepass first"),
        Sentinel(*tls_settings(tls, watching), "requirepass second", *watch),
    ):
        query = f"replicas=0&sentinel_password=second&ssl_ca_certs={tls.ca}"
        url = f"rediss+sentinel://:first@127.0.0.1:{watching}/games?{query}"
        await check_it_needs_each_password(url, "first", "second")


async def test_a_cluster_behind_tls_with_a_password(tmp_path):
    tls, port = certificates(tmp_path), free_port()
    with ClusterNode(*tls_settings(tls, port), "tls-cluster yes") as node:
        node.ask("CLUSTER", "ADDSLOTSRANGE", 0, SLOTS - 1)
        until(node.sees_cluster_whole)
        node.ask("CONFIG", "SET", "requirepass", "first")
        url = f"rediss+cluster://:first@127.0.0.1:{port}?ssl_ca_certs={tls.ca}"
        await check_it_needs_each_password(url, "first")


def test_a_match_goes_on_when_a_cluster_promotes_a_replica():
    with running(Cluster) as cluster, ExitStack() as stack:
        url = f"{cluster.url}?replicas=1"
        replicas = {node: cluster.add_replica(stack, node) for node in cluster.nodes}
        with serving_in_background(url) as address, Client(address, patience=None) as ann:
            view = ann.tap(ann.create("pickleball").view, "stand h1")
            lost = cluster.owner_of(f"{{{view.match}}}")
            lost.kill()
            until(lambda: replicas[lost].ask("ROLE")[0] == b"master")
            lost.start()  # as the replica that the next tap must reach
            assert ann.tap(view, "stand f11").step == 2


def test_nothing_is_answered_before_a_replica_has_it_not_even_a_repeat():
    with RedisProcess() as primary, RedisProcess(f"replicaof 127.0.0.1 {primary.port}") as replica:
        until(lambda: primary.ask("WAIT", 1, 100))
        with capture_logs() as logs, serving_in_background(primary.url):
            assert "Add `?replicas=1`" in str(logs)
        with (
            serving_in_background(f"{primary.url}?replicas=1") as address,
            Raw(address, "a") as ann,
        ):
            view = ann.create()
            tap = request("Tap", match_id=view.match_id, tap="stand h1")
            replica.kill()
            for _ in range(2):
                refusal = refused("UNAVAILABLE", "UNAVAILABLE", ann.send, "Tap", tap)
                assert "1 replica" in refusal.message
                assert ann.view(view).step == 1  # The primary has it all the same.
            # Nor is a refusal: this primary might have been replaced.
            refused("UNAVAILABLE", "UNAVAILABLE", ann.tap, view, "stand g1")
            replica.start()
            until(lambda: primary.ask("WAIT", 1, 100))
            assert kinds(ann.send("Tap", tap).events) == ["tapped"]
            assert replica.ask("XLEN", f"rallylog:{{{view.match_id}}}:log") == view.seq + 1


async def test_a_cluster_spreads_matches_and_serves_those_of_live_nodes():
    with running(Cluster) as cluster:
        await check_it_is_refused_as_a_cluster(cluster.nodes[0])
        store, matches = await open_store(cluster.url), [f"m{n}" for n in range(60)]
        appends = (store.append(m, 0, NO_HASH, [Entry(b"{}", m)], b"p") for m in matches)
        assert all(await asyncio.gather(*appends))
        await store.try_writing()
        dead = cluster.nodes[0]
        dead.kill()
        logs = await asyncio.gather(*(store.read(m, 1, 9) for m in matches), return_exceptions=True)
        lost = [cluster.owner_of(f"{{{m}}}") is dead for m in matches]
        assert [isinstance(log, Unavailable) for log in logs] == lost
        assert 0 < sum(lost) < len(matches)
        with pytest.raises(Unavailable):
            await store.try_writing()
        await store.close()


async def check_it_is_refused_as_a_cluster(node):
    with pytest.raises(Unavailable, match=r"Begin its URL redis\+cluster://"):
        await open_store(node.url)


@pytest.mark.parametrize("hidden", ["INFO", "HELLO"])
async def test_a_cluster_node_is_known_by_either_command(hidden):
    with ClusterNode(f'rename-command {hidden} ""') as node:
        await check_it_is_refused_as_a_cluster(node)


async def test_a_cluster_node_is_known_by_valkeys_name_for_the_mode(monkeypatch):
    info = Redis.info

    async def as_valkey_words_it(redis):
        fields = await info(redis)
        return {name.replace("redis_mode", "server_mode"): fields[name] for name in fields}

    monkeypatch.setattr(Redis, "info", as_valkey_words_it)
    with ClusterNode('rename-command HELLO ""') as node:
        await check_it_is_refused_as_a_cluster(node)


async def test_a_cluster_that_names_no_hosts_is_followed_on_the_same_host(monkeypatch):
    hosts, connection_to = set(), RedisUrl.connection_to

    def noting_the_host(url, node):
        hosts.add(node[0])  # An empty one may well reach loopback too.
        return connection_to(url, node)

    monkeypatch.setattr(RedisUrl, "connection_to", noting_the_host)
    with running(Cluster, "cluster-preferred-endpoint-type unknown-endpoint") as cluster:
        store = await open_store(cluster.url)
        with cluster.resharding("m"):  # ASK
            assert await store.read("m", 1, 9) == []
        assert await store.append("m", 0, NO_HASH, [Entry(b"{}", "h")], b"p")  # MOVED
        assert hosts == {"127.0.0.1"}
        await store.close()


async def test_a_cluster_node_that_lacks_the_host_name_it_should_go_by_is_named():
    with ClusterNode("cluster-preferred-endpoint-type hostname") as node:
        node.ask("CLUSTER", "ADDSLOTSRANGE", 0, SLOTS - 1)
        with pytest.raises(Unavailable, match=f"port {node.port} .* `cluster-announce-hostname`"):
            await open_store(f"redis+cluster://{node.address}")


async def test_a_hung_node_fails_only_its_own_share_of_a_batch(monkeypatch):
    monkeypatch.setattr(pipeline, "_ANSWER_SECONDS", 1.5)
    with running(Cluster) as cluster:
        store, matches = await open_store(cluster.url), [f"m{n}" for n in range(20)]
        psutil.Process((hung := cluster.nodes[0]).pid).suspend()
        appends = (store.append(m, 0, NO_HASH, [Entry(b"{}", m)], b"p") for m in matches)
        answers = await asyncio.gather(*appends, return_exceptions=True)
        assert [a is True for a in answers] == [cluster.owner_of(m) is not hung for m in matches]
        await store.close()


async def test_sentinels_that_are_not_there_are_an_error_that_has_no_password():
    with pytest.raises(Unavailable, match="No Sentinel knows a live `games`") as refusal:
        await open_store(
            f"redis+sentinel://127.0.0.1:{free_port()}/games?sentinel_password=hunter2"
        )
    assert "hunter2" not in refusal.value.message
