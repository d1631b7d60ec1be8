"""The long-lived streams, `Watch` and `Play`."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from typing import Any

from rallylog.v1 import match_service_pb2 as pb
from rallylog_engine import Reason, Refusal, Unavailable
from rallylog_engine.limits import MAX_FRAME_COMMANDS, MIB
from rallylog_server.cache import Cache
from rallylog_server.edge import calls
from rallylog_server.edge.failures import as_refusal
from rallylog_server.players import Caller
from rallylog_server.watching import Watcher
from rallylog_wire import refusal_message

STALL_SECONDS = 30.0
_MOST_UNANSWERED = 2 * MAX_FRAME_COMMANDS

_PLAY_CALLS: dict[str, calls.Call] = {
    "create_match": calls.create_match,
    "join_match": calls.join_match,
    "tap": calls.tap,
    "undo": calls.undo,
    "answer_offer": calls.answer_offer,
    "resign": calls.resign,
    "claim": calls.claim,
    "rule": calls.rule,
    "branch": calls.branch,
    "get_view": calls.get_view,
}

Write = Callable[[Any], Awaitable[None]]


class Stream:
    """Sleeps until there is something to send, or until it must end."""

    def __init__(self, cache: Cache, caller: Caller, write: Write) -> None:
        self._cache = cache
        self._caller = caller
        self._write = write
        self._has_news = asyncio.Event()
        self._failure: BaseException | None = None

    def end(self, failure: BaseException) -> None:
        self._failure = failure
        self._has_news.set()

    async def _wait_for_news(self) -> None:
        await self._has_news.wait()
        self._has_news.clear()
        if self._failure:
            raise self._failure

    async def _send(self, message: object) -> None:
        try:
            async with asyncio.timeout(STALL_SECONDS):
                await self._write(message)
        except TimeoutError:
            raise Unavailable("The client stopped reading. Resume from its last update.") from None


class WatchStream(Stream):
    async def run(self, request: pb.WatchRequest) -> None:
        watcher = calls.watcher(self._cache, self._caller, request, self._has_news.set)
        try:
            await watcher.start()
            while True:
                await self._wait_for_news()
                while not self._failure and (update := watcher.next_update()):
                    response = pb.WatchResponse()
                    calls.write_update(update, watcher.detail, response)
                    await self._send(response)
        finally:
            watcher.stop()


class PlayStream(Stream):
    def __init__(self, cache: Cache, caller: Caller, write: Write) -> None:
        super().__init__(cache, caller, write)
        self._tasks: set[asyncio.Task[None]] = set()
        self._replies: deque[pb.Reply] = deque()
        self._watchers: dict[int, Watcher] = {}
        self._woken: dict[int, None] = {}  # tags, in the order in which they get a turn
        self._has_room = asyncio.Event()

    async def run(self, frames: AsyncIterator[pb.PlayRequest]) -> None:
        self._spawn(self._read(frames))
        try:
            while self._tasks or self._replies or self._watchers:
                await self._wait_for_news()
                while not self._failure and (frame := self._next_frame()).replies:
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
        self._has_news.set()
        if not task.cancelled() and (failure := task.exception()):
            self.end(failure)

    async def _read(self, frames: AsyncIterator[pb.PlayRequest]) -> None:
        async for frame in frames:
            if len(frame.commands) > MAX_FRAME_COMMANDS:
                cause = (
                    f"A frame has at most {MAX_FRAME_COMMANDS:,} commands. None was carried out."
                )
                self._refuse(0, Refusal(Reason.LIMIT, cause), "play", frame)
            else:
                for command in frame.commands:
                    self._take(command)
            # Not reading on is what slows down a client that sends too fast.
            while len(self._tasks) + len(self._replies) > _MOST_UNANSWERED:
                self._has_room.clear()
                await self._has_room.wait()

    def _take(self, command: pb.Command) -> None:
        name, tag = command.WhichOneof("call"), command.tag
        try:
            if name is None:
                raise Refusal(Reason.BAD_REQUEST, "The command has no call that this server knows.")
            if not tag:
                raise Refusal(Reason.BAD_REQUEST, "A command needs a `tag` other than 0.")
            if name == "unwatch":
                self._unwatch(tag)
            elif name == "watch":
                self._watch(tag, command.watch)
            else:
                self._spawn(self._answer(tag, name, getattr(command, name)))
        except Refusal as refusal:
            self._refuse(tag, refusal, name or "play", command)

    async def _answer(self, tag: int, name: str, request: object) -> None:
        reply = pb.Reply(tag=tag)
        try:
            await _PLAY_CALLS[name](self._cache, self._caller, request, getattr(reply, name))
        except Exception as failure:
            self._refuse(tag, failure, name, request)
        else:
            self._replies.append(reply)

    def _refuse(self, tag: int, failure: Exception, name: str, request: object) -> None:
        refusal = refusal_message(as_refusal(failure, name, request))
        self._replies.append(pb.Reply(tag=tag, refusal=refusal))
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
                    self._refuse(tag, failure, "watch", request)

        self._unwatch(tag)
        watcher = self._watchers[tag] = calls.watcher(self._cache, self._caller, request, wake)
        self._spawn(start())

    def _unwatch(self, tag: int) -> None:
        if watcher := self._watchers.pop(tag, None):
            watcher.stop()
        self._woken.pop(tag, None)
        self._has_news.set()

    def _next_frame(self) -> pb.PlayResponse:
        """Answers first, then an update from each woken watch in turn, until the frame is full."""
        frame, size = pb.PlayResponse(), 0
        while size < MIB and len(frame.replies) < MAX_FRAME_COMMANDS:
            if self._replies:
                frame.replies.append(self._replies.popleft())
            elif not self._woken:
                break
            elif not self._add_update(frame):
                continue
            size += frame.replies[-1].ByteSize()
        return frame

    def _add_update(self, frame: pb.PlayResponse) -> bool:
        tag = next(iter(self._woken))
        del self._woken[tag]
        watcher = self._watchers[tag]
        try:
            update = watcher.next_update()
        except Refusal as refusal:
            self._unwatch(tag)
            self._refuse(tag, refusal, "watch", None)
            return False
        if update:
            calls.write_update(update, watcher.detail, frame.replies.add(tag=tag).watch)
            if not update.latest:
                self._woken[tag] = None
        return update is not None
