"""What an operator may set."""

from pathlib import Path

from msgspec import Struct


class ServerOptions(Struct, frozen=True, kw_only=True):
    """A client is a player key at an address. A limit of 0 is none. See `docs/limits.md`."""

    insecure: bool = False  # allow plain text on an address that is not loopback
    tls_cert: Path | None = None  # PEM, with its chain
    tls_key: Path | None = None
    access_key: str | None = None
    max_commands_per_second: int = 0  # of one client, who may use up a second's worth at once
    max_streams: int = 0  # that one client has open
    share_port: bool = False  # with other processes that also ask to
    players_per_address: int = 64  # keys that count apart; further ones count as one client
    trusted_proxies: tuple[str, ...] = ()  # addresses or ranges whose `x-forwarded-for` is believed
    max_mib_per_day: int = 16_384  # that one client may store
    max_store_mib: int = 262_144  # that the store may hold
    on_demand: bool = False  # It is started for each command, so its absence is no outage.

    def __repr__(self) -> str:
        return "<server options>"  # It has the access key.
