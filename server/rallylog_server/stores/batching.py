"""A round trip or a disk sync costs the same for one job as for hundreds, so jobs share them."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Generic, TypeVar

from rallylog_server.stores.slices import LIGHT, SLICE
from rallylog_server.tally import Timings

Job = TypeVar("Job")

_MOST_JOBS = 512


class Batcher(Generic[Job]):
    """One batch runs at a time, and the next is whatever arrived meanwhile, so there is no timer.

    A batch takes at most a slice's weight of heavy jobs, and light jobs go ahead of the rest.

    `run` returns an answer or an exception for each job, or raises for them all. `unanswered` gets
    each job that may have taken effect although its caller does not know: it failed, or was
    given up.
    """

    def __init__(
        self,
        run: Callable[[list[Job]], Awaitable[Sequence[object]]],
        timings: Timings,
        unanswered: Callable[[Job], None] = lambda job: None,
    ) -> None:
        self._run = run
        self._timings = timings
        self._unanswered = unanswered
        self._waiting: list[tuple[Job, asyncio.Future[Any]]] = []
        self._heavy: deque[tuple[Job, asyncio.Future[Any], int]] = deque()
        self._draining: asyncio.Task[None] | None = None

    def submit(self, job: Job, weight: int = 0) -> "asyncio.Future[Any]":
        """The job runs even if its future is cancelled."""
        future = asyncio.get_running_loop().create_future()
        if weight > LIGHT:
            self._heavy.append((job, future, min(weight, SLICE)))
        else:
            self._waiting.append((job, future))
        if self._draining is None:
            self._draining = asyncio.create_task(self._drain())
        return future

    async def finish(self) -> None:
        if self._draining:
            await self._draining

    def _next_batch(self) -> list[tuple[Job, "asyncio.Future[Any]"]]:
        batch, self._waiting = self._waiting[:_MOST_JOBS], self._waiting[_MOST_JOBS:]
        room = SLICE
        while self._heavy and self._heavy[0][2] <= room:
            job, future, weight = self._heavy.popleft()
            batch.append((job, future))
            room -= weight
        return batch

    async def _drain(self) -> None:
        try:
            while self._waiting or self._heavy:
                batch = self._next_batch()
                began = time.perf_counter()
                try:
                    answers = await self._run([job for job, _ in batch])
                except Exception as failure:
                    # Those that queued behind a dead store should not each wait for a time-out.
                    while self._waiting or self._heavy:
                        batch += self._next_batch()
                    answers = [failure] * len(batch)
                self._timings.add(time.perf_counter() - began)
                for (job, future), answer in zip(batch, answers, strict=True):
                    if future.cancelled():
                        self._unanswered(job)
                    elif isinstance(answer, Exception):
                        future.set_exception(answer)
                        self._unanswered(job)
                    else:
                        future.set_result(answer)
        finally:
            self._draining = None
