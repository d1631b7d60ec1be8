"""The asyncio client."""

import asyncio
import inspect
from collections.abc import (
    AsyncGenerator,
    AsyncIterator,
    Awaitable,
    Callable,
    Collection,
    Coroutine,
)
from contextlib import aclosing, suppress
from contextvars import ContextVar
from os import PathLike
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, Unpack

import grpc

from rallylog.v1 import match_service_pb2 as pb
from rallylog.v1.catalogue_pb2 import FeedRequest, FeedResponse
from rallylog.v1.match_service_pb2_grpc import MatchServiceStub
from rallylog_client import calls, searches
from rallylog_client.calls import Call, Page
from rallylog_client.competing import AsyncCompeting
from rallylog_client.connection import (
    CALL_SECONDS,
    DEFAULT_PATIENCE,
    FILE_SECONDS,
    POLL_SECONDS,
    Countdown,
    as_method,
    client_closed,
)
from rallylog_client.play_stream import PlayStream
from rallylog_client.policy import Action, SeatedPlayer, call_for
from rallylog_client.ranking import AsyncRanking
from rallylog_client.searches import FilterKeywords
from rallylog_client.studying import AsyncStudying
from rallylog_client.values import Invite, Update, first_open, invite_to_a_files_event
from rallylog_engine import Change, Detail, Refusal, SeenEvent, View
from rallylog_engine.toolkit import MIB, SIDES
from rallylog_wire import DEFAULT_ADDRESS
from rallylog_wire.toolkit import (
    collect_cancelled_calls,
    ignore_results_for_closed_loops,
    read_change,
)

P = ParamSpec("P")
T = TypeVar("T")
_Choose = Callable[[View], str | Awaitable[str]]

_IS_PLAYING = ContextVar("is_playing", default=False)  # inside `play`, which uses the one stream


