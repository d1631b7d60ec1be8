"""How often one pickleball bot beats another, and how long it thinks, in each of the four modes.

python -m benchmarks.pickleball_strength --games 200 --workers 1
"""

import argparse
from itertools import product
from random import Random
from statistics import fmean, median, quantiles
from time import process_time
from typing import NamedTuple

from benchmarks.spreading import spread
from rallylog_bots.pickleball import STRATEGY
from rallylog_engine import Setup
from rallylog_engine.game import SIDES, other_side
from rallylog_engine.pickleball import PICKLEBALL, Pickleball
from rallylog_replay.analysis.intervals import share_of
from rallylog_replay.analysis.selfplay import play

MODES = [
    f"{level}-{each}" for each, level in product(("singles", "doubles"), ("basic", "advanced"))
]
BOTS = {"casual": STRATEGY.casual, "quick": STRATEGY.quick, "strong": STRATEGY.strong, "expert": STRATEGY.expert}


class Trial(NamedTuple):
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


def play_game(game: Trial) -> Outcome:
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


def report_strength(mode: str, args: argparse.Namespace) -> None:
    setup = settings_of(mode) | dict(setting.split("=", 1) for setting in args.set)
    games = [
        Trial(setup, args.bot, args.against, SIDES[number % 2], f"{args.seed}/{number // 2}")
        for number in range(args.games)
    ]
    outcomes = spread(play_game, games, args.workers)
    wins = sum(outcome.won for outcome in outcomes)
    share = share_of(wins, len(games))  # takes the games as independent, though they are paired
    low, high = share.low, share.high
    rallies = sum(each.rallies_won for each in outcomes) / sum(each.rallies for each in outcomes)
    ms = [1000 * each for outcome in outcomes for each in outcome.seconds]
    print(
        f"{mode:17} won {wins} of {len(games)}: {wins / len(games):.1%} ({low:.1%} to {high:.1%}), "
        f"{rallies:.1%} of rallies; ms a decision: median {median(ms):.2f}, "
        f"mean {fmean(ms):.2f}, 99th percentile {quantiles(ms, n=100)[-1]:.1f}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=200, help="in each mode")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--bot", choices=BOTS, default="expert")
    parser.add_argument("--against", choices=BOTS, default="strong")
    parser.add_argument("--modes", choices=MODES, nargs="+", default=MODES)
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--seed", default="strength")
    args = parser.parse_args()
    for mode in args.modes:
        report_strength(mode, args)


if __name__ == "__main__":
    main()
