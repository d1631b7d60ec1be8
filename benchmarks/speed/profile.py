"""Where the server's time goes, by py-spy."""

import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.speed.serving import durable_server, our_load
from tests.support.web import WebServer

# A sample belongs to the innermost frame that is in one of these.
_AREAS = {
    "transport": ("grpc/", "aiohttp/"),
    "messages": ("rallylog_wire/", "_message.abi3"),
    "engine": ("rallylog_engine/",),
    "store": ("/stores/", "redis/"),
    "catalogue": ("/catalogue/",),
    "limits": ("/sharing/",),
    "service": ("rallylog_server/",),
    "event loop": ("asyncio/", "uvloop/"),
}
_LOADS = {
    "64 matches over a WebSocket": {"matches": 64, "web": True},
    "64 matches over gRPC": {"matches": 64},
    "512 matches on 4 streams": {"matches": 512, "streams": 4},
    "one tap alone over gRPC": {"matches": 1},
}


def _area_of(stack):
    for frame in reversed(stack.split(";")):
        for area, marks in _AREAS.items():
            if any(mark in frame for mark in marks):
                return area
    return "transport"  # grpcio's polling thread


def _samples(pid, play):
    with tempfile.NamedTemporaryFile() as file:
        options = f"--native --rate 40 --duration 20 --format raw --pid {pid} --output".split()
        with subprocess.Popen(["py-spy", "record", *options, file.name], stdout=subprocess.DEVNULL):
            play(21)
        counts = Counter()
        for line in Path(file.name).read_text().splitlines():
            stack, _, count = line.rpartition(" ")
            counts[_area_of(stack)] += int(count)
        return counts


def by_area():
    yield f"\n| load | {' | '.join(_AREAS)} |\n|---{'|---' * len(_AREAS)}|"
    with durable_server(kind=WebServer) as (server, redis):
        for name, load in _LOADS.items():
            with our_load(server, redis, **load) as play:
                play(3)
                counts = _samples(server.pid, play)
            shares = (f"{counts[area] / counts.total():.0%}" for area in _AREAS)
            yield f"| {name} | {' | '.join(shares)} |"
