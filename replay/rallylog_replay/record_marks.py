"""What a record has below its header: steps, comments, and the parentheses of variations."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from rallylog_engine.toolkit import plain

# `12`, `12.`, `12)` and `(12)` number a step. So does `(12.`, parenthesis and all, as it did in
# release 1.0.0. Only in a record that closes a variation does that parenthesis open one.
NUMBERING = re.compile(r"\s*\(?[0-9]{1,7}\s*[.):]?\s*")
NUMBERING_AMONG_VARIATIONS = re.compile(r"\s*(?:\([0-9]{1,7}\s*\)|[0-9]{1,7}\s*[.):]?)\s*")
UNCLOSED_NUMBER = re.compile(r"\([0-9]{1,7}(?![0-9)])")
_STEP = re.compile(r"[^;()]*")
_SEPARATORS = re.compile(r"[;\s]*")
# Export writes such a line after each rally. A note's own line of that shape gets a backslash.
_RALLY_COMMENT = re.compile(r"\\*rally [0-9]+: (s|n|nobody) wins, [a-z-]+, s [0-9]+ n [0-9]+")


class Kind(Enum):
    STEP = auto()
    OPEN = auto()
    CLOSE = auto()
    COMMENT = auto()


class Mark(NamedTuple):
    kind: Kind
    text: str
    line: int
    fault: str | None = None  # why the line cannot be a step in any position


def unnumbered(text: str, numbering: re.Pattern[str]) -> str:
    return text[_end_of(numbering, text, 0) :].strip()


def marks_in(line: str, number: int, numbering: re.Pattern[str]) -> Iterator[Mark]:
    """Gives the steps and parentheses of a line, and then its comment."""
    text, place = line.partition("#")[0], 0
    while (place := _end_of(_SEPARATORS, text, place)) < len(text):
        start = _end_of(numbering, text, place)
        if text.startswith("(", start):
            yield Mark(Kind.OPEN, "(", number)
            place = start + 1
        elif text[place] == ")":
            yield Mark(Kind.CLOSE, ")", number)
            place += 1
        else:
            end = _end_of(_STEP, text, start)
            # A number alone is no numbering: `reroll 1; 3` must not lose its 3.
            yield Mark(Kind.STEP, text[start:end].strip() or text[place:end].strip(), number)
            place = end
    yield from comment_in(line, number)


def _end_of(pattern: re.Pattern[str], text: str, place: int) -> int:
    found = pattern.match(text, place)
    return found.end() if found else place


def comment_in(line: str, number: int) -> Iterator[Mark]:
    """Gives a line's comment, unless it has none, or only the one that export makes anew."""
    _, sign, text = line.partition("#")
    text = text.strip()
    if _is_rally_comment(text):
        if text.startswith("\\"):
            yield Mark(Kind.COMMENT, text[1:], number)
    elif sign:
        yield Mark(Kind.COMMENT, text, number)


def as_comment(line_of_a_note: str) -> str:
    escape = "\\" if _is_rally_comment(line_of_a_note) else ""
    return f"# {escape}{line_of_a_note}".rstrip()


def _is_rally_comment(text: str) -> bool:
    return "," in text and bool(_RALLY_COMMENT.fullmatch(plain(text)))
