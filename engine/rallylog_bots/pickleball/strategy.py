"""Pickleball behind the strategy protocol.

The evaluator's modules are imported where they are used, so that the other bots never load NumPy.
"""

from collections.abc import Sequence
from random import Random

from rallylog_bots.pickleball.casual import casual
from rallylog_bots.pickleball.strong.choosing import strong
from rallylog_engine.pickleball.toolkit import Chances, Pickleball, seat_to_tap


class PickleballStrategy:
    """These things hold exactly for pickleball's values, up to rounding:

    - Before a draw, `chances` is the mean over its outcomes of `chances` after it. For an outcome
      that ends the rally, take its result as `rally`.
    - At a decision, `chances` is the best of `options`, and `expert` plays that tap.
    - `options(s)[tap]` equals `chances(apply(s, tap))`, except where the look-ahead then sees
      farther: after a good serve, `aim` or `dink`, the server's `stand`, a `volley` that may be
      challenged, a `draw` on a serve that is too long already, and any but the best `stand` or
      move. For a tap that ends the rally, `rally` is its result.
    - `rally` is 0 or 1 for a fault, a HIT, an Ace and a ball that no cards can get back. A tap that
      wins the rally for certain is best, and no other is given a higher `game`. Nor is an aim
      into a fault given a higher one than the best good shot.
    """

    evaluator_version = 4

    def casual(self, seen: Pickleball, rng: Random) -> str:
        seat_to_tap(seen)
        return casual(seen, rng)

    def strong(self, seen: Pickleball, rng: Random) -> str:
        seat_to_tap(seen)
        return strong(seen, rng)

    def expert(self, seen: Pickleball, rng: Random) -> str:
        from rallylog_bots.pickleball.expert.choosing import expert

        seat_to_tap(seen)
        return expert(seen)

    def quick(self, seen: Pickleball, rng: Random) -> str:
        from rallylog_bots.pickleball.expert.choosing import quick

        seat_to_tap(seen)
        return quick(seen)

    def options(self, seen: Pickleball) -> dict[str, Chances]:
        from rallylog_bots.pickleball.expert.figures import options

        return options(seen)

    def chances(self, state: Pickleball) -> Chances:
        from rallylog_bots.pickleball.expert.figures import chances

        return chances(state)

    def guess(
        self, seen: Sequence[Pickleball], rng: Random, taps: Sequence[str] = ()
    ) -> Pickleball:
        return seen[-1]
