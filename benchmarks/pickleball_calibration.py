"""Whether pickleball's predicted chances come true, in games that the fit never saw.

python -m benchmarks.pickleball_calibration --games 20 --points 3 --workers 1

An outcome is taken less the luck that came after the prediction. That leaves its mean as it was,
and removes most of its spread.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from benchmarks.pickleball_strength import BOTS, MODES, settings_of, souths_share, with_luck
from benchmarks.spreading import spread
from rallylog_bots.pickleball import STRATEGY
from rallylog_engine import Setup
from rallylog_engine.game import SIDES
from rallylog_replay.analysis.selfplay import play


class Case(NamedTuple):
    predicted: float
    outcome: float
    luck: float


class Band(NamedTuple):
    start: float
    cases: int
    predicted: float
    outcome: float
    error: float  # the outcome without luck, less the prediction
    margin: float


Games = Sequence[list[Case]]


def play_game(job: tuple[dict[str, str], str, str]) -> tuple[list[Case], list[Case]]:
    """Gives the cases for the game's chance, and those for the rally's."""
    settings, bot, seed = job
    steps = play(Setup.of("pickleball", settings), dict.fromkeys(SIDES, BOTS[bot]), seed)
    seen = [
        (state, luck, None if state.winner else STRATEGY.chances(state))
        for state, luck in with_luck(steps)
    ]
    won = float(seen[-1][0].winner == "S")
    games, rallies, share, game_luck, rally_luck = [], [], won, 0.0, 0.0
    for state, luck, chances in reversed(seen):
        if chances:
            games.append(Case(chances.game, won, game_luck))
            rallies.append(Case(chances.rally, share, rally_luck))
        if state.rally:
            share, rally_luck = souths_share(state), 0.0
        game_luck, rally_luck = game_luck + luck.game, rally_luck + luck.rally
    return games, rallies


def bands_of(games: Games) -> list[Band]:
    """Gives ten bands, each 0.1 wide. The margin is over games, whose cases hang together."""
    bands: dict[int, dict[int, list[Case]]] = defaultdict(lambda: defaultdict(list))
    for number, game in enumerate(games):
        for case in game:
            bands[min(int(10 * case.predicted), 9)][number].append(case)
    found = []
    for band, by_game in sorted(bands.items()):
        cases = [case for game in by_game.values() for case in game]
        predicted, outcome, luck = map(fmean, zip(*cases, strict=True))
        error = outcome - luck - predicted
        misses = [
            sum(case.outcome - case.luck - case.predicted - error for case in game)
            for game in by_game.values()
        ]
        margin = 1.96 * sqrt(sum(each**2 for each in misses)) / len(cases)
        found.append(Band(band / 10, len(cases), predicted, outcome, error, margin))
    return found


def play_games(
    modes: list[str], bot: str, games: int, seed: str, workers: int, points: int = 11
) -> list[Games]:
    """Gives the games' cases for the game's chance, and those for the rally's."""
    jobs = [
        (settings_of(mode) | {"points": str(points)}, bot, f"{seed}/{mode}/{number}")
        for mode in modes
        for number in range(games)
    ]
    return list(zip(*spread(play_game, jobs, workers), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=20, help="in each mode")
    parser.add_argument("--points", type=int, default=11, help="that win a game")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--bot", choices=BOTS, default="expert", help="plays both sides")
    parser.add_argument("--modes", choices=MODES, nargs="+", default=MODES)
    parser.add_argument("--seed", default="calibration")
    args = parser.parse_args()
    played = play_games(args.modes, args.bot, args.games, args.seed, args.workers, args.points)
    for what, games in zip(("game", "rally"), played, strict=True):
        print(f"\nSouth's chance to win the {what}\nband      cases  predicted  outcome   error")
        for start, cases, predicted, outcome, error, margin in bands_of(games):
            print(
                f"{start:.1f}-{start + 0.1:.1f} {cases:7} {predicted:10.3f} {outcome:8.3f}  "
                f"{error:+.3f} ±{margin:.3f}"
            )


if __name__ == "__main__":
    main()
