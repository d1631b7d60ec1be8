"""A journal's archive: all of it as JSON lines, laid out like a match's."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import msgspec

from rallylog_engine import Entry, Reason, Refusal
from rallylog_engine.toolkit import FORMAT, NO_HASH
from rallylog_replay.journals.events import MAX_JOURNAL_EVENTS, JournalId, StoredEvent, encode_body
from rallylog_replay.journals.journal import Journal, check_journal_format, check_link
from rallylog_replay.journals.kinds import kind_of
from rallylog_replay.log_files import LogFile, Versioned, entry_line
from rallylog_replay.text import BadFile


class _Header(Versioned, forbid_unknown_fields=True):
    journal: JournalId
    events: int
    hash: str


class _Line(StoredEvent, frozen=True, kw_only=True):
    hash: str


def write_journal(journal_id: str, entries: Sequence[Entry]) -> bytes:
    """It checks only the chain, so it can write a journal of any kind and format."""
    last_hash = NO_HASH
    for seq, entry in enumerate(entries, 1):
        check_link(seq, last_hash, entry)
        last_hash = entry.hash
    header = msgspec.json.encode(_Header(FORMAT, journal_id, len(entries), last_hash))
    return b"".join([header, b"\n", *map(entry_line, entries)])


class JournalArchive(LogFile):
    """A file that begins like a journal's archive. `read` checks the rest."""

    def __init__(self, data: bytes | str, source: str = "archive") -> None:
        super().__init__(data, source, MAX_JOURNAL_EVENTS)
        header = self._read_header(_Header, "journal")
        self.id, self.events, self.hash = header.journal, header.events, header.hash

    def read(self) -> tuple[Journal[Any], list[Entry]]:
        """Gives the journal and its entries. Raises DamagedArchive at the first that fails."""
        if len(self._lines) > MAX_JOURNAL_EVENTS:
            cause = f"A journal has at most {MAX_JOURNAL_EVENTS:,} events."
            raise BadFile(self.source, None, cause, Reason.LIMIT)
        entries: list[Entry] = []
        try:
            kind = kind_of(self.id)
            for _, text in self._lines[:1]:
                check_journal_format(kind, text.encode(errors="replace"))
            lines = self._entries_into(entries)
            journal = Journal.of(kind, self.id, list(islice(lines, 1))).read(lines)
            self._check_length(journal.seq)
            self._check_last_hash(journal.hash)
        except Refusal as refusal:
            raise self._placed(refusal) from None
        return journal, entries

    def _entries_into(self, entries: list[Entry]) -> Iterator[Entry]:
        for _, entry in self._decoded_lines(_entry_of):
            entries.append(entry)
            yield entry


def _entry_of(text: str) -> Entry:
    """It is written out again, so that a tool may respace or reorder a line's members."""
    line = msgspec.json.decode(text, type=_Line)
    body = encode_body(msgspec.json.decode(line.body))
    stored = StoredEvent(line.seq, line.time, body, line.player, line.request, line.fingerprint)
    return Entry(stored.encode(), line.hash)
