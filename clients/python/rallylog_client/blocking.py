"""The blocking client."""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from os import PathLike
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

import grpc

from rallylog.v1 import match_service_pb2 as pb
from rallylog.v1.match_service_pb2_grpc import MatchServiceStub
from rallylog_client import calls
from rallylog_client.calls import Call, Page
from rallylog_client.connection import (
    CALL_SECONDS,
    DEFAULT_PATIENCE,
    FILE_SECONDS,
    POLL_SECONDS,
    Connection,
    as_method,
)
from rallylog_client.policy import Action, SeatedPlayer
from rallylog_client.values import Invite, Update, first_open
from rallylog_engine import Detail, Refusal, SeenEvent, View
from rallylog_engine.toolkit import SIDES
from rallylog_wire import DEFAULT_ADDRESS

P = ParamSpec("P")
T = TypeVar("T")


def _single(build: Callable[P, Call[T]]) -> Callable[Concatenate["Client", P], T]:
    def method(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._send(calls.built(build, *args, **kwargs))

    return as_method(method, build)


def _paged(build: Callable[P, Call[Page[T]]]) -> Callable[Concatenate["Client", P], Iterator[T]]:
    def method(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
        call: Call[Page[T]] | None = calls.built(build, *args, **kwargs)
        while call:
            items, call = self._send(call)
            yield from items

    return as_method(method, build)


class Client(Connection):
    """One player's connection to a server. It may be shared between threads.

        with Client("127.0.0.1:7411") as client:
            view = client.create("pickleball").view
            view = client.tap(view, "stand h1")

    Without a `key` it makes one, which is then `client.key`. While the server is away a call is
    sent again, and takes effect once, for `patience` seconds (None: for ever); then it raises
    Unavailable. Any other failure raises Refusal and has changed nothing.

    `ca` turns TLS on: the PEM file of the authority that signed the server's certificate, or
    "public" for the usual ones. Without it, an address that is not loopback needs `insecure`.
    """

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        key: str | None = None,
        *,
        insecure: bool = False,
        ca: str | PathLike[str] | None = None,
        access_key: str | None = None,
        patience: float | None = DEFAULT_PATIENCE,
    ) -> None:
        super().__init__(address, key, insecure, ca, access_key, patience)
        self._channels: list[grpc.Channel] = self._open_channels(grpc)
        self._stub, self._upload_stub = map(MatchServiceStub, self._channels)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed.set()
        for channel in self._channels:
            channel.close()

    create = _single(calls.create)
    join = _single(calls.join)
    tap = _single(calls.tap)
    undo = _single(calls.undo)
    answer_offer = _single(calls.answer_offer)
    resign = _single(calls.resign)
    claim = _single(calls.claim)
    rule = _single(calls.rule)
    branch = _single(calls.branch)
    branch_file = _single(calls.branch_file)
    import_file = _single(calls.import_file)
    export = _single(calls.export)
    view = _single(calls.view)
    summary = _single(calls.summary)
    line = _paged(calls.line)
    events = _paged(calls.events)
    matches = _paged(calls.matches)

    def watch(
        self,
        match: View | str,
        after: View | SeenEvent | None = None,
        *,
        detail: Detail = Detail.POSITION,
    ) -> Generator[Update, None, None]:
        """Yields the log from its start or `after`, then live, with no gap and no end."""
        has_yielded = False
        with closing(self._follow(match, lambda: after, detail)) as updates:
            for update in updates:
                if update.events or not has_yielded:
                    after, has_yielded = update.view, True
                    yield update

    def play(
        self,
        match: View | str,
        choose: Callable[[View], str],
        *,
        detail: Detail = Detail.POSITION,
        accept_offers: bool = False,
    ) -> View:
        """Tap `choose(view)` whenever one of your seats is next, and return the final view.

        An offer to undo is left unanswered, unless you pass `accept_offers`.
        """
        player = SeatedPlayer(self.view(match, detail=detail), None, SIDES if accept_offers else ())
        while player.action is not Action.STOP:
            try:
                with closing(self._follow(match, lambda: player.view, detail)) as updates:
                    while not player.view.result:
                        if player.action is Action.WAIT:
                            player.hear(next(updates))
                        else:
                            player.see(carry_out(self, player, choose, detail))
            except Refusal as refusal:
                player.recover(refusal)
        return player.view

    def next_match(self, invite: Invite | str, wait: float | None = None) -> View | None:
        """Take your seats in your next match of a tournament, waiting up to `wait` seconds for it.

        Gives None if none came. With `wait=None` it waits for ever.
        """
        invite, began = Invite.of(invite), time.monotonic()
        while not (match := first_open(self.matches(invite=invite.code))):
            if wait is not None and time.monotonic() - began >= wait:
                return None
            time.sleep(POLL_SECONDS)
        return self.join(invite.to(match))

    def _follow(
        self, match: View | str, known: Callable[[], View | SeenEvent | None], detail: Detail
    ) -> Generator[Update, None, None]:
        """Yields updates. Whenever it must connect, it asks for those after `known()`."""
        retries = self._retries()
        while True:
            request = calls.built(calls.watch_request, match, known(), detail)
            try:
                with self._while_open():
                    stream = self._stub.Watch(request, metadata=self._metadata)
                    try:
                        for response in stream:
                            retries.reset()
                            yield calls.read_update(response)
                    finally:
                        stream.cancel()
            except grpc.RpcError as error:
                time.sleep(retries.pause_after(error))

    def _send(self, call: Call[T]) -> T:
        retries = self._retries()
        while True:
            try:
                with self._while_open():
                    return call.read(self._send_once(call), self.address)
            except grpc.RpcError as error:
                time.sleep(retries.pause_after(error))

    def _send_once(self, call: Call[Any]) -> Any:
        if isinstance(call.request, list):  # These are the pieces of a file.
            upload = call.method(self._upload_stub)
            return upload(iter(call.request), metadata=self._metadata, timeout=FILE_SECONDS)
        method = call.method(self._stub)
        if isinstance(call.request, pb.ExportRequest):
            return list(method(call.request, metadata=self._metadata, timeout=FILE_SECONDS))
        return method(call.request, metadata=self._metadata, timeout=CALL_SECONDS)


def carry_out(
    client: Client, player: SeatedPlayer, choose: Callable[[View], str], detail: Detail
) -> View:
    """Sends the call that the player's action needs, and gives the view that answers it."""
    match player.action:
        case Action.TAP:
            return client.tap(player.view, choose(player.view), detail=detail)
        case Action.ACCEPT_OFFER:
            return client.answer_offer(player.view, accept=True, detail=detail)
        case _:
            return client.view(player.view, detail=detail)
