"""What an operator may set."""

from pathlib import Path

from msgspec import Struct


class ServerOptions(Struct, frozen=True, kw_only=True):
    """A client is a player key, or without one a host. A limit of 0 is none."""

    insecure: bool = False  # allow plain text on an address that is not loopback
    tls_cert: Path | None = None  # PEM, with its chain
    tls_key: Path | None = None
    access_key: str | None = None
    max_commands_per_second: int = 0  # of one client, who may use up a second's worth at once
    max_streams: int = 0  # that one client has open
    share_port: bool = False  # with other processes that also ask to

    def __repr__(self) -> str:
        return "<server options>"  # It has the access key.
