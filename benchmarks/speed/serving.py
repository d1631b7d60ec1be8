"""The two servers under load: rallylog on durable Redis, and the peer."""

import json
import os
import subprocess
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil
from redis import Redis

from benchmarks.speed.report import Row, interleaved
from tests.support.first_release import first_release
from tests.support.processes import ServerProcess
from tests.support.redis_processes import RedisProcess
from tests.support.web import WebServer

_BENCHMARKS = Path(__file__).parents[1]
_PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}


class Figures(NamedTuple):
    taps_per_s: float
    cpu_us_per_tap: float
    p50_us: float
    finished: int = 0  # matches, so far
    cpu_us_per_update: float = 0


@contextmanager
def durable_server(*options, kind=ServerProcess):
    """Gives the server and its Redis."""
    options = "--log-level", "warning", *options
    with RedisProcess() as redis, kind(redis.url, *options) as server:
        assert redis.ask("CONFIG", "GET", "appendfsync")[1] == b"always"
        yield server, redis


@contextmanager
def our_load(server, redis, matches, streams=0, watched=None, spectators=0, web=False):
    """Gives a function that plays for some seconds. Between its calls the matches rest."""
    options = {
        "address": server.url if web else server.address,
        "matches": matches,
        "streams": streams,
        "watched": matches if watched is None else watched,
        "spectators": spectators,
    }
    command = ["node", _BENCHMARKS / "speed" / "load.js", json.dumps(options)]
    processes = [psutil.Process(each.pid) for each in (server, redis) if each]

    def cpu_seconds():
        # With Redis's children, which rewrite its append-only file.
        return sum(sum(each.cpu_times()[:4]) for each in processes)

    def play(seconds):
        before = cpu_seconds()
        print(seconds, file=load.stdin, flush=True)
        figures = json.loads(load.stdout.readline())
        cpu = (cpu_seconds() - before) * 1e6
        return Figures(
            figures["taps_per_s"],
            cpu / figures["taps"],
            figures["p50_us"],
            figures["finished"],
            cpu / (figures["updates"] or 1),
        )

    with subprocess.Popen(command, **_PIPES) as load:
        try:
            play(1)
            yield play
        finally:
            load.kill()


def peer_round():
    """Its figures with 64 matches, and its median time of a tap in one match alone."""
    env, peer = os.environ | {"NODE_ENV": "production"}, _BENCHMARKS / "peer"
    with subprocess.Popen(["node", peer / "server.js"], env=env, **_PIPES) as server:
        try:
            command = ["node", peer / "load.js", server.stdout.readline().strip()]
            ran = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
        finally:
            server.kill()
    assert ran.returncode == 0, ran.stderr
    figures = json.loads(ran.stdout)
    many = figures["concurrent"]
    busy = Figures(many["taps_per_s"], many["server_cpu_us_per_tap"], many["p50_us"])
    return busy, figures["single"]["p50_us"]


def _rates(rounds):
    return [figures.taps_per_s for figures in rounds]


def _per_cpu_second(rounds):
    return [1e6 / figures.cpu_us_per_tap for figures in rounds]


def _bare_append_us(redis):
    """The median time of one synced XADD of an event's size, with nothing else going on."""
    times = []
    with Redis.from_url(redis.url) as client:
        for _ in range(500):
            began = time.perf_counter()
            client.xadd("bare", {"event": "e" * 250, "hash": "0" * 64})
            times.append(time.perf_counter() - began)
    return median(times) * 1e6


