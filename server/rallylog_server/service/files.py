"""`Import` and `Export`: a file in pieces, from a client or to one that may be slow or silent."""

import time
from collections.abc import AsyncIterator
from contextlib import aclosing

from rallylog.v1 import match_service_pb2 as pb
from rallylog_engine import Unavailable
from rallylog_server import starting
from rallylog_server.service import calls
from rallylog_server.service.requests import read_request
from rallylog_server.service.streams import Stream
from rallylog_server.service.visits import Visit, next_request
from rallylog_server.sharing.senders import MESSAGE_BYTES
from rallylog_server.uploads import Upload

FILE_SECONDS = 600.0  # for all of its pieces


async def receive(visit: Visit, requests: AsyncIterator[bytes]) -> bytes:
    deadline = time.monotonic() + FILE_SECONDS
    first = read_request(pb.ImportRequest, await next_request(requests) or b"")
    is_record, start, point = calls.what_to_import(visit.caller, first)
    with Upload(is_record) as upload:
        upload.add(first.data)
        seed = first.seed
        del first  # It must not be held while a slow client is waited for.
        while await _add_next_piece(visit, upload, requests):
            if time.monotonic() > deadline:
                raise Unavailable(f"A file must come in {FILE_SECONDS:g} seconds. Send it again.")
        started = await starting.import_file(visit.cache, start, upload, point, seed)
    response = pb.ImportResponse(seed_chosen=bool(seed), steps_tried=bool(point and point.tried))
    calls.write_started(started, start.detail, response)
    return response.SerializeToString()


async def _add_next_piece(visit: Visit, upload: Upload, requests: AsyncIterator[bytes]) -> bool:
    """Gives False if the file has no more pieces."""
    if (request := await next_request(requests)) is None:
        return False
    with visit.sender.holding(MESSAGE_BYTES, len(request)):
        await visit.cache.heavy.slices.run(
            lambda: upload.add(read_request(pb.ImportRequest, request).data)
        )
    return True


class ExportStream(Stream):
    async def _serve(self) -> None:
        cache, caller, sender, _ = self._visit
        asked, size = await self._visit.only_request(pb.ExportRequest, self._requests)
        with sender.holding(MESSAGE_BYTES, size):
            async with aclosing(calls.export(cache, caller, asked)) as pieces:
                async for piece in pieces:
                    await self._send(self._held(pb.ExportResponse(data=piece).SerializeToString()))
