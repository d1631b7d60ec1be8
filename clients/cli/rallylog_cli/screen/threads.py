"""Keeping slow work off the screen's event loop."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


async def off_loop(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Like `asyncio.to_thread`, but quitting never waits for a bot or an absent server."""
    done: Future[T] = Future()

    def run() -> None:
        if done.set_running_or_notify_cancel():
            try:
                done.set_result(work(*args, **kwargs))
            except Exception as failure:
                done.set_exception(failure)

    threading.Thread(target=run, name="screen", daemon=True).start()
    return await asyncio.wrap_future(done)
