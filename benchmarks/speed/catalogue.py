"""The catalogue and the feed: pages as the store grows, a change's way, and the cost to taps."""

import asyncio
import tempfile
import time
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from random import Random
from statistics import median

from benchmarks.speed.report import ROUNDS, Row, interleaved
from benchmarks.speed.serving import our_load
from rallylog_engine import CHANCE, Opening, Seed, Setup
from rallylog_engine.events import NO_HASH
from rallylog_engine.toolkit import Cause, open_match, summary_of
from rallylog_server import register
from rallylog_server.catalogue.clerk import clerk_of
from rallylog_server.private import Private
from rallylog_server.stores import open_store
from tests.support.processes import ServerProcess
from tests.support.raw import Raw
from tests.support.redis_processes import RedisProcess

_FEW, _MANY = 2_000, 20_000
_START = datetime(2026, 1, 1, tzinfo=UTC)
_SEARCHES = {
    "everything": ("ListMatches", {}),
    "the 50 matches in play": ("ListMatches", {"status": "STATUS_PLAYING"}),
    "two common labels that never meet": ("ListMatches", {"labels": {"court": "0", "day": "1"}}),
    "a player, a game and a setting": (
        "ListMatches",
        {"player": "P1", "game": "pickleball", "settings": {"level": "advanced"}},
    ),
    "the first two hours": ("ListMatches", {"until": _START + timedelta(hours=2)}),
    "every rally": ("SearchRallies", {}),
    "a player's lost rallies of 2 shots or more": (
        "SearchRallies",
        {"matches": {"player": "P1"}, "rallies": {"won": False, "min_shots": 2}},
    ),
    "dice-tennis rallies with a serve fault": (
        "SearchRallies",
        {"matches": {"game": "dice-tennis"}, "rallies": {"ended": "serve-fault"}},
    ),
}


@contextmanager
def _new_store(kind):
    """Gives its URL, and its Redis if it has one."""
    if kind == "Redis":
        with RedisProcess() as redis:
            yield redis.url, redis
    else:
        with tempfile.TemporaryDirectory() as folder:
            yield f"sqlite:///{folder}/store.db", None


def _short_game(rng):
    game = rng.choice([("dice-tennis", {}), ("pickleball", {"level": "advanced"})])
    setup = Setup.of(game[0], game[1] | {"points": "1"})
    while True:
        line = setup.start()
        while (seat := line.state.next) and line.number < 40:
            if seat == CHANCE:
                draw = setup.game.draw(line.state)
                tap = draw.outcome(rng.randrange(draw.size))
            else:
                tap = rng.choice(setup.game.legal(line.state))
            line = line.then(setup.game, seat, tap)
        if line.state.winner:
            return setup, line


async def _fill(url, count):
    """Stores the matches as release 1.0.0 would. Gives the seconds that catching up then takes."""
    rng, store = Random(1), await open_store(url)
    games = [_short_game(rng) for _ in range(60)]

    async def add(number):
        setup, line = rng.choice(games)
        line = setup.start() if number % (count // 50) == 0 else line
        south, north = rng.sample(range(10), 2)
        labels = {"south": f"P{south}", "north": f"P{north}"}
        labels |= dict.fromkeys(("court", "day"), str(number % 2))
        opening = Opening(setup, line, labels, line.outcomes(setup.game))
        cause, seed = Cause("0" * 64, "new", _START + timedelta(minutes=number)), Seed("1", "2")
        draft = open_match(f"{number:012}", opening, cause, seed, seats=setup.seats, undo="free")
        private = Private(register.item_of(draft.match.id, cause.time), seed)
        await store.index(private.listed_as, register.terms_of(summary_of(draft.match), private))
        await store.append(draft.match.id, 0, NO_HASH, draft.entries, private.encode())

    for start in range(0, count, 200):
        await asyncio.gather(*map(add, range(start, start + 200)))
    began = time.perf_counter()
    async with clerk_of(store) as clerk:
        await clerk.catch_up()
    await store.close()
    return time.perf_counter() - began


def _page_ms(raw, method, fields):
    times = []
    for _ in range(5):
        began = time.perf_counter()
        getattr(raw, method)(**fields)
        times.append((time.perf_counter() - began) * 1000)
    return median(times)


def pages():
    for kind in ("Redis", "SQLite"):
        with ExitStack() as stack:
            raws, seconds = [], []
            for count in (_MANY, _FEW):
                url, _ = stack.enter_context(_new_store(kind))
                seconds.append(asyncio.run(_fill(url, count)))
                server = stack.enter_context(ServerProcess(url))
                raws.append(stack.enter_context(Raw(server.address)))
            slowest = []
            for name, search in _SEARCHES.items():
                many, few = interleaved(*(partial(_page_ms, raw, *search) for raw in raws))
                slowest = max(slowest, many, key=sum)
                yield Row(f"{kind}, ms a page: {name}", many, few, at_most=2)
            yield Row(f"{kind}, the slowest of those", slowest, [100] * ROUNDS, at_most=1)
            yield Row(f"{kind}, seconds to catch up", seconds[:1], seconds[1:])


def _change_ms(writer, stream):
    """From sending a command until a follower on the other server has its change."""
    times = []
    for _ in range(15):
        match = writer.create("dice-tennis").match_id
        time.sleep(0.03 + 0.001 * len(times))  # Not in step with SQLite's polling.
        began = time.perf_counter()
        writer.Resign(match_id=match)
        while not next(stream).changes:
            pass
        times.append((time.perf_counter() - began) * 1000)
    return median(times)


def feed():
    for kind in ("Redis", "SQLite"):
        with (
            _new_store(kind) as (url, _),
            ServerProcess(url) as one,
            ServerProcess(url) as other,
            Raw(one.address, "ann") as writer,
            Raw(other.address) as follower,
        ):
            stream = follower.Feed(filter={"status": "STATUS_OVER"}, follow=True)
            [times] = interleaved(partial(_change_ms, writer, stream))
            stream.cancel()
        yield Row(f"{kind}, ms until another server's follower", times, [50] * ROUNDS, at_most=1)


def cost_to_taps():
    for kind in ("Redis", "SQLite"):
        with ExitStack() as stack:
            plays = []
            for module in ("rallylog_cli", "benchmarks.speed.no_catalogue"):
                url, redis = stack.enter_context(_new_store(kind))
                server = ServerProcess(url, "--log-level", "warning", module=module)
                plays.append(stack.enter_context(our_load(stack.enter_context(server), redis, 64)))
            rounds = interleaved(*(partial(play, 4) for play in plays))
        rates = ([figures.taps_per_s for figures in each] for each in rounds)
        yield Row(f"{kind}, 64 matches, taps a second, against no catalogue", *rates, at_least=0.95)
        rates = ([1e6 / figures.cpu_us_per_tap for figures in each] for each in rounds)
        yield Row("the same, taps a second of CPU", *rates)
