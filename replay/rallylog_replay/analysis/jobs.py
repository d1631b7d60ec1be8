"""Handing jobs to an executor."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from itertools import islice
from multiprocessing import parent_process
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

Progress = Callable[[float], None]  # called with the share that is done

_JOBS_AHEAD = 64


def no_progress(share: float) -> None:
    pass


def in_order(
    executor: Executor,
    work: Callable[[Job], Result],
    jobs: Iterable[Job],
    progress: Progress = no_progress,
    count: int | None = None,
) -> Iterator[Result]:
    """Given their `count`, jobs are made only a few ahead, so that large ones fit in memory."""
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
            progress((done := done + 1) / total)
    finally:
        for future in futures:
            future.cancel()


def batches(count: int, size: int, start: int = 0) -> list[range]:
    stop = start + count
    return [range(first, min(first + size, stop)) for first in range(start, stop, size)]


def kill_own_group() -> None:
    """This process and all that it has started, but only if it leads the group."""
    if os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)


def serve_only_the_parent() -> None:
    """Ctrl-C is the parent's to handle, and a child must not outlive a parent that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            kill_own_group()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
