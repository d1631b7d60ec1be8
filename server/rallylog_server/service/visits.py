"""One caller's call or stream, once it has been let in."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

from google.protobuf.message import Message

from rallylog_engine.limits import KIB
from rallylog_server.cache import Cache
from rallylog_server.players import Caller
from rallylog_server.service.calls import CALLS
from rallylog_server.service.failures import as_refusal
from rallylog_server.service.requests import is_large, read_request
from rallylog_server.sharing.senders import MESSAGE_BYTES, Sender
from rallylog_server.tally import TALLY

M = TypeVar("M", bound=Message)

_BYTES_A_CALL = 2 * KIB  # what a waiting call holds beside its request
_BYTES_A_PLACE = 512


def places_for(request: bytes) -> int:
    """A larger request is more work, so it takes more of its address's places for commands."""
    return 1 + len(request) // _BYTES_A_PLACE


class Visit(NamedTuple):
    cache: Cache
    caller: Caller
    sender: Sender
    count_command: Callable[[], None]  # raises TOO_FAST

    async def read(self, kind: type[M], data: bytes) -> M:
        if not is_large(data):
            return read_request(kind, data)
        with self.sender.holding(MESSAGE_BYTES, len(data)):
            return await self.cache.heavy.slices.run(partial(read_request, kind, data))

    async def answer(self, method: str, data: bytes) -> bytes:
        """A single call, in its turn. Raises a refusal that is logged and counted."""
        sender, call, request = self.sender, CALLS[method], None
        places, commands = places_for(data), sender.network.commands
        try:
            request, response = await self.read(call.request, data), call.response()
            with sender.holding(MESSAGE_BYTES, len(data) + _BYTES_A_CALL):
                await commands.take(sender, places)
                try:
                    await call.fill(self.cache, self.caller, request, response)
                finally:
                    commands.give_back(sender, places)
        except Exception as failure:
            raise as_refusal(failure, method, request) from None
        TALLY.calls[method, "OK"] += 1
        return response.SerializeToString()
