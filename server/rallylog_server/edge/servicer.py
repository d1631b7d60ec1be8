"""The services, as grpcio calls them. Requests and responses pass through as bytes."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from typing import Any

import grpc

from rallylog_engine import Refusal
from rallylog_server.edge.contexts import Context, credentials_of, refuse
from rallylog_server.service.door import Credentials
from rallylog_server.service.methods import Method, Requests
from rallylog_server.service.reception import Reception
from rallylog_server.service.streams import HungUp, Outlet


def handlers_of(reception: Reception) -> list[grpc.GenericRpcHandler]:
    """Gives one for each service."""
    services: dict[str, dict[str, Any]] = {name: {} for name in reception.services}
    for method in reception.methods.values():
        services[method.service][method.name] = _handler_of(reception, method)
    return [grpc.method_handlers_generic_handler(*service) for service in services.items()]


def _handler_of(reception: Reception, method: Method) -> Any:
    """Every call is registered as taking a stream. On the wire, one request is a stream too."""
    if method.gives_stream:
        serve = partial(reception.stream, method)
        return grpc.stream_stream_rpc_method_handler(partial(_stream, serve))
    return grpc.stream_unary_rpc_method_handler(partial(_answer, partial(reception.answer, method)))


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
