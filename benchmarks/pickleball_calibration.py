"""Whether pickleball's predicted chances come true, in games that the fit never saw.

python -m benchmarks.pickleball_calibration --games 200 --workers 1
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from math import sqrt
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

from benchmarks.pickleball_strength import BOTS, MODES, settings_of
from benchmarks.spreading import spread
from rallylog_bots.pickleball import STRATEGY
from rallylog_bots.pickleball.lookahead import result_of
from rallylog_bots.pickleball.scoring import between_rallies
from rallylog_bots.pickleball.weights import server_wins
from rallylog_engine import Setup
from rallylog_engine.game import SIDES
from rallylog_engine.pickleball import Pickleball
from rallylog_replay.analysis.selfplay import play

STEPS_PER_GAME = 40
ENOUGH_GAMES = 200  # for a band to count


class Case(NamedTuple):
    predicted: float
    by_score: float  # from the score and the server alone
    outcome: float


Games = Sequence[list[Case]]


def play_game(job: tuple[str, str, str]) -> tuple[list[Case], list[Case]]:
    """The cases for the game's chance, and those for the rally's."""
    mode, bot, seed = job
    setup = Setup.of("pickleball", settings_of(mode))
    steps = play(setup, dict.fromkeys(SIDES, BOTS[bot]), seed)
    states = [step.state for step in steps if isinstance(step.state, Pickleball)]
    serve = server_wins(states[0].rules)
    # By a rate and not a number a game, which would give short, lopsided games too much weight.
    rate, rng = STEPS_PER_GAME / (3000 if states[0].rules.doubles else 1000), Random(seed)
    games, rallies = [], []
    for at, state in enumerate(states[:-1]):
        if rng.random() < rate:
            chances = STRATEGY.chances(state)
            won = float(states[-1].winner == "S")
            games.append(Case(chances.game, between_rallies(state, serve), won))
            result = result_of(next(later.rally for later in states[at + 1 :] if later.rally))
            rallies.append(Case(chances.rally, serve if "S" in state.server else 1 - serve, result))
    return games, rallies


def report_brier(name: str, games: Games) -> None:
    """The interval is over games, since the cases of one game share its outcome."""
    cases = [case for game in games for case in game]
    ours = fmean((case.predicted - case.outcome) ** 2 for case in cases)
    theirs = fmean((case.by_score - case.outcome) ** 2 for case in cases)
    gains = [
        sum((c.by_score - c.outcome) ** 2 - (c.predicted - c.outcome) ** 2 for c in game)
        for game in games
    ]
    margin = 1.96 * stdev(gains) * sqrt(len(games)) / len(cases)
    print(f"{name:17} Brier {ours:.4f}, by score {theirs:.4f}: {theirs - ours:+.4f} ±{margin:.4f}")


def report_bands(games: Games) -> None:
    bands: dict[int, dict[int, list[Case]]] = defaultdict(lambda: defaultdict(list))
    for number, game in enumerate(games):
        for case in game:
            bands[min(int(10 * case.predicted), 9)][number].append(case)
    print("band     games  cases  predicted  outcome  difference")
    for band, by_game in sorted(bands.items()):
        cases = [case for game in by_game.values() for case in game]
        predicted = fmean(case.predicted for case in cases)
        miss = fmean(case.outcome for case in cases) - predicted
        misses = [sum(c.outcome - c.predicted - miss for c in game) for game in by_game.values()]
        margin = 1.96 * sqrt(sum(each**2 for each in misses)) / len(cases)
        print(
            f"{band / 10:.1f}-{(band + 1) / 10:.1f} {len(by_game):6} {len(cases):6} "
            f"{predicted:10.3f} {predicted + miss:8.3f}  {miss:+.3f} ±{margin:.3f}"
            + ("" if len(by_game) >= ENOUGH_GAMES else "  too few games")
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=200, help="in each mode")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--bot", choices=BOTS, default="strong", help="plays both sides")
    parser.add_argument("--modes", choices=MODES, nargs="+", default=MODES)
    parser.add_argument("--seed", default="calibration")
    args = parser.parse_args()
    played = {
        mode: spread(
            play_game,
            [(mode, args.bot, f"{args.seed}/{mode}/{number}") for number in range(args.games)],
            args.workers,
        )
        for mode in args.modes
    }
    for at, what in enumerate(("game", "rally")):
        print(f"\nSouth's chance to win the {what}")
        every = [game[at] for games in played.values() for game in games]
        report_bands(every)
        for mode, games in played.items():
            report_brier(mode, [game[at] for game in games])
        report_brier("all", every)


if __name__ == "__main__":
    main()
