"""TOML as people type it, with every error put on its line."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import MAX_TEXT, BadSetting, plain
from rallylog_replay.text import BadFile, check_file_size, check_version, read_text

_Path = tuple[str, ...]

# tomllib's time for a field grows with the square of its name's depth. Real names have two parts.
_MAX_NAME_PARTS = 4
_DEEP_NAME = re.compile(rf"(?:\.[ \t]*[\w-]+[ \t]*){{{_MAX_NAME_PARTS}}}")
# A string or a comment. One that is never closed matches too, so that no text is scanned twice.
_PROSE = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*(?:"{3,5})?'
    r"|'''(?:[^']|'(?!''))*(?:'{3,5})?"
    r'|"(?:[^"\\\n]|\\.)*"?'
    r"|'[^'\n]*'?"
    r"|#[^\n]*",
    re.DOTALL,
)
_ODD_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")


class TomlFile:
    def __init__(self, data: bytes | str, source: str, limit: int, most_parts: int) -> None:
        """`most_parts` bounds the names, values and tables, each of which takes time to read."""
        check_file_size(data, source, limit)
        self._source = source
        # Text from a web page has no-break spaces, which TOML does not take for spaces.
        self._lines = _ODD_SPACES.sub(" ", read_text(data, source)).split("\n")
        _check_shape(source, "\n".join(self._lines), most_parts)
        self.document = _read_toml(source, self._lines)
        if (version := _version_text(self.document.pop("version", 1))) != "1":
            check_version(version, source, _line_of("version", self._lines))

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Inside, a refusal becomes a BadFile. A BadSetting's name is such as `entrants.0.bot`."""
        try:
            yield
        except Refusal as refusal:
            line = _line_of(refusal.name, self._lines) if isinstance(refusal, BadSetting) else None
            raise BadFile.from_refusal(self._source, line, refusal) from None


def field_name(written: str) -> str:
    """Gives a name its usual spelling: `Shot_Cards.s1` becomes `shot-cards.S1`."""
    name = re.sub(r"[ _]", "-", plain(written))
    return re.sub(r"\.[sn][12]?$", lambda seat: seat[0].upper(), name)


def _version_text(value: object) -> str:
    """Python refuses to write out a number as long as one that TOML can give in hexadecimal."""
    is_small = isinstance(value, int) and abs(value) < 1e9
    return str(value) if is_small or isinstance(value, str) else ""


def _check_shape(source: str, text: str, most_parts: int) -> None:
    """Refuses a file that tomllib would take too long to read."""
    bare = _PROSE.sub(lambda prose: "_" + "\n" * prose[0].count("\n"), text)
    if deep := _DEEP_NAME.search(bare):
        cause = f"A name has at most {_MAX_NAME_PARTS} parts with dots between them."
        raise BadFile(source, bare.count("\n", 0, deep.start()) + 1, cause, Reason.LIMIT)
    if sum(map(bare.count, "=,.[{")) > most_parts:
        cause = f"It has more than {most_parts:,} names, values and tables, or nests too deeply."
        raise BadFile(source, None, cause, Reason.LIMIT)


def _read_toml(source: str, lines: list[str]) -> dict[str, Any]:
    try:
        return tomllib.loads("\n".join(lines))
    except tomllib.TOMLDecodeError as fault:
        raise _not_toml(source, lines, str(fault)) from None
    except (RecursionError, ValueError):
        raise BadFile(source, None, "It nests too deeply, or has too long a number.") from None


def _not_toml(source: str, lines: list[str], fault: str) -> BadFile:
    # Before Python 3.14 only the message has the place: "… (at line 3, column 7)".
    what, _, place = fault.rpartition(" (at ")
    number = int(place.split()[1].rstrip(",")) if place.startswith("line ") else len(lines)
    cause = f"This is not TOML: {what[:200]}."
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
    """Gives the line that sets a field, or else the line that begins its [[table]].

    tomllib keeps no positions, so this searches for the shortest start of the file that has it.
    """
    try:
        paths = {_name_of(path): path for path in reversed(list(_paths_in(_read_start(lines))))}
        wanted = (field, f"settings.{field}", field.rpartition(".")[0] + ".")
        path = next((paths[name] for name in wanted if name in paths), None)
        if path is None:
            return None
        numbers = [number for number, line in enumerate(lines, 1) if _may_name_a_field(line)]
        found = bisect_left(numbers, True, key=lambda n: path in _paths_in(_read_start(lines[:n])))
        return numbers[found]
    except (ValueError, RecursionError):  # A start ended inside lists that nest.
        return None


def _may_name_a_field(line: str) -> bool:
    return ("=" in line or "[" in line) and not line.lstrip().startswith("#")


def _read_start(lines: list[str]) -> dict[str, Any]:
    """Reads a file's first lines, closing a string or a list that they leave open."""
    text = "\n".join(lines) + "\n"
    for closer in ("", '"""', "'''"):
        with suppress(tomllib.TOMLDecodeError):
            return tomllib.loads(text + closer)
    return tomllib.loads(text + "]")


def _paths_in(table: dict[str, Any], above: _Path = ()) -> Iterator[_Path]:
    """Gives each value's path, and each [[table]]'s, which ends in an empty part."""
    for key, value in table.items():
        path = (*above, key)
        if not isinstance(value, dict):
            yield path
        elif len(path) < _MAX_NAME_PARTS:
            yield from _paths_in(value, path)
        if isinstance(value, list) and not above:
            for number, item in enumerate(value):
                if isinstance(item, dict):
                    yield (key, str(number), "")
                    yield from _paths_in(item, (key, str(number)))


def _name_of(path: _Path) -> str:
    name = ".".join(part[:MAX_TEXT] for part in path)
    # Normalizing every name could take long: one character may become eighteen.
    return field_name(name) if name.isascii() else name.lower()
