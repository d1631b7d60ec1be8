"""Leaving an event loop that grpcio has used.

How this works: grpc.aio has one queue of finished operations for the whole process. Whichever loop
wakes first empties it, and passes each result to the loop that asked for it. A call that is
cancelled looks finished at once, but its operations reach that queue a moment later. If their loop
has closed by then, some other loop prints "Event loop is closed".
"""

import grpc


async def collect_cancelled_calls() -> None:
    """Waits until this loop has been given the results that cancelled calls leave behind."""
    # The queue keeps its order, so it is enough to send one more operation through it. The channel
    # stays idle and never connects: its state differs from READY at once.
    async with grpc.aio.insecure_channel("127.0.0.1:0") as idle:
        await idle.wait_for_state_change(grpc.ChannelConnectivity.READY)
