"""`rallylog.v1.MatchService` as an object. Keys, limits, counting and refusals are decided here."""

import asyncio
import hmac
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import NamedTuple

from rallylog.v1 import match_service_pb2 as pb
from rallylog_engine import Reason, Refusal
from rallylog_server.cache import Cache
from rallylog_server.options import ServerOptions
from rallylog_server.players import caller_from
from rallylog_server.service import files
from rallylog_server.service.failures import Stopping, as_refusal
from rallylog_server.service.feed import FeedStream
from rallylog_server.service.play import PlayStream
from rallylog_server.service.streams import HungUp, Outlet, Stream, WatchStream
from rallylog_server.service.visits import Visit
from rallylog_server.sharing.addresses import Proxies
from rallylog_server.sharing.senders import FILES, OTHER_STREAMS, SENDER, Senders
from rallylog_server.stores import Store
from rallylog_server.tally import TALLY
from rallylog_wire.toolkit import ACCESS_KEY_METADATA, check_access_key

SERVICE = pb.DESCRIPTOR.services_by_name["MatchService"]

# Even a call's only request is read when the service asks for it, so that it can be made to wait.
Requests = AsyncIterator[bytes]


class Credentials(NamedTuple):
    """What a transport knows of a call. `peer` is the IP address that it came from."""

    peer: str
    authorization: str | None = None
    access_key: str = ""
    forwarded_for: str = ""


class Door:
    """Who may come in, and whom they count as. Making one checks the operator's options."""

    def __init__(self, options: ServerOptions) -> None:
        if options.access_key is not None:
            check_access_key(options.access_key)
        self._access_key = (options.access_key or "").encode()
        self.address_of = lru_cache(1024)(Proxies(options.trusted_proxies).address_of)

    def check_access(self, given: str) -> None:
        if self._access_key and not hmac.compare_digest(given.encode(), self._access_key):
            cause = (
                "That is not this server's access key." if given else "This server is not public."
            )
            advice = f"Pass --access-key, or send the metadata `{ACCESS_KEY_METADATA}`."
            raise Refusal(Reason.NO_ACCESS, f"{cause} {advice}")


class MatchService:
    """A method raises a refusal, which it has logged and counted, or else its outlet's HungUp."""

    def __init__(self, store: Store, door: Door, options: ServerOptions) -> None:
        self._cache = Cache(store, options=options)
        self._door = door
        self._senders = Senders(options)
        self._streams: set[Stream] = set()
        self._is_stopping = False

    async def call(self, method: str, credentials: Credentials, requests: Requests) -> bytes:
        """Any call with one request and one response."""
        try:
            visit = self._admit(credentials)
            visit.count_command()
        except Refusal as refusal:
            raise as_refusal(refusal, method) from None
        return await visit.answer(method, requests)

    async def upload(self, credentials: Credentials, requests: Requests) -> bytes:
        with self._streaming("Import", credentials) as visit, visit.sender.holding(FILES):
            visit.count_command()
            return await files.receive(visit, requests)

    async def export(self, credentials: Credentials, requests: Requests, outlet: Outlet) -> None:
        with self._streaming("Export", credentials) as visit, visit.sender.holding(FILES):
            visit.count_command()
            await files.ExportStream(visit, requests, outlet).run()

    async def watch(self, credentials: Credentials, requests: Requests, outlet: Outlet) -> None:
        with self._streaming("Watch", credentials) as visit:
            visit.count_command()
            await self._run(WatchStream(visit, requests, outlet))

    async def feed(self, credentials: Credentials, requests: Requests, outlet: Outlet) -> None:
        with self._streaming("Feed", credentials) as visit:
            visit.count_command()
            await self._run(FeedStream(visit, requests, outlet))

    async def play(self, credentials: Credentials, requests: Requests, outlet: Outlet) -> None:
        with self._streaming("Play", credentials) as visit:  # It counts each of its commands.
            await self._run(PlayStream(visit, requests, outlet))

    @contextmanager
    def other_stream(self, credentials: Credentials) -> Iterator[None]:
        """Holds a stream of another service, such as health, against the sender's allowance."""
        address = self._door.address_of(credentials.peer, credentials.forwarded_for)
        with self._senders.find(address, "").holding(OTHER_STREAMS):
            yield

    def end_streams(self) -> None:
        """Ends those that would stay open for ever, and any that open from now on."""
        self._is_stopping = True
        for stream in self._streams:
            stream.end(Stopping())

    async def close(self) -> None:
        await self._cache.close()

    def _admit(self, credentials: Credentials) -> Visit:
        self._door.check_access(credentials.access_key)
        caller = caller_from(credentials.authorization)
        address = self._door.address_of(credentials.peer, credentials.forwarded_for)
        sender = self._senders.find(address, caller.player)
        SENDER.set(sender)  # Each call is a task, so this is its own.
        return Visit(self._cache, caller, sender, partial(self._senders.count_command, sender))

    async def _run(self, stream: Stream) -> None:
        self._streams.add(stream)
        try:
            if self._is_stopping:
                self.end_streams()
            await stream.run()
        finally:
            self._streams.discard(stream)

    @contextmanager
    def _streaming(self, method: str, credentials: Credentials) -> Iterator[Visit]:
        TALLY.streams += 1
        try:
            visit = self._admit(credentials)
            self._senders.check_may_open_stream(visit.sender)
            with visit.sender.holding(self._senders.streams):
                yield visit
        except (HungUp, asyncio.CancelledError):
            TALLY.calls[method, "CANCELLED"] += 1
            raise
        except Exception as failure:
            raise as_refusal(failure, method) from None
        else:
            TALLY.calls[method, "OK"] += 1
        finally:
            TALLY.streams -= 1
