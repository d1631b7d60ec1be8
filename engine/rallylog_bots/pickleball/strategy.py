"""Pickleball behind the strategy protocol."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random

from rallylog_bots.pickleball.casual import casual
from rallylog_bots.pickleball.evaluator import Evaluator
from rallylog_bots.pickleball.lookahead import worth, worth_after, worths
from rallylog_bots.pickleball.moving import Wait
from rallylog_bots.pickleball.quick import quick
from rallylog_bots.pickleball.scoring import between_rallies, game_chance
from rallylog_bots.pickleball.weights import fitted, server_wins
from rallylog_engine.pickleball.toolkit import (
    Chances,
    Phase,
    Pickleball,
    legal_taps,
    side_of,
    to_tap,
)

_MOVES_SEARCHED = 3


class PickleballStrategy:
    """These things hold exactly for pickleball's values, up to rounding:

    - Before a draw, `chances` is the mean over its outcomes of `chances` after it. For an outcome
      that ends the rally, take its result as `rally`.
    - At a decision, `chances` is the best of `options`. But before the server stands, `game`
      goes by the score alone, so that it equals the `game` of the step that ended the last rally.
    - `options(s)[tap]` equals `chances(apply(s, tap))`, except where the look-ahead then sees
      farther: after `stand`, a good serve, a good `aim` or `dink`, the first of two partners'
      moves, and a `volley` that may be challenged. For a tap that ends the rally, `rally` is
      its result, and a stalemate's `game` is halfway between a win's and a loss's.
    - `rally` is 0 or 1 for a fault, a HIT, an Ace and a ball that no cards can get back.
    """

    evaluator_version = 1

    def casual(self, seen: Pickleball, rng: Random) -> str:
        return casual(seen, rng)

    def strong(self, seen: Pickleball, rng: Random) -> str:
        """Gives the best of `options`, but among moves it searches only the likeliest few."""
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

    def expert(self, seen: Pickleball, rng: Random) -> str:
        found = worths(_evaluator(seen.rules.doubles), seen)
        return (max if side_of(to_tap(seen)) == "S" else min)(found, key=found.__getitem__)

    def quick(self, seen: Pickleball, rng: Random) -> str:
        return quick(_evaluator(seen.rules.doubles), seen)

    def options(self, seen: Pickleball) -> dict[str, Chances]:
        if not legal_taps(seen):
            return {}
        won, lost = (game_chance(seen, result, server_wins(seen.rules)) for result in (1, 0))
        return {
            tap: Chances(rally, rally * won + (1 - rally) * lost)
            for tap, rally in worths(_evaluator(seen.rules.doubles), seen).items()
        }

    def chances(self, state: Pickleball) -> Chances:
        if state.winner:
            return Chances(float(state.winner == "S"), float(state.winner == "S"))
        rally = worth(_evaluator(state.rules.doubles), state)
        if state.phase is Phase.SERVER_STAND:
            return Chances(rally, between_rallies(state, server_wins(state.rules)))
        return Chances(rally, game_chance(state, rally, server_wins(state.rules)))

    def guess(
        self, seen: Sequence[Pickleball], rng: Random, taps: Sequence[str] = ()
    ) -> Pickleball:
        return seen[-1]


@lru_cache(maxsize=2)
def _evaluator(doubles: bool) -> Evaluator:
    return Evaluator(fitted().formats["doubles" if doubles else "singles"])
