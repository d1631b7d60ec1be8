"""Where every call to every service comes in. Keys, limits, counting and refusals are decided here.

An edge walks `methods`. It calls `answer` for a method with one response, and `stream` for one with
many. Both raise a refusal, which they have logged and counted, or else the outlet's HungUp.
"""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from rallylog_server.cache import Cache
from rallylog_server.options import ServerOptions
from rallylog_server.players import caller_from
from rallylog_server.service.door import Credentials, Door
from rallylog_server.service.failures import Stopping, as_refusal
from rallylog_server.service.methods import Gathered, Method, Requests, Single, Streamed
from rallylog_server.service.streams import HungUp, Outlet, Stream
from rallylog_server.service.visits import BYTES_A_CALL, Visit
from rallylog_server.sharing.senders import (
    MESSAGE_BYTES,
    OTHER_STREAMS,
    SENDER,
    SOCKETS,
    Allowance,
    Senders,
)
from rallylog_server.tally import TALLY


class Reception:
    def __init__(self, cache: Cache, door: Door, options: ServerOptions) -> None:
        self.cache = cache
        self.door = door
        self.options = options
        self.methods: dict[str, Method] = {}  # by path
        self._senders = Senders(options)
        self._streams: set[Stream] = set()
        self._is_stopping = False

    def offer(self, methods: Iterable[Method]) -> None:
        """Adds a service. Only the edges that open after this offer it."""
        for method in methods:
            if any(other.name == method.name for other in self.methods.values()):
                raise ValueError(f"The server already has a method named {method.name}.")
            self.methods[method.path] = method

    @property
    def services(self) -> list[str]:
        return list(dict.fromkeys(method.service for method in self.methods.values()))

    async def answer(self, method: Method, credentials: Credentials, requests: Requests) -> bytes:
        handler = method.handler
        if isinstance(handler, Single):
            return await self._answer_single(method, handler, credentials, requests)
        assert isinstance(handler, Gathered), f"{method.name} gives a stream."
        with self._streaming(method, credentials, handler.holds) as visit:
            visit.count_command()
            return await handler.receive(visit, requests)

    async def stream(
        self, method: Method, credentials: Credentials, requests: Requests, outlet: Outlet
    ) -> None:
        handler = method.handler
        assert isinstance(handler, Streamed), f"{method.name} gives one response."
        with self._streaming(method, credentials, handler.holds) as visit:
            if not method.takes_stream:  # Otherwise it counts each of its commands.
                visit.count_command()
            stream = handler.open(visit, requests, outlet)
            await (stream.run() if handler.may_finish else self._run_until_stopped(stream))

    @contextmanager
    def other_stream(self, credentials: Credentials) -> Iterator[None]:
        """Holds a stream of an edge's own, such as health, against the sender's allowance."""
        address = self.door.address_of(credentials.peer, credentials.forwarded_for)
        with self._senders.find(address, "").holding(OTHER_STREAMS):
            yield

    @contextmanager
    def connection(self, credentials: Credentials) -> Iterator[Visit]:
        """Lets in a connection that stays open and carries calls, each of which is let in too."""
        visit = self._admit(credentials)
        with visit.sender.holding(SOCKETS):
            yield visit

    def end_streams(self) -> None:
        """Ends those that would stay open for long, and any that open from now on."""
        self._is_stopping = True
        for stream in self._streams:
            stream.end(Stopping())

    def _admit(self, credentials: Credentials) -> Visit:
        self.door.check_access(credentials.access_key)
        caller = caller_from(credentials.authorization)
        address = self.door.address_of(credentials.peer, credentials.forwarded_for)
        sender = self._senders.find(address, caller.player)
        SENDER.set(sender)  # Each call is a task, so this is its own.
        return Visit(self.cache, caller, sender, partial(self._senders.count_command, sender))

    async def _answer_single(
        self, method: Method, single: Single, credentials: Credentials, requests: Requests
    ) -> bytes:
        request = None
        try:
            visit = self._admit(credentials)
            visit.count_command()
            request, size = await visit.only_request(method.request, requests)
            sender, response, places = visit.sender, method.response(), single.places_for(size)
            with sender.holding(MESSAGE_BYTES, size + BYTES_A_CALL):
                if places:
                    await sender.network.commands.take(sender, places)
                try:
                    await single.fill(self.cache, visit.caller, request, response)
                finally:
                    if places:
                        sender.network.commands.give_back(sender, places)
        except Exception as failure:
            raise as_refusal(failure, method.name, request) from None
        TALLY.calls[method.name, "OK"] += 1
        return response.SerializeToString()

    async def _run_until_stopped(self, stream: Stream) -> None:
        self._streams.add(stream)
        try:
            if self._is_stopping:
                self.end_streams()
            await stream.run()
        finally:
            self._streams.discard(stream)

    @contextmanager
    def _streaming(
        self, method: Method, credentials: Credentials, holds: Allowance | None
    ) -> Iterator[Visit]:
        TALLY.streams += 1
        try:
            visit = self._admit(credentials)
            self._senders.check_may_open_stream(visit.sender)
            with visit.sender.holding(self._senders.streams), ExitStack() as held:
                if holds:
                    held.enter_context(visit.sender.holding(holds))
                yield visit
        except (HungUp, asyncio.CancelledError):
            TALLY.calls[method.name, "CANCELLED"] += 1
            raise
        except Exception as failure:
            raise as_refusal(failure, method.name) from None
        else:
            TALLY.calls[method.name, "OK"] += 1
        finally:
            TALLY.streams -= 1
