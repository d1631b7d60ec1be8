"""A store that will not write: writes are refused, reads go on, health says so, and it recovers."""

import resource
import sys
from contextlib import contextmanager

import grpc
import psutil
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from tests.support.processes import ServerProcess
from tests.support.raw import Raw, health_of, kinds, refused, request
from tests.support.redis_processes import RedisProcess
from tests.support.waiting import free_port, until

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")


@contextmanager
def disk_full(pid):
    """Every write to a file of that process fails, past the file's first 1,000 bytes."""
    process = psutil.Process(pid)
    before = process.rlimit(resource.RLIMIT_FSIZE)
    process.rlimit(resource.RLIMIT_FSIZE, (1_000, before[1]))
    yield
    if process.status() != psutil.STATUS_ZOMBIE:
        process.rlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def between(redis, begin, end):
    redis.ask(*begin.split())
    yield
    redis.ask(*end.split())


def check_outage(server, outage, cause):
    with Raw(server.address, "ann") as ann:
        view = ann.tap(ann.create(), "stand h1", "stand f11", "pass")
        tap = request("Tap", match_id=view.match_id, tap="draw")
        changes = health_pb2_grpc.HealthStub(ann.channel).Watch(health_pb2.HealthCheckRequest())
        told = (each.ServingStatus.Name(each.status) for each in changes)
        assert next(told) == "SERVING"
        with outage:
            assert next(told) == health_of(ann.channel) == "NOT_SERVING"
            assert cause in refused("UNAVAILABLE", "UNAVAILABLE", ann.send, "Tap", tap).message
            refused("UNAVAILABLE", "UNAVAILABLE", ann.create)
            assert ann.view(view) == view
            assert len(ann.ListMatches().matches) == 1
            assert ann.export(view).count(b"\n") == view.seq + 1
        assert next(told) == "SERVING"
        assert kinds(ann.send("Tap", tap).events) == ["tapped", "drawn"]


@pytest.mark.parametrize(
    ("begin", "end", "cause"),
    [
        ("CONFIG SET maxmemory 1", "CONFIG SET maxmemory 0", "used memory > 'maxmemory'"),
        ("REPLICAOF 127.0.0.1 {nobody}", "REPLICAOF NO ONE", "read only replica"),
    ],
    ids=["out of memory", "read-only"],
)
def test_redis_refuses(begin, end, cause):
    with RedisProcess() as redis, ServerProcess(redis.url) as server:
        check_outage(server, between(redis, begin.format(nobody=free_port()), end), cause)
        changes = [line["event"] for line in server.logs if line["event"].startswith("the store")]
        assert changes == ["the store takes no writes", "the store takes writes again"]


@on_linux
def test_sqlite_on_a_full_disk(sqlite_url):
    with ServerProcess(sqlite_url) as server:
        check_outage(server, disk_full(server.pid), "Is its disk full?")


@on_linux
def test_redis_that_syncs_each_second_on_a_full_disk():
    with RedisProcess("appendfsync everysec") as redis, ServerProcess(redis.url) as server:
        check_outage(server, disk_full(redis.pid), "Errors writing to the AOF file")


@on_linux
def test_redis_that_syncs_always_exits_on_a_full_disk_and_has_lost_nothing():
    with (
        RedisProcess() as redis,
        ServerProcess(redis.url) as server,
        Raw(server.address, "ann") as ann,
    ):
        view = ann.tap(ann.create(), "stand h1")
        with disk_full(redis.pid):
            refused("UNAVAILABLE", "UNAVAILABLE", ann.tap, view, "stand f11")
            assert health_of(ann.channel) == "NOT_SERVING"
            until(lambda: psutil.Process(redis.pid).status() == psutil.STATUS_ZOMBIE)
        redis.restart()
        until(lambda: health_of(ann.channel) == "SERVING")
        assert ann.tap(view, "stand f11").step == 2


def test_health_knows_no_other_service(spectator):
    with pytest.raises(grpc.RpcError) as failure:
        health_of(spectator.channel, "other")
    assert failure.value.code() is grpc.StatusCode.NOT_FOUND
