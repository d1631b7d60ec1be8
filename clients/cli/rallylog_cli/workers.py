"""The one executor that analysis and tournaments are handed."""

import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing import get_context, parent_process
from typing import Annotated

import typer

from rallylog_cli.failures import WrongUsage
from rallylog_cli.garbage import collect_rarely
from rallylog_cli.option_groups import OptionGroup
from rallylog_engine import Unavailable

_MOST_BY_DEFAULT = 8  # each has to load the bots first, which a short job never repays
_CONNECT_SECONDS = 5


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

    @contextmanager
    def executor(self) -> Iterator[Executor]:
        if self.scheduler:
            with _cluster(self.scheduler) as cluster:
                yield cluster
            return
        count = self.workers or min(_cores(), _MOST_BY_DEFAULT)
        # Spawned, because grpcio does not survive a fork.
        pool = (
            ProcessPoolExecutor(count, get_context("spawn"), initializer=_serve_only_the_parent)
            if count > 1
            else ThreadPoolExecutor(1)
        )
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _serve_only_the_parent() -> None:
    """Ctrl-C is the parent's to handle, and a worker must not outlive a parent that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_rarely()

    def exit_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise WrongUsage(
            "--scheduler needs the `dask` extra. In a checkout: pip install '.[dask]'"
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except OSError:
        raise Unavailable(f"No Dask scheduler answers at {address}.") from None
    except ValueError as fault:
        raise WrongUsage(f"--scheduler is no Dask address: {fault}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=6 * _CONNECT_SECONDS)
        except TimeoutError:
            raise Unavailable(f"The Dask scheduler at {address} has no workers.") from None
        yield client.get_executor(pure=False)
