"""Many calls and watches on one `Play` stream, with all that is waiting sent as one frame."""

import asyncio
import itertools
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from typing import Any

import grpc

from rallylog.v1 import match_service_pb2 as pb
from rallylog_client.connection import CALL_SECONDS
from rallylog_engine import Refusal, Unavailable
from rallylog_engine.toolkit import MAX_FRAME_COMMANDS, MIB
from rallylog_wire import read_refusal

_MOST_UNREAD_UPDATES = 4_000


class PlayStream:
    """When a stream breaks, all its calls fail as Unavailable, and the client opens another."""

    def __init__(
        self, stub: Any, metadata: object, address: str, explain: Callable[[Any], Refusal]
    ) -> None:
        self.failure: Refusal | None = None
        self._address, self._explain = address, explain
        self._tags = (1 + number % (2**32 - 1) for number in itertools.count())
        self._unsent: list[pb.Command] = []
        self._has_unsent = asyncio.Event()
        self._answers: dict[int, asyncio.Future[pb.Reply]] = {}
        self._watches: dict[int, asyncio.Queue[pb.Reply | Refusal]] = {}
        self._deadline: asyncio.TimerHandle | None = None
        self._call = stub.Play(self._frames(), metadata=metadata)
        self._reading = asyncio.create_task(self._read())

    @property
    def is_idle(self) -> bool:
        return not (self._answers or self._watches)

    async def send(self, field: str, request: object) -> Any:
        tag = next(self._tags)
        answer = self._answers[tag] = asyncio.get_running_loop().create_future()
        self._queue(tag, field, request)
        self._expect_a_frame()
        try:
            return _unwrapped(await answer, field)
        finally:
            del self._answers[tag]

    async def watch(self, request: pb.WatchRequest) -> AsyncGenerator[pb.WatchResponse, None]:
        tag = next(self._tags)
        updates = self._watches[tag] = asyncio.Queue()
        self._queue(tag, "watch", request)
        try:
            while True:
                yield _unwrapped(await updates.get(), "watch")
        finally:
            self._unwatch(tag)

    def close(self, failure: Refusal) -> None:
        if self.failure:
            return
        self.failure = failure
        self._call.cancel()
        self._drop_deadline()
        self._has_unsent.set()
        for answer in self._answers.values():
            if not answer.done():
                answer.set_exception(failure)
        for updates in self._watches.values():
            updates.put_nowait(failure)

    def _expect_a_frame(self) -> None:
        """Sets a deadline, since a proxy or a server with a stuck event loop still answers pings.

        The deadline is for the next frame, not for a command: a busy server is still answering.
        """
        if self._deadline is None:
            silent = Unavailable(f"No rallylog server answers at {self._address}.")
            loop = asyncio.get_running_loop()
            self._deadline = loop.call_later(CALL_SECONDS, self.close, silent)

    def _drop_deadline(self) -> None:
        if self._deadline:
            self._deadline.cancel()
            self._deadline = None

    def _queue(self, tag: int, field: str, request: Any) -> None:
        self._unsent.append(pb.Command(tag=tag, **{field: request}))
        self._has_unsent.set()

    def _unwatch(self, tag: int) -> None:
        if self._watches.pop(tag, None):
            self._queue(tag, "unwatch", pb.Unwatch())

    async def _frames(self) -> AsyncIterator[pb.PlayRequest]:
        while not self.failure:
            if not self._unsent:
                self._has_unsent.clear()
                await self._has_unsent.wait()
                continue
            frame = pb.PlayRequest(commands=self._unsent[:MAX_FRAME_COMMANDS])
            while frame.ByteSize() > MIB and len(frame.commands) > 1:
                del frame.commands[len(frame.commands) // 2 :]
            del self._unsent[: len(frame.commands)]
            yield frame

    async def _read(self) -> None:
        failure: Refusal = Unavailable(f"The stream to {self._address} has ended.")
        try:
            async for frame in self._call:
                for reply in frame.replies:
                    self._deliver(reply)
                self._drop_deadline()
                if not all(answer.done() for answer in self._answers.values()):
                    self._expect_a_frame()
        except grpc.RpcError as error:
            failure = self._explain(error)
        finally:
            self.close(failure)

    def _deliver(self, reply: pb.Reply) -> None:
        if answer := self._answers.get(reply.tag):
            if not answer.done():
                answer.set_result(reply)
        elif updates := self._watches.get(reply.tag):
            if updates.qsize() < _MOST_UNREAD_UPDATES:
                updates.put_nowait(reply)
            else:
                # The other matches on the stream cannot wait for this one. It resumes when read.
                self._unwatch(reply.tag)
                updates.put_nowait(Unavailable("The watch fell behind."))


def _unwrapped(reply: pb.Reply | Refusal, field: str) -> Any:
    if isinstance(reply, Refusal):
        raise reply
    if reply.HasField("refusal"):
        raise read_refusal(reply.refusal)
    return getattr(reply, field)
