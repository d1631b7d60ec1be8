"""The spelling that both games forgive, in taps and in settings."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import zip_longest
from typing import TypeVar

from rallylog_engine.errors import BadSetting, UnreadableTap, did_you_mean, listed, quoted
from rallylog_engine.limits import MAX_TEXT, check_length

T = TypeVar("T")

_DASHES = dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2014\u2212"), "-")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))


def plain(text: str) -> str:
    """Gives the text in lower case, with single spaces and no typographic characters."""
    # Longer text is no tap or setting, and normalizing can take quadratic time.
    if len(text) <= 5 * MAX_TEXT and not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_DASHES).translate(_INVISIBLE)
    return " ".join(text.lower().split())


def split_verb(text: str, verbs: Collection[str]) -> tuple[str, str]:
    """Splits a tap into its first word and the rest. The space between them may be missing."""
    check_length("A tap", text)
    words = plain(text)
    verb = max((verb for verb in verbs if words.startswith(verb)), key=len, default=None)
    if verb is None:
        hint = did_you_mean(words.partition(" ")[0], verbs)
        raise UnreadableTap(f"{quoted(text.strip())} is not a tap of this game.{hint}")
    return verb, words[len(verb) :].strip()


_NUMBERING = re.compile(r"^\(?[0-9]{1,7}\s{0,9}[.):]?\s{0,9}(?=[^\s0-9.):])")
_SEAT_AND_TAP = re.compile(r"(\*|[sn](?: ?[12])?(?![a-z0-9])) ?:? ?(.*)")


def split_seat(text: str) -> tuple[str | None, str]:
    """Splits a step into the seat or `*` that it starts with, if it names one, and the rest."""
    if found := _SEAT_AND_TAP.fullmatch(plain(text)):
        return found[1].replace(" ", "").upper(), found[2]
    return None, text


def split_taps(text: str) -> list[str]:
    """Finds the taps in a line of a record, such as `1. shot lob; finesse 5  # a comment`."""
    taps = (_NUMBERING.sub("", tap.strip()) for tap in text.partition("#")[0].split(";"))
    return [tap for tap in taps if tap]


def nearest(tap: str, legal: Sequence[str], most: int = 8) -> list[str]:
    """Gives the legal taps most like `tap`: the same verb first, then near squares or cards."""

    def parts(text: str) -> tuple[str, list[int]]:
        verb, _, rest = plain(text).partition(" ")
        tokens = re.findall(r"[0-9]{1,3}|[a-z]", rest)
        return verb, [int(token) if token.isdigit() else ord(token) for token in tokens]

    verb, numbers = parts(tap[:MAX_TEXT])

    def unlikeness(other: str) -> tuple[bool, int]:
        its_verb, its_numbers = parts(other)
        gaps = [abs(a - b) for a, b in zip_longest(numbers, its_numbers, fillvalue=0)]
        return (False, sum(gaps)) if its_verb == verb else (True, 0)

    return list(legal) if len(legal) <= most else sorted(legal, key=unlikeness)[:most]


def legal_hint(tap: str, legal: Sequence[str]) -> str:
    """Gives a sentence that offers the nearest legal taps."""
    shown = nearest(tap, legal)
    more = f", and {len(legal) - len(shown)} more" if len(legal) > len(shown) else ""
    return f"Legal here: {', '.join(shown)}{more}."


def read_whole_number(text: str, low: int, high: int) -> int:
    if not re.fullmatch(r"[0-9]{1,6}", text) or not low <= int(text) <= high:
        raise ValueError(f"a whole number from {low} to {high:,}")
    return int(text)


def read_choice(text: str, choices: Collection[str]) -> str:
    if text not in choices:
        raise ValueError(listed(choices))
    return text


def as_text(values: Mapping[str, str | int] | None) -> dict[str, str]:
    """Gives settings or a card's fields as text, since a program may pass numbers."""
    return {str(name): str(value) for name, value in (values or {}).items()}


class Fields:
    """Holds named values as a person typed them, and refuses a bad one by its name."""

    def __init__(self, noun: str, given: Mapping[str, str], known: Collection[str]) -> None:
        self._noun = noun
        self._given = as_text(given)
        for name in self._given:
            if name not in known:
                hint = did_you_mean(name, known) or f" There are {listed(known, 'and')}."
                raise BadSetting(name, f"There is no {noun} {quoted(name)}.{hint}")

    def __contains__(self, name: str) -> bool:
        return name in self._given

    def get(self, name: str, read: Callable[[str], T], default: T) -> T:
        return self.need(name, read) if name in self._given else default

    def need(self, name: str, read: Callable[[str], T]) -> T:
        """Reads a field that must be there. `read` raises ValueError to say what it accepts."""
        if name not in self._given:
            raise self.refusal(name, "is missing")
        try:
            return read(plain(self._given[name]))
        except ValueError as accepted:
            raise self.refusal(
                name, f"must be {accepted}, not {quoted(self._given[name])}"
            ) from None

    def choice(self, name: str, choices: Collection[str], default: str) -> str:
        return self.get(name, lambda text: read_choice(text, choices), default)

    def number(self, name: str, low: int, high: int, default: int) -> int:
        return self.get(name, lambda text: read_whole_number(text, low, high), default)

    def refusal(self, name: str, fault: str) -> BadSetting:
        return BadSetting(name, f"The {self._noun} `{name}` {fault}.")
