"""The end of a log, which is all that its next tap needs, in a tenth of the memory.

A tip answers the same questions as a whole log, or else raises NeedsWholeLog.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from rallylog_engine import Log, Match, Step


class NeedsWholeLog(Exception):
    pass


class Tip:
    def __init__(self, log: Log) -> None:
        self.given_luck = log.given_luck
        self._causes = set(map(hash, log.causes()))
        self.add([log.now])

    def add(self, folded: Iterable[Match]) -> None:
        for match in folded:
            self._causes.add(hash((match.event.player, match.event.request)))
        # With no step before it, an undo is refused, and the whole log is loaded to try again.
        line = Step(match.line.number, None, None, match.line.state, None)
        self.now: Match = replace(match, line=line)

    def caused_by(self, player: str, request: str) -> list[Match]:
        if hash((player, request)) in self._causes:
            raise NeedsWholeLog
        return []

    def has(self, seq: int, event_hash: str) -> bool:
        if (seq, event_hash) != (self.now.seq, self.now.hash):
            raise NeedsWholeLog
        return True
