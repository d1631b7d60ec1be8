"""Events, to messages and back."""

from datetime import UTC, datetime, timedelta
from typing import assert_never

from google.protobuf.timestamp_pb2 import Timestamp

from rallylog.v1 import event_pb2 as pb
from rallylog_engine import (
    Bank,
    Created,
    Drawn,
    LuckGiven,
    Origin,
    Outage,
    Paused,
    Resigned,
    Resumed,
    Ruled,
    Seated,
    SeatMoved,
    SeedRevealed,
    SeenEvent,
    Tapped,
    TimeAdded,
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
        case Paused():
            message.paused.SetInParent()
        case Resumed():
            message.resumed.SetInParent()
        case TimeAdded():
            message.time_added.side = body.side
            message.time_added.seconds = body.ms / 1000
        case Outage():
            message.outage.seconds = body.ms / 1000
        case SeatMoved():
            message.seat_moved.seat = body.seat
            message.seat_moved.to = body.to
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
        case "paused":
            return Paused(2)
        case "resumed":
            return Resumed(2)
        case "time_added":
            return TimeAdded(2, literal(message.time_added.side), _ms(message.time_added.seconds))
        case "outage":
            return Outage(2, _ms(message.outage.seconds))
        case "seat_moved":
            return SeatMoved(2, message.seat_moved.seat, message.seat_moved.to)
        case None:
            return UnknownEvent()
        case _:
            assert_never(kind)


def _ms(seconds: float) -> int:
    return round(seconds * 1000)


def bank_message(bank: Bank) -> pb.Bank:
    return pb.Bank(seconds=bank.seconds, increment=bank.increment)


def read_bank(message: pb.Bank) -> Bank:
    return Bank(message.seconds, message.increment)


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
        rated=created.rated,
        labels=created.labels,
        situation=created.situation,
        clock=created.clock,
        bank=bank_message(created.bank) if created.bank else None,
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
        rated=message.rated,
        labels=dict(sorted(message.labels.items())),
        situation=dict(sorted(message.situation.items())),
        clock_ms=_ms(message.clock),
        bank_ms=_ms(message.bank.seconds),
        increment_ms=_ms(message.bank.increment),
        origin=Origin(origin.match_id, origin.seq, origin.hash, origin.step)
        if message.HasField("origin")
        else None,
    )
