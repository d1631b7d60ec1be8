"""The long-lived streams, `Watch` and `Play`."""

import asyncio
from abc import ABC, abstractmethod
from collections import OrderedDict, deque
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from typing import Any

from rallylog.v1 import match_service_pb2 as pb
from rallylog_engine import Reason, Refusal, Unavailable
from rallylog_engine.limits import MAX_FRAME_COMMANDS, MIB
from rallylog_server.cache import Cache
from rallylog_server.edge import calls
from rallylog_server.edge.failures import as_refusal
from rallylog_server.players import Caller
from rallylog_server.tally import TALLY
from rallylog_server.watching import Watcher
from rallylog_wire import refusal_message
from rallylog_wire.frames import PLAY_FIELDS

STALL_SECONDS = 30.0
_STALL_CHECKS = 5
_MOST_UNANSWERED = 2 * MAX_FRAME_COMMANDS

_METHODS = {field: method for method, field in PLAY_FIELDS.items()}

Write = Callable[[bytes], Awaitable[None]]


class Stream(ABC):
    """Sleeps until there is something to send, or until it must end."""

    def __init__(self, cache: Cache, caller: Caller, write: Write) -> None:
        self._cache = cache
        self._caller = caller
        self._write = write
        self._has_news = asyncio.Event()
        self._failure: BaseException | None = None
        self._blocked_checks: int | None = None  # how many the write under way has outlasted

    async def run(self) -> None:
        # One timer a stream: a time-out for each write would cost as much as the rules of a tap.
        loop = asyncio.get_running_loop()
        timer: asyncio.Handle

        def check_for_stall() -> None:
            nonlocal timer
            if self._blocked_checks == _STALL_CHECKS:
                stall.reschedule(loop.time())
                return
            if self._blocked_checks is not None:
                self._blocked_checks += 1
            timer = loop.call_later(STALL_SECONDS / _STALL_CHECKS, check_for_stall)

        timer = loop.call_soon(check_for_stall)
        try:
            async with asyncio.timeout(None) as stall:
                await self._serve()
        except TimeoutError:
            raise Unavailable("The client stopped reading. Resume from its last update.") from None
        finally:
            timer.cancel()

    def end(self, failure: BaseException) -> None:
        self._failure = failure
        self._has_news.set()

    @abstractmethod
    async def _serve(self) -> None: ...

    async def _wait_for_news(self) -> None:
        await self._has_news.wait()
        self._has_news.clear()
        if self._failure:
            raise self._failure

    async def _send(self, message: bytes) -> None:
        self._blocked_checks = 0
        await self._write(message)
        self._blocked_checks = None


class WatchStream(Stream):
    def __init__(self, cache: Cache, caller: Caller, write: Write, asked: pb.WatchRequest) -> None:
        super().__init__(cache, caller, write)
        self._asked = asked

    async def _serve(self) -> None:
        watcher = calls.watcher(self._cache, self._caller, self._asked, self._has_news.set)
        try:
            await watcher.start()
            while True:
                await self._wait_for_news()
                while not self._failure and (update := watcher.next_update()):
                    response = pb.WatchResponse()
                    calls.write_update(update, watcher.detail, response)
                    await self._send(response.SerializeToString())
        finally:
            watcher.stop()


