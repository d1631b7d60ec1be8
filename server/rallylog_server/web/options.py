"""What an operator may set for the web edge."""

import re
from pathlib import Path

from msgspec import Struct

from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import quoted
from rallylog_wire import Address

DEFAULT_WEB_ADDRESS = "127.0.0.1:7412"


class WebOptions(Struct, frozen=True, kw_only=True):
    """TLS, the access key and the limits are those of the server's own options."""

    listen: str = DEFAULT_WEB_ADDRESS
    hosts: tuple[str, ...] = ()  # names that it answers to, beside `localhost` and IP addresses
    folders: dict[str, Path] = {}  # static files, by the path that they are served under

    def __post_init__(self) -> None:
        Address.parse(self.listen)
        for name in self.hosts:
            if not re.fullmatch(r"[\w.-]+", name, re.ASCII):
                cause = f"--web-host is a name such as play.example.org, not {quoted(name)}."
                raise Refusal(Reason.BAD_REQUEST, cause)


def web_url(address: Address, has_tls: bool) -> str:
    return f"{'https' if has_tls else 'http'}://{address}/"
