"""The exact chance that a side gets a ball back at all, if that is all it tries for."""

from enum import StrEnum, auto
from functools import lru_cache
from typing import NamedTuple

from rallylog_bots.pickleball.hands import Hand
from rallylog_bots.pickleball.strokes import Court, fitting_sums
from rallylog_bots.pickleball.strong.memo import Memo
from rallylog_engine.pickleball.toolkit import (
    ACE,
    FATIGUE_TOTAL,
    SQUARES,
    Pile,
    Square,
    distance,
    within,
)

_ROW = 32  # bits, so that no shift carries a sum onto a card of the next row


class Lie(StrEnum):
    """A ball's lie says what the receivers may do with it."""

    FREE = auto()  # a BOUNCE
    FIXED = auto()  # no BOUNCE: an early shot, a token or a volley
    DUEL = auto()  # a volley that the hitter may still challenge


class Ball(NamedTuple):
    square: Square
    lie: Lie


# Making a named tuple takes longer than finding one.
FREE_BALLS = {square: Ball(square, Lie.FREE) for square in SQUARES.values()}
FIXED_BALLS = {square: Ball(square, Lie.FIXED) for square in SQUARES.values()}


class Way(NamedTuple):
    """A way to get a ball back is one square to hit it from, flat or as a lob."""

    sums: int  # of cards that fit, as a set of bits
    by_fatigue: bool


@lru_cache(maxsize=16)
def runs_on(court: Court) -> Memo[Square, Memo[Ball, tuple[int, tuple[Way, ...]]]]:
    """Gives, by pawn and then by ball, the steps between them and the ways to get the ball back."""
    return Memo(
        lambda pawn: Memo(lambda ball: (distance(ball.square, pawn), _ways_back(court, ball, pawn)))
    )


def _ways_back(court: Court, ball: Ball, pawn: Square) -> tuple[Way, ...]:
    squares = within(int(ball.lie is Lie.FREE), ball.square, court.width)
    return _widest(frozenset().union(*[_ways(court, s, distance(s, pawn)) for s in squares]))


@lru_cache(maxsize=8192)
def _ways(court: Court, square: Square, steps: int) -> list[Way]:
    flat = fitting_sums(court, square, steps, False)
    ways = [Way(flat, bool(flat >> FATIGUE_TOTAL & 1))]
    return [*ways, Way(fitting_sums(court, square, steps, True), False)] if court.advanced else ways


@lru_cache(maxsize=8192)
def _widest(ways: frozenset[Way]) -> tuple[Way, ...]:
    return tuple(sorted(w for w in ways if not any(_includes(other, w) for other in ways - {w})))


def _includes(wide: Way, narrow: Way) -> bool:
    return wide.sums | narrow.sums == wide.sums and wide.by_fatigue >= narrow.by_fatigue


class Returns(dict[tuple[Way, ...], float]):
    """Maps some ways back to the best chance among them, with one hand and one deck."""

    def __init__(self, hand: Hand, deck: Pile) -> None:
        cards = {*hand.cards, ACE} if hand.aces else set(hand.cards)
        self._held, self._starts = sum([1 << card for card in cards]), (0, *cards)
        self._may_tire = not hand.cards or not deck
        self._size = len(deck) or 1
        self._deck, self._rows = _as_bits(deck)

    def __missing__(self, ways: tuple[Way, ...]) -> float:
        most, deck = 0, self._deck
        for sums, by_fatigue in ways:
            if sums & self._held or (by_fatigue and self._may_tire):
                most = self._size
                break
            rows = sums * self._rows
            most = max(most, *[(rows >> card & deck).bit_count() for card in self._starts])
        self[ways] = chance = most / self._size
        return chance


def _as_bits(deck: Pile) -> tuple[int, int]:
    """Gives the deck as bits: a row for the first copy of each card, one for the second, and so on.

    It also gives the factor that repeats a set of sums in every row.
    """
    copies = [at - deck.index(card) for at, card in enumerate(deck)]
    bits = sum([1 << _ROW * copy + card for copy, card in zip(copies, deck, strict=True)])
    return bits, sum([1 << _ROW * copy for copy in set(copies)])


@lru_cache(maxsize=1024)
def returns_of(hand: Hand, deck: Pile) -> Returns:
    return Returns(hand, deck)
