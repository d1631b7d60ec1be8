"""Refusals, to messages and back."""

from rallylog.v1 import refusal_pb2 as pb
from rallylog_engine import DamagedLog, IllegalTap, Reason, Refusal, Unavailable, UnreadableTap
from rallylog_wire.enums import Words

_REASONS = Words(pb.Reason, Reason)

# A refusal travels in gRPC's trailers, which are dropped when they grow past 8 KiB.
_MOST_LEGAL = 120
_LONGEST_MESSAGE = 700


def refusal_message(refusal: Refusal) -> pb.Refusal:
    text = refusal.message.encode(errors="replace")[:_LONGEST_MESSAGE].decode(errors="ignore")
    return pb.Refusal(
        reason=_REASONS.number[refusal.reason],
        message=text,
        legal=refusal.legal[:_MOST_LEGAL],
        seq=refusal.seq if isinstance(refusal, DamagedLog) else 0,
    )


def read_refusal(message: pb.Refusal) -> Refusal:
    match reason := _REASONS.word.get(message.reason, Reason.INTERNAL):
        case Reason.ILLEGAL_TAP:
            return IllegalTap(message.message, message.legal)
        case Reason.UNREADABLE_TAP:
            return UnreadableTap(message.message, message.legal)
        case Reason.UNAVAILABLE:
            return Unavailable(message.message)
        case Reason.DAMAGED_LOG if message.seq:
            return DamagedLog(message.seq, message.message.partition(": ")[2])
        case _:
            return Refusal(reason, message.message, message.legal)
