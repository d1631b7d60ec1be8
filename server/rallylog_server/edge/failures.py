"""What a client is told when a call fails."""

import traceback
from pathlib import PurePath

import grpc
from google.protobuf.any_pb2 import Any
from google.rpc.status_pb2 import Status

from rallylog_engine import Reason, Refusal
from rallylog_server.logs import log
from rallylog_server.tally import TALLY
from rallylog_wire import refusal_message

_Code = grpc.StatusCode
CODES = {
    reason: code
    for code, reasons in {
        _Code.INVALID_ARGUMENT: (
            Reason.BAD_REQUEST,
            Reason.BAD_SETTING,
            Reason.BAD_FILE,
            Reason.UNREADABLE_TAP,
            Reason.REQUEST_REUSED,
        ),
        _Code.FAILED_PRECONDITION: (
            Reason.ILLEGAL_TAP,
            Reason.MATCH_OVER,
            Reason.NO_UNDO,
            Reason.NO_TIMEOUT,
            Reason.READ_ONLY,
            Reason.NEWER_FORMAT,
        ),
        _Code.PERMISSION_DENIED: (
            Reason.NO_SEAT,
            Reason.NOT_ARBITER,
            Reason.NOT_YOUR_TURN,
            Reason.BAD_INVITE,
            Reason.SECRET,
        ),
        _Code.UNAUTHENTICATED: (Reason.NO_KEY, Reason.NO_ACCESS),
        _Code.NOT_FOUND: (Reason.NO_MATCH,),
        _Code.OUT_OF_RANGE: (Reason.NO_STEP,),
        _Code.ALREADY_EXISTS: (Reason.SEAT_TAKEN, Reason.ID_IN_USE),
        _Code.ABORTED: (Reason.STALE, Reason.LOG_GONE),
        _Code.RESOURCE_EXHAUSTED: (Reason.LIMIT, Reason.TOO_FAST),
        _Code.DATA_LOSS: (Reason.DAMAGED_LOG,),
        _Code.UNAVAILABLE: (Reason.UNAVAILABLE,),
        _Code.INTERNAL: (Reason.INTERNAL,),
    }.items()
    for reason in reasons
}


class ServerFault(Exception):
    """The kind and place of an unexpected exception. Its text or locals could hold a secret."""

    @classmethod
    def of(cls, failure: Exception) -> "ServerFault":
        frames = reversed(traceback.extract_tb(failure.__traceback__))
        places = (
            f"{frame.name} ({PurePath(frame.filename).name}:{frame.lineno})" for frame in frames
        )
        return cls(f"{type(failure).__name__} in {', from '.join(places)}")


def as_refusal(failure: Exception, call: str, request: object) -> Refusal:
    """Also logs and counts the failure."""
    reason = failure.reason if isinstance(failure, Refusal) else Reason.INTERNAL
    TALLY.calls[call, CODES[reason].name] += 1
    ids = {name: getattr(request, f"{name}_id", "")[:64] for name in ("match", "request")}
    ids = {name: value for name, value in ids.items() if value}
    if not isinstance(failure, Refusal):
        log.error("call failed", call=call, exc_info=ServerFault.of(failure), **ids)
        return Refusal(Reason.INTERNAL, "The server failed. Its log has the details.")
    if failure.reason is Reason.UNAVAILABLE:
        log.warning("unavailable", call=call, cause=failure.message, **ids)
    else:
        # Never the message: it may name the caller's dice.
        log.debug("refused", call=call, reason=failure.reason.value, **ids)
    return failure


def rich_status(refusal: Refusal) -> tuple[grpc.StatusCode, str, tuple[tuple[str, bytes], ...]]:
    """The arguments of `context.abort`."""
    code, message, detail = CODES[refusal.reason], refusal_message(refusal), Any()
    detail.Pack(message)
    status = Status(code=code.value[0], message=message.message, details=[detail])
    return code, message.message, (("grpc-status-details-bin", status.SerializeToString()),)
