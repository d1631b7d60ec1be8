"""Judges many balls in play at once, with no look-ahead.

The receivers' chance is their exact chance to get the ball back, times a network's estimate of the
rest of the rally. The network also estimates the edge that the rally will leave.
"""

from functools import lru_cache

import numpy as np

from rallylog_bots.pickleball.expert.grid import grid_of
from rallylog_bots.pickleball.expert.inputs import ACE_DUE, Context, Plays, layout_of, pair_codes
from rallylog_bots.pickleball.expert.net import Floats, Model, Net, times
from rallylog_bots.pickleball.expert.returning import Balls
from rallylog_bots.pickleball.expert.worth import Stakes


class Umpire:
    """Keeps one network's first units at hand for each pair of squares, at one width."""

    def __init__(self, net: Net, width: int, doubles: bool) -> None:
        self._net, self._width, self._layout = net, width, layout_of(doubles)
        self._size = grid_of(width).size
        self._near, self._far, self._hitter, self._cover = (
            net.first[codes.reshape(self._size**2, -1).T].sum(axis=0) for codes in pair_codes(width)
        )
        # A row for no BOUNCE and a row for one, which earns the receivers an Ace.
        ace = ACE_DUE * net.first[self._layout.context.start]
        self.bounce_units = np.array([0 * ace, ace])

    def play_units(self, context: Context, balls: Balls, plays: Plays) -> Floats:
        """Adds up the first units for all but the hitters' cards."""
        first, size, (ball, hitter, mate) = self._net.first, self._size, plays
        row = balls.square * size
        by_ball = times(balls.facts, first[self._layout.ball])
        by_ball += first[context.codes].sum(axis=0) + context.facts @ first[self._layout.context]
        by_ball += self._near.take(row + balls.near, axis=0)
        by_ball += self._far.take(row + balls.far, axis=0)
        units, row = by_ball.take(ball, axis=0), row[ball]
        units += self._hitter.take(row + hitter, axis=0)
        units += self._hitter.take(row + mate, axis=0)
        units += self._cover.take(hitter * size + mate, axis=0)
        units += first.take(context.token_codes(self._width, hitter, mate), axis=0)
        return units

    def card_units(self, hitters_turns: list[Floats]) -> Floats:
        first, rows = self._net.first, self._layout.hitters
        parts = [times(turn, first[at]) for turn, at in zip(hitters_turns, rows, strict=True)]
        return parts[0] if len(parts) == 1 else np.add(*parts)

    def worths(self, stakes: Stakes, receivers: str, units: Floats, most: Floats) -> Floats:
        rest, (won, lost) = self._net.outputs(units)
        return stakes.worths(receivers, most * rest, won, lost)


@lru_cache(maxsize=8)
def shot_umpire(model: Model, width: int, doubles: bool) -> Umpire:
    return Umpire(model.shot, width, doubles)


@lru_cache(maxsize=8)
def wait_umpire(model: Model, width: int, doubles: bool) -> Umpire:
    return Umpire(model.wait, width, doubles)
