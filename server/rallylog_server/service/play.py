"""`Play`: commands and watches of any number of matches, on one stream."""

import asyncio
from collections import Counter, OrderedDict, deque
from collections.abc import AsyncIterator, Coroutine, Sequence
from functools import partial
from typing import Any

from rallylog.v1 import match_service_pb2 as pb
from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import KIB, MAX_FRAME_COMMANDS
from rallylog_server.service import calls
from rallylog_server.service.calls import CALLS
from rallylog_server.service.failures import as_refusal
from rallylog_server.service.requests import commands_in, read_request, tag_of
from rallylog_server.service.streams import Outlet, Stream
from rallylog_server.service.visits import Visit
from rallylog_server.sharing.senders import MESSAGE_BYTES, WATCHES, Sender
from rallylog_server.tally import TALLY
from rallylog_server.watching import Watcher
from rallylog_wire import refusal_message
from rallylog_wire.toolkit import PLAY_FIELDS

MOST_WATCHES_OF_A_MATCH = 100
_MOST_UNSENT_REPLIES = 2 * MAX_FRAME_COMMANDS
_FRAME_BYTES = 256 * KIB
_AT_ONCE = 50  # commands that are taken, or watches that are ended, in one pass of the loop
_PIECE_BYTES = 4 * KIB  # of updates that are built in one piece of a slice

_METHODS = {field: method for method, field in PLAY_FIELDS.items()}


