"""Finding an archive's JSON objects in a file, however a person or a tool has saved them."""

import re
from itertools import islice

import msgspec

from rallylog_engine import Reason
from rallylog_engine.toolkit import MIB
from rallylog_replay.text import BadFile, filled_lines

Line = tuple[int, str]  # its number, and its text

MAX_LINE = MIB  # characters. Decoded JSON can take 30 times the room of its text.

_MAX_COMMENTS = 1_000
_COMMENT_MARKS = ("#", "//", "```")
_COMMAS_AN_EVENT = 20  # twice what a log has on average
_SNIFFED = 65_536
# A first line or an event, perhaps numbered or quoted, but not in a record's comment or label.
_ARCHIVE_LINE = re.compile(
    rb'(?:\A|[\r\n])[^#a-zA-Z\r\n]{0,20}\{\s{0,40}\\?"+(?:format|events|seq)\\?"+ ?:'
)


def has_archive_lines(data: bytes | str) -> bool:
    head = data[:_SNIFFED]
    head = head.encode(errors="replace") if isinstance(head, str) else head
    return bool(_ARCHIVE_LINE.search(head.replace(b"\0", b"")))  # UTF-16 and UTF-32 have zeros.


def archive_lines(text: str, source: str, most: int) -> list[Line]:
    """Gives up to `most` lines, or items of a JSON array. It skips comments and cuts long lines."""
    lines: list[Line] = []
    comments = 0
    for number, line in filled_lines(text, MAX_LINE):
        if line.startswith(_COMMENT_MARKS):
            comments += 1
            if comments > _MAX_COMMENTS:
                cause = f"An archive has at most {_MAX_COMMENTS:,} comment lines."
                raise BadFile(source, number, cause, Reason.LIMIT)
        elif not lines and re.match(r"\[\s*(\{|$)", line):
            return _items_of_array(text, number, source, most)
        else:
            lines.append((number, line))
            if len(lines) == most:
                break
    return lines


def _items_of_array(text: str, number: int, source: str, most: int) -> list[Line]:
    """Gives the items of the array that begins on line `number`, each with its own line."""
    # Every item is listed before any is looked at, and commas are what bounds their number.
    if text.count(",") > most * _COMMAS_AN_EVENT:
        cause = "This JSON array has more in it than any match's archive."
        raise BadFile(source, number, cause, Reason.LIMIT)
    data = text.encode(errors="replace")
    start_of_array = re.search(rb"(?m)^[^#/`\n\[]*+\[", data)
    place = start_of_array.end() - 1 if start_of_array else 0
    try:
        items = msgspec.json.decode(memoryview(data)[place:], type=list[msgspec.Raw])
    except (ValueError, RecursionError) as fault:
        why = "is cut short" if "truncated" in str(fault) else f"cannot be read: {fault}"
        cause = f"This archive was saved as one JSON array, which {why}."
        raise BadFile(source, number, cause) from None
    lines = []
    for item in map(bytes, islice(items, most)):
        start = data.index(item, place)
        number += data.count(b"\n", place, start)
        lines.append((number, item[: 4 * MAX_LINE + 4].decode(errors="replace")))
        number += item.count(b"\n")
        place = start + len(item)
    return lines
