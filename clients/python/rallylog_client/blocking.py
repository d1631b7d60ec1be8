"""The blocking client."""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from os import PathLike
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, Unpack

import grpc
from msgspec.structs import replace

from rallylog.v1 import match_service_pb2 as pb
from rallylog.v1.catalogue_pb2 import FeedRequest, FeedResponse
from rallylog.v1.match_service_pb2_grpc import MatchServiceStub
from rallylog_client import calls, searches
from rallylog_client.calls import Call, Page
from rallylog_client.competing import Competing
from rallylog_client.connection import (
    CALL_SECONDS,
    DEFAULT_PATIENCE,
    FILE_SECONDS,
    POLL_SECONDS,
    Countdown,
    as_method,
)
from rallylog_client.policy import Action, SeatedPlayer, call_for
from rallylog_client.ranking import Ranking
from rallylog_client.searches import FilterKeywords
from rallylog_client.studying import Studying
from rallylog_client.values import Invite, Listed, Update, first_open, invite_to_a_files_event
from rallylog_engine import Change, Detail, Refusal, SeenEvent, Summary, View
from rallylog_engine.toolkit import SIDES
from rallylog_wire import DEFAULT_ADDRESS
from rallylog_wire.toolkit import read_change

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
            items, call, _ = self._send(call)
            yield from items

    return as_method(method, build)


class Client(Studying, Competing, Ranking):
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
    take_open_seat = _single(calls.take_open_seat)
    tap = _single(calls.tap)
    undo = _single(calls.undo)
    answer_offer = _single(calls.answer_offer)
    resign = _single(calls.resign)
    claim = _single(calls.claim)
    rule = _single(calls.rule)
    pause = _single(calls.pause)
    resume = _single(calls.resume)
    add_time = _single(calls.add_time)
    move_seat = _single(calls.move_seat)
    branch = _single(calls.branch)
    branch_file = _single(calls.branch_file)
    import_file = _single(calls.import_file)
    export = _single(calls.export)
    games = _single(calls.games)
    preview = _single(calls.preview)
    view = _single(calls.view)
    summary = _single(calls.summary)
    line = _paged(calls.line)
    events = _paged(calls.events)
    matches = _paged(searches.matches)
    rallies = _paged(searches.rallies)

    def watch(
        self,
        match: View | str,
        after: View | SeenEvent | None = None,
        *,
        detail: Detail = Detail.POSITION,
        follow_clock: bool = False,
    ) -> Generator[Update, None, None]:
        """Yields the log from its start or `after`, then live, with no gap and no end.

        With `follow_clock`, updates with no events come too, since an outage may move the deadline.
        """
        has_yielded = False
        with closing(self._follow(match, lambda: after, detail, follow_clock)) as responses:
            for update in map(calls.read_update, responses):
                if update.events or follow_clock or not has_yielded:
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
                with closing(self._follow(match, lambda: player.receipt, detail)) as responses:
                    is_watching = False  # The watch opens when the player first has to wait.
                    while not player.view.result:
                        if player.action is Action.WAIT:
                            player.hear(calls.read_news(next(responses)))
                            is_watching = True
                        elif is_watching:
                            player.wait_for(carry_out(self, player, choose, Detail.RECEIPT))
                        else:
                            player.see(carry_out(self, player, choose, detail))
            except Refusal as refusal:
                player.recover(refusal)
        return player.view

    def next_match(self, invite: Invite | str, wait: float | None = None) -> View | None:
        """Take your seats in your next match of a tournament, waiting up to `wait` seconds for it.

        Gives None if none came. With `wait=None` it waits for ever.
        """
        invite = invite_to_a_files_event(invite)
        match = next_open(self, invite, wait)
        return self.join(invite.to(match)) if match else None

    def feed(
        self, after: str = "", *, follow: bool = True, **filters: Unpack[FilterKeywords]
    ) -> Generator[Change, None, None]:
        """Yields the changes of all matches, from the start or the cursor `after`, and then live.

        It takes the filters of `matches`, and goes on from its cursor after a lost connection.
        With `follow=False` it ends once it has caught up.
        """
        request = calls.built(searches.feed_request, after, follow, **filters)
        retries = self._retries()
        while True:
            try:
                with closing(self._feed(request)) as responses:
                    for response in responses:
                        retries.reset()
                        yield from map(read_change, response.changes)
                        request.after = response.cursor
                        if response.latest and not follow:
                            return
            except grpc.RpcError as error:
                time.sleep(retries.pause_after(error))

    def _feed(
        self, request: FeedRequest, seconds: float | None = None
    ) -> Generator[FeedResponse, None, None]:
        with self._while_open():
            stream = self._stub.Feed(request, metadata=self._metadata, timeout=seconds)
            try:
                yield from stream
            finally:
                stream.cancel()

    def _follow(
        self,
        match: View | str,
        known: Callable[[], View | SeenEvent | None],
        detail: Detail,
        follow_clock: bool = False,
    ) -> Generator[pb.WatchResponse, None, None]:
        """Yields updates. Whenever it must connect, it asks for those after `known()`."""
        retries = self._retries()
        while True:
            request = calls.built(calls.watch_request, match, known(), detail, follow_clock)
            try:
                with self._while_open():
                    stream = self._stub.Watch(request, metadata=self._metadata)
                    try:
                        for response in stream:
                            retries.reset()
                            yield response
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
    tap = ""
    if player.action is Action.TAP:
        view = player.view
        # Where nothing is secret, another seat's view has served.
        tap = choose(view if view.my_turn else replace(view, seats=(player.seat,)))
    return call_for(player, client, tap, detail)


class Lookout:
    """Lists the matches that pass a filter, and waits on the feed until it is worth listing again.

    Where there is no feed to follow, as on a 1.0.0 server, a wait is only a short pause.
    """

    def __init__(self, client: Client, cursor: str = "", **filters: Unpack[FilterKeywords]) -> None:
        self.cursor = cursor
        self._client, self._filters = client, filters

    def matches(self) -> list[Listed]:
        pages = [self._client._send(calls.built(searches.matches, **self._filters))]
        while following := pages[-1].next:
            pages.append(self._client._send(following))
        self.cursor = pages[0].cursor
        return [match for page in pages for match in page.items]

    def wait(self, seconds: float | None = None) -> None:
        """Returns once a match has changed since the last listing or wait, or time is up."""
        time_left = Countdown(seconds)
        if self.cursor:
            request = searches.feed_request(self.cursor, follow=True, **self._filters)
            # The next listing tells of any failure that lasts.
            with suppress(grpc.RpcError), closing(self._client._feed(request, seconds)) as feed:
                for response in feed:
                    self.cursor = response.cursor
                    if response.changes:
                        return
        time.sleep(time_left.at_most(POLL_SECONDS))


def next_open(client: Client, invite: Invite, wait: float | None) -> Summary | None:
    """Gives an entrant's oldest match that is not over, waiting up to `wait` seconds for one."""
    lookout, time_left = Lookout(client, invite=invite.code), Countdown(wait)
    while not (match := first_open(lookout.matches())) and time_left.seconds != 0:
        lookout.wait(time_left.seconds)
    return match
