"""The exact chance that a side gets a ball back at all, if that is all it tries for."""

from enum import StrEnum, auto
from functools import lru_cache
from typing import NamedTuple

from rallylog_engine.pickleball.board import Square, distance, within
from rallylog_engine.pickleball.bots.strokes import Court, fitting_sums
from rallylog_engine.pickleball.cards import ACE, Pile, beats
from rallylog_engine.pickleball.settings import FATIGUE_TOTAL


class Lie(StrEnum):
    """What a ball allows."""

    FREE = auto()  # a BOUNCE
    FIXED = auto()  # no BOUNCE: an early shot, a token or a volley
    DUEL = auto()  # a volley that the hitter may still challenge


class Ball(NamedTuple):
    square: Square
    lie: Lie


class Hand(NamedTuple):
    cards: Pile
    aces: int


class Way(NamedTuple):
    """One square to hit from, flat or as a lob."""

    sums: int  # of cards that fit, as a set of bits
    by_fatigue: bool


@lru_cache(maxsize=65536)
def ways_back(court: Court, ball: Ball, pawn: Square) -> tuple[Way, ...]:
    """Leaves out a way that another one includes."""
    ways = set()
    for square in within(int(ball.lie is Lie.FREE), ball.square, court.width):
        for lob in (False, True) if court.advanced else (False,):
            sums = fitting_sums(court, square, distance(square, pawn), lob)
            ways.add(Way(sums, not lob and bool(sums >> FATIGUE_TOTAL & 1)))
    return tuple(sorted(w for w in ways if not any(_includes(other, w) for other in ways - {w})))


def _includes(wide: Way, narrow: Way) -> bool:
    return wide.sums | narrow.sums == wide.sums and wide.by_fatigue >= narrow.by_fatigue


class Returns(dict[tuple[Way, ...], float]):
    """The best chance among some ways, for a Starter's hand and a Controller's deck."""

    def __init__(self, hand: Hand, deck: Pile) -> None:
        self._cards = {*hand.cards, ACE} if hand.aces else set(hand.cards)
        self._may_tire = not hand.cards or not deck
        self._size = len(deck) or 1
        # The deck as sets of bits: the first copy of each card, the second copy, and so on.
        self._copies = [
            sum(1 << card for card in set(deck) if deck.count(card) > copy)
            for copy in range(max(map(deck.count, deck), default=0))
        ]

    def __missing__(self, ways: tuple[Way, ...]) -> float:
        self[ways] = chance = max(map(self._chance, ways))
        return chance

    def _chance(self, way: Way) -> float:
        sums = way.sums
        if (way.by_fatigue and self._may_tire) or any(sums >> card & 1 for card in self._cards):
            return 1.0
        fitting = [
            sum([(sums >> card & copy).bit_count() for copy in self._copies])
            for card in (0, *self._cards)
        ]
        return max(fitting) / self._size


@lru_cache(maxsize=1024)
def returns_of(hand: Hand, deck: Pile) -> Returns:
    return Returns(hand, deck)


@lru_cache(maxsize=4096)
def survives_duel(own: Pile, hitters: Pile) -> float:
    """For the volleying pawn, if both players flip."""
    if not own or not hitters:
        return float(bool(own))
    lost = sum(beats(card, other) for card in hitters for other in own)
    return 1 - lost / (len(own) * len(hitters))
