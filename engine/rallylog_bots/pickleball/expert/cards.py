"""Hands and decks as the networks see them. A deck is a row with the count of each card.

A *turn* is the Starter's hand and the Controller's deck for one hit. In doubles a side has two.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rallylog_bots.pickleball.expert.net import Floats, Indexes, rounded, times
from rallylog_bots.pickleball.hands import Hand, hand_of
from rallylog_engine.pickleball.toolkit import (
    ACE,
    CARDS,
    FATIGUE_TOTAL,
    MAX_DINK,
    MAX_PILE,
    Pickleball,
    Pile,
    partner,
)

VALUES = np.array(sorted(CARDS.values()))
PLAYED = np.array([0, *VALUES])  # 0 is no card

_LONGEST_FROM_KITCHEN = 6
# The sums that get back a dink some steps away: with any good shot, and with a dink.
_WANTED = [
    range(steps, most + 1)
    for most in (_LONGEST_FROM_KITCHEN, MAX_DINK)
    for steps in range(1, most + 1)
]
_BY_HOLD = np.array([[card in sums for sums in _WANTED] for card in PLAYED], np.float32)
_BY_DRAW = np.array(
    [[card + drawn in sums for card in PLAYED for sums in _WANTED] for drawn in VALUES], np.float32
)
_SIZE_FACTS = rounded(
    np.array(
        [
            (n == 0, n == 1, n == 2, n == 3, n <= 5, n <= 8, min(n / 20, 1))
            for n in range(MAX_PILE + 1)
        ],
        np.float32,
    )
)

HAND_FACTS, DECK_FACTS = 21, 27
TURN_FACTS = HAND_FACTS + DECK_FACTS + len(_WANTED)


class Spending(NamedTuple):
    """Lists the ways in which one hit or serve may leave the hand and the deck that it uses."""

    hand_seat: str
    hands: Sequence[Hand]
    deck_seat: str
    decks: Floats
    hand: Indexes  # of each way
    deck: Indexes


@lru_cache(maxsize=1024)
def counts_of(deck: Pile) -> Floats:
    return np.bincount(np.array(deck, int), minlength=len(PLAYED))[1:].astype(np.float32)


@lru_cache(maxsize=8192)
def hand_facts(hand: Hand) -> Floats:
    cards, aces = hand
    facts = [
        *(cards.count(card) >= copies for card in range(1, 6) for copies in (1, 2)),
        *(6 in cards, 7 in cards, max(cards, default=0) > 7),
        *(len(cards) == size for size in range(4)),
        *(min(len(cards) / 10, 1), aces >= 1, aces >= 2, min(aces / 8, 1)),
    ]
    return rounded(np.array(facts, np.float32))


def deck_facts(decks: Floats) -> Floats:
    sizes = decks.sum(axis=1)
    shares = rounded(decks / np.maximum(sizes, 1)[:, None])
    facts = (shares, np.minimum(decks, 2) / 2, _SIZE_FACTS[sizes.astype(int)])
    return np.concatenate(facts, axis=1)


@lru_cache(maxsize=8192)
def playable(hand: Hand) -> Floats:
    """Marks each of `PLAYED` that the hand can play."""
    cards = {0, *hand.cards, ACE} if hand.aces else {0, *hand.cards}
    return np.array([card in cards for card in PLAYED], np.float32)


def _turn_facts(hands: Sequence[Hand], decks: Floats, hand: Indexes, deck: Indexes) -> Floats:
    of_decks = deck_facts(decks)
    by_card = times(of_decks[:, : len(VALUES)], _BY_DRAW).reshape(len(decks), *_BY_HOLD.shape)
    by_card = np.maximum(by_card, _BY_HOLD).transpose(1, 0, 2).take(deck, axis=1)
    by_card *= np.array([playable(each) for each in hands]).T.take(hand, axis=1)[:, :, None]
    may_tire = np.array([not each.cards for each in hands])[hand] | (decks.sum(axis=1) == 0)[deck]
    reach = np.maximum(by_card.max(axis=0), may_tire[:, None] * _BY_HOLD[FATIGUE_TOTAL])
    of_hands = np.array([hand_facts(each) for each in hands])
    return np.concatenate((of_hands[hand], of_decks[deck], reach), axis=1)


@lru_cache(maxsize=1024)
def _one_turn(hand: Hand, deck: Pile) -> Floats:
    only = np.zeros(1, int)
    return _turn_facts([hand], counts_of(deck)[None], only, only)


def turns_of(state: Pickleball, starter: str, spending: Spending | None = None) -> list[Floats]:
    """Describes a side's turns, from the one that `starter` starts. Each has a row for each way."""
    turns = []
    for hand_seat in dict.fromkeys((starter, partner(starter))):
        deck_seat = partner(hand_seat)
        own_hand, own_deck = hand_of(state, hand_seat), state.players[deck_seat].deck
        if not spending or (hand_seat != spending.hand_seat and deck_seat != spending.deck_seat):
            turns.append(_one_turn(own_hand, own_deck))
            continue
        _, hands, _, decks, hand, deck = spending
        if hand_seat != spending.hand_seat:
            hands, hand = [own_hand], np.zeros_like(hand)
        if deck_seat != spending.deck_seat:
            decks, deck = counts_of(own_deck)[None], np.zeros_like(deck)
        turns.append(_turn_facts(hands, decks, hand, deck))
    return turns
