"""The one executor that analysis and tournaments are handed."""

import os
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from multiprocessing import get_context
from typing import Annotated

import typer

from rallylog_cli.failures import WrongUsage
from rallylog_cli.garbage import collect_rarely
from rallylog_cli.option_groups import OptionGroup
from rallylog_engine import Unavailable
from rallylog_replay.toolkit import serve_only_the_parent

_MOST_BY_DEFAULT = 8  # each has to load the bots first, which a short job never repays
_IN_A_CLUSTER = 64


@dataclass(frozen=True)
class Workers(OptionGroup):
    workers: Annotated[
        int | None,
        typer.Option(
            min=1, max=256, metavar="N", help="Processes.  [default: one a core, up to 8]"
        ),
    ] = None
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Use this Dask cluster instead.")
    ] = None

    def __post_init__(self) -> None:
        if self.workers and self.scheduler:
            raise WrongUsage("Give --workers or --scheduler, not both: a cluster has its workers.")

    @property
    def count(self) -> int:
        """Of a cluster, a guess."""
        return self.workers or (
            _IN_A_CLUSTER if self.scheduler else min(_cores(), _MOST_BY_DEFAULT)
        )

    @contextmanager
    def executor(self) -> Iterator[Executor]:
        if self.scheduler:
            with _cluster(self.scheduler) as cluster:
                yield cluster
            return
        # Spawned, because grpcio does not survive a fork.
        pool = (
            ProcessPoolExecutor(self.count, get_context("spawn"), initializer=_begin_work)
            if self.count > 1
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


def _cluster(address: str) -> AbstractContextManager[Executor]:
    if not find_spec("distributed"):
        raise WrongUsage("--scheduler needs the `dask` extra. In a checkout: pip install '.[dask]'")
    from rallylog_cli.cluster import cluster_at

    return cluster_at(address)
