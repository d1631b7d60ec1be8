"""A service as a table of methods, which says nothing of any transport.

How this works. A service's `.proto` file names its methods, their messages and their streams. The
service adds a handler for each, of one of the three kinds below. `Reception` lets every call in by
the same rules, and an edge only walks its table. So a call that is added here is on every edge.
"""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from typing import Any, NamedTuple

from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from rallylog_server.cache import Cache
from rallylog_server.players import Caller
from rallylog_server.service.streams import Outlet, Stream
from rallylog_server.service.visits import Visit
from rallylog_server.sharing.senders import Allowance

# Even a call's only request is read when the service asks for it, so that it can be made to wait.
Requests = AsyncIterator[bytes]

_BYTES_A_PLACE = 512


class Single(NamedTuple):
    """One request and one response. `fill` is given the response, which may be part of a frame.

    A call that is more work than a tap takes more of its address's `places`. One that waits in a
    line of its own takes none, so that taps do not wait behind it.
    """

    fill: Callable[[Cache, Caller, Any, Any], Awaitable[None]]
    places: int = 1

    def places_for(self, size: int) -> int:
        """A larger request is more work too."""
        return self.places + size // _BYTES_A_PLACE if self.places else 0


class Gathered(NamedTuple):
    """Many requests and one response. The call holds one of an allowance while it lasts."""

    receive: Callable[[Visit, Requests], Awaitable[bytes]]
    holds: Allowance | None = None


class Streamed(NamedTuple):
    """Many responses. The call holds one of an allowance while it lasts."""

    open: Callable[[Visit, Requests, Outlet], Stream]
    holds: Allowance | None = None
    may_finish: bool = False  # It is short, so a server that is stopping lets it run to its end.


Handler = Single | Gathered | Streamed


class Method(NamedTuple):
    service: str  # such as "rallylog.v1.MatchService"
    name: str  # such as "Tap". The log and the metrics go by it, so no two services share one.
    request: type[Message]
    response: type[Message]
    takes_stream: bool
    gives_stream: bool
    handler: Handler

    @property
    def path(self) -> str:
        return f"/{self.service}/{self.name}"

    @property
    def takes_a_file(self) -> bool:
        """A file comes in pieces, or as the `file` of a request or of a message in it."""
        kind = self.request.DESCRIPTOR
        kinds = [kind, *(field.message_type for field in kind.fields if field.message_type)]
        return self.takes_stream or any("file" in each.fields_by_name for each in kinds)


def methods_of(service: ServiceDescriptor, handlers: Mapping[str, Handler]) -> list[Method]:
    """Raises ValueError unless each of the service's methods has a handler of the right kind."""
    if unmatched := handlers.keys() ^ service.methods_by_name.keys():
        raise ValueError(f"{service.name} and its handlers differ in {sorted(unmatched)}.")
    methods = [
        Method(
            service.full_name,
            described.name,
            GetMessageClass(described.input_type),
            GetMessageClass(described.output_type),
            described.client_streaming,
            described.server_streaming,
            handlers[described.name],
        )
        for described in service.methods
    ]
    for method in methods:
        if not isinstance(method.handler, kind := _kind_for(method)):
            raise ValueError(f"{method.name} needs a handler of the kind {kind.__name__}.")
    return methods


def _kind_for(method: Method) -> type[Handler]:
    if method.gives_stream:
        return Streamed
    return Gathered if method.takes_stream else Single
