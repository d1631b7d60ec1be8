"""What a match's archive and a journal's have in common: a first line, and then an event a line."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import msgspec
from msgspec import Struct

from rallylog_engine import DamagedLog, Entry, Reason, Refusal
from rallylog_engine.toolkit import (
    FORMAT,
    MAX_ARCHIVE_BYTES,
    check_format,
    quoted,
    unreadable_event,
)
from rallylog_replay.archive_lines import MAX_LINE, archive_lines
from rallylog_replay.text import BadFile, check_file_size, read_text

_TOO_LONG = f"A line of an archive has at most {MAX_LINE:,} characters."


class Versioned(Struct):
    format: int


Header = TypeVar("Header", bound=Versioned)
Line = TypeVar("Line")


class DamagedArchive(BadFile):
    """Event `seq` of an archive cannot stand."""

    def __init__(self, source: str, line: int, seq: int, cause: str) -> None:
        super().__init__(source, line, f"Event {seq} fails. {cause}")
        self.seq = seq
        self.cause = cause


def entry_line(entry: Entry) -> bytes:
    """Gives an event's stored bytes, with the hash as one more member."""
    return b'%s,"hash":"%s"}\n' % (entry.data[:-1], entry.hash.encode())


class LogFile:
    """`events` and `hash` are what the first line claims."""

    events: int
    hash: str

    def __init__(self, data: bytes | str, source: str, most_events: int) -> None:
        check_file_size(data, source, MAX_ARCHIVE_BYTES)
        self.source = source
        # The first line, and one event more than fits: enough to refuse the file.
        lines = archive_lines(read_text(data, source), source, 1 + most_events + 1)
        if not lines:
            raise BadFile(source, 1, "The file is empty, or has only comments.")
        (self._header_number, self._header_text), self._lines = lines[0], lines[1:]

    def damaged(self, seq: int, cause: str) -> DamagedArchive:
        return DamagedArchive(self.source, self._line_of(seq), seq, cause)

    def _read_header(self, kind: type[Header], id_name: str) -> Header:
        text = self._header_text
        if len(text) > MAX_LINE:
            raise BadFile(self.source, self._header_number, _TOO_LONG, Reason.LIMIT)
        try:
            check_format(msgspec.json.decode(text, type=Versioned).format)
            header = msgspec.json.decode(text, type=kind)
        except Refusal as refusal:
            raise BadFile.from_refusal(self.source, self._header_number, refusal) from None
        except (ValueError, RecursionError) as fault:
            raise self._bad_header(id_name, str(fault)) from None
        if header.format != FORMAT:
            raise self._bad_header(id_name, f"There is no format {header.format}")
        return header

    def _bad_header(self, id_name: str, fault: str) -> BadFile:
        cause = (
            "An archive is one JSON object a line, and its first line has `format`, "
            f"`{id_name}`, `events` and `hash`. "
        )
        if not self._header_text.startswith("{"):
            cause += f"This one starts with {quoted(self._header_text)}."
        elif "truncated" in fault:
            cause += "This one is cut short, or spread over several lines."
        else:
            cause += f"This one does not: {quoted(fault, 160)}."
        return BadFile(self.source, self._header_number, cause)

    def _decoded_lines(self, decode: Callable[[str], Line]) -> Iterator[tuple[int, Line]]:
        """Gives each event's line, with the `seq` that it should have."""
        for seq, (_, text) in enumerate(self._lines, 1):
            if len(text) > MAX_LINE:
                raise DamagedLog(seq, _TOO_LONG)
            try:
                line = decode(text)
            except (ValueError, RecursionError) as fault:
                if "truncated" in str(fault):
                    raise DamagedLog(seq, "Its line is cut short.") from None
                raise unreadable_event(seq, text.encode(errors="replace"), fault) from None
            yield seq, line

    def _check_length(self, length: int) -> None:
        if length < max(self.events, 1):
            cause = f"It is missing: the file ends before the {self.events} events it promises."
            raise DamagedLog(length + 1, cause)
        if length > self.events:
            cause = f"The first line promises only {self.events} events."
            raise DamagedLog(max(self.events, 0) + 1, cause)

    def _check_last_hash(self, last_hash: str) -> None:
        if last_hash != self.hash:
            cause = "Its hash is not the last hash that the first line gives."
            raise DamagedLog(self.events, cause)

    def _placed(self, refusal: Refusal) -> BadFile:
        """Gives a refusal of the log as one of the file, with its line."""
        if isinstance(refusal, DamagedLog):
            return self.damaged(refusal.seq, refusal.cause)
        return BadFile.from_refusal(self.source, self._line_of(1), refusal)

    def _line_of(self, seq: int) -> int:
        if seq <= len(self._lines):
            return self._lines[seq - 1][0]
        return (self._lines[-1][0] if self._lines else self._header_number) + 1
