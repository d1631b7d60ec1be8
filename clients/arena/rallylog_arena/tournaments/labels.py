"""What a file's event writes in the labels of its matches, since it stores nothing else."""

import msgspec
from msgspec import Struct

from rallylog_arena.tournaments.core.toolkit import Sheet, Terms
from rallylog_client import Reason, Refusal, Summary
from rallylog_engine.toolkit import MAX_LABELS, MAX_TEXT

REDRAW = "tournament.redraw"  # how often rounds were drawn again, and from which round last
GAMES = "tournament.games"  # of an SPRT that was extended

FORMAT = 1
FIDE = "fide"

_SHEET = "tournament.sheet."
_SHEET_LABELS = MAX_LABELS - 8


class StoredSheet(Struct, frozen=True, omit_defaults=True):
    """A round's pairings, and what has changed since the round before."""

    format: int
    pairings: Sheet
    terms: Terms | None = None  # in round 1
    entered: tuple[tuple[str, str], ...] = ()  # names and players
    withdrawn: tuple[int, ...] = ()
    people: dict[str, tuple[str, ...]] = {}  # of the newcomers that are two people
    rounds: int | None = None  # of a Swiss that was given more
    system: str = ""  # by which it was drawn. Release 1.0.0 had one of its own, and names none.


def sheet_labels(sheet: StoredSheet) -> dict[str, str]:
    """Cuts a sheet into labels. Each piece is between bars, as a label loses outer spaces."""
    text, room = msgspec.json.encode(sheet).decode(), MAX_TEXT - 2
    if len(text) > room * _SHEET_LABELS:
        raise Refusal(
            Reason.LIMIT,
            f"A round's new entrants and pairings take {len(text):,} characters. The limit is "
            f"{room * _SHEET_LABELS:,}: use shorter names, or add some entrants a round later.",
        )
    pieces = (text[start : start + room] for start in range(0, len(text), room))
    return {f"{_SHEET}{number:02}": f"|{piece}|" for number, piece in enumerate(pieces, 1)}


def has_sheet(match: Summary) -> bool:
    return f"{_SHEET}01" in match.created.labels


def sheet_in(match: Summary) -> StoredSheet | None:
    labels = sorted(match.created.labels.items())
    text = "".join(piece[1:-1] for name, piece in labels if name.startswith(_SHEET))
    try:
        if msgspec.json.decode(text)["format"] > FORMAT:
            cause = "This tournament was run by a newer rallylog. Upgrade rallylog to open it."
            raise Refusal(Reason.NEWER_FORMAT, cause)
        return msgspec.json.decode(text, type=StoredSheet)
    except (ValueError, LookupError, TypeError, RecursionError):
        return None


def numbers_in(match: Summary, label: str, count: int) -> tuple[int, ...]:
    """Reads a label of `count` whole numbers. They are zeros if it is missing or is not that."""
    words = match.created.labels.get(label, "").split()
    is_readable = len(words) == count and all(word.isdecimal() for word in words)
    return tuple(map(int, words)) if is_readable else (0,) * count
