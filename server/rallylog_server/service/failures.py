"""What a client is told when a call fails."""

import traceback
from pathlib import PurePath

from rallylog_engine import Reason, Refusal, Unavailable
from rallylog_server.logs import log
from rallylog_server.tally import TALLY

# By gRPC's names, which every transport reports and the metrics count.
CODES = {
    reason: code
    for code, reasons in {
        "INVALID_ARGUMENT": (
            Reason.BAD_REQUEST,
            Reason.BAD_SETTING,
            Reason.BAD_FILE,
            Reason.UNREADABLE_TAP,
            Reason.REQUEST_REUSED,
        ),
        "FAILED_PRECONDITION": (
            Reason.ILLEGAL_TAP,
            Reason.MATCH_OVER,
            Reason.NO_UNDO,
            Reason.NO_TIMEOUT,
            Reason.NO_ANALYSIS,
            Reason.READ_ONLY,
            Reason.NEWER_FORMAT,
            Reason.TOURNAMENT_OVER,
            Reason.UNCONFIRMED,
        ),
        "PERMISSION_DENIED": (
            Reason.NO_SEAT,
            Reason.NOT_ARBITER,
            Reason.NOT_EDITOR,
            Reason.NOT_YOUR_TURN,
            Reason.BAD_INVITE,
            Reason.SECRET,
        ),
        "UNAUTHENTICATED": (Reason.NO_KEY, Reason.NO_ACCESS),
        "NOT_FOUND": (Reason.NO_MATCH, Reason.NO_STUDY, Reason.NO_TOURNAMENT, Reason.NO_PLAYER),
        "OUT_OF_RANGE": (Reason.NO_STEP,),
        "ALREADY_EXISTS": (Reason.SEAT_TAKEN, Reason.ID_IN_USE, Reason.NAME_TAKEN),
        "ABORTED": (Reason.STALE, Reason.LOG_GONE),
        "RESOURCE_EXHAUSTED": (Reason.LIMIT, Reason.TOO_FAST),
        "DATA_LOSS": (Reason.DAMAGED_LOG,),
        "UNAVAILABLE": (Reason.UNAVAILABLE,),
        "INTERNAL": (Reason.INTERNAL,),
    }.items()
    for reason in reasons
}


class Stopping(Unavailable):
    def __init__(self) -> None:
        super().__init__("The server is stopping.")


class ServerFault(Exception):
    """The kind and place of an unexpected exception. Its text or locals could hold a secret."""

    @classmethod
    def of(cls, failure: Exception) -> "ServerFault":
        if isinstance(failure, ServerFault):  # from another process
            return failure
        frames = reversed(traceback.extract_tb(failure.__traceback__))
        places = (
            f"{frame.name} ({PurePath(frame.filename).name}:{frame.lineno})" for frame in frames
        )
        return cls(f"{type(failure).__name__} in {', from '.join(places)}")


def as_refusal(failure: Exception, call: str, request: object = None) -> Refusal:
    """Gives what the client is told of a failure, which it also logs and counts."""
    reason = failure.reason if isinstance(failure, Refusal) else Reason.INTERNAL
    TALLY.calls[call, CODES[reason]] += 1
    ids = {name: getattr(request, f"{name}_id", "")[:64] for name in ("match", "request")}
    ids = {name: value for name, value in ids.items() if value}
    if isinstance(failure, Refusal):
        refusal = failure
        if reason is Reason.UNAVAILABLE and not isinstance(failure, Stopping):
            log.warning("unavailable", call=call, cause=failure.message, **ids)
        else:  # Never the message: it may name the caller's dice.
            log.debug("refused", call=call, reason=reason.value, **ids)
    else:
        refusal = Refusal(Reason.INTERNAL, "The server failed. Its log has the details.")
        log.error("call failed", call=call, exc_info=ServerFault.of(failure), **ids)
    forget_frames(failure)
    return refusal


def forget_frames(failure: BaseException) -> None:
    """A traceback holds its frames and their requests, often in a cycle, which is slow to go."""
    failure.__traceback__ = failure.__context__ = failure.__cause__ = None
