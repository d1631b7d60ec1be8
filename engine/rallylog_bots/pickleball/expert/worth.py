"""What a position is worth, and what that means for the game.

A *worth* is a row of four numbers, all from South's side. The mean of worths is a worth.

    RALLY    the chance to win this rally
    EQUITY   the chance to win the game, on a scale from 0 for this rally lost to 1 for it won
    and two  the part of the edge that comes with South winning the rally, and with North

Hands and decks carry over, so a rally leaves an *edge*: how many more of the later rallies South
can expect to win with those cards than the score alone would say.
"""

from functools import lru_cache
from math import inf

import numpy as np
from msgspec.structs import replace

from rallylog_bots.pickleball.expert.net import Floats, Indexes, Model
from rallylog_bots.pickleball.scoring import game_chance
from rallylog_engine.pickleball.toolkit import (
    SIDES,
    Chances,
    Pickleball,
    Score,
    Settings,
    end_rally,
    new_game,
    side_of,
)

RALLY, EQUITY, EDGE_WON, EDGE_LOST = range(4)
STALEMATE = 0.5

_CERTAINTY = 100.0  # more than any difference in equity
_NOTHING_AT_STAKE = 1e-9


def merits(worths: Floats, side: str) -> Floats:
    """Gives what a side makes the most of. It never gives up a certain rally for better cards."""
    if side == "S":
        return worths[..., EQUITY] + _CERTAINTY * (worths[..., RALLY] == 1)
    return _CERTAINTY * (worths[..., RALLY] == 0) - worths[..., EQUITY]


def best_of(worths: Floats, side: str) -> Floats:
    return worths[merits(worths, side).argmax()]


def below(worths: Floats, best: Floats, side: str) -> Floats:
    """Gives the worths, with the side's equity in each cut to just under that in `best`."""
    found = worths.copy()
    if side == "S":
        found[worths[:, EQUITY] > best[EQUITY], EQUITY] = best[EQUITY] - _NOTHING_AT_STAKE
    else:
        found[worths[:, EQUITY] < best[EQUITY], EQUITY] = best[EQUITY] + _NOTHING_AT_STAKE
    return found


def best_in_rows(worths: Floats, side: str) -> Floats:
    return worths[np.arange(len(worths)), merits(worths, side).argmax(axis=1)]


def better(one: Floats, other: Floats, side: str) -> Floats:
    return np.where((merits(other, side) > merits(one, side))[..., None], other, one)


def best_in_groups(worths: Floats, groups: Indexes, count: int, side: str) -> Indexes:
    """Gives the index of the side's best worth in each of `count` groups, or -1 if it has none."""
    each, most = merits(worths, side), np.full(count, -inf)
    np.maximum.at(most, groups, each)
    [winners] = (each == most[groups]).nonzero()
    best = np.full(count, -1)
    best[groups[winners]] = winners
    return best


class Stakes:
    """Says how much of the game rides on one rally, and on the edge that it leaves."""

    def __init__(self, state: Pickleball, server_wins: float) -> None:
        def swing(before: Pickleball) -> float:
            if before.winner:
                return 0.0
            return game_chance(before, 1, server_wins) - game_chance(before, 0, server_wins)

        self.usual_rally = server_wins if side_of(state.server) == "S" else 1 - server_wins
        self._lost, self._swing = game_chance(state, 0, server_wins), swing(state)
        self._next_won = self._next_lost = 1.0
        self._least, self._most = -inf, inf
        if self._swing > _NOTHING_AT_STAKE:
            self._next_won, self._next_lost = (
                swing(end_rally(state, side, "")) / self._swing for side in SIDES
            )
            self._least, self._most = -self._lost / self._swing, (1 - self._lost) / self._swing

    def worths(self, side: str, rally: Floats | float, won: Floats, lost: Floats) -> Floats:
        """Makes worths of a side's chance in the rally, and its edge if it wins and if it loses."""
        if side != "S":
            rally, won, lost = 1 - rally, -lost, -won
        found = np.empty((*won.shape, 4))
        found[..., RALLY] = rally
        found[..., EDGE_WON] = won = rally * won
        found[..., EDGE_LOST] = lost = (1 - rally) * lost
        found[..., EQUITY] = self._bounded(rally + self._next_won * won + self._next_lost * lost)
        return found

    def before_serve(self, rally: float, edge: Floats) -> Floats:
        """Makes worths for this rally still to be played, from South's edge with it counted in."""
        found = np.empty((*edge.shape, 4))
        found[..., RALLY] = rally
        found[..., EQUITY] = self._bounded(self.usual_rally + edge)
        found[..., EDGE_WON] = found[..., EDGE_LOST] = (self.usual_rally + edge - rally) / 2
        return found

    def chances(self, worth: Floats) -> Chances:
        game = self._lost + self._swing * float(worth[EQUITY])
        return Chances(min(max(float(worth[RALLY]), 0.0), 1.0), min(max(game, 0.0), 1.0))

    def _bounded(self, equity: Floats) -> Floats:
        return np.minimum(np.maximum(equity, self._least, dtype=np.float64), self._most)


def stakes_of(model: Model, state: Pickleball) -> Stakes:
    return _stakes(state.rules, state.score, state.server, model.server_wins[state.rules.advanced])


@lru_cache(maxsize=1024)
def _stakes(rules: Settings, score: Score, server: str, server_wins: float) -> Stakes:
    return Stakes(replace(new_game(rules), score=score, server=server), server_wins)
