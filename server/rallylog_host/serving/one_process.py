"""A server that has this process to itself, until a signal stops it."""

import asyncio
import signal
from collections.abc import Callable
from typing import NamedTuple

from rallylog_host.garbage import collect_in_small_steps
from rallylog_host.host import hosting
from rallylog_host.options import HostOptions
from rallylog_server import ServerOptions
from rallylog_server.toolkit import run_to_its_end

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

# It is given the server's address, and its web edge's URL if it has one.
Announce = Callable[[str, str | None], None]


class ServerPlan(NamedTuple):
    store: str
    listen: str
    options: ServerOptions
    log_level: str
    host_options: HostOptions = HostOptions()


def serve_here(plan: ServerPlan, ready: Announce) -> None:
    async def serve() -> None:
        stop = asyncio.Event()
        for number in STOP_SIGNALS:
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        urls: list[str] = []
        server = hosting(plan.store, plan.listen, plan.options, plan.host_options, urls.append)
        async with server as address:
            ready(address, urls[0] if urls else None)
            await stop.wait()

    collect_in_small_steps()
    run_to_its_end(serve())
