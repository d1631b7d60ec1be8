"""Giving a server an event loop of its own: in this thread, or in the background."""

import asyncio
import threading
from collections.abc import Coroutine, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, TypeVar

from rallylog_server.options import ServerOptions
from rallylog_server.server import serving
from rallylog_wire.toolkit import collect_cancelled_calls

T = TypeVar("T")

_LINGER_SECONDS = 5
_DEFAULTS = ServerOptions()


def run_to_its_end(main: Coroutine[Any, Any, T]) -> T:
    """Runs a server as `asyncio.run` would, and then lets grpcio's last calls finish.

    They outlast its stop by a moment, and print a traceback if the loop cancels them.
    """

    async def run() -> T:
        asyncio.get_running_loop().set_exception_handler(_report_unless_for_a_closed_loop)
        try:
            return await main
        finally:
            if others := asyncio.all_tasks() - {asyncio.current_task()}:
                await asyncio.wait(others, timeout=_LINGER_SECONDS)
            await collect_cancelled_calls()

    return asyncio.run(run())


def _report_unless_for_a_closed_loop(
    loop: asyncio.AbstractEventLoop, context: dict[str, Any]
) -> None:
    """A client that is never closed leaves results behind, and grpcio has this loop pass them on.

    Nobody waits for them any more. `rallylog_wire.loops` has the whole story.
    """
    is_from_grpcio = "PollerCompletionQueue" in context["message"]
    if not (is_from_grpcio and str(context.get("exception")) == "Event loop is closed"):
        loop.default_exception_handler(context)


@contextmanager
def serving_in_background(
    store_url: str, listen: str = "127.0.0.1:0", options: ServerOptions = _DEFAULTS
) -> Iterator[str]:
    """Serves on a thread of its own, for a program that has no event loop. See `serving`."""
    ready: Future[str] = Future()
    stop: Future[None] = Future()

    async def serve() -> None:
        try:
            async with serving(store_url, listen, options) as address:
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
