"""A server with every service. `rallylog serve` runs it, and so does a command that has no server.

So this must load quickly: a service loads what it needs when it is first called.
"""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial

from rallylog_host.analysis.service import analysis_part
from rallylog_host.bots import bots_part
from rallylog_host.club.service import club_part
from rallylog_host.options import HostOptions
from rallylog_host.studies.service import studies_part
from rallylog_server import ServerOptions
from rallylog_server.toolkit import Part, Reception, in_background, serving_with

_DEFAULTS = ServerOptions()
_HOST_DEFAULTS = HostOptions()


@asynccontextmanager
async def hosting(
    store_url: str,
    listen: str = "127.0.0.1:0",
    options: ServerOptions = _DEFAULTS,
    host_options: HostOptions = _HOST_DEFAULTS,
    announce_web: Callable[[str], None] = lambda url: None,
) -> AsyncIterator[str]:
    """Serves until the block ends. `async with hosting("sqlite:///a.db") as address: …`

    If there is a web edge, `announce_web` is given its URL before the block begins.
    Raises Unavailable if the store cannot be reached or the port is taken.
    """
    parts = _parts(host_options, announce_web)
    async with serving_with(parts, store_url, listen, options) as address:
        yield address


@contextmanager
def hosting_in_background(
    store_url: str,
    listen: str = "127.0.0.1:0",
    options: ServerOptions = _DEFAULTS,
    host_options: HostOptions = _HOST_DEFAULTS,
    announce_web: Callable[[str], None] = lambda url: None,
) -> Iterator[str]:
    """Serves on a thread of its own, for a program that has no event loop. See `hosting`."""
    with in_background(hosting(store_url, listen, options, host_options, announce_web)) as address:
        yield address


def _parts(options: HostOptions, announce_web: Callable[[str], None]) -> list[Part]:
    """Lists what runs beside the match service. The services come first, and then the edges."""
    parts: list[Part] = [partial(_analysis_and_club, options), bots_part, studies_part]
    if options.web:
        from rallylog_server.web.toolkit import web_part  # aiohttp is slow to load.

        parts.append(partial(web_part, options.web, announce_web))
    return parts


@asynccontextmanager
async def _analysis_and_club(options: HostOptions, reception: Reception) -> AsyncIterator[None]:
    """The club's insights are made of the analysis's reviews."""
    async with analysis_part(options, reception) as analysis, club_part(analysis, reception):
        yield
