"""A benchmark's games, spread over processes."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from rallylog_host.toolkit import collect_rarely
from rallylog_host.workers.toolkit import Workers

Job = TypeVar("Job")
Result = TypeVar("Result")


def spread(work: Callable[[Job], Result], jobs: Iterable[Job], workers: int) -> list[Result]:
    """The results in the jobs' order."""
    collect_rarely()
    with Workers(workers).executor() as executor:
        return list(executor.map(work, jobs))
