"""The end of a log, which is all that its next tap needs, in a tenth of the memory."""

from collections.abc import Iterable

from msgspec.structs import replace

from rallylog_engine import Log, Match, Step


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

    def may_have(self, player: str, request: str) -> bool:
        return hash((player, request)) in self._causes
