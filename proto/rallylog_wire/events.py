"""Events, to messages and back."""

from datetime import UTC, datetime, timedelta
from typing import assert_never

from google.protobuf.timestamp_pb2 import Timestamp

from rallylog.v1 import event_pb2 as pb
from rallylog_engine import (
    Created,
    Drawn,
    LuckGiven,
    Origin,
    Resigned,
    Ruled,
    Seated,
    SeedRevealed,
    SeenEvent,
    Tapped,
    TimedOut,
    UndoDeclined,
    Undone,
    UndoOffered,
    UnknownEvent,
)
from rallylog_engine.toolkit import Body
from rallylog_wire.enums import Words, literal

UNDO_POLICIES = Words(pb.UndoPolicy, literal)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def write_time(time: datetime, message: Timestamp) -> None:
    since = time - _EPOCH
    message.seconds = since.days * 86_400 + since.seconds
    message.nanos = since.microseconds * 1000


def read_time(message: Timestamp) -> datetime:
    return _EPOCH + timedelta(0, message.seconds, message.nanos // 1000)


def write_event(event: SeenEvent, message: pb.Event) -> None:
    message.seq = event.seq
    message.player = event.player
    message.request_id = event.request
    message.hash = event.hash
    message.step = event.step
    write_time(event.time, message.time)
    match body := event.body:
        case Tapped():
            tapped = message.tapped
            tapped.seat, tapped.tap = body.seat, body.tap
        case Drawn():
            drawn = message.drawn
            drawn.key, drawn.outcome = body.key, body.outcome
        case Created():
            message.created.CopyFrom(created_message(body))
        case LuckGiven():
            message.luck_given.CopyFrom(pb.LuckGiven(outcomes=body.outcomes))
        case Seated():
            message.seated.seat = body.seat
        case Undone():
            message.undone.to_step = body.to_step
        case UndoOffered():
            message.undo_offered.to_step = body.to_step
        case UndoDeclined():
            message.undo_declined.SetInParent()
        case Resigned():
            message.resigned.side = body.side
        case TimedOut():
            message.timed_out.side = body.side
        case Ruled():
            message.ruled.winner = body.winner or ""
            message.ruled.reason = body.reason
        case SeedRevealed():
            message.seed_revealed.seed = body.seed
            message.seed_revealed.salt = body.salt
        case UnknownEvent():
            pass
        case _:
            assert_never(body)


def read_event(message: pb.Event) -> SeenEvent:
    return SeenEvent(
        message.seq,
        read_time(message.time),
        _read_body(message),
        message.player,
        message.request_id,
        message.hash,
        message.step,
    )


def _read_body(message: pb.Event) -> Body | UnknownEvent:
    kind = message.WhichOneof("body")
    match kind:
        case "tapped":
            return Tapped(message.tapped.seat, message.tapped.tap)
        case "drawn":
            return Drawn(message.drawn.key, message.drawn.outcome)
        case "created":
            return read_created(message.created)
        case "luck_given":
            return LuckGiven(dict(sorted(message.luck_given.outcomes.items())))
        case "seated":
            return Seated(message.seated.seat)
        case "undone":
            return Undone(message.undone.to_step)
        case "undo_offered":
            return UndoOffered(message.undo_offered.to_step)
        case "undo_declined":
            return UndoDeclined()
        case "resigned":
            return Resigned(literal(message.resigned.side))
        case "timed_out":
            return TimedOut(literal(message.timed_out.side))
        case "ruled":
            return Ruled(literal(message.ruled.winner) or None, message.ruled.reason)
        case "seed_revealed":
            return SeedRevealed(message.seed_revealed.seed, message.seed_revealed.salt)
        case None:
            return UnknownEvent()
        case _:
            assert_never(kind)


def created_message(created: Created) -> pb.Created:
    origin = created.origin
    return pb.Created(
        format=created.format,
        match_id=created.match,
        game=created.game,
        rules=created.rules,
        settings=created.settings,
        undo=UNDO_POLICIES.number[created.undo],
        generator=created.generator,
        commitment=created.commitment,
        seed_chosen=created.seed_chosen,
        labels=created.labels,
        situation=created.situation,
        clock=created.clock,
        origin=pb.Origin(match_id=origin.match, seq=origin.seq, hash=origin.hash, step=origin.step)
        if origin
        else None,
    )


def read_created(message: pb.Created) -> Created:
    origin = message.origin
    return Created(
        format=message.format,
        match=message.match_id,
        game=message.game,
        rules=message.rules,
        settings=dict(sorted(message.settings.items())),
        undo=UNDO_POLICIES.read(message.undo),
        generator=message.generator,
        commitment=message.commitment,
        seed_chosen=message.seed_chosen,
        labels=dict(sorted(message.labels.items())),
        situation=dict(sorted(message.situation.items())),
        clock_ms=round(message.clock * 1000),
        origin=Origin(origin.match_id, origin.seq, origin.hash, origin.step)
        if message.HasField("origin")
        else None,
    )
