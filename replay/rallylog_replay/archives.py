"""An archive: a whole log as JSON lines."""

from collections.abc import Iterator

import msgspec
from msgspec import Struct

from rallylog_engine import Created, DamagedLog, Entry, Event, Log, Reason, Refusal
from rallylog_engine.toolkit import (
    FORMAT,
    MAX_ARCHIVE_BYTES,
    MAX_EVENTS,
    NO_HASH,
    chain_hash,
    check_format,
    encode_event,
    quoted,
    unreadable_event,
)
from rallylog_replay.archive_lines import MAX_LINE, archive_lines
from rallylog_replay.text import BadFile, check_file_size, read_text

_EVENTS_TO_END = 2  # a full match can still take an ending and the reveal
_MAX_SETTING = 800  # far more than any canonical setting
_TOO_LONG = f"A line of an archive has at most {MAX_LINE:,} characters."


class _Versioned(Struct):
    format: int


class _Header(_Versioned, forbid_unknown_fields=True):
    match: str
    events: int
    hash: str


class _Line(Event, frozen=True, kw_only=True):
    hash: str


_decode_line = msgspec.json.Decoder(_Line).decode


class DamagedArchive(BadFile):
    """Event `seq` of an archive cannot stand."""

    def __init__(self, source: str, line: int, seq: int, cause: str) -> None:
        super().__init__(source, line, f"Event {seq} fails. {cause}")
        self.seq = seq
        self.cause = cause


def header_line(match_id: str, events: int, last_hash: str) -> bytes:
    return msgspec.json.encode(_Header(FORMAT, match_id, events, last_hash)) + b"\n"


def entry_line(entry: Entry) -> bytes:
    """Gives an event's stored bytes, with the hash as one more member."""
    return b'%s,"hash":"%s"}\n' % (entry.data[:-1], entry.hash.encode())


def write_archive(log: Log) -> bytes:
    return header_line(log.now.id, len(log), log.last_hash) + b"".join(
        map(entry_line, log.entries())
    )


