"""An archive: a whole log as JSON lines."""

from collections.abc import Iterator
from contextlib import suppress

import msgspec

from rallylog_engine import Created, DamagedLog, Entry, Event, Log, Reason, Refusal
from rallylog_engine.toolkit import FORMAT, MAX_EVENTS, NO_HASH, chain_hash, encode_event
from rallylog_replay.archive_lines import MAX_LINE
from rallylog_replay.journals.events import JournalId, kind_name_of
from rallylog_replay.log_files import LogFile, Versioned, entry_line
from rallylog_replay.text import BadFile

_EVENTS_TO_END = 2  # a full match can still take an ending and the reveal
_MAX_SETTING = 800  # far more than any canonical setting


class _Header(Versioned, forbid_unknown_fields=True):
    match: str
    events: int
    hash: str


class _JournalsHeader(msgspec.Struct):
    journal: JournalId


class _Line(Event, frozen=True, kw_only=True):
    hash: str


_decode_line = msgspec.json.Decoder(_Line).decode


class NotAMatch(BadFile):
    """A journal's archive was given where a match's is needed."""


def header_line(match_id: str, events: int, last_hash: str) -> bytes:
    return msgspec.json.encode(_Header(FORMAT, match_id, events, last_hash)) + b"\n"


def write_archive(log: Log) -> bytes:
    return header_line(log.now.id, len(log), log.last_hash) + b"".join(
        map(entry_line, log.entries())
    )


class Archive(LogFile):
    """A file that begins like an archive. `fold_into` checks the rest."""

    def __init__(self, data: bytes | str, source: str = "archive") -> None:
        super().__init__(data, source, MAX_EVENTS + _EVENTS_TO_END)
        _check_is_no_journal(self._header_text, source)
        header = self._read_header(_Header, "match")
        self.match, self.events, self.hash = header.match, header.events, header.hash

    def fold_into(self, log: Log) -> None:
        """Raises DamagedArchive at the first event that fails; `log` then has those before it."""
        if len(self._lines) > MAX_EVENTS + _EVENTS_TO_END:
            raise BadFile(
                self.source, None, f"A match has at most {MAX_EVENTS:,} events.", Reason.LIMIT
            )
        try:
            log.read(self._entries())
            self._check_length(len(log))
            if log.now.id != self.match:
                raise DamagedLog(1, "It creates another match than the first line names.")
            self._check_last_hash(log.last_hash)
        except Refusal as refusal:
            raise self._placed(refusal) from None

    def readable_events(self) -> Iterator[Event]:
        """Gives every line that reads as an event, whether or not it passes the checks."""
        for _, text in self._lines:
            try:
                if len(text) <= MAX_LINE:
                    yield _decode_line(text)
            except (ValueError, RecursionError):
                continue

    def _entries(self) -> Iterator[Entry]:
        for seq, line in self._decoded_lines(_decode_line):
            if isinstance(line.body, Created):
                _check_settings(seq, line.body)
            # Written out again, so that a tool may respace or reorder a line's members.
            event = Event(line.seq, line.time, line.body, line.player, line.request, line.nonce)
            yield Entry(encode_event(event), line.hash)


def _check_is_no_journal(first_line: str, source: str) -> None:
    with suppress(ValueError, RecursionError):
        kind = kind_name_of(msgspec.json.decode(first_line, type=_JournalsHeader).journal)
        cause = f"This is the journal of a {kind}, and not a match. `rallylog audit` checks it."
        raise NotAMatch(source, None, cause)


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