class PlayStream(Stream):
    """Each reply is serialized as a frame of its own. Joined, protobuf reads them as one."""

    def __init__(self, visit: Visit, requests: AsyncIterator[bytes], outlet: Outlet) -> None:
        super().__init__(visit, requests, outlet)
        self._slices = visit.cache.heavy.slices
        self._tasks: dict[asyncio.Task[Any], int] = {}  # with the places that each has taken
        self._replies: deque[bytes] = deque()
        self._watchers: dict[int, Watcher] = {}
        self._watches_by_match: Counter[str] = Counter()
        self._woken: OrderedDict[int, None] = OrderedDict()  # tags, which get a turn in this order
        self._has_room = asyncio.Event()

    async def _serve(self) -> None:
        self._spawn(self._read(), places=0)
        try:
            while self._tasks or self._replies or self._watchers:
                await self._wait_for_news()
                while not self._failure and (frame := await self._next_frame()):
                    await self._send(frame)
                    self._has_room.set()
            if self._failure:
                raise self._failure
        finally:
            self._close()

    def _close(self) -> None:
        for task in self._tasks:
            task.cancel()
        self._replies.clear()
        watchers, self._watchers = list(self._watchers.values()), {}
        _stop(self._visit.sender, watchers[:_AT_ONCE])
        for start in range(_AT_ONCE, len(watchers), _AT_ONCE):
            rest = watchers[start : start + _AT_ONCE]
            self._slices.later(partial(_stop, self._visit.sender, rest))

    def _spawn(self, work: Coroutine[Any, Any, None], places: int) -> None:
        task = asyncio.create_task(work)
        self._tasks[task] = places
        task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[None]) -> None:
        sender = self._visit.sender
        if places := self._tasks.pop(task):
            sender.network.commands.give_back(sender, places)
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
        try:
            commands = commands_in(frame)
        except Refusal as refusal:
            self._refuse(0, refusal, "Play")
            return
        for number, command in enumerate(commands, 1):
            await self._take(command)
            if number % _AT_ONCE == 0:
                await self._slices.later(_nothing)

    async def _take(self, data: memoryview) -> None:
        """Returns once the command has begun, so that those for one match keep their order."""
        visit, field = self._visit, None
        try:
            command = read_request(pb.Command, data)
            tag, field = command.tag, command.WhichOneof("call")
            if field is None:
                raise Refusal(Reason.BAD_REQUEST, "The command has no call that this server knows.")
            if not tag:
                raise Refusal(Reason.BAD_REQUEST, "A command needs a `tag` other than 0.")
            if field in ("watch", "unwatch"):
                self._unwatch(tag)
            if field == "unwatch":
                return
            visit.count_command()
        except Refusal as refusal:
            self._refuse(tag_of(data), refusal, _METHODS.get(field or "", "Play"))
            return
        # Starting a watch is as much work as getting the view.
        like = CALLS["GetView" if field == "watch" else _METHODS[field]]
        request, places = getattr(command, field), like.places_for(len(data))
        commands = visit.sender.network.commands
        await commands.take(visit.sender, places)
        if field != "watch":
            self._spawn(self._answer(tag, field, request), places)
            return
        try:  # The watch is there at once, for an `unwatch` to find.
            self._spawn(self._start(tag, self._add_watcher(tag, request), request), places)
        except Refusal as refusal:
            commands.give_back(visit.sender, places)
            self._refuse(tag, refusal, "Watch", request)

    async def _answer(self, tag: int, field: str, request: object) -> None:
        frame, method = pb.PlayResponse(), _METHODS[field]
        response = getattr(frame.replies.add(tag=tag), field)
        try:
            await CALLS[method].fill(self._visit.cache, self._visit.caller, request, response)
        except Exception as failure:
            self._refuse(tag, failure, method, request)
        else:
            TALLY.calls[method, "OK"] += 1
            self._reply(frame)

    def _refuse(self, tag: int, failure: Exception, method: str, request: object = None) -> None:
        refusal = refusal_message(as_refusal(failure, method, request))
        self._reply(pb.PlayResponse(replies=[pb.Reply(tag=tag, refusal=refusal)]))

    def _reply(self, frame: pb.PlayResponse) -> None:
        self._replies.append(self._held(frame.SerializeToString()))
        self._has_news.set()

    async def _start(self, tag: int, watcher: Watcher, request: pb.WatchRequest) -> None:
        try:
            await watcher.start()
        except Exception as failure:
            if self._watchers.get(tag) is watcher:
                self._unwatch(tag)
                self._refuse(tag, failure, "Watch", request)

    def _add_watcher(self, tag: int, request: pb.WatchRequest) -> Watcher:
        def wake() -> None:
            self._woken[tag] = None
            self._has_news.set()

        cache, caller, sender, _ = self._visit
        if self._watches_by_match[request.match_id] >= MOST_WATCHES_OF_A_MATCH:
            raise Refusal(
                Reason.LIMIT,
                f"A stream has at most {MOST_WATCHES_OF_A_MATCH} watches of one match. "
                "One is enough to get every update.",
            )
        sender.hold(WATCHES)
        try:
            watcher = self._watchers[tag] = calls.watcher(cache, caller, request, wake)
        except Refusal:
            sender.release(WATCHES)
            raise
        self._watches_by_match[watcher.match] += 1
        return watcher

    def _unwatch(self, tag: int) -> None:
        if watcher := self._watchers.pop(tag, None):
            _stop(self._visit.sender, [watcher])
            self._watches_by_match[watcher.match] -= 1
            if not self._watches_by_match[watcher.match]:
                del self._watches_by_match[watcher.match]
        self._woken.pop(tag, None)
        self._has_news.set()

    async def _next_frame(self) -> bytes:
        """Fills a frame with answers first, and then an update from each woken watch in turn."""
        replies: list[bytes] = []
        size, due = 0, len(self._woken)  # Watches that wake meanwhile must not hold answers back.
        while size < _FRAME_BYTES and len(replies) < MAX_FRAME_COMMANDS:
            if not self._replies:
                if not self._woken or (replies and due <= 0):
                    break
                due -= await self._slices.run(self._queue_updates)
                continue
            replies.append(self._replies.popleft())
            size += len(replies[-1])
        return b"".join(replies)

    def _queue_updates(self) -> int:
        """Gives the number of watches that have had their turn."""
        count, full = 0, self._unsent_bytes + _PIECE_BYTES
        while self._woken and self._unsent_bytes < full and count < _AT_ONCE:
            self._queue_update(self._woken.popitem(last=False)[0])
            count += 1
        return count

    def _queue_update(self, tag: int) -> None:
        watcher = self._watchers[tag]
        try:
            update = watcher.next_update()
        except Refusal as refusal:
            self._unwatch(tag)
            self._refuse(tag, refusal, "Watch")
            return
        if not update:
            return
        if not update.latest:
            self._woken[tag] = None
        frame = pb.PlayResponse()
        calls.write_update(update, watcher.detail, frame.replies.add(tag=tag).watch)
        self._reply(frame)


def _stop(sender: Sender, watchers: Sequence[Watcher]) -> None:
    for watcher in watchers:
        watcher.stop()
    sender.release(WATCHES, len(watchers))


def _nothing() -> None:
    """Waiting for this in a slice lets everyone else go first."""