class PlayStream(Stream):
    """Each reply is serialized as a frame of its own. Joined, protobuf reads them as one."""

    def __init__(
        self,
        cache: Cache,
        caller: Caller,
        write: Write,
        frames: AsyncIterator[pb.PlayRequest],
        count_command: Callable[[], None],
    ) -> None:
        super().__init__(cache, caller, write)
        self._frames = frames
        self._count_command = count_command
        self._tasks: set[asyncio.Task[Any]] = set()
        self._replies: deque[bytes] = deque()
        self._watchers: dict[int, Watcher] = {}
        self._woken: OrderedDict[int, None] = OrderedDict()  # tags, which get a turn in this order
        self._has_room = asyncio.Event()

    async def _serve(self) -> None:
        self._spawn(self._read())
        try:
            while self._tasks or self._replies or self._watchers:
                await self._wait_for_news()
                while not self._failure and (frame := self._next_frame()):
                    await self._send(frame)
                self._has_room.set()
            if self._failure:
                raise self._failure
        finally:
            for task in self._tasks:
                task.cancel()
            for watcher in self._watchers.values():
                watcher.stop()

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        self._has_room.set()
        if not task.cancelled() and (failure := task.exception()):
            self.end(failure)
        elif not self._tasks:
            self._has_news.set()

    async def _read(self) -> None:
        async for frame in self._frames:
            if len(frame.commands) > MAX_FRAME_COMMANDS:
                cause = (
                    f"A frame has at most {MAX_FRAME_COMMANDS:,} commands. None was carried out."
                )
                self._refuse(0, Refusal(Reason.LIMIT, cause), "Play", frame)
            else:
                for command in frame.commands:
                    self._take(command)
            # Not reading on is what slows down a client that sends too fast.
            while len(self._tasks) + len(self._replies) > _MOST_UNANSWERED:
                self._has_room.clear()
                await self._has_room.wait()

    def _take(self, command: pb.Command) -> None:
        field, tag = command.WhichOneof("call"), command.tag
        request = getattr(command, field) if field else None
        try:
            if field is None:
                raise Refusal(Reason.BAD_REQUEST, "The command has no call that this server knows.")
            if not tag:
                raise Refusal(Reason.BAD_REQUEST, "A command needs a `tag` other than 0.")
            if field == "unwatch":
                self._unwatch(tag)
            elif field == "watch":
                self._watch(tag, command.watch)
            else:
                self._count_command()
                self._spawn(self._answer(tag, field, request))
        except Refusal as refusal:
            self._refuse(tag, refusal, _METHODS.get(field or "", "Play"), request)

    async def _answer(self, tag: int, field: str, request: object) -> None:
        frame, method = pb.PlayResponse(), _METHODS[field]
        response = getattr(frame.replies.add(tag=tag), field)
        try:
            await calls.BY_METHOD[method](self._cache, self._caller, request, response)
        except Exception as failure:
            self._refuse(tag, failure, method, request)
        else:
            TALLY.calls[method, "OK"] += 1
            self._reply(frame)

    def _refuse(self, tag: int, failure: Exception, method: str, request: object) -> None:
        refusal = refusal_message(as_refusal(failure, method, request))
        self._reply(pb.PlayResponse(replies=[pb.Reply(tag=tag, refusal=refusal)]))

    def _reply(self, frame: pb.PlayResponse) -> None:
        self._replies.append(frame.SerializeToString())
        self._has_news.set()

    def _watch(self, tag: int, request: pb.WatchRequest) -> None:
        def wake() -> None:
            self._woken[tag] = None
            self._has_news.set()

        async def start() -> None:
            try:
                await watcher.start()
            except Exception as failure:
                if self._watchers.get(tag) is watcher:
                    self._unwatch(tag)
                    self._refuse(tag, failure, "Watch", request)

        self._unwatch(tag)
        self._count_command()
        watcher = self._watchers[tag] = calls.watcher(self._cache, self._caller, request, wake)
        self._spawn(start())

    def _unwatch(self, tag: int) -> None:
        if watcher := self._watchers.pop(tag, None):
            watcher.stop()
        self._woken.pop(tag, None)
        self._has_news.set()

    def _next_frame(self) -> bytes:
        """Answers first, then an update from each woken watch in turn, until the frame is full."""
        replies: list[bytes] = []
        size = 0
        while (self._replies or self._woken) and size < MIB and len(replies) < MAX_FRAME_COMMANDS:
            if reply := self._replies.popleft() if self._replies else self._next_update():
                replies.append(reply)
                size += len(reply)
        return b"".join(replies)

    def _next_update(self) -> bytes:
        tag, _ = self._woken.popitem(last=False)
        watcher = self._watchers[tag]
        try:
            update = watcher.next_update()
        except Refusal as refusal:
            self._unwatch(tag)
            self._refuse(tag, refusal, "Watch", None)
            return b""
        if not update:
            return b""
        if not update.latest:
            self._woken[tag] = None
        frame = pb.PlayResponse()
        calls.write_update(update, watcher.detail, frame.replies.add(tag=tag).watch)
        return frame.SerializeToString()
