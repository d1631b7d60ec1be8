"""Work that may block for ever, such as waiting for a person or an absent server."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def in_thread(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
    """Starts `work` on a thread which, unlike an executor's, does not keep the program alive."""
    done: Future[T] = Future()

    def run() -> None:
        if done.set_running_or_notify_cancel():
            try:
                done.set_result(work(*args, **kwargs))
            except Exception as failure:
                done.set_exception(failure)

    threading.Thread(target=run, daemon=True).start()
    return done
