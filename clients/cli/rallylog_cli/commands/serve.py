"""`rallylog serve`."""

import asyncio
import signal
from contextlib import AsyncExitStack
from typing import Annotated, Literal

import typer

from rallylog_cli import terminal
from rallylog_cli.connecting import InsecureOption, StoreOption, store_url
from rallylog_cli.failures import as_usage
from rallylog_cli.server_logs import log_as_json
from rallylog_server import serving
from rallylog_server.server import run_to_its_end
from rallylog_wire import DEFAULT_ADDRESS


def serve(
    store: StoreOption = None,
    listen: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="Port 0 picks a free one.")
    ] = DEFAULT_ADDRESS,
    insecure: InsecureOption = False,
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], typer.Option(help="The least that is logged.")
    ] = "info",
) -> None:
    """Run a server until Ctrl-C or SIGTERM.

    It prints `listening on HOST:PORT` when ready, and logs JSON lines to stderr.
    """
    log_as_json(log_level)
    run_to_its_end(_serve(store_url(store), listen, insecure))


async def _serve(store: str, listen: str, insecure: bool) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with AsyncExitStack() as stack:
        with as_usage():
            address = await stack.enter_async_context(serving(store, listen, insecure=insecure))
        terminal.say(f"listening on {address}")
        await stop.wait()
