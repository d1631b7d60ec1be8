"""Handing jobs to an executor."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future
from itertools import islice
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

Progress = Callable[[float], None]  # called with the share that is done

_JOBS_AHEAD = 64


def no_progress(share: float) -> None:
    pass


def part_of(progress: Progress, start: float, length: float) -> Progress:
    """Gives the progress of one stage, which begins at that share of the whole."""
    return lambda share: progress(start + share * length)


def in_order(
    executor: Executor,
    work: Callable[[Job], Result],
    jobs: Iterable[Job],
    progress: Progress = no_progress,
    count: int | None = None,
) -> Generator[Result, None, None]:
    """Gives the results in the order of the jobs.

    If their `count` is given, jobs are made only a few ahead, so that large ones fit in memory.
    """
    futures: deque[Future[Result]] = deque()
    waiting = (executor.submit(work, job) for job in jobs)
    try:
        futures.extend(islice(waiting, None if count is None else _JOBS_AHEAD))
        total, done = count or len(futures), 0
        while futures:
            result = futures[0].result()
            futures.popleft()
            futures.extend(islice(waiting, 1))
            yield result
            done += 1
            progress(done / total)
    finally:
        for future in futures:
            future.cancel()


def batches(count: int, size: int, start: int = 0) -> list[range]:
    stop = start + count
    return [range(first, min(first + size, stop)) for first in range(start, stop, size)]
