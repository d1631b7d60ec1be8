"""`HOST:PORT`, as servers and clients both read it."""

import ipaddress
import re
from typing import NamedTuple

from rallylog_engine import Reason, Refusal
from rallylog_engine.errors import quoted

DEFAULT_ADDRESS = "127.0.0.1:7411"


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> "Address":
        found = re.fullmatch(r"([\w.-]+|\[[0-9a-fA-F:.]+\]):([0-9]{1,5})", text.strip(), re.ASCII)
        if not found or int(found[2]) > 65_535:
            raise Refusal(
                Reason.BAD_REQUEST,
                f"An address is HOST:PORT, such as {DEFAULT_ADDRESS}, not {quoted(text)}.",
            )
        return cls(found[1], int(found[2]))

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host.strip("[]")).is_loopback
        except ValueError:
            return self.host.lower() == "localhost"

    def check_plain_text_is_allowed(self, is_safe: bool, tls_option: str) -> None:
        if not (is_safe or self.is_loopback):
            raise Refusal(
                Reason.BAD_REQUEST,
                f"{self} is not a loopback address, and player keys would cross the network "
                f"unencrypted. Use TLS with {tls_option}, or pass --insecure if you "
                "trust that network.",
            )
