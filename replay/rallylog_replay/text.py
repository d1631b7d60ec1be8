"""Text files as editors and operating systems save them."""

import codecs
import re
from collections.abc import Iterator

from rallylog_engine import Reason, Refusal
from rallylog_engine.events import check_format
from rallylog_engine.limits import check_size

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class BadFile(Refusal):
    """A file cannot be read, at `line` if that is known."""

    def __init__(
        self, source: str, line: int | None, cause: str, reason: Reason = Reason.BAD_FILE
    ) -> None:
        super().__init__(reason, f"{source}{f', line {line}' if line else ''}: {cause}")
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
    """The file's text, with `\\n` for every kind of line end."""
    text = data if isinstance(data, str) else _decode(data, source)
    # Old DOS editors end a file with Ctrl-Z.
    text = _with_newlines(text.removeprefix("\ufeff").rstrip("\x1a"))
    if (at := text.find("\0")) >= 0:
        line = text.count("\n", 0, at) + 1
        raise BadFile(source, line, "This is not plain text. Save it as a UTF-8 text file.")
    if text.startswith("{\\rtf"):
        raise BadFile(source, 1, "This is rich text (RTF). Save it as a UTF-8 text file.")
    return text


def filled_lines(text: str, longest: int | None = None) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, stripped, with its number. Blank ones cost no memory.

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
    encoding = next((name for bom, name in _BOMS if data.startswith(bom)), None)
    encoding = encoding or _unmarked_utf16(data) or _one_byte_encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as fault:
        line = _with_newlines(data[: fault.start].decode(encoding, "replace")).count("\n") + 1
        if fault.end >= len(data) and fault.reason.startswith(("unexpected end", "truncated")):
            raise BadFile(source, line, "The file is cut short inside a character.") from None
        cause = f"This is not valid {encoding.removesuffix('-sig').upper()} text."
        raise BadFile(source, line, f"{cause} Save it as a UTF-8 text file.") from None


def _unmarked_utf16(data: bytes) -> str | None:
    """Mostly Latin text in UTF-16 has a zero in every other byte."""
    head = data[:2048]
    for encoding, high_bytes in (("utf-16-le", head[1::2]), ("utf-16-be", head[::2])):
        if high_bytes.count(0) * 2 > len(high_bytes):
            return encoding
    return None


def _one_byte_encoding(data: bytes) -> str:
    """Windows-1252, unless some of the file is plainly UTF-8 and would be garbled by it."""
    if data.isascii():
        return "utf-8"
    text = data.decode("utf-8", "surrogateescape")
    is_broken = re.search("[\udc80-\udcff]", text)
    has_utf8 = re.search("[^\0-\x7f\udc80-\udcff]", text)
    return "cp1252" if is_broken and not has_utf8 else "utf-8"


def check_version(text: str, source: str, line: int | None) -> None:
    """Of a file that people type. None says it yet, but a later format will."""
    if not re.fullmatch("[1-9][0-9]{0,8}", text):
        raise BadFile(source, line, "`version` is the file's format: 1, or left out.")
    try:
        check_format(int(text))
    except Refusal as refusal:
        raise BadFile.from_refusal(source, line, refusal) from None
