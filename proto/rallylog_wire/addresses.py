"""`HOST:PORT`, as servers and clients both read it."""

import ipaddress
import re
from typing import NamedTuple

from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import quoted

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
