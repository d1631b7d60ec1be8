"""The engine alone, and a load from the store, on games between `casual` bots."""

import asyncio
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import count
from random import Random

import structlog

from benchmarks.speed.report import Row, interleaved
from rallylog_bots.toolkit import choose
from rallylog_engine import CHANCE, Setup
from rallylog_engine.commands import Cause, Draft
from rallylog_engine.events import NO_HASH
from rallylog_engine.luck import Seed
from rallylog_engine.opening import Opening, open_match
from rallylog_host.toolkit import collect_rarely
from rallylog_replay.analysis.selfplay import play
from rallylog_server.cache import Cache
from rallylog_server.private import Private
from rallylog_server.stores import open_store
from tests.support.redis_processes import RedisProcess

# name: game, settings, games a round, and the target
MODES = {
    "dice tennis": ("dice-tennis", {}, 150, 3),
    "pickleball singles": ("pickleball", {"level": "advanced"}, 30, 3),
    "pickleball doubles": ("pickleball", {"level": "advanced", "format": "doubles"}, 20, 2.5),
}
_seeds = map(str, count())


def _process():
    """Apart from the bots, so that their look-ahead has not filled the engine's caches."""
    spawning = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(1, spawning, initializer=collect_rarely)


def _new_games(mode):
    """Each as its seed and its steps. No game is used twice."""
    game, settings, number, _ = MODES[mode]
    setup = Setup.of(game, settings)
    bots = dict.fromkeys("SN", partial(choose, setup.game, "casual"))
    seeds = [next(_seeds) for _ in range(number)]
    return [(seed, [(s.by, s.tap) for s in play(setup, bots, seed)][1:]) for seed in seeds]


def _engine_seconds(mode, games):
    setup = Setup.of(*MODES[mode][:2])
    game, first, began = setup.game, setup.start().state, time.perf_counter()
    for _, steps in games:
        state = first
        for by, tap in steps:
            game.draw(state) if by == CHANCE else game.legal(state)
            state = game.apply(state, tap)
        assert state.winner
    return time.perf_counter() - began


def _dominoes_steps_a_second(seed):
    import pyspiel
    from open_spiel.python.games import block_dominoes  # noqa: F401

    game, rng, games = pyspiel.load_game("python_block_dominoes"), Random(seed), []
    for _ in range(400):
        state = game.new_initial_state()
        while not state.is_terminal():
            is_chance = state.is_chance_node()
            actions = (
                [a for a, _ in state.chance_outcomes()] if is_chance else state.legal_actions()
            )
            state.apply_action(rng.choice(actions))
        games.append(state.history())
    began = time.perf_counter()
    for actions in games:
        state = game.new_initial_state()
        for action in actions:
            state.chance_outcomes() if state.is_chance_node() else state.legal_actions()
            state.apply_action(action)
    return sum(map(len, games)) / (time.perf_counter() - began)


def against_open_spiel():
    with _process() as ours, _process() as theirs:

        def steps_a_second(mode):
            games = _new_games(mode)
            seconds = ours.submit(_engine_seconds, mode, games).result()
            return sum(len(steps) for _, steps in games) / seconds

        def dominoes():
            return theirs.submit(_dominoes_steps_a_second, next(_seeds)).result()

        for mode, (*_, target) in MODES.items():
            steps_a_second(mode)
            figures = interleaved(partial(steps_a_second, mode), dominoes)
            yield Row(f"{mode}, steps a second, against OpenSpiel", *figures, at_least=target)


async def _store_games(url, mode, games):
    store, setup, ids = await open_store(url), Setup.of(*MODES[mode][:2]), []
    for text, steps in games:
        seed, player, requests = Seed(text, "salt"), "0" * 64, (f"{n:032}" for n in count())
        ids.append(text.zfill(12))
        cause = Cause(player, next(requests), store.now())
        draft = open_match(ids[-1], Opening.new(setup), cause, seed, seats=setup.seats, undo="free")
        entries = draft.entries
        for tap in [tap for by, tap in steps if by != CHANCE]:
            draft = Draft(draft.match, Cause(player, next(requests), store.now()), seed, {})
            draft.tap(tap)
            entries += draft.entries
        assert await store.append(ids[-1], 0, NO_HASH, entries, Private("", seed).encode())
    await store.close()
    return ids


async def _read_and_load_seconds(url, ids):
    store = await open_store(url)
    cache, began = Cache(store), time.perf_counter()
    for match in ids:
        await store.read(match, 1, 100_000)
        await store.private(match)
    read = time.perf_counter()
    for match in ids:
        assert (await cache.fresh(match)).log.now.result
    loaded = time.perf_counter()
    await cache.close()
    await store.close()
    return read - began, loaded - read


def _time_store(url, ids):
    return asyncio.run(_read_and_load_seconds(url, ids))


def loading():
    with RedisProcess() as redis, _process() as alone, _process() as server:

        def milliseconds(mode):
            games = _new_games(mode)
            with structlog.testing.capture_logs():
                ids = asyncio.run(_store_games(redis.url, mode, games))
            engine = alone.submit(_engine_seconds, mode, games).result()
            read, load = server.submit(_time_store, redis.url, ids).result()
            return 1000 * load / len(games), 1000 * (2 * engine + read) / len(games)

        for mode in MODES:
            milliseconds(mode)
            [rounds] = interleaved(partial(milliseconds, mode))
            measure = f"loading {mode}, ms, against twice the engine and the bare read"
            yield Row(measure, *zip(*rounds, strict=True), at_most=1)
