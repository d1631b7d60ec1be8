"""What a player can play for the Starter's step, and a deck's chance in a duel."""

from functools import lru_cache
from typing import NamedTuple

from rallylog_engine.pickleball.toolkit import ACE, CARDS, Pickleball, Pile, beats, without


class Hand(NamedTuple):
    cards: Pile
    aces: int


def hand_of(state: Pickleball, seat: str) -> Hand:
    player = state.players[seat]
    return Hand(player.hand, player.aces)


def spent(hand: Hand, tap: str) -> tuple[int, Hand]:
    """Gives the card that a Starter's tap plays, or 0 if it plays none, and the hand after it."""
    if tap == "ace":
        return ACE, Hand(hand.cards, hand.aces - 1)
    if tap in ("pass", "fatigue"):
        return 0, hand
    card = CARDS[tap.partition(" ")[2]]
    return card, Hand(without(hand.cards, card), hand.aces)


@lru_cache(maxsize=4096)
def survives_duel(own: Pile, hitters: Pile) -> float:
    """Gives the chance that the volleying pawn survives a duel in which both players flip."""
    if not own or not hitters:
        return float(bool(own))
    lost = sum(beats(card, other) for card in hitters for other in own)
    return 1 - lost / (len(own) * len(hitters))
