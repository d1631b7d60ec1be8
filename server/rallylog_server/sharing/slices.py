"""Work that must be done on the event loop, a few milliseconds at a time.

How this works. A tap passes through the loop a dozen times, so whatever else is done in one pass
delays it a dozen times over. Work that may be long, or of which there may be much at once, is cut
into pieces and run through here. Pieces run at once until the pass has had its slice. The rest wait
for later passes, with senders taking turns. A piece that runs far over is followed by a rest.
"""

import asyncio
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from rallylog_server.sharing.senders import SENDER
from rallylog_server.sharing.turns import FairQueue

T = TypeVar("T")

_SLICE_SECONDS = 0.002
_LONGEST_REST = 0.05


class Slices:
    def __init__(self) -> None:
        self._waiting: FairQueue[tuple[Callable[[], Any], asyncio.Future[Any]]] = FairQueue()
        self._spent = 0.0  # in this pass
        self._next_is_due = False

    async def run(self, piece: Callable[[], T]) -> T:
        if self._waiting or self._spent >= _SLICE_SECONDS:
            return await self.later(piece)
        return self._timed(piece)

    async def in_pieces(
        self, work: Callable[[Sequence[T]], object], items: Sequence[T], size: int
    ) -> None:
        """Calls `work` on `size` items at a time."""
        for start in range(0, len(items), size):
            await self.run(partial(work, items[start : start + size]))

    async def for_each(self, items: Sequence[T], work: Callable[[T], object], size: int) -> None:
        """Calls `work` on each item, with `size` of them in a piece."""
        await self.in_pieces(lambda piece: list(map(work, piece)), items, size)

    def later(self, piece: Callable[[], T]) -> "asyncio.Future[T]":
        """The piece runs in a later pass, whether or not anyone waits for it."""
        done = asyncio.get_running_loop().create_future()
        self._waiting.put(SENDER.get(), (piece, done))
        self._plan_next_slice()
        return done

    def _timed(self, piece: Callable[[], T]) -> T:
        began = time.perf_counter()
        try:
            return piece()
        finally:
            self._spent += time.perf_counter() - began
            self._plan_next_slice()

    def _plan_next_slice(self) -> None:
        if not self._next_is_due:
            self._next_is_due = True
            asyncio.get_running_loop().call_soon(self._next_slice)

    def _next_slice(self) -> None:
        if self._spent > 2 * _SLICE_SECONDS:
            rest, self._spent = min(self._spent, _LONGEST_REST), _SLICE_SECONDS
            asyncio.get_running_loop().call_later(rest, self._next_slice)
            return
        self._spent, self._next_is_due = 0.0, False
        while self._waiting and self._spent < _SLICE_SECONDS:
            piece, done = self._waiting.take(self._waiting.next_sender())
            if not done.cancelled():
                try:
                    done.set_result(self._timed(piece))
                except Exception as failure:
                    done.set_exception(failure)
