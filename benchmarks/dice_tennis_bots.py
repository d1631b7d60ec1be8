"""Strength, calibration and speed of the dice-tennis bots, at the default settings.

python -m benchmarks.dice_tennis_bots --games 4000 --workers 1
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import zip_longest
from pathlib import Path
from random import Random
from statistics import fmean, median, stdev
from time import process_time
from typing import NamedTuple, cast

from benchmarks.spreading import spread
from rallylog_bots.dice_tennis import STRATEGY, casual
from rallylog_bots.dice_tennis.evaluator import between_rounds
from rallylog_bots.dice_tennis.opening import one_more, rolling
from rallylog_bots.dice_tennis.stamina import Stamina, blend, outlasts
from rallylog_engine import CHANCE, Setup
from rallylog_engine.dice_tennis import DICE_TENNIS as GAME
from rallylog_engine.dice_tennis import DiceTennis, Phase
from rallylog_engine.dice_tennis.rules import MAX_ROLLS, choices, legal_hits, without
from rallylog_engine.dice_tennis.state import FACES, Faces
from rallylog_engine.dice_tennis.taps import Hit
from rallylog_engine.game import SIDES, other_side
from rallylog_replay import read_record
from rallylog_replay.analysis.selfplay import Player as Bot
from rallylog_replay.analysis.selfplay import play

SETUP = Setup.of("dice-tennis")
START = GAME.start(SETUP.settings, {})
SAMPLE = Path(__file__).parent.parent / "tests/samples/dice-tennis.rally"
BAND_GAMES = 200  # A band with cases from fewer games is not judged.

Hits = Callable[[Faces, int, int | None], list[Hit]]  # a player's equally likely hits


def casual_hits(dice: Faces, meeple: int, ball: int | None) -> list[Hit]:
    return [hit] if (hit := casual.hit(dice, meeple, ball)) else []


def hasty_hits(dice: Faces, meeple: int, ball: int | None) -> list[Hit]:
    hits = list(legal_hits(dice, meeple, ball))
    shortest = min((len(hit.paid) for hit in hits), default=0)
    return [hit for hit in hits if len(hit.paid) == shortest]


def hasty(seen: DiceTennis, rng: Random) -> str:
    """Like `casual`, but gives no thought to which dice it parts with."""
    me = seen.players[seen.turn]
    if me.meeple and (hits := hasty_hits(me.dice, me.meeple, seen.ball)):
        return str(rng.choice(hits))
    return casual.tap(seen)


BOTS: dict[str, Bot] = {
    "strong": STRATEGY.strong,
    "casual": STRATEGY.casual,
    "hasty": hasty,
    "random": lambda seen, rng: rng.choice(GAME.legal(seen)),
}


# Exact figures


def stamina_of(hits_of: Hits, first: bool) -> Stamina:
    """Over a whole round, of a player who rerolls and stands like `casual`."""

    @cache
    def waiting(dice: Faces, meeple: int) -> Stamina:
        return blend((1.0, hitting(dice, meeple, ball)) for ball in FACES)

    def hitting(dice: Faces, meeple: int, ball: int | None) -> Stamina:
        after = [waiting(*after_hit(dice, meeple, hit)) for hit in hits_of(dice, meeple, ball)]
        return (0.0, *blend((1.0, each) for each in after)) if after else (1.0,)

    @cache
    def throwing(dice: Faces, rolls: int) -> Stamina:
        if len(dice) < START.rules.dice:
            return blend((1.0, throwing(more, rolls)) for more in one_more(dice))
        if rolls < MAX_ROLLS and (thrown := casual.reroll(dice)):
            return throwing(without(dice, thrown), rolls + 1)
        square = casual.stand(dice, first)
        return hitting(dice, square, None) if first else waiting(dice, square)

    return throwing((), 1)


def after_hit(dice: Faces, meeple: int, hit: Hit) -> tuple[Faces, int]:
    return without(dice, (hit.face, *hit.paid)), hit.square or meeple


@cache
def utmost(first: bool) -> list[float]:
    """Item n is the chance of n hits or more, for a player who wants n and nothing else.

    No way of playing does better for any n, even one that sees the other's dice and luck.
    """

    def best(rows: Iterable[Sequence[float]]) -> list[float]:
        return [max(column) for column in zip_longest(*rows, fillvalue=0.0)]

    def mean(rows: Iterable[Sequence[float]]) -> list[float]:
        return [fmean(column) for column in zip_longest(*rows, fillvalue=0.0)]

    @cache
    def waiting(dice: Faces, meeple: int) -> list[float]:
        return mean(hitting(dice, meeple, ball) for ball in FACES)

    def hitting(dice: Faces, meeple: int, ball: int | None) -> list[float]:
        hits = legal_hits(dice, meeple, ball)
        return [1.0, *best(waiting(*after_hit(dice, meeple, hit)) for hit in hits)]

    @cache
    def throwing(dice: Faces, rolls: int) -> list[float]:
        if len(dice) < START.rules.dice:
            return mean(throwing(more, rolls) for more in one_more(dice))
        rows = [hitting(dice, s, None) if first else waiting(dice, s) for s in FACES]
        if rolls < MAX_ROLLS:
            rows += [throwing(k, rolls + 1) for n in range(len(dice)) for k in choices(dice, n)]
        return best(rows)

    return throwing((), 1)


def game_chance(as_first: float, as_second: float) -> float:
    """From a player's chance in a round, with either seat equally likely."""

    @cache
    def chance(mine: int, theirs: int, first: bool) -> float:
        if START.rules.points in (mine, theirs):
            return float(mine > theirs)
        wins = as_first if first else as_second
        return wins * chance(mine + 1, theirs, True) + (1 - wins) * chance(mine, theirs + 1, False)

    return (chance(0, 0, True) + chance(0, 0, False)) / 2


