"""Handing jobs to an executor."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

Progress = Callable[[float], None]  # called with the share that is done


def no_progress(share: float) -> None:
    pass


def in_order(
    executor: Executor,
    work: Callable[[Job], Result],
    jobs: Iterable[Job],
    progress: Progress = no_progress,
) -> Iterator[Result]:
    futures = [executor.submit(work, job) for job in jobs]
    try:
        for done, future in enumerate(futures, 1):
            yield future.result()
            progress(done / len(futures))
    finally:
        for future in futures:
            future.cancel()


def batches(count: int, size: int, start: int = 0) -> list[range]:
    stop = start + count
    return [range(first, min(first + size, stop)) for first in range(start, stop, size)]