def against_the_peer():
    loads = {
        "busy web": {"matches": 64, "web": True},
        "busy": {"matches": 64},
        "batched": {"matches": 512, "streams": 4},
        "both seats": {"matches": 512, "streams": 4, "watched": 0},
        "alone web": {"matches": 1, "web": True},
        "alone": {"matches": 1},
    }
    with durable_server(kind=WebServer) as (server, redis), ExitStack() as stack:
        plays = [stack.enter_context(our_load(server, redis, **load)) for load in loads.values()]
        peer, *rounds, appends = interleaved(
            peer_round, *(partial(play, 2) for play in plays), partial(_bare_append_us, redis)
        )
    ours = dict(zip(loads, rounds, strict=True))
    peer_busy, peer_alone = zip(*peer, strict=True)
    peer_rates, peer_cpu = _rates(peer_busy), _per_cpu_second(peer_busy)
    for over, load, target in (("a WebSocket", "busy web", 1), ("gRPC", "busy", 0.75)):
        measure = f"64 matches over {over}, taps a second, against the peer"
        yield Row(measure, _rates(ours[load]), peer_rates, at_least=target)
        yield Row("the same, taps a second of CPU", _per_cpu_second(ours[load]), peer_cpu)
    measure = "512 matches on 4 streams, against the peer's 64 (it has no such mode)"
    yield Row(measure, _rates(ours["batched"]), peer_rates, at_least=3)
    yield Row("the same, with one client in both seats", _rates(ours["both seats"]), peer_rates)
    durable_peer = [tap + append for tap, append in zip(peer_alone, appends, strict=True)]
    for over, load in (("a WebSocket", "alone web"), ("gRPC", "alone")):
        medians = [figures.p50_us for figures in ours[load]]
        measure = f"one tap alone over {over}, µs, against the peer plus a bare synced append"
        yield Row(measure, medians, durable_peer, at_most=2)
        yield Row("the same, against the peer alone", medians, peer_alone)


def against_the_first_release():
    with first_release() as old_code:
        old_server = partial(ServerProcess, env=old_code)
        for name, load in (("64 matches over gRPC", (64,)), ("512 matches on 4 streams", (512, 4))):
            with (
                durable_server() as ours,
                durable_server(kind=old_server) as theirs,
                our_load(*ours, *load) as new,
                our_load(*theirs, *load) as old,
            ):
                rounds = interleaved(partial(new, 3), partial(old, 3))
            measure = f"{name}, taps a second of CPU, against release 1.0.0"
            yield Row(measure, *map(_per_cpu_second, rounds), at_least=2)


def spectators():
    for over, web in (("a WebSocket", True), ("gRPC", False)):
        with (
            durable_server(kind=WebServer) as ours,
            our_load(*ours, 1, spectators=1_000, web=web) as watched,
            our_load(*ours, 64, web=web) as busy,
        ):
            updates, taps = interleaved(partial(watched, 1.5), partial(busy, 1.5))
        yield Row(
            f"1,000 spectators, each over {over}, CPU µs an update, against a tap of 64 matches",
            [figures.cpu_us_per_update for figures in updates],
            [figures.cpu_us_per_tap for figures in taps],
            at_most=0.2,
        )


def crowd():
    """Until as many matches have ended as are in play, so that they are at every stage."""
    with (
        durable_server() as (server, redis),
        durable_server() as other,
        our_load(server, redis, 10_000, 4, 2_000) as many,
        our_load(*other, 512, 4, 102) as few,
    ):
        process, sizes = psutil.Process(server.pid), []

        def play():
            figures = many(8)
            sizes.append(process.memory_info().rss / 2**20)
            return figures

        while play().finished < 10_000:
            pass
        rounds = interleaved(play, partial(few, 3))
    measure = "10,000 matches, 2,000 watched, taps a second, against 512 with 102 watched"
    yield Row(measure, *map(_rates, rounds), at_least=0.5)
    yield Row("the same, the server's most MiB", [max(sizes)], [1024], at_most=1)


def bytes_stored():
    """Of whole matches with both seats taken, with their private records and index items."""
    with durable_server() as (server, redis):
        before = redis.ask("INFO", "memory")["used_memory"]
        with our_load(server, redis, 8, 2) as play:
            while play(2).finished < 400:
                pass
        memory = redis.ask("INFO", "memory")["used_memory"] - before
        disk = redis.ask("INFO", "persistence")["aof_current_size"]
        logs = redis.ask("KEYS", "*:log")
        events = sum(redis.ask("XLEN", log) for log in logs)
    yield (
        f"\nA dice-tennis match has {events / len(logs):.0f} events. One takes "
        f"{memory / events:.0f} bytes of Redis's memory and {disk / events:.0f} of its file."
    )
