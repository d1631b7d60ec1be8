"""One caller's call or stream, once it has been let in."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import NamedTuple, TypeVar

from google.protobuf.message import Message

from rallylog_engine import Reason, Refusal, Unavailable
from rallylog_engine.toolkit import KIB
from rallylog_server.cache import Cache
from rallylog_server.players import Caller
from rallylog_server.service.requests import read_request
from rallylog_server.sharing.senders import MESSAGE_BYTES, Sender

M = TypeVar("M", bound=Message)

SILENT_SECONDS = 30.0  # that a client may take over one request
BYTES_A_CALL = 2 * KIB  # what a waiting call holds beside its request


async def next_request(requests: AsyncIterator[bytes]) -> bytes | None:
    """Gives None once the client has sent all of them."""
    try:
        async with asyncio.timeout(SILENT_SECONDS):
            return await anext(requests, None)
    except TimeoutError:
        cause = f"No request or piece of a file came for {SILENT_SECONDS:g} seconds."
        raise Unavailable(f"{cause} Send it again.") from None


class Visit(NamedTuple):
    cache: Cache
    caller: Caller
    sender: Sender
    count_command: Callable[[], None]  # raises TOO_FAST

    async def only_request(self, kind: type[M], requests: AsyncIterator[bytes]) -> tuple[M, int]:
        """Gives a call's one request, and its size. Few are read at once: each may be 4 MiB."""
        sender, reads = self.sender, self.sender.network.reads
        with sender.holding(MESSAGE_BYTES, BYTES_A_CALL):
            await reads.take(sender)
            try:
                data = await next_request(requests)
            finally:
                reads.give_back(sender)
        if data is None:
            raise Refusal(Reason.BAD_REQUEST, "The call has no request.")
        return read_request(kind, data), len(data)
