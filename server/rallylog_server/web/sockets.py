"""The WebSocket: `Play` frames, and any other call or stream under a tag.

How this works. A browser cannot add headers to a WebSocket, so the first frame has the keys. After
that, one task reads frames, and starts a task for each call. From the first `Play` frame on, that
is the reader of a `Play` stream, so a frame gets to the stream with no queue between. All calls go
through the reception as a gRPC call does. The socket ends when the client leaves, when it stops
reading, or when its `Play` stream ends, and everything on it is then cancelled.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Annotated, Any

import msgspec
from aiohttp import WSMsgType, web
from google.protobuf.message import Message
from msgspec import Meta, Struct

from rallylog.v1 import match_service_pb2 as pb
from rallylog_engine import Reason, Refusal, Unavailable
from rallylog_engine.toolkit import KIB, MAX_FRAME_COMMANDS, MIB, check_size, quoted
from rallylog_server.service import visits
from rallylog_server.service.door import Credentials
from rallylog_server.service.failures import as_refusal
from rallylog_server.service.methods import Method
from rallylog_server.service.reception import Reception
from rallylog_server.service.requests import too_many_commands
from rallylog_server.service.streams import HungUp, Outlet, StallWatch
from rallylog_server.sharing.senders import MESSAGE_BYTES, SENDER
from rallylog_server.web.json_messages import (
    error_fields,
    message_fields,
    read_json,
    request_bytes,
    response_json,
)
from rallylog_wire import refusal_message

MOST_FRAME_BYTES = MIB
MOST_OPEN_CALLS = 100
HEARTBEAT_SECONDS = 40.0  # A client that answers no ping for half as long again is dropped.
_HELLO_BYTES = 4 * KIB
_PLAY = "/rallylog.v1.MatchService/Play"

Tag = Annotated[int, Meta(ge=1, lt=2**32)]


class _Hello(Struct, rename="camel", forbid_unknown_fields=True):
    key: str = ""
    access_key: str = ""


class _Call(Struct, forbid_unknown_fields=True):
    tag: Tag
    method: str
    request: dict[str, Any] = {}


class _TextFrame(Struct, forbid_unknown_fields=True):
    hello: _Hello | None = None
    commands: list[dict[str, Any]] | None = None
    call: _Call | None = None
    cancel: Tag | None = None
    ping: bool = False


class WebSocket:
    def __init__(self, reception: Reception, credentials: Credentials) -> None:
        self._reception = reception
        self._slices = reception.cache.heavy.slices
        self._credentials = credentials
        # Compression would cost each socket 300 KiB, and let a small frame grow into a large one.
        self._socket: web.WebSocketResponse[Any] = web.WebSocketResponse(
            timeout=1,
            heartbeat=HEARTBEAT_SECONDS,
            compress=False,
            max_msg_size=MOST_FRAME_BYTES,
            decode_text=False,
        )
        self._ended: asyncio.Future[Refusal | None] = asyncio.get_running_loop().create_future()
        self._tasks: set[asyncio.Task[None]] = set()
        self._calls: dict[int, asyncio.Task[None]] = {}  # by tag
        self._turn_to_write = asyncio.Lock()
        self._plays_in_json: bool | None = None  # None until the first `Play` frame

    async def serve(self, request: web.BaseRequest) -> web.StreamResponse:
        await self._socket.prepare(request)
        self._writing = StallWatch(self.end)
        self._spawn(self._read())
        try:
            refusal = await self._ended
        finally:
            self._writing.stop()
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)
        with suppress(HungUp, TimeoutError):
            async with asyncio.timeout(1):
                if refusal:
                    await self._send({"error": error_fields(refusal)})
                await self._socket.close()
        if request.transport:
            request.transport.abort()  # Closing would wait for a client that reads nothing.
        return self._socket

    def end(self, refusal: Refusal | None = None) -> None:
        if not self._ended.done():
            self._ended.set_result(refusal)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        failure = None if task.cancelled() else task.exception()
        if isinstance(failure, HungUp):
            self.end()
        elif isinstance(failure, Exception):
            self.end(as_refusal(failure, "connect"))

    async def _read(self) -> None:
        await self._read_hello()
        with self._reception.connection(self._credentials) as visit:
            await self._send({"welcome": {"player": visit.caller.player, "time": _now()}})
            await self._run_play(await _Frames.after_first(self._next_play_frame))

    async def _next_play_frame(self) -> bytes:
        """Deals with all other frames on the way. Replies take the form of the first one."""
        while True:
            is_text, data = await self._next_frame()
            frame: bytes | None = data
            if is_text:
                with SENDER.get().holding(MESSAGE_BYTES, len(data)):
                    frame = await self._take_text(data)
            if frame is not None:
                if self._plays_in_json is None:
                    self._plays_in_json = is_text
                return frame
            del data  # It must not be held while a quiet client is waited for.

    async def _next_frame(self) -> tuple[bool, bytes]:
        frame = await self._socket.receive()
        if frame.type not in (WSMsgType.TEXT, WSMsgType.BINARY):
            raise HungUp
        return frame.type is WSMsgType.TEXT, frame.data

    async def _read_hello(self) -> None:
        try:
            async with asyncio.timeout(visits.SILENT_SECONDS):
                is_text, data = await self._next_frame()
        except TimeoutError:
            raise Unavailable(f"No `hello` came for {visits.SILENT_SECONDS:g} seconds.") from None
        check_size("The first frame", len(data), _HELLO_BYTES)
        hello = read_json(data, _TextFrame).hello if is_text else None
        if hello is None:
            cause = 'The first frame must be the text {"hello": {"key": "YOUR PLAYER KEY"}}.'
            raise Refusal(Reason.BAD_REQUEST, cause)
        given = self._credentials
        self._credentials = given._replace(
            authorization=f"Bearer {hello.key}" if hello.key else given.authorization,
            access_key=hello.access_key or given.access_key,
        )

    async def _take_text(self, data: bytes) -> bytes | None:
        """Gives the frame's commands as a `Play` frame, if it has any."""
        try:
            frame = await self._slices.run(partial(read_json, data, _TextFrame))
        except Refusal as refusal:
            await self._refuse_command(0, refusal)
            return None
        if frame.cancel and (task := self._calls.pop(frame.cancel, None)):
            task.cancel()
        if frame.call:
            await self._begin(frame.call)
        if frame.ping:
            await self._send({"pong": {"time": _now()}})
        return None if frame.commands is None else await self._as_play_frame(frame.commands)

    async def _as_play_frame(self, commands: list[dict[str, Any]]) -> bytes | None:
        if len(commands) > MAX_FRAME_COMMANDS:
            await self._refuse_command(0, too_many_commands())
            return None
        readable = []
        for command in commands:
            try:
                write = partial(request_bytes, pb.PlayRequest, {"commands": [command]})
                readable.append(await self._slices.run(write))
            except Refusal as refusal:
                tag = command.get("tag")
                is_a_tag = type(tag) is int and 0 < tag < 2**32
                await self._refuse_command(tag if tag and is_a_tag else 0, refusal)
        return b"".join(readable)  # Joined, protobuf reads them as one.

    async def _refuse_command(self, tag: int, refusal: Refusal) -> None:
        reply = pb.Reply(tag=tag, refusal=refusal_message(as_refusal(refusal, "Play")))
        await self._send(message_fields(pb.PlayResponse(replies=[reply])))

    async def _run_play(self, requests: AsyncIterator[bytes]) -> None:
        async def write(data: bytes) -> None:
            if self._plays_in_json:
                await self._write(await response_json(self._slices, pb.PlayResponse, data))
            else:
                await self._write(data, WSMsgType.BINARY)

        method = self._reception.methods[_PLAY]
        try:
            await self._reception.stream(
                method, self._credentials, requests, Outlet(write, _at_once)
            )
        except Refusal as refusal:
            self.end(refusal)

    async def _begin(self, call: _Call) -> None:
        try:
            method = self._method_for(call)
            write = partial(request_bytes, method.request, call.request)
            request = await self._slices.run(write)
        except Refusal as refusal:
            await self._send(
                {"tag": call.tag, "error": error_fields(as_refusal(refusal, "connect"))}
            )
            return
        self._calls[call.tag] = self._spawn(self._run_call(call.tag, method, request))
        await asyncio.sleep(0)  # The call begins, and so its request counts against its sender.

    def _method_for(self, call: _Call) -> Method:
        method = self._reception.methods.get(call.method)
        if method is None or method.path == _PLAY:
            cause = f"There is no call {quoted(call.method)}. Name one as /SERVICE/METHOD."
            raise Refusal(Reason.BAD_REQUEST, cause)
        if call.tag in self._calls:
            raise Refusal(Reason.BAD_REQUEST, f"A call with the tag {call.tag} is still open.")
        if len(self._calls) >= MOST_OPEN_CALLS:
            cause = f"A WebSocket has at most {MOST_OPEN_CALLS} open calls. Wait for one to end."
            raise Refusal(Reason.TOO_FAST, cause)
        return method

    async def _run_call(self, tag: int, method: Method, request: bytes) -> None:
        reception, requests = self._reception, _only(request)
        last: dict[str, Any] = {"tag": tag, "done": True}

        async def write(data: bytes) -> None:
            await self._send({"tag": tag, "response": await self._json(method.response, data)})

        try:
            if method.gives_stream:
                await reception.stream(method, self._credentials, requests, Outlet(write, _at_once))
            else:
                data = await reception.answer(method, self._credentials, requests)
                with SENDER.get().holding(MESSAGE_BYTES, len(data)):
                    await self._send(last | {"response": await self._json(method.response, data)})
                return
        except Refusal as refusal:
            await self._send({"tag": tag, "error": error_fields(refusal)})
        else:
            await self._send(last)
        finally:
            if self._calls.get(tag) is asyncio.current_task():
                del self._calls[tag]

    async def _json(self, kind: type[Message], data: bytes) -> msgspec.Raw:
        return msgspec.Raw(await response_json(self._slices, kind, data))

    async def _send(self, fields: dict[str, Any]) -> None:
        await self._write(msgspec.json.encode(fields))

    async def _write(self, data: bytes, kind: WSMsgType = WSMsgType.TEXT) -> None:
        """Frames are written one at a time, so a client that reads nothing is owed only one."""
        try:
            async with self._turn_to_write:
                with self._writing:
                    await self._socket.send_frame(data, kind)
        except ConnectionError:
            self.end()
            raise HungUp from None


class _Frames(AsyncIterator[bytes]):
    """A generator would keep the last frame while it waits for the next."""

    def __init__(self, first: bytes, read: Callable[[], Awaitable[bytes]]) -> None:
        self._unread = [first]
        self._read = read

    @classmethod
    async def after_first(cls, read: Callable[[], Awaitable[bytes]]) -> "_Frames":
        """Waits for the first frame, so that a socket which never plays opens no stream."""
        return cls(await read(), read)

    async def __anext__(self) -> bytes:
        return self._unread.pop() if self._unread else await self._read()


async def _only(request: bytes) -> AsyncIterator[bytes]:
    yield request


def _at_once(callback: Callable[[], None]) -> None:
    """A write that is stuck ends the whole socket, so a stream that has ended holds no bytes."""
    callback()


def _now() -> int:
    """In milliseconds since 1970, so that a page can show a deadline though its clock is wrong."""
    return round(time.time() * 1000)
