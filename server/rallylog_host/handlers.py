"""What the services here have in common in how they take a call and answer it."""

from collections.abc import Awaitable, Callable, Iterator
from typing import Any

from google.protobuf.message import Message

from rallylog_engine import Reason
from rallylog_engine.toolkit import KIB
from rallylog_server.toolkit import SENDER, Allowance, Cache, Caller, Single

Fill = Callable[[Cache, Caller, Any, Any], Awaitable[None]]

# A refusal for one of these reasons says nothing of the request, so a later try may succeed.
PASSING = (Reason.UNAVAILABLE, Reason.TOO_FAST)

_PIECE_BYTES = 256 * KIB


def open_calls(most: int, what: str) -> Allowance:
    """Lets one client have `most` calls of some kind open at once."""
    advice = "Wait for an answer, and send it again."
    return Allowance(most, f"{most} {what}", Reason.TOO_FAST, advice)


def apart_from_taps(calls: Allowance, fill: Fill) -> Single:
    """A call that may be slow counts against `calls`, and takes no place that a tap waits for."""

    async def counted(cache: Cache, caller: Caller, request: Any, response: Any) -> None:
        with SENDER.get().holding(calls):
            await fill(cache, caller, request, response)

    return Single(counted, places=0)


def what_is_asked(request: Message) -> bytes:
    """Gives the bytes by which a journal tells a resent request from another with the same id."""
    return request.DESCRIPTOR.name.encode() + request.SerializeToString(deterministic=True)


def file_responses(kind: Callable[..., Message], data: bytes) -> Iterator[bytes]:
    """Gives a file as serialized responses, each with a piece of it as its `data`."""
    for start in range(0, len(data), _PIECE_BYTES):
        yield kind(data=data[start : start + _PIECE_BYTES]).SerializeToString()