def _single(
    build: Callable[P, Call[T]],
) -> Callable[Concatenate["AsyncClient", P], Coroutine[Any, Any, T]]:
    async def method(self: "AsyncClient", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._send(calls.built(build, *args, **kwargs))

    return as_method(method, build)


def _paged(
    build: Callable[P, Call[Page[T]]],
) -> Callable[Concatenate["AsyncClient", P], AsyncIterator[T]]:
    async def method(self: "AsyncClient", /, *args: P.args, **kwargs: P.kwargs) -> AsyncIterator[T]:
        call: Call[Page[T]] | None = calls.built(build, *args, **kwargs)
        while call:
            items, call, _ = await self._send(call)
            for item in items:
                yield item

    return as_method(method, build)


class AsyncClient(AsyncStudying, AsyncCompeting, AsyncRanking):
    """The client for asyncio. It has the methods of `Client`, and they are awaited.

    With `one_stream`, commands and watches share one `Play` stream and travel in batches, which is
    much faster for many matches at once. `play` uses that stream in any case.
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
        one_stream: bool = False,
    ) -> None:
        super().__init__(address, key, insecure, ca, access_key, patience)
        with suppress(RuntimeError):  # No loop is running yet.
            ignore_results_for_closed_loops()
        self._channels: list[grpc.aio.Channel] = self._open_channels(grpc.aio)
        self._stub, self._upload_stub = map(MatchServiceStub, self._channels)
        self._one_stream = one_stream
        self._streams: dict[str, PlayStream] = {}  # by player, since a stream has one key

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        self._closed.set()
        for stream in self._streams.values():
            stream.close(client_closed())
        for channel in self._channels:
            await channel.close()
        await collect_cancelled_calls()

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

    async def watch(
        self,
        match: View | str,
        after: View | SeenEvent | None = None,
        *,
        detail: Detail = Detail.POSITION,
        follow_clock: bool = False,
    ) -> AsyncGenerator[Update, None]:
        """Yields the log from its start or `after`, then live, with no gap and no end.

        With `follow_clock`, updates with no events come too, since an outage may move the deadline.
        """
        has_yielded = False
        async with aclosing(self._follow(match, lambda: after, detail, follow_clock)) as responses:
            async for response in responses:
                update = calls.read_update(response)
                if update.events or follow_clock or not has_yielded:
                    after, has_yielded = update.view, True
                    yield update

    async def play(
        self,
        match: View | str,
        choose: Callable[[View], str | Awaitable[str]],
        *,
        detail: Detail = Detail.POSITION,
        accept_offers: bool = False,
    ) -> View:
        """Tap `choose(view)` whenever one of your seats is next, and return the final view.

        An offer to undo is left unanswered, unless you pass `accept_offers`.
        """
        before = _IS_PLAYING.set(True)
        try:
            return await self._play(match, choose, detail, SIDES if accept_offers else ())
        finally:
            _IS_PLAYING.reset(before)
            stream = self._streams.get(self.player)
            if stream and stream.is_idle and not self._one_stream:
                self._streams.pop(self.player).close(client_closed())

    @property
    def _uses_the_stream(self) -> bool:
        return self._one_stream or _IS_PLAYING.get()

    async def _play(
        self, match: View | str, choose: _Choose, detail: Detail, accepts_for: Collection[str]
    ) -> View:
        player = SeatedPlayer(await self.view(match, detail=detail), None, accepts_for)
        while player.action is not Action.STOP:
            try:
                async with aclosing(self._follow(match, lambda: player.receipt, detail)) as watch:
                    is_watching = False  # The watch opens when the player first has to wait.
                    while not player.view.result:
                        if player.action is Action.WAIT:
                            player.hear(calls.read_news(await anext(watch)))
                            is_watching = True
                        elif is_watching:
                            player.wait_for(await self._carry_out(player, choose, Detail.RECEIPT))
                        else:
                            player.see(await self._carry_out(player, choose, detail))
            except Refusal as refusal:
                player.recover(refusal)
        return player.view

    async def next_match(self, invite: Invite | str, wait: float | None = None) -> View | None:
        """Take your seats in your next match of a tournament, waiting up to `wait` seconds for it.

        Gives None if none came. With `wait=None` it waits for ever.
        """
        invite, time_left = invite_to_a_files_event(invite), Countdown(wait)
        while True:
            pages = [await self._send(calls.built(searches.matches, invite=invite.code))]
            while following := pages[-1].next:
                pages.append(await self._send(following))
            if match := first_open(match for page in pages for match in page.items):
                return await self.join(invite.to(match))
            if time_left.seconds == 0:
                return None
            await self._wait_for_change(invite, pages[0].cursor, time_left)

    async def feed(
        self, after: str = "", *, follow: bool = True, **filters: Unpack[FilterKeywords]
    ) -> AsyncGenerator[Change, None]:
        """Yields the changes of all matches, from the start or the cursor `after`, and then live.

        It takes the filters of `matches`, and goes on from its cursor after a lost connection.
        With `follow=False` it ends once it has caught up.
        """
        request = calls.built(searches.feed_request, after, follow, **filters)
        retries = self._retries()
        while True:
            try:
                async with aclosing(self._feed(request)) as responses:
                    async for response in responses:
                        retries.reset()
                        for change in response.changes:
                            yield read_change(change)
                        request.after = response.cursor
                        if response.latest and not follow:
                            return
            except grpc.RpcError as error:
                await asyncio.sleep(retries.pause_after(error))

    async def _feed(
        self, request: FeedRequest, seconds: float | None = None
    ) -> AsyncGenerator[FeedResponse, None]:
        with self._while_open():
            call = self._stub.Feed(request, metadata=self._metadata, timeout=seconds)
            try:
                async for response in call:
                    yield response
            finally:
                call.cancel()

    async def _wait_for_change(self, invite: Invite, cursor: str, time_left: Countdown) -> None:
        """Waits as the blocking client's `Lookout` does."""
        if cursor:
            request = searches.feed_request(cursor, follow=True, invite=invite.code)
            with suppress(grpc.RpcError):
                async with aclosing(self._feed(request, time_left.seconds)) as responses:
                    async for response in responses:
                        if response.changes:
                            return
        await asyncio.sleep(time_left.at_most(POLL_SECONDS))

    async def _carry_out(self, player: SeatedPlayer, choose: _Choose, detail: Detail) -> View:
        choice = choose(player.view) if player.action is Action.TAP else ""
        tap = await choice if inspect.isawaitable(choice) else choice
        return await call_for(player, self, tap, detail)

    async def _follow(
        self,
        match: View | str,
        known: Callable[[], View | SeenEvent | None],
        detail: Detail,
        follow_clock: bool = False,
    ) -> AsyncGenerator[pb.WatchResponse, None]:
        """Yields updates. Whenever it must connect, it asks for those after `known()`."""
        retries = self._retries()
        while True:
            request = calls.built(calls.watch_request, match, known(), detail, follow_clock)
            try:
                with self._while_open():
                    watch = self._play_stream().watch if self._uses_the_stream else self._watch
                    async with aclosing(watch(request)) as stream:
                        async for response in stream:
                            retries.reset()
                            yield response
            except (grpc.RpcError, Refusal) as error:
                await asyncio.sleep(retries.pause_after(error))

    async def _watch(self, request: pb.WatchRequest) -> AsyncGenerator[pb.WatchResponse, None]:
        call = self._stub.Watch(request, metadata=self._metadata)
        try:
            async for response in call:
                yield response
        finally:
            call.cancel()

    def _play_stream(self) -> PlayStream:
        stream = self._streams.get(self.player)
        if stream is None or stream.failure:
            stream = self._streams[self.player] = PlayStream(
                self._stub, self._metadata, self.address, self._refusal_from
            )
        return stream

    async def _send(self, call: Call[T]) -> T:
        retries = self._retries()
        while True:
            try:
                with self._while_open():
                    return call.read(await self._send_once(call), self.address)
            except (grpc.RpcError, Refusal) as error:
                await asyncio.sleep(retries.pause_after(error))

    async def _send_once(self, call: Call[Any]) -> Any:
        if isinstance(call.request, list):  # These are the pieces of a file.
            upload = call.method(self._upload_stub)
            return await upload(iter(call.request), metadata=self._metadata, timeout=FILE_SECONDS)
        field = calls.play_field(call)
        # A request past gRPC's own limit would take every other call on the stream down with it.
        if self._uses_the_stream and field and call.request.ByteSize() <= MIB:
            return await self._play_stream().send(field, call.request)
        method = call.method(self._stub)
        if isinstance(call.request, pb.ExportRequest):
            pieces = method(call.request, metadata=self._metadata, timeout=FILE_SECONDS)
            return [piece async for piece in pieces]
        return await method(call.request, metadata=self._metadata, timeout=CALL_SECONDS)
