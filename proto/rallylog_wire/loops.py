"""Leaving an event loop that grpcio has used.

How this works: grpc.aio has one queue of finished operations for the whole process. Whichever loop
wakes first empties it, and passes each result to the loop that asked for it. A call that is
cancelled looks finished at once, but its operations reach that queue a moment later. If their loop
has closed by then, some other loop prints "Event loop is closed".
"""

import asyncio
from typing import Any
from weakref import WeakSet

import grpc

_QUIET_LOOPS: WeakSet[asyncio.AbstractEventLoop] = WeakSet()


async def collect_cancelled_calls() -> None:
    """Waits until this loop has been given the results that cancelled calls leave behind."""
    # The queue keeps its order, so it is enough to send one more operation through it. The channel
    # stays idle and never connects: its state differs from READY at once.
    async with grpc.aio.insecure_channel("127.0.0.1:0") as idle:
        await idle.wait_for_state_change(grpc.ChannelConnectivity.READY)


def ignore_results_for_closed_loops() -> None:
    """Has this loop say nothing when it is given a result that came too late even for that.

    Nobody waits for such a result any more. Every other error is reported as before.
    """
    loop = asyncio.get_running_loop()
    if loop in _QUIET_LOOPS:
        return
    report = loop.get_exception_handler() or type(loop).default_exception_handler

    def report_others(loop: Any, context: dict[str, Any]) -> None:
        is_from_grpcio = "PollerCompletionQueue" in context["message"]
        if not (is_from_grpcio and str(context.get("exception")) == "Event loop is closed"):
            report(loop, context)

    _QUIET_LOOPS.add(loop)
    loop.set_exception_handler(report_others)
