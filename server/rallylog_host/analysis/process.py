"""Starting and ending an analyst's process, on any event loop."""

import asyncio
import os
import signal
import subprocess
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress


@asynccontextmanager
async def running_analyst(
    arguments: Sequence[str],
) -> AsyncIterator[tuple[asyncio.WriteTransport, asyncio.StreamReader]]:
    """Gives the pipe to the analyst, and the one from it."""
    process = _start(arguments)
    loop, notes = asyncio.get_running_loop(), asyncio.StreamReader()
    async with AsyncExitStack() as stack:
        stack.push_async_callback(_end, process)
        reading, _ = await loop.connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(notes), process.stdout
        )
        stack.callback(reading.close)
        questions, _ = await loop.connect_write_pipe(asyncio.Protocol, process.stdin)
        stack.callback(questions.close)
        yield questions, notes


def _start(arguments: Sequence[str]) -> "subprocess.Popen[bytes]":
    # Not `multiprocessing`, which would run the main module of a host program once more, and not
    # the loop's own subprocesses, which on uvloop cannot have a process group.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "rallylog_host.analysis.analyst", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        # Ctrl-C is the server's to handle. In a session of its own, Linux would give the analyst as
        # much time as the server, whatever its priority.
        process_group=0,
    )


async def _end(process: "subprocess.Popen[bytes]") -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)  # Its workers go with it.
    await asyncio.to_thread(process.wait)
