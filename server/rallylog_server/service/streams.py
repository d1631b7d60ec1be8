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


class StallWatch:
    """Tells when a write has taken too long. A time-out for each would cost as much as a tap."""

    def __init__(self, when_stalled: Callable[[], None]) -> None:
        self._when_stalled = when_stalled
        self._checks: int | None = None  # how many the write under way has outlasted
        self._check()

    def __enter__(self) -> None:
        self._checks = 0

    def __exit__(self, *exception: object) -> None:
        self._checks = None

    def stop(self) -> None:
        self._timer.cancel()

    def _check(self) -> None:
        if self._checks == _STALL_CHECKS:
            self._when_stalled()
            return
        if self._checks is not None:
            self._checks += 1
        seconds = STALL_SECONDS / _STALL_CHECKS
        self._timer: asyncio.Handle = asyncio.get_running_loop().call_later(seconds, self._check)


class Stream(ABC):
    """Sleeps until there is something to send, or until it must end."""

    def __init__(self, visit: Visit, requests: AsyncIterator[bytes], outlet: Outlet) -> None:
        self._visit = visit
        self._requests = requests
        self._outlet = outlet
        self._has_news = asyncio.Event()
        self._failure: BaseException | None = None
        self._unsent_bytes = 0

    async def run(self) -> None:
        try:
            async with asyncio.timeout(None) as stall:
                self._writing = StallWatch(partial(stall.reschedule, 0))
                await self._serve()
        except TimeoutError:
            raise Unavailable("The client stopped reading. Resume from its last update.") from None
        finally:
            self._writing.stop()
            self._failure = None
            # A write that is stuck cannot be taken back, so its bytes still count.
            release = self._visit.sender.release
            self._outlet.when_closed(partial(release, MESSAGE_BYTES, self._unsent_bytes))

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

    def _held(self, message: bytes) -> bytes:
        """Counts a message against its sender until it is sent. Raises TOO_FAST."""
        self._visit.sender.hold(MESSAGE_BYTES, len(message))
        self._unsent_bytes += len(message)
        return message

    async def _send(self, held: bytes) -> None:
        with self._writing:
            await self._outlet.write(held)
        self._visit.sender.release(MESSAGE_BYTES, len(held))
        self._unsent_bytes -= len(held)
