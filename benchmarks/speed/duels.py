"""A duel against the same two bots in a bare engine loop, on the same games, in CPU time."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import count

import psutil

from benchmarks.speed.report import Row, interleaved
from rallylog_arena.duels.toolkit import Duel, Tally
from rallylog_arena.duels.watching import RefereeProcess
from rallylog_arena.own_bots.toolkit import read_bot
from rallylog_bots.toolkit import choose
from rallylog_engine import CHANCE, Seed, Setup
from rallylog_engine.toolkit import Viewer, view_of_step
from rallylog_replay.analysis.toolkit import batches, in_order

FUNCTION = "benchmarks.speed.duels:any_sound_tap"
CASES = [  # with the games of one round
    ("dice-tennis", "random", 300),
    ("dice-tennis", "casual", 100),
    ("dice-tennis", FUNCTION, 100),
    ("pickleball", "casual", 10),
    ("pickleball", FUNCTION, 30),
]


def any_sound_tap(view):
    faults = {aim.tap for aim in view.aims if aim.color == "gray"} | {"miss"}
    return random.choice([tap for tap in view.legal if tap not in faults] or view.legal)


def bare_game(duel, number):
    setup, bot = duel.setup, duel.bots[0]
    game, step, luck = setup.game, setup.start(), Seed(duel.luck_of(number), "")
    rngs = {seat: random.Random(f"{luck.text}/{seat}") for seat in "SN"}
    viewers = {seat: Viewer((seat,), (seat,)) for seat in "SN"}
    random.seed(f"{duel.seed}/bots/{number}")
    while by := step.state.next:
        if by == CHANCE:
            tap = luck.outcome(game.draw(step.state))
        elif bot.kind == "level":
            tap = choose(game, bot.text, step.state, rngs[by])
        else:
            tap = any_sound_tap(view_of_step(setup, step, viewers[by]))
        step = step.then(game, by, tap)


def cpu_seconds():
    """Counts the referee's process too."""
    children = (child.cpu_times() for child in psutil.Process().children())
    return time.process_time() + sum(times.user + times.system for times in children)


def games_a_second(play, games, firsts):
    first, before = next(firsts), cpu_seconds()
    play(range(first, first + games))
    return games / (cpu_seconds() - before)


def compared(duel, games):
    with ThreadPoolExecutor(1) as executor, closing(RefereeProcess(duel)) as referee:

        def in_a_duel(numbers):
            tally, pairs = Tally(), batches(len(numbers), 2, numbers.start)
            for pair in in_order(executor, lambda pair: [*map(referee.play, pair)], pairs):
                for game in pair:
                    assert not game.failure, game.failure
                    tally.add(game)

        def in_a_bare_loop(numbers):
            for number in numbers:
                bare_game(duel, number)

        ways = (in_a_duel, in_a_bare_loop)
        for play in ways:
            play(range(2))  # Loading is not counted.
        return interleaved(*(partial(games_a_second, way, games, count(2, games)) for way in ways))


def against_a_bare_loop():
    for game, name, games in CASES:
        bot = read_bot(name)
        who = f"`{name}` bots" if bot.kind == "level" else "Python bots"
        measure = f"a duel of {who} at {game}, games a second of CPU, against a bare loop"
        yield Row(measure, *compared(Duel((bot, bot), Setup.of(game)), games), at_least=0.8)
