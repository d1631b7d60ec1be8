"""One executor, on which the jobs of several questions take turns."""

import threading
from collections import OrderedDict, deque
from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, Future
from functools import partial
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


class Withdrawn(Exception):
    """Nobody waits for the answer any more."""


class _Job(NamedTuple):
    work: Callable[[], Any]
    done: Future[Any]


class Rotation:
    """Hands the executor at most `at_once` jobs. Clients take turns, and so do their questions.

    So a new question's first job waits for a job or two to end, and not for another's thousand.
    """

    def __init__(self, executor: Executor, at_once: int) -> None:
        self._executor = executor
        self._places = threading.Semaphore(at_once)
        self._waiting: OrderedDict[Share, deque[_Job]] = OrderedDict()
        self._changed = threading.Condition()
        # A thread of its own, since an executor may hold its locks while it tells of a job's end.
        threading.Thread(target=self._hand_out, daemon=True).start()

    def add(self, share: "Share", job: _Job) -> None:
        with self._changed:
            if share.is_withdrawn:
                raise Withdrawn
            self._waiting.setdefault(share, deque()).append(job)
            self._changed.notify()

    def drop(self, share: "Share") -> None:
        with self._changed:
            jobs = self._waiting.pop(share, deque())
        for job in jobs:
            if job.done.set_running_or_notify_cancel():
                job.done.set_exception(Withdrawn())

    def _hand_out(self) -> None:
        while self._places.acquire():
            job = self._next_job()
            try:
                self._executor.submit(job.work).add_done_callback(partial(self._finished, job))
            except Exception as failure:
                self._places.release()
                job.done.set_exception(failure)

    def _next_job(self) -> _Job:
        with self._changed:
            while True:
                self._changed.wait_for(lambda: self._waiting)
                share, jobs = self._waiting.popitem(last=False)
                for other in [each for each in self._waiting if each.client == share.client]:
                    self._waiting.move_to_end(other)
                job = jobs.popleft()
                if jobs:
                    self._waiting[share] = jobs
                if job.done.set_running_or_notify_cancel():
                    return job

    def _finished(self, job: _Job, ran: Future[Any]) -> None:
        self._places.release()
        if failure := CancelledError() if ran.cancelled() else ran.exception():
            job.done.set_exception(failure)
        else:
            job.done.set_result(ran.result())


class Share(Executor):
    """One question's executor. Once it is withdrawn, its waiting jobs raise Withdrawn."""

    def __init__(self, rotation: Rotation, client: int) -> None:
        self.client = client
        self.is_withdrawn = False
        self._rotation = rotation

    def submit(self, work: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        job = _Job(partial(work, *args, **kwargs), Future())
        self._rotation.add(self, job)
        return job.done

    def withdraw(self) -> None:
        self.is_withdrawn = True
        self._rotation.drop(self)
