"""Waiting for things outside the test. A deadline only turns a hang into a failure."""

import asyncio
import socket
import time

DEADLINE_SECONDS = 60
_POLL_SECONDS = 0.01


def until(condition):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + DEADLINE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "What the test waits for never happened."
        time.sleep(_POLL_SECONDS)
    return value


async def eventually(condition):
    """`until`, letting the event loop run meanwhile."""
    deadline = time.monotonic() + DEADLINE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "What the test waits for never happened."
        await asyncio.sleep(_POLL_SECONDS)
    return value


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
