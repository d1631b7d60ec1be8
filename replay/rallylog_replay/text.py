"""Text files as editors and operating systems save them."""

import re
from collections.abc import Iterator
from math import inf

from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import FORMAT, check_format, check_size

_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_NOT_TEXT = "This is not plain text, or it is cut short. Save it as a UTF-8 text file."


class BadFile(Refusal):
    """A file cannot be read, at `line` if that is known."""

    def __init__(
        self, source: str, line: int | None, cause: str, reason: Reason = Reason.BAD_FILE
    ) -> None:
        place = f"{source}, line {line}" if line else source
        super().__init__(reason, f"{place}: {cause}")
        self.line = line
        self.cause = cause

    @classmethod
    def from_refusal(cls, source: str, line: int | None, refusal: Refusal) -> "BadFile":
        keeps_reason = refusal.reason in (Reason.LIMIT, Reason.NEWER_FORMAT)
        return cls(
            source, line, refusal.message, refusal.reason if keeps_reason else Reason.BAD_FILE
        )


def check_file_size(data: bytes | str, source: str, limit: int) -> None:
    """Text counts as its UTF-8, so that a limit does not depend on who decoded the file."""
    if isinstance(data, str) and len(data) <= limit:
        data = data.encode(errors="replace")
    check_size(source, len(data), limit)


def read_text(data: bytes | str, source: str) -> str:
    """Gives the file's text, with `\\n` for every kind of line end."""
    text = data if isinstance(data, str) else _decode(data, source)
    # Old DOS editors end a file with Ctrl-Z.
    text = _with_newlines(text.removeprefix("\ufeff").rstrip("\x1a"))
    if (at := text.find("\0")) >= 0:
        line = text.count("\n", 0, at) + 1
        raise BadFile(source, line, _NOT_TEXT)
    if text.startswith("{\\rtf"):
        raise BadFile(source, 1, "This is rich text (RTF). Save it as a UTF-8 text file.")
    return text


def filled_lines(text: str, longest: int | None = None) -> Iterator[tuple[int, str]]:
    """Gives each line that is not blank, stripped and with its number.

    A line of more than `longest` characters is cut to one more than that.
    """
    number, counted = 1, 0
    # Joining files leaves a BOM at the start of a line.
    for found in re.finditer("[^\\s\ufeff\u200b][^\n]*", text):
        number += text.count("\n", counted, found.start())
        counted = found.end()
        if longest and counted - found.start() > longest:
            yield number, text[found.start() : found.start() + longest + 1]
        else:
            yield number, found[0].rstrip()


def _with_newlines(text: str) -> str:
    """CR CR LF is a CRLF that was converted twice."""
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes, source: str) -> str:
    from charset_normalizer import from_bytes  # Most commands read no file, and start without it.

    # No text is too odd to be a label, and a word such as `coding:` in one declares nothing.
    found = from_bytes(data, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False)
    if (best := found.best()) is None:
        raise BadFile(source, 1, _NOT_TEXT)
    return str(best)


def with_plain_breaks(text: str) -> str:
    """Ends a line at a word processor's breaks too, so that no comment runs on past one."""
    return re.sub("[\v\f\x85\u2028\u2029]", "\n", text)


def check_version(text: str, source: str, line: int | None, newest: int = FORMAT) -> None:
    """Refuses a typed file whose `version` is not a format that this release knows."""
    if not re.fullmatch("[1-9][0-9]{0,8}", text):
        known = " or ".join(str(version) for version in range(1, newest + 1))
        raise BadFile(source, line, f"`version` is the file's format: {known}, or left out.")
    try:
        check_format(int(text), newest)
    except Refusal as refusal:
        raise BadFile.from_refusal(source, line, refusal) from None
