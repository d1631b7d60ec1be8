"""The exact chance that a side gets a ball back at all, if that is all it tries for."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from rallylog_bots.pickleball.expert.cards import PLAYED, VALUES, counts_of, playable
from rallylog_bots.pickleball.expert.grid import FATIGUED, SUMS, TOTALS, good_sums, grid_of
from rallylog_bots.pickleball.expert.net import Flags, Floats, Indexes, rounded, times
from rallylog_bots.pickleball.hands import Hand, hand_of
from rallylog_bots.pickleball.strokes import Court, court_of
from rallylog_engine.pickleball.toolkit import (
    FIRST_OPEN_SHOT,
    MAX_DINK,
    Pickleball,
    Pile,
    Square,
    half_of,
    partner,
    pawn_of,
)

BALL_FACTS = 20
_KINDS = 3  # of return: flat, lob and dink
_FARTHEST = 13


class Balls(NamedTuple):
    """Lists balls for the receivers to play."""

    square: Indexes
    near: Indexes  # the square of the nearer pawn
    far: Indexes
    facts: Floats
    most: Floats  # the chance to get it back


@cache
def _fitting(court: Court) -> Floats:
    """Marks the sums that make a return, by its kind and by the ball's square and distance."""
    flat, lob = good_sums(court)[:, :, None] & (
        TOTALS[:, None, None] >= np.arange(_FARTHEST + 1)[:, None]
    )
    kinds = [flat, lob & (np.arange(SUMS) != FATIGUED), flat & (TOTALS[0] <= MAX_DINK)]
    return np.array(kinds, np.float32).reshape(_KINDS, -1, SUMS)


@lru_cache(maxsize=256)
def _plays(hand: Hand, deck: Pile) -> Floats:
    """Counts the deck's cards that make each sum, by play: each card with a draw, then without.

    The first card is none. A play that needs no draw counts as the whole deck.
    """
    cards = PLAYED[playable(hand) > 0]
    plays, each = np.zeros((SUMS, 2 * len(cards)), np.float32), np.arange(len(cards))
    plays[cards[:, None] + VALUES, each[:, None]] = counts_of(deck)
    plays[cards[1:], len(cards) + each[1:]] = len(deck) or 1
    if not hand.cards or not deck:
        plays[FATIGUED, len(cards)] = len(deck) or 1
    return plays


def _counts(court: Court, hand: Hand, deck: Pile, square: Indexes, steps: Indexes) -> Floats:
    """Counts each ball's returns of each kind: by `pass`, by the best draw and with no draw."""
    plays = _plays(hand, deck)
    fitting = _fitting(court).take(square * (_FARTHEST + 1) + steps, axis=1)
    by_play = times(fitting.reshape(-1, SUMS), plays).T.reshape(2, -1, _KINDS, len(square)).copy()
    return np.concatenate((by_play[0, 0], *by_play.max(axis=1)))


def balls_at(
    court: Court,
    hand: Hand,
    deck: Pile,
    square: Indexes,
    pawns: tuple[Indexes, Indexes],
    free: Flags | None = None,
) -> Balls:
    """Describes these balls. `free` marks where a BOUNCE is allowed, and needs the whole half."""
    grid, (one, other) = grid_of(court.width), pawns
    nearer = grid.steps[square, one] <= grid.steps[square, other]
    near, far = np.where(nearer, one, other), np.where(nearer, other, one)
    facts: Floats = np.zeros((BALL_FACTS, len(square)), np.float32)
    # Nine facts from the ball's own square, nine from the best one, `free`, and the most of them.
    facts[:9] = facts[9:18] = fixed = _counts(court, hand, deck, square, grid.steps[square, near])
    if free is not None:
        facts[9:18] = np.where(free, fixed.take(grid.neighbours, axis=1).max(axis=1), fixed)
    facts[19] = facts[9:18].max(axis=0)
    most = facts[19].astype(np.float64) / (len(deck) or 1)
    facts = rounded(facts / (len(deck) or 1))
    facts[18] = False if free is None else free
    return Balls(square, near, far, facts.T, most)


def pawns_from(state: Pickleball, seat: str) -> tuple[int, int]:
    """Gives the squares of this seat's pawn and its partner's, which in singles are the same."""
    grid = grid_of(state.rules.width)
    return grid.number(pawn_of(state, seat)), grid.number(pawn_of(state, partner(seat)))


def landings(state: Pickleball, side: str, shots: int) -> Balls:
    """Describes shot number `shots` for the side that receives it, on each square of their half.

    On a pawn's square that is a volley, since a ball that lands there is never played.
    """
    starter = state.starters[side]
    hand, deck = hand_of(state, starter), state.players[partner(starter)].deck
    tokens = tuple([token for token in state.tokens if half_of(token) == side])
    pawns, is_open = pawns_from(state, starter), shots >= FIRST_OPEN_SHOT
    return _landings(court_of(state.rules), hand, deck, pawns, tokens, is_open)


@lru_cache(maxsize=256)
def _landings(
    court: Court,
    hand: Hand,
    deck: Pile,
    pawns: tuple[int, int],
    tokens: tuple[Square, ...],
    is_open: bool,
) -> Balls:
    grid, free = grid_of(court.width), None
    if is_open:
        free = np.ones(grid.size, bool)
        free[[*pawns, *map(grid.number, tokens)]] = False
    return balls_at(court, hand, deck, grid.every, (np.array(pawns[0]), np.array(pawns[1])), free)
