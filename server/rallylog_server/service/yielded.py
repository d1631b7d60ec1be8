"""A stream with one request, whose responses come from a generator."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing
from typing import Any

from google.protobuf.message import Message

from rallylog_server.cache import Cache
from rallylog_server.players import Caller
from rallylog_server.service.streams import Outlet, Stream
from rallylog_server.service.visits import Visit
from rallylog_server.sharing.senders import MESSAGE_BYTES

# It is given the request, and yields serialized responses.
Responses = Callable[[Cache, Caller, Any], AsyncGenerator[bytes, None]]


class YieldedStream(Stream):
    """The generator is closed when the client leaves or the server stops, even as it waits."""

    def __init__(
        self,
        kind: type[Message],
        responses: Responses,
        visit: Visit,
        requests: AsyncIterator[bytes],
        outlet: Outlet,
    ) -> None:
        super().__init__(visit, requests, outlet)
        self._kind = kind
        self._responses = responses

    async def _serve(self) -> None:
        sending = asyncio.create_task(self._send_all())
        sending.add_done_callback(lambda _: self._has_news.set())
        try:
            await self._wait_for_news()
            sending.result()
        finally:
            sending.cancel()
            await asyncio.gather(sending, return_exceptions=True)

    async def _send_all(self) -> None:
        cache, caller, sender, _ = self._visit
        request, size = await self._visit.only_request(self._kind, self._requests)
        with sender.holding(MESSAGE_BYTES, size):
            async with aclosing(self._responses(cache, caller, request)) as responses:
                async for response in responses:
                    await self._send(self._held(response))
