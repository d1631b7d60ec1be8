"""Who may come in, and whom they count as."""

import hmac
from functools import lru_cache
from typing import NamedTuple

from rallylog_engine import Reason, Refusal
from rallylog_server.options import ServerOptions
from rallylog_server.sharing.addresses import Proxies
from rallylog_wire.toolkit import ACCESS_KEY_METADATA, check_access_key


class Credentials(NamedTuple):
    """What a transport knows of a call. `peer` is the IP address that it came from."""

    peer: str
    authorization: str | None = None
    access_key: str = ""
    forwarded_for: str = ""


class Door:
    """Making one checks the operator's options."""

    def __init__(self, options: ServerOptions) -> None:
        if options.access_key is not None:
            check_access_key(options.access_key)
        self._access_key = (options.access_key or "").encode()
        proxies = Proxies(options.trusted_proxies)
        self.address_of = lru_cache(1024)(proxies.address_of)
        self.trusts = proxies.trusts

    def check_access(self, given: str) -> None:
        if self._access_key and not hmac.compare_digest(given.encode(), self._access_key):
            cause = (
                "That is not this server's access key." if given else "This server is not public."
            )
            advice = f"Pass --access-key, or send the metadata `{ACCESS_KEY_METADATA}`."
            raise Refusal(Reason.NO_ACCESS, f"{cause} {advice}")
