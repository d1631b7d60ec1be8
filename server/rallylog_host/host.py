"""A server with every service. `rallylog serve` runs it, and so does a command that has no server.

So this must load quickly: a service loads what it needs when it is first called.
"""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from rallylog_server import ServerOptions
from rallylog_server.toolkit import Part, in_background, serving_with

_DEFAULTS = ServerOptions()


@asynccontextmanager
async def hosting(
    store_url: str, listen: str = "127.0.0.1:0", options: ServerOptions = _DEFAULTS
) -> AsyncIterator[str]:
    """Serves until the block ends. `async with hosting("sqlite:///a.db") as address: …`

    Raises Unavailable if the store cannot be reached or the port is taken.
    """
    async with serving_with(_parts(), store_url, listen, options) as address:
        yield address


@contextmanager
def hosting_in_background(
    store_url: str, listen: str = "127.0.0.1:0", options: ServerOptions = _DEFAULTS
) -> Iterator[str]:
    """Serves on a thread of its own, for a program that has no event loop. See `hosting`."""
    with in_background(hosting(store_url, listen, options)) as address:
        yield address


def _parts() -> list[Part]:
    """Lists what runs beside the match service. The services come first, and then the edges."""
    return []