def report_exact() -> None:
    opens, answers = (rolling((), START.rules.dice, 1, first).stamina for first in (True, False))
    print(f"The first player wins {outlasts(opens, answers):.2%} of rounds between two `quick`s.")
    for name, hits_of in (("casual", casual_hits), ("hasty", hasty_hits)):
        theirs_first, theirs_second = stamina_of(hits_of, True), stamina_of(hits_of, False)
        quick = game_chance(outlasts(opens, theirs_second), 1 - outlasts(theirs_first, answers))
        ceiling = game_chance(
            sum(p * q for p, q in zip(theirs_second, utmost(True)[1:], strict=False)),
            sum(p * q for p, q in zip(theirs_first, utmost(False), strict=False)),
        )
        print(f"Against {name}, `quick` wins exactly {quick:.2%}; nobody can pass {ceiling:.2%}.")


# Games


class Forecast(NamedTuple):
    """South's chance to win the game."""

    all_dice: float  # by `chances`
    own_dice: float | None  # by `options`, for the tap that `strong` then played
    score_alone: float


class Played(NamedTuple):
    strong_won: bool
    south_won: bool
    forecasts: list[Forecast]
    luck: float  # South's, summed over the draws
    decision_seconds: list[float]  # of `strong`, where it had a choice


def play_pair(job: tuple[str, int]) -> list[Played]:
    opponent, number = job
    seed = f"benchmark/{opponent}/{number}"
    # Against itself, the same luck would give the same game twice.
    seeds = [seed + side if opponent == "strong" else seed for side in SIDES]
    return [play_one(opponent, side, seed) for side, seed in zip(SIDES, seeds, strict=True)]


def play_one(opponent: str, side: str, seed: str) -> Played:
    seconds = []

    def timed(seen: DiceTennis, rng: Random) -> str:
        began = process_time()
        tap = STRATEGY.strong(seen, rng)
        if len(GAME.legal(seen)) > 1:
            seconds.append(process_time() - began)
        return tap

    steps = list(play(SETUP, {side: timed, other_side(side): BOTS[opponent]}, seed))
    states = [cast(DiceTennis, step.state) for step in steps]
    values = [STRATEGY.chances(state).game for state in states]
    forecasts, lucks = [], []
    for number, (state, step) in enumerate(zip(states, steps[1:], strict=False)):
        own_dice = None
        if step.by == side and step.tap:
            own_dice = STRATEGY.options(GAME.seen_by(state, (side,)))[step.tap].game
        by_score = between_rounds(state.rules, state.score, state.first)
        forecasts.append(Forecast(values[number], own_dice, by_score))
        if step.by == CHANCE:
            lucks.append(values[number + 1] - values[number])
    winner = states[-1].winner
    return Played(winner == side, winner == "S", forecasts, sum(lucks), seconds)


