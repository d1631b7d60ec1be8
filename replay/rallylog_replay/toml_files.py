"""TOML as people type it, with every error put on its line."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rallylog_engine import Reason, Refusal
from rallylog_engine.errors import BadSetting
from rallylog_engine.limits import MAX_TEXT
from rallylog_engine.notation import plain
from rallylog_replay.text import BadFile, check_file_size, check_version, read_text

_MAX_DOTS = 1_000  # in a line: tomllib takes quadratic time and memory on `a.a.a.…`
_ODD_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")


class TomlFile:
    def __init__(self, data: bytes | str, source: str, limit: int) -> None:
        check_file_size(data, source, limit)
        self._source = source
        # Text from a web page has no-break spaces, which TOML does not take for spaces.
        self._lines = _ODD_SPACES.sub(" ", read_text(data, source)).split("\n")
        self.document = _read_toml(source, self._lines)
        check_version(
            str(self.document.pop("version", 1)), source, _line_of("version", self._lines)
        )

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Inside, a refusal becomes a BadFile. A BadSetting's name is such as `entrants.0.bot`."""
        try:
            yield
        except Refusal as refusal:
            line = _line_of(refusal.name, self._lines) if isinstance(refusal, BadSetting) else None
            raise BadFile.from_refusal(self._source, line, refusal) from None


def field_name(written: str) -> str:
    """`Shot_Cards.s1` is `shot-cards.S1`."""
    name = re.sub(r"[ _]", "-", plain(written))
    return re.sub(r"\.[sn][12]?$", lambda seat: seat[0].upper(), name)


def _read_toml(source: str, lines: list[str]) -> dict[str, Any]:
    for number, line in enumerate(lines, 1):
        if line.count(".") > _MAX_DOTS:
            raise BadFile(source, number, f"A line has at most {_MAX_DOTS:,} dots.", Reason.LIMIT)
    try:
        return tomllib.loads("\n".join(lines))
    except tomllib.TOMLDecodeError as fault:
        raise _not_toml(source, lines, str(fault)) from None
    except (RecursionError, ValueError):
        raise BadFile(source, None, "It nests too deeply, or has too long a number.") from None


def _not_toml(source: str, lines: list[str], fault: str) -> BadFile:
    place = re.search(r" \(at (?:line (\d+).*|end of document)\)$", fault)
    number = int(place[1]) if place and place[1] else len(lines)
    cause = f"This is not TOML: {fault[: place.start() if place else None][:200]}."
    line = lines[number - 1][:1000]
    value = line.partition("=")[2].lstrip("[ \t")
    if re.search("[\u2018\u2019\u201c\u201d\u201e]", value[:1] + value.rstrip()[-1:]):
        cause += ' Use straight quotes ("), not curly ones.'
    elif fault.startswith(("Cannot overwrite", "Cannot declare")):
        cause += " A field or a table is given twice."
    elif fault.endswith("end of document)") and not value[:1].isalpha():
        cause += " The file ends in the middle of a field: it may be cut short."
    elif "=" not in line:
        cause += ' Write `name = "value"`, or start a title or a comment with #.'
    elif value and value[0] not in "\"'{":
        cause += ' Put text in quotes: `name = "value"`.'
    return BadFile(source, number, cause)


def _line_of(field: str, lines: list[str]) -> int | None:
    """Where a field is set, or else where its [[table]] begins. tomllib keeps no positions."""
    table, counts, table_line = "", Counter[str](), None
    for number, line in enumerate(lines, 1):
        text = line[:MAX_TEXT].strip()
        if found := re.match(r"\[\[ *([\w.-]+) *\]\]", text):
            table = f"{found[1]}.{counts[found[1]]}."
            counts[found[1]] += 1
            table_line = number if field.startswith(table) else table_line
        elif found := re.match(r"\[ *([\w.-]+) *\]", text):
            table = found[1] + "."
        elif "=" in text:
            key = text.partition("=")[0].strip(" \t\"'")
            if field_name(table + key) in (field, f"settings.{field}"):
                return number
    return table_line