class Archive:
    """A file that begins like an archive. `fold_into` checks the rest."""

    def __init__(self, data: bytes | str, source: str = "archive") -> None:
        check_file_size(data, source, MAX_ARCHIVE_BYTES)
        self.source = source
        # The first line, and one event more than fits: enough for `fold_into` to refuse.
        most = 1 + MAX_EVENTS + _EVENTS_TO_END + 1
        lines = archive_lines(read_text(data, source), source, most)
        if not lines:
            raise BadFile(source, 1, "The file is empty, or has only comments.")
        self._header_number, self._lines = lines[0][0], lines[1:]
        self._header = header = self._read_header(lines[0][1])
        # What the first line claims.
        self.match, self.events, self.hash = header.match, header.events, header.hash

    def _read_header(self, text: str) -> _Header:
        if len(text) > MAX_LINE:
            raise BadFile(self.source, self._header_number, _TOO_LONG, Reason.LIMIT)
        try:
            check_format(msgspec.json.decode(text, type=_Versioned).format)
            header = msgspec.json.decode(text, type=_Header)
        except Refusal as refusal:
            raise BadFile.from_refusal(self.source, self._header_number, refusal) from None
        except (ValueError, RecursionError) as fault:
            raise self._bad_header(text, str(fault)) from None
        if header.format != FORMAT:
            raise self._bad_header(text, f"There is no format {header.format}")
        return header

    def _bad_header(self, text: str, fault: str) -> BadFile:
        cause = (
            "An archive is one JSON object a line, and its first line has `format`, `match`, "
            "`events` and `hash`. "
        )
        if not text.startswith("{"):
            cause += f"This one starts with {quoted(text)}."
        elif "truncated" in fault:
            cause += "This one is cut short, or spread over several lines."
        else:
            cause += f"This one does not: {quoted(fault, 160)}."
        return BadFile(self.source, self._header_number, cause)

    def fold_into(self, log: Log) -> None:
        """Raises DamagedArchive at the first event that fails; `log` then has those before it."""
        header = self._header
        if len(self._lines) > MAX_EVENTS + _EVENTS_TO_END:
            raise BadFile(
                self.source, None, f"A match has at most {MAX_EVENTS:,} events.", Reason.LIMIT
            )
        try:
            log.read(self._entries())
            if len(log) < max(header.events, 1):
                cause = (
                    f"It is missing: the file ends before the {header.events} events it promises."
                )
                raise DamagedLog(len(log) + 1, cause)
            if len(log) > header.events:
                cause = f"The first line promises only {header.events} events."
                raise DamagedLog(max(header.events, 0) + 1, cause)
            if log.now.id != header.match:
                raise DamagedLog(1, "It creates another match than the first line names.")
            if log.last_hash != header.hash:
                raise DamagedLog(
                    len(log), "Its hash is not the last hash that the first line gives."
                )
        except DamagedLog as damage:
            raise self.damaged(damage.seq, damage.cause) from None
        except Refusal as refusal:
            raise BadFile.from_refusal(self.source, self._line_of(1), refusal) from None

    def damaged(self, seq: int, cause: str) -> DamagedArchive:
        return DamagedArchive(self.source, self._line_of(seq), seq, cause)

    def readable_events(self) -> Iterator[Event]:
        """Gives every line that reads as an event, whether or not it passes the checks."""
        for _, text in self._lines:
            try:
                if len(text) <= MAX_LINE:
                    yield _decode_line(text)
            except (ValueError, RecursionError):
                continue

    def _line_of(self, seq: int) -> int:
        if seq <= len(self._lines):
            return self._lines[seq - 1][0]
        return (self._lines[-1][0] if self._lines else self._header_number) + 1

    def _entries(self) -> Iterator[Entry]:
        for seq, (_, text) in enumerate(self._lines, 1):
            if len(text) > MAX_LINE:
                raise DamagedLog(seq, _TOO_LONG)
            try:
                line = _decode_line(text)
            except (ValueError, RecursionError) as fault:
                if "truncated" in str(fault):
                    raise DamagedLog(seq, "Its line is cut short.") from None
                raise unreadable_event(seq, text.encode(errors="replace"), fault) from None
            if isinstance(line.body, Created):
                _check_settings(seq, line.body)
            # Written out again, so that a tool may respace or reorder a line's members.
            event = Event(line.seq, line.time, line.body, line.player, line.request, line.nonce)
            yield Entry(encode_event(event), line.hash)


def _check_settings(seq: int, created: Created) -> None:
    """The fold normalizes their Unicode, which takes quadratic time on a long run of accents."""
    if any(len(text) > _MAX_SETTING for text in (created.game, *created.settings.values())):
        raise DamagedLog(seq, f"Its game or a setting has more than {_MAX_SETTING} characters.")


def check_chain(data: bytes, match: str) -> None:
    """Raises DamagedLog unless an archive, as a server sent it, has every event of the match.

    It asks nothing of the events, so it passes those of a game that only a later release knows.
    """
    first, *lines = data.removesuffix(b"\n").split(b"\n", MAX_EVENTS + _EVENTS_TO_END + 1)
    header, last_hash = Archive(first, f"The archive of match {match}"), NO_HASH
    if header.match != match:
        raise DamagedLog(1, "It creates another match than the one asked for.")
    for seq, line in enumerate(lines, 1):
        stored = line.rpartition(b',"hash":"')[0] + b"}"
        last_hash = chain_hash(last_hash, stored)
        if entry_line(Entry(stored, last_hash)) != line + b"\n":
            raise DamagedLog(seq, "It is missing, or its hash does not match its bytes.")
    if len(lines) < max(header.events, 1):
        raise DamagedLog(len(lines) + 1, "It is missing: the log ends too early.")
    if (len(lines), last_hash) != (header.events, header.hash):
        raise DamagedLog(len(lines), "It is not the last event that the server knows of.")


def read_archive(data: bytes | str, source: str = "archive") -> Log:
    """Gives the log in an archive, with its chain and its taps checked. Raises BadFile."""
    log = Log()
    Archive(data, source).fold_into(log)
    return log
