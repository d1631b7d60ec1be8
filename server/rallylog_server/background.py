"""Giving a server an event loop of its own: in this thread, or in the background."""

import asyncio
import threading
from collections.abc import Coroutine, Iterator
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, contextmanager
from typing import Any, TypeVar

import uvloop

from rallylog_server.options import ServerOptions
from rallylog_server.server import serving
from rallylog_wire.toolkit import collect_cancelled_calls, ignore_results_for_closed_loops

T = TypeVar("T")

_LINGER_SECONDS = 5
_DEFAULTS = ServerOptions()


def run_to_its_end(main: Coroutine[Any, Any, T]) -> T:
    """Runs a server on uvloop, and then lets grpcio's last calls finish.

    They outlast its stop by a moment, and print a traceback if the loop cancels them.
    """

    async def run() -> T:
        ignore_results_for_closed_loops()
        try:
            return await main
        finally:
            if others := asyncio.all_tasks() - {asyncio.current_task()}:
                await asyncio.wait(others, timeout=_LINGER_SECONDS)
            await collect_cancelled_calls()

    return uvloop.run(run())


@contextmanager
def serving_in_background(
    store_url: str, listen: str = "127.0.0.1:0", options: ServerOptions = _DEFAULTS
) -> Iterator[str]:
    """Serves on a thread of its own, for a program that has no event loop. See `serving`."""
    with in_background(serving(store_url, listen, options)) as address:
        yield address


@contextmanager
def in_background(server: AbstractAsyncContextManager[str]) -> Iterator[str]:
    """Runs a server on a thread of its own, and gives its address."""
    ready: Future[str] = Future()
    stop: Future[None] = Future()

    async def serve() -> None:
        try:
            async with server as address:
                ready.set_result(address)
                await asyncio.wrap_future(stop)
        except Exception as failure:
            if ready.done():
                raise
            ready.set_exception(failure)

    thread = threading.Thread(target=lambda: run_to_its_end(serve()), name="server", daemon=True)
    thread.start()
    try:
        yield ready.result()
    finally:
        stop.set_result(None)
        thread.join()
