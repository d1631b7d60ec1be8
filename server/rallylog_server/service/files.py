"""`Import` and `Export`: a file in pieces, from a client or to one that may be slow or silent."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing

from rallylog.v1 import match_service_pb2 as pb
from rallylog_engine import Unavailable
from rallylog_server import starting
from rallylog_server.service import calls, streams
from rallylog_server.service.streams import Outlet, Stream
from rallylog_server.service.visits import Visit
from rallylog_server.sharing.senders import MESSAGE_BYTES
from rallylog_server.uploads import Upload

FILE_SECONDS = 600.0  # for all of its pieces


async def receive(visit: Visit, requests: AsyncIterator[bytes]) -> bytes:
    deadline = asyncio.get_running_loop().time() + FILE_SECONDS
    request: pb.ImportRequest | None
    request = await _next_piece(visit, requests, deadline) or pb.ImportRequest()
    is_record, start, point = calls.what_to_import(visit.caller, request)
    with Upload(is_record) as upload:
        while request is not None:
            upload.add(request.data)
            del request  # It must not be held while a slow client is waited for.
            request = await _next_piece(visit, requests, deadline)
        started = await starting.import_file(visit.cache, start, upload, point)
    response = pb.ImportResponse()
    calls.write_started(started, start.detail, response)
    return response.SerializeToString()


async def _next_piece(
    visit: Visit, requests: AsyncIterator[bytes], deadline: float
) -> pb.ImportRequest | None:
    stalled = asyncio.get_running_loop().time() + streams.STALL_SECONDS
    try:
        async with asyncio.timeout_at(min(stalled, deadline)):
            data = await anext(requests, None)
    except TimeoutError:
        raise Unavailable(
            f"The file came too slowly. A piece may take {streams.STALL_SECONDS:g} seconds, and "
            f"all of them {FILE_SECONDS:g}. Send it again."
        ) from None
    return None if data is None else await visit.read(pb.ImportRequest, data)


class ExportStream(Stream):
    def __init__(self, visit: Visit, outlet: Outlet, request: bytes) -> None:
        super().__init__(visit, outlet)
        self._request = request

    async def _serve(self) -> None:
        cache, caller, sender, _ = visit = self._visit
        with sender.holding(MESSAGE_BYTES, len(self._request)):
            asked = await visit.read(pb.ExportRequest, self._request)
            async with aclosing(calls.export(cache, caller, asked)) as pieces:
                async for piece in pieces:
                    await self._send(self._held(pb.ExportResponse(data=piece).SerializeToString()))
