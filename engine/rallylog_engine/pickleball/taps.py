"""Pickleball's notation."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from rallylog_engine.errors import UnreadableTap, quoted
from rallylog_engine.notation import read_choice, split_verb
from rallylog_engine.pickleball.board import Square, read_square
from rallylog_engine.pickleball.cards import CARD_NAMES, Pile, read_card, read_wind, wind_name

DIRECTIONS = {"left": -1, "straight": 0, "right": 1}


def read_seat(text: str) -> str:
    return read_choice(text.replace(" ", "").upper(), ("S", "N", "S1", "S2", "N1", "N2"))


def _square(text: str) -> str:
    return str(read_square(text))


def _card(text: str) -> str:
    return CARD_NAMES[read_card(text)]


_ARGUMENTS: dict[str, Callable[[str], str] | None] = {
    **dict.fromkeys(("stand", "move", "bounce", "dink"), _square),
    **dict.fromkeys(("finesse", "power"), _card),
    **dict.fromkeys(("pawn", "volley"), read_seat),
    "wind": lambda text: wind_name(read_wind(text)),
    "shot": lambda text: read_choice(text, ("lob", "flat")),
    "aim": lambda text: read_choice(text, DIRECTIONS),
    **dict.fromkeys(("ace", "pass", "draw", "hold", "fatigue", "let")),
    **dict.fromkeys(("hit", "allow", "flip", "take")),
}


@lru_cache(maxsize=4096)
def read_tap(text: str) -> str:
    verb, rest = split_verb(text, _ARGUMENTS)
    read_argument = _ARGUMENTS[verb]
    if read_argument is None:
        if rest:
            raise UnreadableTap(f"{quoted(text.strip())} is not a tap: nothing follows `{verb}`.")
        return verb
    try:
        return f"{verb} {read_argument(rest)}"
    except ValueError as accepted:
        raise UnreadableTap(
            f"{quoted(text.strip())} is not a tap: `{verb}` takes {accepted}."
        ) from None


@cache
def square_tap(verb: str, square: Square) -> str:
    return f"{verb} {square}"


def square_taps(verb: str, squares: Iterable[Square]) -> tuple[str, ...]:
    return tuple([square_tap(verb, square) for square in squares])


@lru_cache(maxsize=4096)
def finesse_taps(hand: Pile, has_ace: bool) -> tuple[str, ...]:
    cards = [f"finesse {CARD_NAMES[card]}" for card in dict.fromkeys(hand)] or ["fatigue"]
    return (*cards, "ace", "pass") if has_ace else (*cards, "pass")


def power_taps(deck: Pile, has_card: bool) -> tuple[str, ...]:
    draw = "draw" if deck else "fatigue"
    return (draw, "hold") if has_card else (draw,)
