"""Keeping slow work off the screen's event loop."""

import asyncio
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from rallylog_arena.toolkit import in_thread

P = ParamSpec("P")
T = TypeVar("T")


async def off_loop(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Like `asyncio.to_thread`, but quitting never waits for a bot or an absent server."""
    return await asyncio.wrap_future(in_thread(work, *args, **kwargs))
