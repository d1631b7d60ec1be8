"""The options that say where heavy work runs."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Annotated

import typer

from rallylog_cli.failures import WrongUsage, as_usage, is_debugging
from rallylog_cli.option_groups import OptionGroup
from rallylog_host.workers.toolkit import Workers


@dataclass(frozen=True)
class WorkerOptions(OptionGroup):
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
    def chosen(self) -> Workers:
        return Workers(self.workers, self.scheduler)

    @contextmanager
    def executor(self) -> Iterator[Executor]:
        with ExitStack() as stack:
            with as_usage():
                executor = stack.enter_context(self.chosen.executor(dask_logs=is_debugging()))
            yield executor

    @contextmanager
    def for_referees(self) -> Iterator[tuple[Executor, int]]:
        """Gives an executor for a duel's games, and how many of them suit one job.

        A referee is a process already, so on this machine a thread is enough to watch over it.
        """
        with self.executor() if self.scheduler else ThreadPoolExecutor(self.chosen.count) as pool:
            yield pool, 10 if self.scheduler else 2
