"""Cards are their values. A pile is sorted, since a draw may take any of its cards."""

import re
from collections.abc import Callable

Pile = tuple[int, ...]

ACE = 1
MAX_PILE = 60
CARDS = {"A": ACE} | {str(value): value for value in range(2, 11)}
CARD_NAMES = {value: name for name, value in CARDS.items()}


def wind_name(wind: int) -> str:
    return f"{wind:+}" if wind else "0"


def read_card(text: str) -> int:
    if text in ("a", "1", "ace"):
        return ACE
    if text not in CARDS:
        raise ValueError("a card, A or 2 to 10")
    return CARDS[text]


def read_wind(text: str) -> int:
    if not re.fullmatch(r"[+-]? ?[0-5]", text):
        raise ValueError("a Wind card, -5 to +5")
    return int(text.replace(" ", ""))


def read_pile(text: str, read: Callable[[str], int], least: int = 1) -> Pile:
    words = re.sub(r"([+-]) ", r"\1", text).replace(",", " ").split()
    accepted = f"{least} to {MAX_PILE} cards with spaces between"
    if not least <= len(words) <= MAX_PILE:
        raise ValueError(accepted)
    try:
        return tuple(sorted(map(read, words)))
    except ValueError as each:
        raise ValueError(f"{accepted}, each {each}") from None


def pile_text(pile: Pile) -> str:
    return " ".join([CARD_NAMES[card] for card in pile])


def wind_text(pile: Pile) -> str:
    return " ".join(map(wind_name, pile))


def without(pile: Pile, card: int) -> Pile:
    at = pile.index(card)
    return pile[:at] + pile[at + 1 :]


def beats(card: int, other: int) -> bool:
    """Tells whether the first card wins a duel against the second. In a duel an Ace is high."""
    return other != ACE and (card == ACE or card > other)
