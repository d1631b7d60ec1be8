"""A whole journal, checked and folded. It is a value: reading or writing gives a new one."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, Generic

import msgspec
from msgspec import Struct

from rallylog_engine import DamagedLog, Entry, Reason, Refusal
from rallylog_engine.toolkit import MIB, NO_HASH, chain_hash, check_size, quoted
from rallylog_replay.journals.events import (
    MAX_COMMAND_BYTES,
    MAX_EVENT_BYTES,
    MAX_JOURNAL_BYTES,
    MAX_JOURNAL_EVENTS,
    JournalCause,
    JournalEvent,
    JournalOpened,
    StoredEvent,
    encode_body,
)
from rallylog_replay.journals.kind import JournalKind, State

_decode_stored = msgspec.json.Decoder(StoredEvent).decode


class Journal(Struct, Generic[State], frozen=True):
    """`state` is what all of `events` fold to. Event `seq` is `events[seq - 1]`."""

    kind: JournalKind[State]
    id: str
    state: State
    events: tuple[JournalEvent[Any], ...]
    size: int  # of its stored events, in bytes

    @staticmethod
    def of(kind: JournalKind[State], journal_id: str, entries: Sequence[Entry]) -> "Journal[State]":
        """Checks and folds stored entries. Raises DamagedLog at the first that cannot stand."""
        if not entries:
            raise DamagedLog(1, "It is missing.")
        check_journal_format(kind, entries[0].data)
        first = _checked_event(JournalOpened, 1, NO_HASH, entries[0])
        if first.body.journal != journal_id or first.body.format < 1:
            raise DamagedLog(1, f"It does not open the {kind.name} {journal_id}.")
        return Journal(kind, journal_id, kind.start(first), (first,), first.size).read(entries[1:])

    @staticmethod
    def opened(
        kind: JournalKind[State], journal_id: str, cause: JournalCause
    ) -> "tuple[Journal[State], list[Entry]]":
        """Gives a new journal, and the entry to store for it."""
        entries = [_entry(1, NO_HASH, cause, JournalOpened(kind.format, journal_id))]
        return Journal.of(kind, journal_id, entries), entries

    @property
    def seq(self) -> int:
        return len(self.events)

    @property
    def hash(self) -> str:
        return self.events[-1].hash

    def has(self, seq: int, hash: str) -> bool:
        return 1 <= seq <= self.seq and self.events[seq - 1].hash == hash

    def read(self, entries: Iterable[Entry]) -> "Journal[State]":
        """Gives it with further stored entries. Raises DamagedLog as `of` does."""
        state, last_hash, added = self.state, self.hash, []
        for seq, entry in enumerate(entries, self.seq + 1):
            event = _checked_event(self.kind.bodies, seq, last_hash, entry)
            try:
                state = self.kind.fold(state, event)
            except Refusal as refusal:
                if refusal.reason is Reason.NEWER_FORMAT:
                    raise
                raise DamagedLog(seq, refusal.message) from None
            added.append(event)
            last_hash = entry.hash
        return self._with(state, added)

    def write(
        self, cause: JournalCause, bodies: Iterable[object]
    ) -> "tuple[Journal[State], list[Entry]]":
        """Gives it with a command's events, and the entries to store. Raises the kind's refusal."""
        state, last_hash, size = self.state, self.hash, 0
        added, entries = [], []
        for seq, body in enumerate(bodies, self.seq + 1):
            entry = _entry(seq, last_hash, cause, body)
            size += len(entry.data)
            check_size("One change", len(entry.data), MAX_EVENT_BYTES)
            if not _is_from(self.events[0], cause.player, cause.request):
                check_size("What one command changes", size, MAX_COMMAND_BYTES)
            self._check_has_room(seq, self.size + size)
            try:
                # What is folded is read from the bytes, so that it is what every load will fold.
                event = _event(self.kind.bodies, entry)
            except msgspec.ValidationError as fault:
                raise Refusal(Reason.BAD_REQUEST, f"That cannot be stored: {fault}.") from None
            state, last_hash = self.kind.fold(state, event), entry.hash
            added.append(event)
            entries.append(entry)
        return self._with(state, added), entries

    def caused_by(self, player: str, request: str) -> tuple[JournalEvent[Any], ...]:
        """Gives the events of an earlier command, or none if it never took effect."""
        return tuple(event for event in self.events if _is_from(event, player, request))

    def at(self, seq: int) -> "Journal[State]":
        """Gives it as it stood after an event. Unless that is the last, it is folded again."""
        if not 1 <= seq <= self.seq:
            cause = f"the {self.kind.name} has events 1 to {self.seq}"
            raise Refusal(Reason.NO_STEP, f"There is no event {seq}: {cause}.")
        if seq == self.seq:
            return self
        events = self.events[:seq]
        state = self.kind.start(events[0])
        for event in events[1:]:
            state = self.kind.fold(state, event)
        return Journal(self.kind, self.id, state, events, sum(event.size for event in events))

    def _with(self, state: State, added: list[JournalEvent[Any]]) -> "Journal[State]":
        size = self.size + sum(event.size for event in added)
        return Journal(self.kind, self.id, state, self.events + tuple(added), size)

    def _check_has_room(self, seq: int, size: int) -> None:
        if seq > MAX_JOURNAL_EVENTS or size > MAX_JOURNAL_BYTES:
            raise Refusal(
                Reason.LIMIT,
                f"This {self.kind.name} is full: its history may have {MAX_JOURNAL_EVENTS:,} "
                f"events, and {MAX_JOURNAL_BYTES // MIB} MiB in all. Go on in a new one.",
            )


def check_journal_format(kind: JournalKind[Any], first_event: bytes) -> None:
    """Comes before any other check, since a newer format may differ in everything else."""
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        written = msgspec.json.decode(first_event)["body"]["format"]
        if written > kind.format:
            raise Refusal(
                Reason.NEWER_FORMAT,
                f"This {kind.name} was written in format {written} by a newer rallylog; "
                f"this one reads format {kind.format}. Upgrade rallylog to open it.",
            )


def check_link(seq: int, last_hash: str, entry: Entry) -> None:
    if chain_hash(last_hash, entry.data) != entry.hash:
        raise DamagedLog(seq, "Its hash does not match its bytes and the hash before it.")


def _is_from(event: JournalEvent[Any], player: str, request: str) -> bool:
    return event.request == request and event.player == player


def _entry(seq: int, last_hash: str, cause: JournalCause, body: object) -> Entry:
    data = StoredEvent(
        seq, cause.time, encode_body(body), cause.player, cause.request, cause.fingerprint
    ).encode()
    return Entry(data, chain_hash(last_hash, data))


@cache
def _decoder(bodies: Any) -> "msgspec.json.Decoder[Any]":
    return msgspec.json.Decoder(bodies)


def _event(bodies: Any, entry: Entry) -> JournalEvent[Any]:
    stored = _decode_stored(entry.data)
    return JournalEvent(
        seq=stored.seq,
        time=stored.time,
        body=_decoder(bodies).decode(stored.body),
        player=stored.player,
        request=stored.request,
        fingerprint=stored.fingerprint,
        hash=entry.hash,
        size=len(entry.data),
    )


def _checked_event(bodies: Any, seq: int, last_hash: str, entry: Entry) -> JournalEvent[Any]:
    try:
        event = _event(bodies, entry)
    except (ValueError, RecursionError) as fault:
        cause = f"It is not an event that this release knows: {quoted(str(fault), 160)}."
        raise DamagedLog(seq, cause) from None
    if event.seq != seq:
        raise DamagedLog(seq, f"It is missing: event {event.seq} is in its place.")
    check_link(seq, last_hash, entry)
    if event.time.utcoffset():
        raise DamagedLog(seq, "Its time is not in UTC.")
    return event
