"""The two servers under load: rallylog on durable Redis, and the peer."""

import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

from tests.support.processes import ServerProcess
from tests.support.redis_processes import RedisProcess

_BENCHMARKS = Path(__file__).parents[1]
_PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}


class Figures(NamedTuple):
    taps_per_s: float
    cpu_us_per_tap: float
    p50_us: float


@contextmanager
def durable_server():
    """Gives the server and its Redis."""
    with RedisProcess() as redis, ServerProcess(redis.url, "--log-level", "warning") as server:
        assert redis.ask("CONFIG", "GET", "appendfsync")[1] == b"always"
        yield server, redis


@contextmanager
def our_load(server, redis, matches, streams=0, watched=None, detail="TURN"):
    """Gives a function that plays for some seconds. Between its calls the matches rest."""
    options = {"address": server.address, "matches": matches, "streams": streams}
    options |= {"watched": matches if watched is None else watched, "detail": detail}
    command = ["node", _BENCHMARKS / "speed" / "load.js", json.dumps(options)]
    processes = [psutil.Process(each.pid) for each in (server, redis)]

    def cpu_seconds():
        # With Redis's children, which rewrite its append-only file.
        return sum(sum(each.cpu_times()[:4]) for each in processes)

    def play(seconds):
        before = cpu_seconds()
        print(seconds, file=load.stdin, flush=True)
        figures = json.loads(load.stdout.readline())
        cpu = (cpu_seconds() - before) * 1e6 / figures["taps"]
        return Figures(figures["taps_per_s"], cpu, figures["p50_us"])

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
