"""A Dask cluster as an executor. Only `--scheduler` imports this, since Dask is an extra."""

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import ExitStack, contextmanager, suppress
from importlib.metadata import PackageNotFoundError, version
from typing import Any, TypeVar

from distributed import Client, KilledWorker
from distributed.comm import CommClosedError

from rallylog_engine import Reason, Refusal, Unavailable

Result = TypeVar("Result")

_CONNECT_SECONDS = 5
_DESERTED_SECONDS = 30  # A cluster may be starting or replacing its workers.
# Dask logs a traceback for each failure that it also raises.
_LOGGERS = ("distributed", "distributed.client", "tornado", "tornado.application")


@contextmanager
def cluster_at(address: str, dask_logs: bool) -> Iterator[Executor]:
    """Raises Unavailable, then or later, if the scheduler or all its workers go away."""
    no_workers = Unavailable(f"The Dask scheduler at {address} has no workers.")
    gone = Unavailable(f"The Dask scheduler at {address} has gone away.")
    with ExitStack() as stack:
        if not dask_logs:
            for logger in map(logging.getLogger, _LOGGERS):
                stack.callback(logger.setLevel, logger.level)
                logger.setLevel(logging.CRITICAL)
        client = stack.enter_context(_connected(address))
        try:
            client.wait_for_workers(1, timeout=_DESERTED_SECONDS)
            _check_same_release(client)
        except TimeoutError:
            raise no_workers from None
        except OSError:
            raise gone from None
        executor = _ClusterExecutor(client)
        deserted = stack.enter_context(_watched(client, executor))
        try:
            yield executor
        except KilledWorker:
            raise Unavailable("Dask workers keep dying of one job. Their logs say why.") from None
        except Exception as failure:
            if deserted.is_set():
                raise no_workers from None
            # A client that loses its scheduler cancels every job, even if it connects again.
            if isinstance(failure, CancelledError | CommClosedError) or client.status != "running":
                raise gone from None
            raise


class _ClusterExecutor(Executor):
    """Dask's own executor leaves a job pending for ever if its result cannot be fetched."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._pending: set[Future[Any]] = set()

    def submit(self, work: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        # If it were pure, Dask would take equal calls for one, and hash every argument to find out.
        task = self._client.submit(work, *args, pure=False, **kwargs)
        job: Future[Result] = Future()
        self._pending.add(job)
        job.add_done_callback(self._pending.discard)
        job.add_done_callback(lambda _: task.release())  # which cancels it, or frees its result

        async def settle() -> None:
            try:
                result = await task
            except BaseException as failure:
                if job.set_running_or_notify_cancel():
                    job.set_exception(failure)
            else:
                if job.set_running_or_notify_cancel():
                    job.set_result(result)

        self._client.loop.add_callback(settle)
        return job

    def cancel_pending(self) -> None:
        for job in self._pending.copy():
            job.cancel()


def _connected(address: str) -> Client:
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except OSError:
        raise Unavailable(f"No Dask scheduler answers at {address}.") from None
    except ValueError as fault:
        raise Refusal(Reason.BAD_REQUEST, f"--scheduler is no Dask address: {fault}") from None


def _check_same_release(client: Client) -> None:
    """The scheduler unpickles jobs too, and a worker that cannot do so dies without a word."""
    found = client.run(version, "rallylog", on_error="return")
    releases = {f"worker {address}": release for address, release in found.items()}
    try:
        releases["scheduler"] = client.run_on_scheduler(version, "rallylog")
    except PackageNotFoundError as missing:
        releases["scheduler"] = missing
    ours = version("rallylog")
    for who, release in releases.items():
        if isinstance(release, str | PackageNotFoundError) and release != ours:
            has = f"rallylog {release}" if isinstance(release, str) else "no rallylog"
            raise Refusal(
                Reason.BAD_SETTING, f"The Dask {who} has {has}. Install rallylog {ours} there."
            )


@contextmanager
def _watched(client: Client, executor: _ClusterExecutor) -> Iterator[threading.Event]:
    """Cancels jobs that nobody is left to do. The event says that the workers have gone."""
    deserted, finished = threading.Event(), threading.Event()

    def watch() -> None:
        seconds = 0
        while not finished.wait(1):
            with suppress(Exception):  # The client either connects again or closes.
                seconds = 0 if client.nthreads() else seconds + 1
            if seconds >= _DESERTED_SECONDS:
                deserted.set()
            if deserted.is_set() or client.status == "closed":
                executor.cancel_pending()

    thread = threading.Thread(target=watch, daemon=True)
    thread.start()
    try:
        yield deserted
    finally:
        finished.set()
        thread.join(1)
