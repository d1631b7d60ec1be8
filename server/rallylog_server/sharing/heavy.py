"""Big jobs take turns, away from the event loop: reading a card or a file, copying a branch."""

import asyncio
import sys
import weakref
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from contextvars import Context
from functools import partial
from typing import TypeVar

from rallylog_engine import Log, Match
from rallylog_engine.toolkit import MIB
from rallylog_server.sharing.senders import LONG_JOBS, SENDER
from rallylog_server.sharing.slices import Slices
from rallylog_server.sharing.turns import Turns

T = TypeVar("T")

# Past either a log counts as long. A game of doubles to 11 has about 2,500 events.
LONG_EVENTS = 4_000
LONG_BYTES = MIB
_FREED_AT_ONCE = 1_000

# The loop waits this long for a busy thread after each system call. The usual is 5 ms.
_SWITCH_SECONDS = 0.0002
_USUAL_SWITCH_SECONDS = sys.getswitchinterval()


class HeavyWork:
    """Long logs have lines of their own, so that work on an ordinary one never waits for them."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self.slices = Slices()
        self.loads = Turns(4, assured=1)
        self.long_loads = Turns(1)
        self._jobs, self._long_jobs = Turns(1), Turns(1)
        self._threads = ThreadPoolExecutor(2, "heavy")
        self._busy_threads = 0

    @asynccontextmanager
    async def job(self, is_long: bool) -> AsyncIterator[None]:
        """Waits for the sender's turn. Hold it until the job's memory is let go or cached."""
        sender, line = SENDER.get(), self._long_jobs if is_long else self._jobs
        with sender.holding(LONG_JOBS, int(is_long)):
            async with line.turn(sender):
                yield

    async def in_thread(self, work: Callable[[], T]) -> T:
        """Call it inside `job`. A thread cannot be stopped, so even a cancelled call waits."""
        self._busy_threads += 1
        sys.setswitchinterval(_SWITCH_SECONDS)
        running = self._loop.run_in_executor(self._threads, work)
        try:
            return await asyncio.shield(running)
        except asyncio.CancelledError:
            with suppress(Exception):
                await running
            raise
        finally:
            self._busy_threads -= 1
            if not self._busy_threads:
                sys.setswitchinterval(_USUAL_SWITCH_SECONDS)

    def free_in_slices(self, log: Log) -> None:
        """Frees the log once nothing uses it. All at once, a long one takes a fifth of a second.

        Any thread may call this.
        """
        if len(log) > LONG_EVENTS:
            weakref.finalize(log, self._free_soon, list(log)).atexit = False

    def _free_soon(self, folded: list[Match]) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._free_some, folded, context=Context())

    def _free_some(self, folded: list[Match]) -> None:
        del folded[-_FREED_AT_ONCE:]  # From the end, since each step keeps those before it.
        if folded:
            self.slices.later(partial(self._free_some, folded))

    def close(self) -> None:
        self._threads.shutdown(wait=False)
