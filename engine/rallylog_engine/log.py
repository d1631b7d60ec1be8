"""A match's whole log in memory, folded once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC
from itertools import repeat

from rallylog_engine.errors import DamagedLog, Reason, Refusal
from rallylog_engine.events import (
    NO_HASH,
    Drawn,
    Entry,
    LuckGiven,
    chain_hash,
    decode_event,
    encode_event,
)
from rallylog_engine.fold import begin, fold
from rallylog_engine.match import Match


class Log:
    """Holds the match as it stood after each event. A log only grows."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.given_luck: dict[str, str] = {}
        self._history: list[Match] = []
        self._first_seqs: dict[str, dict[str, int]] = defaultdict(dict)  # by player, request
        self.read(entries)

    def __len__(self) -> int:
        return len(self._history)

    def __iter__(self) -> Iterator[Match]:
        return iter(self._history)

    @property
    def now(self) -> Match:
        return self._history[-1]

    @property
    def last_hash(self) -> str:
        return self._history[-1].hash if self._history else NO_HASH

    def at(self, seq: int) -> Match:
        if not 1 <= seq <= len(self._history):
            raise Refusal(
                Reason.NO_STEP, f"There is no event {seq}: the log has events 1 to {len(self)}."
            )
        return self._history[seq - 1]

    def after(self, seq: int, count: int) -> list[Match]:
        return self._history[seq : seq + count]

    def has(self, seq: int, hash: str) -> bool:
        return 1 <= seq <= len(self._history) and self._history[seq - 1].hash == hash

    def read(self, entries: Iterable[Entry]) -> None:
        """Check and fold stored entries. Raises DamagedLog at the first that cannot stand."""
        history, last_hash = self._history, self.last_hash
        for seq, (data, hash) in enumerate(entries, len(history) + 1):
            event = decode_event(seq, data)
            if event.seq == seq and chain_hash(last_hash, data) != hash:
                raise DamagedLog(seq, "Its hash does not match its bytes and the hash before it.")
            # With an offset, a time in year 1 or 9999 may not exist in UTC, where clients read it.
            if event.time.tzinfo is not UTC and event.time.utcoffset():
                raise DamagedLog(seq, "Its time is not in UTC.")
            try:
                self.add(fold(history[-1], event, hash) if history else begin(event, hash))
            except Refusal as refusal:
                if refusal.reason is Reason.NEWER_FORMAT:
                    raise
                raise DamagedLog(seq, refusal.message) from None
            last_hash = hash

    def add(self, match: Match) -> None:
        """Append a match that was folded from the last one."""
        event = match.event
        self._history.append(match)
        self._first_seqs[event.player].setdefault(event.request, event.seq)
        if type(event.body) is LuckGiven:
            self.given_luck.update(event.body.outcomes)

    def causes(self) -> Iterator[tuple[str, str]]:
        """Gives the player and the request id of each command in the log."""
        for player, requests in self._first_seqs.items():
            yield from zip(repeat(player), requests)

    def caused_by(self, player: str, request: str) -> list[Match]:
        """Gives the events of an earlier command, or none if it never took effect."""
        first = self._first_seqs.get(player, {}).get(request)
        return [] if first is None else self.rest_of_command(first - 1, len(self._history))

    def rest_of_command(self, seq: int, most: int) -> list[Match]:
        """Gives up to `most` of the events after `seq` that were appended together."""
        history = self._history
        first, end = history[seq].event, seq + 1
        stop = min(len(history), seq + most)
        while end < stop and history[end].event.has_cause_of(first):
            end += 1
        return history[seq:end]

    def known_luck(self) -> dict[str, str]:
        """Gives the luck that was given, and every outcome that was ever drawn, undone or not."""
        bodies = (match.event.body for match in self._history)
        return self.given_luck | {b.key: b.outcome for b in bodies if type(b) is Drawn}

    def entries(self) -> Iterator[Entry]:
        return (Entry(encode_event(match.event), match.hash) for match in self)
