"""`rallylog.v1.MatchService`, as grpcio calls it."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import grpc

from rallylog.v1 import match_service_pb2 as pb
from rallylog_engine import Unavailable
from rallylog_server.cache import Cache
from rallylog_server.edge import calls
from rallylog_server.edge.failures import as_refusal, rich_status
from rallylog_server.edge.limits import Limits
from rallylog_server.edge.streams import PlayStream, Stream, WatchStream
from rallylog_server.players import Caller, caller_from
from rallylog_server.tally import TALLY

SERVICE = pb.DESCRIPTOR.services_by_name["MatchService"]

_Context = grpc.aio.ServicerContext[Any, Any]
_HANDLERS: dict[tuple[bool, bool], Callable[..., Any]] = {  # by who streams: client, server
    (False, False): grpc.unary_unary_rpc_method_handler,
    (True, False): grpc.stream_unary_rpc_method_handler,
    (False, True): grpc.unary_stream_rpc_method_handler,
    (True, True): grpc.stream_stream_rpc_method_handler,
}


def _who(context: _Context) -> tuple[Caller, str]:
    """The caller, and the name under which their limits are counted."""
    caller = caller_from(dict(context.invocation_metadata() or ()).get("authorization"))
    return caller, caller.player or context.peer().rpartition(":")[0]


class Servicer:
    """Handlers give bytes, since `Play` puts its frames together from serialized replies."""

    def __init__(self, cache: Cache, limits: Limits) -> None:
        self._cache = cache
        self._limits = limits
        self._streams: set[Stream] = set()
        self._is_stopping = False

    def handler(self) -> grpc.GenericRpcHandler:
        streams = {"Export": self._export, "Watch": self._watch, "Play": self._play}
        handlers = {}
        for method in SERVICE.methods:
            handle = streams.get(method.name) or partial(self._single, method.name)
            kind = _HANDLERS[method.client_streaming, method.server_streaming]
            handlers[method.name] = kind(handle, getattr(pb, method.input_type.name).FromString)
        return grpc.method_handlers_generic_handler(SERVICE.full_name, handlers)

    def end_streams(self) -> None:
        """grpcio's graceful stop would wait for them for ever."""
        self._is_stopping = True
        for stream in self._streams:
            stream.end(Unavailable("The server is stopping."))

    async def _single(self, method: str, request: Any, context: _Context) -> bytes:
        response = getattr(pb, f"{method}Response")()
        try:
            caller, client = _who(context)
            self._limits.count_command(client)
            await calls.BY_METHOD[method](self._cache, caller, request, response)
        except Exception as failure:
            await context.abort(*rich_status(as_refusal(failure, method, request)))
        TALLY.calls[method, "OK"] += 1
        data: bytes = response.SerializeToString()
        return data

    async def _export(self, request: pb.ExportRequest, context: _Context) -> None:
        async with self._streaming(context, "Export", request) as (caller, _):
            async for piece in calls.export(self._cache, caller, request):
                await context.write(pb.ExportResponse(data=piece).SerializeToString())

    async def _watch(self, request: pb.WatchRequest, context: _Context) -> None:
        async with self._streaming(context, "Watch", request) as (caller, _):
            await self._run(WatchStream(self._cache, caller, context.write, request))

    async def _play(self, frames: AsyncIterator[pb.PlayRequest], context: _Context) -> None:
        async with self._streaming(context, "Play", None) as (caller, client):
            count = partial(self._limits.count_command, client)
            await self._run(PlayStream(self._cache, caller, context.write, frames, count))

    async def _run(self, stream: Stream) -> None:
        self._streams.add(stream)
        try:
            if self._is_stopping:
                self.end_streams()
            await stream.run()
        finally:
            self._streams.discard(stream)

    @asynccontextmanager
    async def _streaming(
        self, context: _Context, method: str, request: object
    ) -> AsyncIterator[tuple[Caller, str]]:
        TALLY.streams += 1
        try:
            # Left to the first write, and that write given up on, grpcio would never send a status.
            await context.send_initial_metadata(())
            caller, client = _who(context)
            if request:  # `Play` counts each of its commands.
                self._limits.count_command(client)
            with self._limits.open_stream(client):
                yield caller, client
        except (grpc.aio.BaseError, asyncio.CancelledError) as hang_up:
            TALLY.calls[method, "CANCELLED"] += 1
            if isinstance(hang_up, asyncio.CancelledError):
                raise
        except Exception as failure:
            await context.abort(*rich_status(as_refusal(failure, method, request)))
        else:
            TALLY.calls[method, "OK"] += 1
        finally:
            TALLY.streams -= 1
