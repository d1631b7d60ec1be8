"""A round trip or a disk sync costs the same for one job as for hundreds, so jobs share them."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from rallylog_server.stores.slices import LIGHT, SLICE
from rallylog_server.tally import Timings

Job = TypeVar("Job")
Then = Callable[[Any], None]  # is given a job's answer, or its exception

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
        self._waiting: list[tuple[Job, Then]] = []
        self._heavy: deque[tuple[Job, Then, int]] = deque()
        self._draining: asyncio.Task[None] | None = None

    def submit(self, job: Job, weight: int = 0) -> "asyncio.Future[Any]":
        """The job runs even if its future is cancelled."""
        future = asyncio.get_running_loop().create_future()
        self.send(job, partial(self._settle, job, future), weight)
        return future

    def send(self, job: Job, then: Then, weight: int = 0) -> None:
        if weight > LIGHT:
            self._heavy.append((job, then, min(weight, SLICE)))
        else:
            self._waiting.append((job, then))
        if self._draining is None:
            self._draining = asyncio.create_task(self._drain())

    async def finish(self) -> None:
        if self._draining:
            await self._draining

    def _settle(self, job: Job, future: "asyncio.Future[Any]", answer: object) -> None:
        if isinstance(answer, Exception):
            if not future.cancelled():
                future.set_exception(answer)
        elif future.cancelled():
            self._unanswered(job)
        else:
            future.set_result(answer)

    def _next_batch(self) -> list[tuple[Job, Then]]:
        batch, self._waiting = self._waiting[:_MOST_JOBS], self._waiting[_MOST_JOBS:]
        room = SLICE
        while self._heavy and self._heavy[0][2] <= room:
            job, then, weight = self._heavy.popleft()
            batch.append((job, then))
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
                for (job, then), answer in zip(batch, answers, strict=True):
                    then(answer)
                    if isinstance(answer, Exception):
                        self._unanswered(job)
        finally:
            self._draining = None
