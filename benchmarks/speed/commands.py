"""The command line: how soon it answers, and how its work grows with its input."""

import gc
import tempfile
import time
import tracemalloc
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

from benchmarks.speed.report import ROUNDS, Row, interleaved
from rallylog_cli.connecting import Where
from rallylog_client import Detail, new_key
from tests.support.command import User


def _seconds(work, *arguments):
    began = time.perf_counter()
    assert work(*arguments).status == 0
    return time.perf_counter() - began


def start_up():
    with tempfile.TemporaryDirectory() as home:
        user = User(home)
        helps, taps = interleaved(
            lambda: _seconds(user.run, "--help"),
            lambda: _seconds(user.run, "tap", user.new("pickleball"), "stand h1"),
        )
    yield Row("`rallylog --help`, seconds", helps, [0.2] * ROUNDS, at_most=1)
    yield Row("`rallylog tap`, seconds", taps, [0.6] * ROUNDS, at_most=1)


def _peak_kib(work):
    gc.collect()
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1024
    finally:
        tracemalloc.stop()


def _commands_of_size(folder, times):
    """On a game of 300 events times that, and a store of 100 matches times that."""
    folder.mkdir()
    user, store, rng = User(folder), f"sqlite:///{folder / 'store.db'}", Random(times)
    with Where(store=store).own_server() as address, Where().client(address, new_key()) as client:
        view = client.create("dice-tennis", {"points": 99, "dice": 10}).view
        while view.seq < 300 * times - 2:
            view = client.tap(view, rng.choice(view.legal), detail=Detail.TURN)
            if view.result:
                view = client.undo(view)
        client.resign(view)
        for _ in range(100 * times - 1):
            client.create("dice-tennis")
    archive, page = folder / "game.jsonl", folder / "page.html"
    new_stores = (f"sqlite:///{folder / f'{number}.db'}" for number in count())
    return {
        "export": partial(user, "export", view.match, "-o", archive, "--store", store),
        "import": lambda: user("import", archive, "--store", next(new_stores)),
        "audit": partial(user, "audit", archive),
        "list": partial(user, "list", "--store", store),
        "replay": partial(user, "replay", archive),
        "replay --html": partial(user, "replay", archive, "--html", page),
    }


def growth():
    """In this process, or starting Python would hide the work."""
    with tempfile.TemporaryDirectory() as folder:
        usual, large = (_commands_of_size(Path(folder, str(times)), times) for times in (1, 10))
        for name in usual:
            both = large[name], usual[name]
            for work in both:
                work()
            times = interleaved(*(lambda work=work: 1000 * _seconds(work) for work in both))
            yield Row(f"`{name}` of ten times the input, ms", *times, at_most=10)
            yield Row("the same, peak KiB", *([_peak_kib(work)] for work in both), at_most=10)
