"""Reading the entrants from a spreadsheet that was saved as CSV."""

import csv
import io
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from rallylog_arena.tournaments.core.terms import GUEST, LONGEST_NAME, Entrant
from rallylog_bots.toolkit import read_level
from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import check_length, one_line, plain, quoted
from rallylog_replay import BadFile
from rallylog_replay.toolkit import check_file_size, read_text

MAX_ROSTER_BYTES = 256 * 1024

_DELIMITERS = "\t;,|"
_COLUMNS = ("name", "bot", "withdrawn")
_YES, _NO = ("true", "yes", "y", "x", "1"), ("false", "no", "n", "0", "")

_Row = tuple[int, list[str]]  # a line's number, and its cells


class Roster(NamedTuple):
    entrants: tuple[Entrant, ...]  # with the top seed first
    withdrawn: frozenset[str]


def read_name(what: str, text: str) -> str:
    if len(text) > 4 * LONGEST_NAME:  # Normalizing takes quadratic time on a long run of accents.
        check_length(what, text, LONGEST_NAME)
    # A name must stay the same entrant's if an editor saves its accents as separate marks.
    return one_line(what, unicodedata.normalize("NFC", text), LONGEST_NAME)


def read_roster(data: bytes | str, source: str) -> Roster:
    """Reads the columns `name`, `bot` and `withdrawn`. A mistake raises BadFile, with its line."""
    check_file_size(data, source, MAX_ROSTER_BYTES)
    text = read_text(data, source)
    headings, delimiter, start = _find_headings(text, source)
    entrants: dict[str, Entrant] = {}
    withdrawn = set()
    for line, cells in _rows(text, delimiter, source):
        if line <= start or not any(cells) or [*map(plain, cells)] == headings:
            continue
        if cells[0] == "```":  # A list that was copied from a chat ends so.
            continue
        row = dict(zip(headings, cells, strict=False))
        try:
            if any(cells[len(headings) :]):
                cause = f"It has more cells than headings. Put quotes around a {delimiter!r}."
                raise Refusal(Reason.BAD_FILE, cause)
            entrant = _entrant(row)
            if entrants.setdefault(entrant.name.casefold(), entrant) is not entrant:
                raise Refusal(Reason.BAD_FILE, f"Two entrants are called {quoted(entrant.name)}.")
            if _has_withdrawn(row):
                withdrawn.add(entrant.name)
        except Refusal as refusal:
            raise BadFile.from_refusal(source, line, refusal) from None
    return Roster(tuple(entrants.values()), frozenset(withdrawn))


def _find_headings(text: str, source: str) -> tuple[list[str], str, int]:
    """Finds the first row with a cell `name`, and the delimiter that gives it the most cells."""
    found = []
    for delimiter in _DELIMITERS:
        for line, cells in _rows(text, delimiter, source):
            if "name" in (headings := [*map(plain, cells)]):
                found.append((headings, delimiter, line))
                break
    if not found:
        cause = "It has no column `name`. Put that heading above the entrants, and save it as CSV."
        raise BadFile(source, None, cause)
    headings, delimiter, line = min(found, key=lambda each: (each[2], -len(each[0])))
    for column in _COLUMNS:
        if headings.count(column) > 1:
            raise BadFile(source, line, f"Two columns have the heading `{column}`.")
    return headings, delimiter, line


def _rows(text: str, delimiter: str, source: str) -> Iterator[_Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield line, [cell.strip().strip("\ufeff\u200b") for cell in cells]
            line = reader.line_num + 1
    except csv.Error as fault:
        raise BadFile(source, line, f"This is not CSV: {fault}.") from None


def _entrant(row: dict[str, str]) -> Entrant:
    if not row.get("name"):
        raise Refusal(Reason.BAD_FILE, "This row has no `name`. Give it one, or delete the row.")
    name = " ".join(read_name("`name`", row["name"]).split())
    return Entrant(name, read_level(row["bot"]) if row.get("bot") else GUEST)


def _has_withdrawn(row: dict[str, str]) -> bool:
    if (mark := plain(row.get("withdrawn", ""))) not in _YES + _NO:
        raise Refusal(Reason.BAD_FILE, f"`withdrawn` is yes, no or empty, not {quoted(mark)}.")
    return mark in _YES
