"""Filters, found rallies and changes, to messages and back."""

from rallylog.v1 import catalogue_pb2 as pb
from rallylog.v1 import view_pb2
from rallylog.v1.match_service_pb2 import ListMatchesRequest
from rallylog_engine import (
    Change,
    MatchFilter,
    RallyFacts,
    RallyFilter,
    Reason,
    Refusal,
    Score,
)
from rallylog_wire.enums import Words, literal
from rallylog_wire.events import read_time, write_time
from rallylog_wire.views import STATUSES, read_summary, summary_message

_KINDS = Words(pb.ChangeKind, literal)


def write_match_filter(wanted: MatchFilter, message: pb.MatchFilter | ListMatchesRequest) -> None:
    message.creator = wanted.creator
    message.labels.update(wanted.labels)
    if wanted.status:
        message.status = STATUSES.number[wanted.status]
    message.holder = wanted.holder
    message.invite = wanted.invite
    message.game = wanted.game
    message.settings.update(wanted.settings)
    message.player = wanted.player
    message.origin = wanted.origin
    message.open = wanted.open
    if wanted.since:
        write_time(wanted.since, message.since)
    if wanted.until:
        write_time(wanted.until, message.until)


def read_match_filter(message: pb.MatchFilter | ListMatchesRequest) -> MatchFilter:
    if message.status and message.status not in STATUSES.word:
        raise Refusal(Reason.BAD_REQUEST, f"`status` has no value {message.status} on this server.")
    try:
        since = read_time(message.since) if message.HasField("since") else None
        until = read_time(message.until) if message.HasField("until") else None
    except (OverflowError, ValueError):
        cause = "`since` and `until` must be times in the years 1 to 9999."
        raise Refusal(Reason.BAD_REQUEST, cause) from None
    return MatchFilter(
        creator=message.creator,
        labels=dict(message.labels),
        status=STATUSES.word.get(message.status),
        holder=message.holder,
        invite=message.invite,
        game=message.game,
        settings=dict(message.settings),
        player=message.player,
        origin=message.origin,
        since=since,
        until=until,
        open=message.open,
    )


def rally_filter_message(wanted: RallyFilter) -> pb.RallyFilter:
    return pb.RallyFilter(
        side=wanted.side,
        won=wanted.won,
        ended=wanted.ended,
        min_shots=wanted.min_shots,
        max_shots=wanted.max_shots,
        played=wanted.played,
    )


def read_rally_filter(message: pb.RallyFilter) -> RallyFilter:
    return RallyFilter(
        side=message.side,
        won=message.won if message.HasField("won") else None,
        ended=message.ended,
        min_shots=message.min_shots,
        max_shots=message.max_shots if message.HasField("max_shots") else None,
        played=tuple(message.played),
    )


def rally_facts_message(rally: RallyFacts) -> pb.RallyFacts:
    return pb.RallyFacts(
        number=rally.number,
        step=rally.step,
        last_step=rally.last_step,
        server=rally.server,
        winner=rally.winner or "",
        ended=rally.ended,
        shots=rally.shots,
        played=rally.played,
        score=view_pb2.Score(south=rally.score.south, north=rally.score.north),
    )


def read_rally_facts(message: pb.RallyFacts) -> RallyFacts:
    return RallyFacts(
        number=message.number,
        step=message.step,
        last_step=message.last_step,
        server=message.server,
        winner=message.winner or None,
        ended=message.ended,
        shots=message.shots,
        played=tuple(message.played),
        score=Score(message.score.south, message.score.north),
    )


def change_message(change: Change) -> pb.Change:
    message = pb.Change(
        cursor=change.cursor,
        kind=_KINDS.number[change.kind],
        summary=summary_message(change.summary),
    )
    write_time(change.time, message.time)
    return message


def read_change(message: pb.Change) -> Change:
    kind, time = _KINDS.read(message.kind), read_time(message.time)
    return Change(message.cursor, kind, time, read_summary(message.summary))