def interval(samples: Sequence[float]) -> tuple[float, float]:
    """The mean and its 95% margin."""
    return fmean(samples), 1.96 * stdev(samples) / len(samples) ** 0.5


def report_games(opponent: str, games: int, workers: int) -> None:
    pairs = spread(play_pair, [(opponent, number) for number in range(games // 2)], workers)
    played = [game for pair in pairs for game in pair]
    print(f"\n`strong` against {opponent}, {len(played)} games")
    # The two games of a pair share their luck, so a pair is one sample.
    wins, margin = interval([fmean(game.strong_won for game in pair) for pair in pairs])
    print(f"  wins {wins:.1%} ± {margin:.1%}")
    seconds = [each for game in played for each in game.decision_seconds]
    print(f"  median decision {median(seconds) * 1000:.2f} ms")
    luck, margin = interval([fmean(game.luck for game in pair) for pair in pairs])
    print(f"  South's luck in a game {luck:+.4f} ± {margin:.4f}")
    report_calibration("chances", played, lambda forecast: forecast.all_dice)
    report_calibration("options", played, lambda forecast: forecast.own_dice)


def report_calibration(
    name: str, played: list[Played], pick: Callable[[Forecast], float | None]
) -> None:
    errors: dict[int, list[float]] = defaultdict(list)
    games: dict[int, set[int]] = defaultdict(set)
    by_score = []
    for number, game in enumerate(played):
        for forecast in game.forecasts:
            if (chance := pick(forecast)) is not None:
                band = min(int(chance * 10), 9)
                errors[band].append(chance - game.south_won)
                games[band].add(number)
                by_score.append((forecast.score_alone - game.south_won) ** 2)
    brier = fmean(error**2 for band in errors.values() for error in band)
    gaps = [abs(fmean(errors[band])) for band in errors if len(games[band]) >= BAND_GAMES]
    worst = f"the worst of {len(gaps)} bands is off by {max(gaps):.3f}" if gaps else "too few games"
    print(f"  {name}: Brier {brier:.4f}, by the score alone {fmean(by_score):.4f}; {worst}")


# Speed


def timed_from_cold(work: Callable[[], None]) -> float:
    began = process_time()
    work()
    return process_time() - began


def one_decision() -> None:
    """Late in a round, where the most has to be worked out about the other player."""
    for step in play(SETUP, dict.fromkeys(SIDES, STRATEGY.casual), "cold"):
        state = cast(DiceTennis, step.state)
        if state.phase is Phase.HIT and state.players[state.turn].hits == 3:
            seen = GAME.seen_by(state, (state.turn,))
            if len(GAME.legal(seen)) > 1:
                STRATEGY.strong(seen, Random(0))
                return
    raise AssertionError("The game has no such decision.")


def review_sample() -> None:
    for step in read_record(SAMPLE.read_bytes()).opening.line.since(0):
        state = cast(DiceTennis, step.state)
        STRATEGY.chances(state)
        if state.next in SIDES:
            STRATEGY.options(GAME.seen_by(state, (state.turn,)))


def quick_round(rng: Random) -> float:
    began, state = process_time(), START
    while not state.rally:
        if state.next == CHANCE:
            draw = GAME.draw(state)
            step = draw.outcome(rng.randrange(draw.size))
        else:
            step = STRATEGY.quick(GAME.seen_by(state, (state.turn,)), rng)
        state = GAME.apply(state, step)
    return process_time() - began


def report_speed() -> None:
    for name, work in (("One decision", one_decision), ("The sample's review", review_sample)):
        [seconds] = spread(timed_from_cold, [work], workers=2)  # for a new process
        print(f"{name} from cold: {seconds:.2f} s")
    rng = Random(0)
    rounds = [quick_round(rng) for _ in range(4000)]
    print(f"A round by `quick`, once warm: {fmean(rounds[2000:]) * 1000:.2f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=4000, help="against each opponent")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--against", nargs="+", choices=BOTS, default=list(BOTS))
    arguments = parser.parse_args()
    if arguments.games < 4 or arguments.workers < 1:
        parser.error("It takes at least 4 games and 1 worker.")
    report_speed()
    report_exact()
    for opponent in arguments.against:
        report_games(opponent, arguments.games, arguments.workers)


if __name__ == "__main__":
    main()
