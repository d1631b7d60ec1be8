"""The plain serve: play the likeliest Finesse card, then draw until the serve is long enough."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from rallylog_bots.pickleball.hands import Hand, spent
from rallylog_engine.pickleball.toolkit import GOOD_SERVE, SERVED_ACE, Pile, finesse_taps, without

# Against an Ace's 1. Rough figures do, as they only choose among the cards.
_GOOD_SERVE_WORTH = 0.4
_CARD_COST = 0.005  # for each pip, since high cards reach more balls later


class Plan(NamedTuple):
    tap: str
    ace: float
    lengths: dict[int, float]  # the chance of each good length


@lru_cache(maxsize=1024)
def plan_serve(hand: Hand, deck: Pile, wind: int) -> Plan:
    merits = []
    for tap in finesse_taps(hand.cards, hand.aces > 0):
        card, _ = spent(hand, tap)
        need = min(GOOD_SERVE.start - wind, SERVED_ACE) - card
        totals = {card + drawn: chance for drawn, chance in _drawn(deck, need).items()}
        ace = totals.pop(SERVED_ACE, 0.0)
        lengths = {t + wind: chance for t, chance in totals.items() if t + wind in GOOD_SERVE}
        merit = ace + _GOOD_SERVE_WORTH * sum(lengths.values()) - _CARD_COST * card
        merits.append((merit, Plan(tap, ace, lengths)))
    return max(merits, key=lambda each: each[0])[1]


@lru_cache(maxsize=4096)
def _drawn(deck: Pile, need: int) -> dict[int, float]:
    """Gives the chance of each sum, for a server who stops at `need` or more."""
    if need <= 0:
        return {0: 1.0}
    sums: dict[int, float] = defaultdict(float)
    for before, cards in enumerate(_next_cards(deck)[:need]):
        for card, chance in cards.items():
            if before + card >= need:
                sums[before + card] += chance
    return sums


@lru_cache(maxsize=512)
def _next_cards(deck: Pile) -> list[dict[int, float]]:
    """Gives, for each sum, the chance that the draws reach it and then turn up each card."""
    decks: list[dict[Pile, float]] = [defaultdict(float) for _ in range(SERVED_ACE)]
    cards: list[dict[int, float]] = [defaultdict(float) for _ in range(SERVED_ACE)]
    decks[0][deck] = 1.0
    for before in range(SERVED_ACE):
        for left, chance in decks[before].items():
            for card in dict.fromkeys(left):
                share = chance * left.count(card) / len(left)
                cards[before][card] += share
                if before + card < SERVED_ACE:
                    decks[before + card][without(left, card)] += share
    return cards
