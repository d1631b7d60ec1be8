"""Reading who calls from grpcio's context of a call, and ending the call through it."""

from contextlib import suppress
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

import grpc
from google.protobuf.message import Message
from google.rpc.status_pb2 import Status
from grpc_status import rpc_status

from rallylog_engine import Refusal
from rallylog_engine.toolkit import KIB, check_size
from rallylog_server.service.door import Credentials
from rallylog_server.service.failures import CODES, forget_frames
from rallylog_wire import refusal_message
from rallylog_wire.toolkit import ACCESS_KEY_METADATA

Context = grpc.aio.ServicerContext[Any, Any]


def credentials_of(context: Context) -> Credentials:
    pairs: Any = context.invocation_metadata() or ()
    metadata = dict(pairs)
    # A proxy may add a line of its own below one that the client made up.
    hops = [value for name, value in pairs if name == "x-forwarded-for"]
    return Credentials(
        _host_in(context.peer()),
        metadata.get("authorization"),
        metadata.get(ACCESS_KEY_METADATA, ""),
        ",".join(hops),
    )


@lru_cache(maxsize=4096)
def _host_in(peer: str) -> str:
    """grpcio writes a peer as `ipv4:127.0.0.1:5000` or `ipv6:%5B::1%5D:5000`."""
    return unquote(peer).partition(":")[2].rpartition(":")[0].strip("[]")


async def refuse(context: Context, refusal: Refusal) -> None:
    """Ends the call. The handler must return next."""
    forget_frames(refusal)
    code, message = grpc.StatusCode[CODES[refusal.reason]], refusal_message(refusal)
    status = Status(code=code.value[0], message=message.message)
    status.details.add().Pack(message)
    await abort(context, code, message.message, *rpc_status.to_status(status).trailing_metadata)


async def abort(
    context: Context, code: grpc.StatusCode, text: str, *trailers: tuple[str, str | bytes]
) -> None:
    """Ends the call. The handler must return next.

    grpcio keeps the exception that it raises here. Passed up through a handler, that would tie the
    handler's frames and its request into a cycle.
    """
    try:
        with suppress(grpc.aio.InternalError):  # The client has gone.
            await context.abort(code, text, trailers)
    except grpc.aio.AbortError as aborted:
        forget_frames(aborted)


def check_is_small(request: Message) -> None:
    """For a request that only names something, and that a stream would keep or send back."""
    check_size("The request", request.ByteSize(), 4 * KIB)
