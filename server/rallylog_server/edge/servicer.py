"""The match service, as grpcio calls it. Requests and responses pass through as bytes."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from typing import Any

import grpc

from rallylog_engine import Refusal
from rallylog_server.edge.contexts import Context, credentials_of, refuse
from rallylog_server.service.calls import CALLS
from rallylog_server.service.match_service import SERVICE, Credentials, MatchService, Requests
from rallylog_server.service.streams import HungUp, Outlet


def handler_of(matches: MatchService) -> grpc.GenericRpcHandler:
    """Every call is registered as taking a stream. On the wire, one request is a stream too."""
    handlers: dict[str, Any] = {}
    for method in [*CALLS, "Import"]:
        call = matches.upload if method == "Import" else partial(matches.call, method)
        handlers[method] = grpc.stream_unary_rpc_method_handler(partial(_answer, call))
    streamed = {
        "Export": matches.export,
        "Watch": matches.watch,
        "Feed": matches.feed,
        "Play": matches.play,
    }
    for method, serve in streamed.items():
        handlers[method] = grpc.stream_stream_rpc_method_handler(partial(_stream, serve))
    return grpc.method_handlers_generic_handler(SERVICE.full_name, handlers)


async def _answer(
    call: Callable[[Credentials, Requests], Awaitable[bytes]], _: object, context: Context
) -> bytes:
    try:
        return await call(credentials_of(context), _Requests(context))
    except Refusal as refusal:
        await refuse(context, refusal)
        return b""


async def _stream(
    serve: Callable[[Credentials, Requests, Outlet], Awaitable[None]], _: object, context: Context
) -> None:
    async def write(message: bytes) -> None:
        try:
            await context.write(message)
        except grpc.aio.BaseError:
            raise HungUp from None

    def when_closed(callback: Callable[[], None]) -> None:
        # The task lasts until the status is out. The context's own callbacks would make a cycle.
        if task := asyncio.current_task():
            task.add_done_callback(lambda _: callback())

    try:
        # Left to the first write, and that write given up on, grpcio would never send a status.
        await context.send_initial_metadata(())
        await serve(credentials_of(context), _Requests(context), Outlet(write, when_closed))
    except (HungUp, grpc.aio.BaseError):
        pass
    except Refusal as refusal:
        await refuse(context, refusal)


class _Requests(AsyncIterator[bytes]):
    """grpcio's own iterator keeps the last message while it waits for the next."""

    def __init__(self, context: Context) -> None:
        self._context = context

    async def __anext__(self) -> bytes:
        message = await self._context.read()
        if not isinstance(message, bytes):
            raise StopAsyncIteration
        return message
