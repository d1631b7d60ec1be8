"""Keeping other sites' pages out.

A page of another site can send requests here from a visitor's browser, and its `Origin` gives it
away. It can also point a name of its own at this server's address, and then its `Host` does. An IP
address cannot be pointed elsewhere, so any of those will do as a host.
"""

import re
from collections.abc import Iterable
from ipaddress import ip_address

from aiohttp import web

from rallylog_engine.toolkit import quoted


class Origins:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = {"localhost", *(name.lower() for name in names)}

    def objection_to(self, request: web.BaseRequest) -> str | None:
        """Says why the request is not answered, or gives None."""
        host = request.headers.get("Host", "").lower()
        name = re.sub(r":[0-9]+$", "", host)
        if name not in self._names and not _is_an_address(name):
            return (
                f"This server does not answer to the name {quoted(name)}. "
                "Its operator can add a name with --web-host."
            )
        # Behind a proxy that ends TLS, the page's scheme is not this connection's.
        own = [f"https://{host}"] if request.secure else [f"https://{host}", f"http://{host}"]
        origin = request.headers.get("Origin")
        if origin is not None and origin.lower() not in own:
            return f"This server answers only its own pages, and not those of {quoted(origin)}."
        return None


def _is_an_address(name: str) -> bool:
    try:
        ip_address(name.removeprefix("[").removesuffix("]"))
    except ValueError:
        return False
    return True
