"""What all streams of responses have in common."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from typing import NamedTuple

from rallylog_engine import Unavailable
from rallylog_server.service.visits import Visit
from rallylog_server.sharing.senders import MESSAGE_BYTES

STALL_SECONDS = 30.0
_STALL_CHECKS = 5


class HungUp(Exception):
    """The client has gone, so there is nobody to refuse."""


class Outlet(NamedTuple):
    """A transport's way to one client. `write` waits while the client reads nothing."""

    write: Callable[[bytes], Awaitable[None]]  # may raise HungUp
    when_closed: Callable[[Callable[[], None]], None]  # calls that once it holds no more bytes


class Stream(ABC):
    """Sleeps until there is something to send, or until it must end."""

    def __init__(self, visit: Visit, requests: AsyncIterator[bytes], outlet: Outlet) -> None:
        self._visit = visit
        self._requests = requests
        self._outlet = outlet
        self._has_news = asyncio.Event()
        self._failure: BaseException | None = None
        self._blocked_checks: int | None = None  # how many the write under way has outlasted
        self._unsent_bytes = 0
        self._timer: asyncio.Handle | None = None

    async def run(self) -> None:
        try:
            async with asyncio.timeout(None) as stall:
                # One timer a stream: a time-out for each write would cost as much as a tap's rules.
                self._check_for_stall(stall)
                await self._serve()
        except TimeoutError:
            raise Unavailable("The client stopped reading. Resume from its last update.") from None
        finally:
            if self._timer:
                self._timer.cancel()
            self._failure = None
            # A write that is stuck cannot be taken back, so its bytes still count.
            release = self._visit.sender.release
            self._outlet.when_closed(partial(release, MESSAGE_BYTES, self._unsent_bytes))

    def end(self, failure: BaseException) -> None:
        self._failure = failure
        self._has_news.set()

    @abstractmethod
    async def _serve(self) -> None: ...

    def _check_for_stall(self, stall: asyncio.Timeout) -> None:
        loop = asyncio.get_running_loop()
        if self._blocked_checks == _STALL_CHECKS:
            stall.reschedule(loop.time())
            return
        if self._blocked_checks is not None:
            self._blocked_checks += 1
        self._timer = loop.call_later(STALL_SECONDS / _STALL_CHECKS, self._check_for_stall, stall)

    async def _wait_for_news(self) -> None:
        await self._has_news.wait()
        self._has_news.clear()
        if self._failure:
            raise self._failure

    def _held(self, message: bytes) -> bytes:
        """Counts a message against its sender until it is sent. Raises TOO_FAST."""
        self._visit.sender.hold(MESSAGE_BYTES, len(message))
        self._unsent_bytes += len(message)
        return message

    async def _send(self, held: bytes) -> None:
        self._blocked_checks = 0
        await self._outlet.write(held)
        self._blocked_checks = None
        self._visit.sender.release(MESSAGE_BYTES, len(held))
        self._unsent_bytes -= len(held)
