"""How often one pickleball bot beats another, and how long it thinks, in each of the four modes.

python -m benchmarks.pickleball_strength --games 200 --workers 1
"""

import argparse
from collections.abc import Iterable, Iterator
from itertools import product
from math import sqrt
from random import Random
from statistics import fmean, median, quantiles, stdev
from time import process_time
from typing import NamedTuple

from benchmarks.spreading import spread
from rallylog_bots.pickleball import STRATEGY
from rallylog_engine import CHANCE, Chances, Setup, Step
from rallylog_engine.game import SIDES, other_side
from rallylog_engine.pickleball import PICKLEBALL, Pickleball
from rallylog_replay.analysis.intervals import share_of
from rallylog_replay.analysis.selfplay import play

MODES = [
    f"{level}-{each}" for each, level in product(("singles", "doubles"), ("basic", "advanced"))
]
BOTS = {
    "casual": STRATEGY.casual,
    "quick": STRATEGY.quick,
    "strong": STRATEGY.strong,
    "expert": STRATEGY.expert,
}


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
    luck: float  # the share of the game that the draws gave
    seconds: list[float]  # of each decision that had a choice


def settings_of(mode: str) -> dict[str, str]:
    return dict(zip(("level", "format"), mode.split("-"), strict=True))


def souths_share(state: Pickleball) -> float:
    """Gives South's share of the rally that this state ends."""
    return {"S": 1.0, "N": 0.0, None: 0.5}[state.rally.winner]


def with_luck(steps: Iterable[Step]) -> Iterator[tuple[Pickleball, Chances]]:
    """Gives each state, and what the draw that led to it gave South. That is 0 on average."""
    for step in steps:
        luck = Chances(0.0, 0.0)
        if step.by == CHANCE:
            before, after = STRATEGY.chances(step.previous.state), STRATEGY.chances(step.state)
            rally = souths_share(step.state) if step.state.rally else after.rally
            luck = Chances(rally - before.rally, after.game - before.game)
        yield step.state, luck


def play_game(game: Trial) -> Outcome:
    seconds = []

    def timed(state: Pickleball, rng: Random) -> str:
        start = process_time()
        tap = BOTS[game.bot](state, rng)
        if len(PICKLEBALL.legal(state)) > 1:
            seconds.append(process_time() - start)
        return tap

    bots = {game.side: timed, other_side(game.side): BOTS[game.against]}
    steps = play(Setup.of("pickleball", game.setup), bots, game.seed)
    states, lucks = zip(*with_luck(steps), strict=True)
    winners = [state.rally.winner for state in states if state.rally and state.rally.winner]
    luck = sum(each.game for each in lucks) * (1 if game.side == "S" else -1)
    won = states[-1].winner == game.side
    return Outcome(won, len(winners), winners.count(game.side), luck, seconds)


def match(
    setup: dict[str, str], bot: str, against: str, games: int, seed: str, workers: int
) -> list[Outcome]:
    """Plays each seed twice, with the sides swapped."""
    trials = [Trial(setup, bot, against, SIDES[n % 2], f"{seed}/{n // 2}") for n in range(games)]
    return spread(play_game, trials, workers)


def report_strength(mode: str, args: argparse.Namespace) -> None:
    setup = settings_of(mode) | dict(setting.split("=", 1) for setting in args.set)
    outcomes = match(setup, args.bot, args.against, args.games, args.seed, args.workers)
    wins, games = sum(outcome.won for outcome in outcomes), len(outcomes)
    share = share_of(wins, games)  # takes the games as independent, though they are paired
    earned = [outcome.won - outcome.luck for outcome in outcomes]
    rallies = sum(each.rallies_won for each in outcomes) / sum(each.rallies for each in outcomes)
    ms = [1000 * each for outcome in outcomes for each in outcome.seconds]
    print(
        f"{mode:17} won {wins} of {games}: {wins / games:.1%} "
        f"({share.low:.1%} to {share.high:.1%}), "
        f"without luck {fmean(earned):.1%} ±{1.96 * stdev(earned) / sqrt(games):.1%}, "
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
