"""`rallylog.v1.MatchService`, as grpcio calls it."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any

import grpc

from rallylog.v1 import match_service_pb2 as pb
from rallylog_engine import Unavailable
from rallylog_server.cache import Cache
from rallylog_server.edge import calls
from rallylog_server.edge.failures import as_refusal, rich_status
from rallylog_server.edge.streams import PlayStream, Stream, WatchStream
from rallylog_server.players import Caller, caller_from

_Context = grpc.aio.ServicerContext[Any, Any]


def _caller(context: _Context) -> Caller:
    metadata = dict(context.invocation_metadata() or ())
    return caller_from(metadata.get("authorization"))


async def _abort(context: _Context, failure: Exception, call: str, request: object) -> None:
    await context.abort(*rich_status(as_refusal(failure, call, request)))


def _single(
    call: calls.Call, response_type: type[Any]
) -> Callable[["Servicer", Any, _Context], Awaitable[Any]]:
    async def handle(self: "Servicer", request: Any, context: _Context) -> Any:
        response = response_type()
        try:
            await call(self.cache, _caller(context), request, response)
        except Exception as failure:
            await _abort(context, failure, call.__name__, request)
        return response

    return handle


class Servicer:
    """A cancelled call may still append. The next use of the match then finds that in the store."""

    def __init__(self, cache: Cache) -> None:
        self.cache = cache
        self._streams: set[Stream] = set()
        self._is_stopping = False

    CreateMatch = _single(calls.create_match, pb.CreateMatchResponse)
    JoinMatch = _single(calls.join_match, pb.JoinMatchResponse)
    Tap = _single(calls.tap, pb.TapResponse)
    Undo = _single(calls.undo, pb.UndoResponse)
    AnswerOffer = _single(calls.answer_offer, pb.AnswerOfferResponse)
    Resign = _single(calls.resign, pb.ResignResponse)
    Claim = _single(calls.claim, pb.ClaimResponse)
    Rule = _single(calls.rule, pb.RuleResponse)
    Branch = _single(calls.branch, pb.BranchResponse)
    GetView = _single(calls.get_view, pb.GetViewResponse)
    GetMatch = _single(calls.get_match, pb.GetMatchResponse)
    ReadLine = _single(calls.read_line, pb.ReadLineResponse)
    ReadEvents = _single(calls.read_events, pb.ReadEventsResponse)
    ListMatches = _single(calls.list_matches, pb.ListMatchesResponse)
    Import = _single(calls.import_file, pb.ImportResponse)

    async def Export(self, request: pb.ExportRequest, context: _Context) -> None:
        async with self._streaming(context, "export", request):
            async for piece in calls.export(self.cache, _caller(context), request):
                await context.write(pb.ExportResponse(data=piece))

    async def Watch(self, request: pb.WatchRequest, context: _Context) -> None:
        async with self._streaming(context, "watch", request) as until_stopped:
            stream = WatchStream(self.cache, _caller(context), context.write)
            until_stopped(stream)
            await stream.run(request)

    async def Play(self, frames: AsyncIterator[pb.PlayRequest], context: _Context) -> None:
        async with self._streaming(context, "play", None) as until_stopped:
            stream = PlayStream(self.cache, _caller(context), context.write)
            until_stopped(stream)
            await stream.run(frames)

    def end_streams(self) -> None:
        """grpcio's graceful stop would wait for them for ever."""
        self._is_stopping = True
        for stream in self._streams:
            stream.end(Unavailable("The server is stopping."))

    @asynccontextmanager
    async def _streaming(
        self, context: _Context, call: str, request: object
    ) -> AsyncIterator[Callable[[Stream], None]]:
        own: list[Stream] = []

        def until_stopped(stream: Stream) -> None:
            own.append(stream)
            self._streams.add(stream)
            if self._is_stopping:
                self.end_streams()

        try:
            # Left to the first write, and that write given up on, grpcio would never send a status.
            await context.send_initial_metadata(())
            yield until_stopped
        except grpc.aio.BaseError:
            pass  # The client went away in the middle of a write.
        except Exception as failure:
            await _abort(context, failure, call, request)
        finally:
            self._streams.difference_update(own)
