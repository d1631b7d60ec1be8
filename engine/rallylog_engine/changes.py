"""A log as its changes: the few moments that someone who follows a whole store wants to hear of."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain, pairwise
from typing import Literal, NamedTuple

from msgspec import Struct

from rallylog_engine.events import Event, Ruled
from rallylog_engine.log import Log
from rallylog_engine.match import Match, is_bot
from rallylog_engine.views import Summary

# The last two happen to a log in a store, and are not in it.
ChangeKind = Literal["created", "began", "ended", "reopened", "ruled", "pruned", "restored"]


class Change(Struct, frozen=True):
    """One line of a store's feed. `summary` is the match as the change left it."""

    cursor: str
    kind: ChangeKind
    time: datetime
    summary: Summary

    @property
    def match(self) -> str:
        return self.summary.match

    @property
    def seq(self) -> int:
        return self.summary.seq


class Moment(NamedTuple):
    """The match after one command, what that command changed, and when the match ended."""

    match: Match
    changes: list[ChangeKind]
    ended: datetime | None


def moments_of(log: Iterable[Match]) -> Iterator[Moment]:
    """Gives a moment for each command. Most of them change nothing."""
    earlier: Match | None = None
    ended, has_ruling = None, False
    for match, following in pairwise(chain(log, [None])):
        assert match is not None
        has_ruling = has_ruling or type(match.event.body) is Ruled
        if following and _is_one_command(match.event, following.event):
            continue
        changes: list[ChangeKind] = [] if earlier else ["created"]
        if _is_full(match) and not (earlier and _is_full(earlier)):
            changes.append("began")
        if match.result and not ended:
            ended = match.event.time
            changes.append("ended")
        elif ended and not match.result:
            ended = None
            changes.append("reopened")
        if has_ruling:
            changes.append("ruled")
        yield Moment(match, changes, ended)
        earlier, has_ruling = match, False


def time_of_end(log: Log) -> datetime | None:
    """Gives the time at which the match got a result, whatever has been ruled since."""
    seq = len(log)
    while seq and log.at(seq).result:
        seq -= 1
    return log.at(seq + 1).event.time if seq < len(log) else None


def _is_one_command(event: Event, following: Event) -> bool:
    """Bots sit down under the request that created their match."""
    is_same_player = following.player == event.player or is_bot(following.player)
    return is_same_player and following.request == event.request


def _is_full(match: Match) -> bool:
    return len(match.holders) == len(match.seats)
