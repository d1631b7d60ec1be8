"""`Play`: commands and watches of any number of matches, on one stream."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator, Coroutine
from contextvars import copy_context
from functools import partial
from typing import Any

from rallylog.v1 import match_service_pb2 as pb
from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import KIB, MAX_FRAME_COMMANDS
from rallylog_server.playing import Answer
from rallylog_server.service import calls
from rallylog_server.service.calls import CALLS
from rallylog_server.service.failures import as_refusal
from rallylog_server.service.play_watches import PlayWatches
from rallylog_server.service.requests import commands_in, read_request, tag_of
from rallylog_server.service.streams import Outlet, Stream
from rallylog_server.service.visits import Visit
from rallylog_server.sharing.senders import MESSAGE_BYTES
from rallylog_server.stores.store import Appended
from rallylog_server.tally import TALLY
from rallylog_server.usual_taps import UsualTap
from rallylog_server.watching import Watcher
from rallylog_wire import refusal_message
from rallylog_wire.toolkit import PLAY_FIELDS, encoded_reply

_MOST_UNSENT_REPLIES = 2 * MAX_FRAME_COMMANDS
_FRAME_BYTES = 256 * KIB
_AT_ONCE = 50  # commands that are taken in one pass of the loop, or updates in a piece of a slice
_PIECE_BYTES = 4 * KIB  # of updates that are built in one piece of a slice

_METHODS = {field: method for method, field in PLAY_FIELDS.items()}
_RESPONSES = {field: type(getattr(pb.Reply(), field)) for field in _METHODS if field != "unwatch"}
# Starting a watch is as much work as getting the view.
_CALLS = {field: CALLS.get(method, CALLS["GetView"]) for field, method in _METHODS.items()}


class PlayStream(Stream):
    """A usual tap is carried out as it is read. Any other command gets a task."""

    def __init__(self, visit: Visit, requests: AsyncIterator[bytes], outlet: Outlet) -> None:
        super().__init__(visit, requests, outlet)
        self._slices = visit.cache.heavy.slices
        self._places = visit.sender.network.commands
        self._context = copy_context()  # The store calls back in another client's.
        self._tasks: dict[asyncio.Task[None], tuple[int, str]] = {}  # each one's places and match
        self._tasks_by_match: Counter[str] = Counter()
        self._taps_at_the_store = 0
        self._replies: deque[bytes] = deque()
        self._watches = PlayWatches(visit, self._has_news.set)
        self._has_room = asyncio.Event()
        self._is_closed = False

    async def _serve(self) -> None:
        self._spawn(self._read())
        try:
            while self._tasks or self._taps_at_the_store or self._replies or self._watches.by_tag:
                await self._wait_for_news()
                while (self._replies or self._watches.woken) and not self._failure:
                    if frame := await self._next_frame():
                        await self._send(frame)
                        self._has_room.set()
            if self._failure:
                raise self._failure
        finally:
            self._is_closed = True
            for task in self._tasks:
                task.cancel()
            self._replies.clear()
            self._watches.end_all()

    def _spawn(
        self, work: Coroutine[Any, Any, None], places: int = 0, match: str = ""
    ) -> asyncio.Task[None]:
        task = asyncio.create_task(work, context=self._context.copy())
        self._tasks[task] = places, match
        self._tasks_by_match[match] += 1
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task[None]) -> None:
        places, match = self._tasks.pop(task)
        self._tasks_by_match[match] -= 1
        if not self._tasks_by_match[match]:
            del self._tasks_by_match[match]
        if places:
            self._places.give_back(self._visit.sender, places)
        if not task.cancelled() and (failure := task.exception()):
            self.end(failure)
        elif not self._tasks:
            self._has_news.set()

    async def _read(self) -> None:
        async for frame in self._requests:
            with self._visit.sender.holding(MESSAGE_BYTES, len(frame)):
                await self._take_frame(frame)
            del frame  # It must not be held while a quiet client is waited for.
            # Not reading on is what slows down a client that sends too fast.
            while len(self._replies) > _MOST_UNSENT_REPLIES:
                self._has_room.clear()
                await self._has_room.wait()

    async def _take_frame(self, frame: bytes) -> None:
        """Each command has begun before the next is taken, so those for one match keep order."""
        try:
            commands = commands_in(frame)
        except Refusal as refusal:
            self._refuse(0, refusal, "Play")
            return
        sender = self._visit.sender
        for number, data in enumerate(commands, 1):
            if admitted := self._admit(data):
                tag, field, request = admitted
                places = _CALLS[field].places_for(len(data))
                if not self._places.try_take(sender, places):
                    await self._places.take(sender, places)
                self._begin(tag, field, request, places)
            if number % _AT_ONCE == 0:
                await self._slices.later(_nothing)

    def _admit(self, data: memoryview) -> tuple[int, str, Any] | None:
        """Gives the tag, the field and the request of a command that is still to be carried out."""
        field = None
        try:
            command = read_request(pb.Command, data)
            tag, field = command.tag, command.WhichOneof("call")
            if field is None:
                raise Refusal(Reason.BAD_REQUEST, "The command has no call that this server knows.")
            if not tag:
                raise Refusal(Reason.BAD_REQUEST, "A command needs a `tag` other than 0.")
            if field in ("watch", "unwatch"):
                self._watches.end(tag)
            if field == "unwatch":
                return None
            self._visit.count_command()
        except Refusal as refusal:
            self._refuse(tag_of(data), refusal, _METHODS.get(field or "", "Play"))
            return None
        return tag, field, getattr(command, field)

    def _begin(self, tag: int, field: str, request: Any, places: int) -> None:
        match = getattr(request, "match_id", "")
        try:
            if field == "watch":  # It is there at once, for an `unwatch` to find.
                watcher = self._watches.add(tag, request)
                self._spawn(self._start_watch(tag, watcher, request), places, match)
                return
            # An earlier command's task may not hold the match yet, and must not be overtaken.
            may_be_usual = field == "tap" and match not in self._tasks_by_match
            if may_be_usual and (tap := calls.usual_tap(self._visit, request)):
                tap.append(partial(self._hear_from_store, tag, request, places, tap))
                self._taps_at_the_store += 1
                return
        except Exception as failure:
            self._places.give_back(self._visit.sender, places)
            self._refuse(tag, failure, _METHODS[field], request)
            return
        self._spawn(self._answer(tag, field, request), places, match)

    def _hear_from_store(
        self, tag: int, request: Any, places: int, tap: UsualTap, appended: Appended
    ) -> None:
        """It raises nothing, since the rest of the store's batch is answered in the same loop."""
        self._taps_at_the_store -= 1
        if appended is not True and not self._is_closed:
            task = self._spawn(self._go_on(tag, request, tap, appended), places, tap.table.id)
            task.add_done_callback(lambda _: tap.table.release())
            return
        try:
            if appended is True:
                self._reply_to_tap(tag, tap, tap.finish())
        except Exception as failure:
            self.end(failure)
        tap.table.release()
        self._places.give_back(self._visit.sender, places)

    async def _go_on(self, tag: int, request: Any, tap: UsualTap, appended: Appended) -> None:
        try:
            answer = await tap.go_on(appended)
        except Exception as failure:
            self._refuse(tag, failure, "Tap", request)
        else:
            self._reply_to_tap(tag, tap, answer)

    def _reply_to_tap(self, tag: int, tap: UsualTap, answer: Answer) -> None:
        calls.write_answer(answer, tap.command.detail, response := pb.TapResponse())
        TALLY.calls["Tap", "OK"] += 1
        self._reply(encoded_reply(tag, "tap", response.SerializeToString()))

    async def _answer(self, tag: int, field: str, request: object) -> None:
        method, response = _METHODS[field], _RESPONSES[field]()
        try:
            await CALLS[method].fill(self._visit.cache, self._visit.caller, request, response)
        except Exception as failure:
            self._refuse(tag, failure, method, request)
        else:
            TALLY.calls[method, "OK"] += 1
            self._reply(encoded_reply(tag, field, response.SerializeToString()))

    async def _start_watch(self, tag: int, watcher: Watcher, request: pb.WatchRequest) -> None:
        try:
            await watcher.start()
        except Exception as failure:
            if self._watches.by_tag.get(tag) is watcher:
                self._watches.end(tag)
                self._refuse(tag, failure, "Watch", request)

    def _refuse(self, tag: int, failure: Exception, method: str, request: object = None) -> None:
        refusal = refusal_message(as_refusal(failure, method, request))
        self._reply(encoded_reply(tag, "refusal", refusal.SerializeToString()))

    def _reply(self, reply: bytes) -> None:
        if not self._is_closed:
            self._replies.append(self._held(reply))
            self._has_news.set()

    async def _next_frame(self) -> bytes:
        """Fills a frame with answers first, and then an update from each woken watch in turn."""
        replies: list[bytes] = []
        woken = self._watches.woken
        size, due = 0, len(woken)  # Watches that wake meanwhile must not hold answers back.
        while size < _FRAME_BYTES and len(replies) < MAX_FRAME_COMMANDS:
            if not self._replies:
                if not woken or (replies and due <= 0):
                    break
                due -= await self._slices.run(self._queue_updates)
                continue
            replies.append(self._replies.popleft())
            size += len(replies[-1])
        return b"".join(replies)

    def _queue_updates(self) -> int:
        """Gives the number of watches that have had their turn."""
        count, woken = 0, self._watches.woken
        full = self._unsent_bytes + _PIECE_BYTES
        while woken and self._unsent_bytes < full and count < _AT_ONCE:
            count += 1
            tag, _ = woken.popitem(last=False)
            watcher = self._watches.by_tag[tag]
            try:
                update = watcher.next_update()
            except Refusal as refusal:
                self._watches.end(tag)
                self._refuse(tag, refusal, "Watch")
                continue
            if update:
                self._replies.append(self._held(encoded_reply(tag, "watch", update)))
        return count


def _nothing() -> None:
    """Waiting for this in a slice lets everyone else go first."""
