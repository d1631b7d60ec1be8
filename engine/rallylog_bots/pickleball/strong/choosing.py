"""The tap that `strong` plays."""

from functools import lru_cache
from random import Random

from rallylog_bots.pickleball.casual import casual
from rallylog_bots.pickleball.strong.evaluator import Evaluator
from rallylog_bots.pickleball.strong.lookahead import worth_after, worths
from rallylog_bots.pickleball.strong.moving import Wait
from rallylog_bots.pickleball.strong.weights import fitted
from rallylog_engine.pickleball.toolkit import Phase, Pickleball, legal_taps, side_of, to_tap

_MOVES_SEARCHED = 3


def strong(seen: Pickleball, rng: Random) -> str:
    """Gives the tap with the best chance in the rally. It searches only the likeliest moves."""
    taps, evaluator = legal_taps(seen), _evaluator(seen.rules.doubles)
    if len(taps) == 1:
        return taps[0]
    if seen.phase is Phase.MOVE:
        plans = Wait(evaluator, seen).plans()
        likeliest = sorted(plans, key=plans.__getitem__, reverse=True)[:_MOVES_SEARCHED]
        found = {plan[0]: worth_after(evaluator, seen, *plan) for plan in likeliest}
    else:
        found = worths(evaluator, seen)
    best = (max if side_of(to_tap(seen)) == "S" else min)(found.values())
    equals = [tap for tap, each in found.items() if each == best]
    # When nothing matters, as in a lost rally, play the tap that looks natural.
    if len(equals) > 1 and best in (0, 1) and (natural := casual(seen, rng)) in equals:
        return natural
    return equals[0]


@lru_cache(maxsize=2)
def _evaluator(doubles: bool) -> Evaluator:
    return Evaluator(fitted()["doubles" if doubles else "singles"])
