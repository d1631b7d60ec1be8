"""The one executor that analysis and tournaments are handed."""

import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import (
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from contextlib import AbstractContextManager, contextmanager
from multiprocessing import get_context
from typing import ParamSpec, TypeVar

from rallylog_engine import Unavailable
from rallylog_host.extras import check_has_dask
from rallylog_host.garbage import collect_rarely
from rallylog_replay.toolkit import serve_only_the_parent

P = ParamSpec("P")
R = TypeVar("R")

_MOST_BY_DEFAULT = 8  # Each has to load the bots first, which a short job never repays.
_IN_A_CLUSTER = 64  # This is a guess, and only sets how much work is handed out at once.


class Workers:
    """Where heavy work runs: `count` local processes, or the Dask cluster at `scheduler`."""

    def __init__(self, count: int | None = None, scheduler: str | None = None) -> None:
        self._scheduler = scheduler
        self.count = count or (_IN_A_CLUSTER if scheduler else min(_cores(), _MOST_BY_DEFAULT))

    def executor(self, *, dask_logs: bool = False) -> AbstractContextManager[Executor]:
        """Refuses with BAD_REQUEST if Dask is missing or `scheduler` is no address."""
        if not self._scheduler:
            return _local_pool(self.count)
        check_has_dask()
        from rallylog_host.workers.cluster import cluster_at

        return cluster_at(self._scheduler, dask_logs)


class _Processes(ProcessPoolExecutor):
    def submit(self, work: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> Future[R]:
        """Any job may start a process, which Ctrl-C must not reach before it can ignore that."""
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return super().submit(work, *args, **kwargs)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _local_pool(count: int) -> Iterator[Executor]:
    # The processes are spawned, because grpcio does not survive a fork.
    pool = (
        _Processes(count, get_context("spawn"), initializer=_begin_work)
        if count > 1
        else ThreadPoolExecutor(1)
    )
    try:
        yield pool
    except BrokenExecutor:
        raise Unavailable(
            "A worker process was killed. If memory ran out, try fewer --workers."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _begin_work() -> None:
    serve_only_the_parent()
    collect_rarely()
