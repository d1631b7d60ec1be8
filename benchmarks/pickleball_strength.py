"""How often one pickleball bot beats another, and how long it thinks, in each of the four modes.

python -m benchmarks.pickleball_strength --games 400 --workers 1
python -m benchmarks.pickleball_strength --speed
"""

import argparse
from itertools import product
from math import sqrt
from pathlib import Path
from random import Random
from statistics import fmean, median, quantiles
from time import process_time
from typing import NamedTuple

from benchmarks.selfplay import play, spread
from rallylog_engine import CHANCE, Setup
from rallylog_engine.game import SIDES, other_side
from rallylog_engine.pickleball import PICKLEBALL, Pickleball
from rallylog_engine.pickleball.bots import STRATEGY
from rallylog_replay import read_record

MODES = [
    f"{level}-{each}" for each, level in product(("singles", "doubles"), ("basic", "advanced"))
]
BOTS = {"casual": STRATEGY.casual, "quick": STRATEGY.quick, "strong": STRATEGY.strong}
SAMPLE = Path(__file__).parent.parent / "tests" / "samples" / "advanced-doubles.rally"


class Game(NamedTuple):
    setup: dict[str, str]
    bot: str
    against: str
    side: str
    seed: str


class Outcome(NamedTuple):
    won: bool
    rallies: int  # that somebody won
    rallies_won: int
    seconds: list[float]  # of each decision that had a choice


def settings_of(mode: str) -> dict[str, str]:
    return dict(zip(("level", "format"), mode.split("-"), strict=True))


def play_game(game: Game) -> Outcome:
    seconds = []

    def timed(state: Pickleball, rng: Random) -> str:
        start = process_time()
        tap = BOTS[game.bot](state, rng)
        if len(PICKLEBALL.legal(state)) > 1:
            seconds.append(process_time() - start)
        return tap

    bots = {game.side: timed, other_side(game.side): BOTS[game.against]}
    states = [step.state for step in play(Setup.of("pickleball", game.setup), bots, game.seed)]
    winners = [state.rally.winner for state in states if state.rally and state.rally.winner]
    return Outcome(states[-1].winner == game.side, len(winners), winners.count(game.side), seconds)


def wilson(wins: int, games: int) -> tuple[float, float]:
    """The 95% interval. It takes the games as independent, though they come in pairs."""
    z = 1.96
    middle, half = wins + z * z / 2, z * sqrt(wins * (games - wins) / games + z * z / 4)
    return (middle - half) / (games + z * z), (middle + half) / (games + z * z)


def report_strength(mode: str, args: argparse.Namespace) -> None:
    setup = settings_of(mode) | dict(setting.split("=", 1) for setting in args.set)
    games = [
        Game(setup, args.bot, args.against, SIDES[number % 2], f"{args.seed}/{number // 2}")
        for number in range(args.games)
    ]
    outcomes = spread(play_game, games, args.workers)
    wins = sum(outcome.won for outcome in outcomes)
    low, high = wilson(wins, len(games))
    rallies = sum(each.rallies_won for each in outcomes) / sum(each.rallies for each in outcomes)
    ms = [1000 * each for outcome in outcomes for each in outcome.seconds]
    print(
        f"{mode:17} won {wins} of {len(games)}: {wins / len(games):.1%} ({low:.1%} to {high:.1%}), "
        f"{rallies:.1%} of rallies; ms a decision: median {median(ms):.2f}, "
        f"mean {fmean(ms):.2f}, 99th percentile {quantiles(ms, n=100)[-1]:.1f}",
        flush=True,
    )


def report_rollouts(mode: str, rallies: int = 500) -> None:
    """A what-if plays out one position many times, and so does this."""
    start, rng = PICKLEBALL.start(settings_of(mode), {}), Random(mode)
    began, shots = process_time(), 0
    for _ in range(rallies):
        state = start
        while not state.rally:
            if state.next == CHANCE:
                draw = PICKLEBALL.draw(state)
                step = draw.outcome(rng.randrange(draw.size))
            else:
                step = STRATEGY.quick(state, rng)
            state = PICKLEBALL.apply(state, step)
        shots += state.shots
    ms = 1000 * (process_time() - began) / rallies
    print(f"{mode:17} a first rally by quick: {ms:.1f} ms, {shots / rallies:.1f} shots", flush=True)


def report_review() -> None:
    steps = read_record(SAMPLE.read_text()).opening.line.since(0)
    began, taps = process_time(), 0
    for step in steps:
        assert isinstance(step.state, Pickleball)
        STRATEGY.chances(step.state)
        taps += len(STRATEGY.options(step.state))
    print(f"{SAMPLE.name}: {len(steps)} steps and {taps} taps in {process_time() - began:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=400, help="in each mode")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--bot", choices=BOTS, default="strong")
    parser.add_argument("--against", choices=BOTS, default="casual")
    parser.add_argument("--modes", choices=MODES, nargs="+", default=MODES)
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--seed", default="strength")
    parser.add_argument("--speed", action="store_true", help="time a review and rollouts instead")
    args = parser.parse_args()
    if args.speed:
        report_review()
    for mode in args.modes:
        if args.speed:
            report_rollouts(mode)
        else:
            report_strength(mode, args)


if __name__ == "__main__":
    main()
