"""Where a command's matches are: on a server, or on a store that it serves to itself."""

import os
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated

import typer

from rallylog_cli import home
from rallylog_cli.failures import WrongUsage, as_usage
from rallylog_cli.option_groups import OptionGroup
from rallylog_engine import Unavailable

if TYPE_CHECKING:
    from rallylog_client import Client

_PATIENCE_SECONDS = 3.0  # a person is waiting

StoreOption = Annotated[
    str | None,
    typer.Option(
        metavar="URL",
        help="redis://HOST:PORT or sqlite:///PATH.  "
        "[env: RALLYLOG_STORE; default: SQLite in your data folder]",
    ),
]
InsecureOption = Annotated[
    bool,
    typer.Option(
        "--insecure",
        envvar="RALLYLOG_INSECURE",
        help="Allow an unencrypted address that is not loopback.",
    ),
]


def access_key_to_ask_for(given: str | None) -> str | None:
    """Typer takes an empty variable for an unset one, which would let everyone in."""
    if given is None and os.environ.get("RALLYLOG_ACCESS_KEY") == "":
        raise WrongUsage("RALLYLOG_ACCESS_KEY is empty. Set it to the key, or unset it.")
    return given


def store_url(given: str | None) -> str:
    return given or os.environ.get("RALLYLOG_STORE") or home.default_store()


@dataclass(frozen=True)
class Where(OptionGroup):
    server: Annotated[
        str | None,
        typer.Option(metavar="HOST:PORT", help="The server to ask.  [env: RALLYLOG_SERVER]"),
    ] = None
    store: StoreOption = None
    ca: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            envvar="RALLYLOG_CA",
            help="Use TLS, and trust this authority; or `public` for the usual ones.",
        ),
    ] = None
    access_key: Annotated[
        str | None,
        typer.Option(metavar="KEY", envvar="RALLYLOG_ACCESS_KEY", help="If the server wants one."),
    ] = None
    insecure: InsecureOption = False

    def __post_init__(self) -> None:
        if self.server and self.store:
            raise WrongUsage("Give --server or --store, not both: a server has its own store.")
        # An unset shell variable must not send the match somewhere else.
        if "" in (self.server, self.store):
            raise WrongUsage(f"--{'server' if self.server == '' else 'store'} is empty.")

    @property
    def address(self) -> str | None:
        """Of the server, or None if the command starts its own. An option beats the environment."""
        return None if self.store else self.server or os.environ.get("RALLYLOG_SERVER") or None

    def invited_to(self, address: str | None) -> "Where":
        """An option beats an invite's address, which beats the environment."""
        return self if self.server or self.store or not address else replace(self, server=address)

    def flags(self) -> list[str]:
        """The options that a next command needs to find the same matches."""
        flags = ["--server", self.server] if self.server else []
        if self.store:
            from rallylog_server.stores import without_password

            flags += ["--store", without_password(self.store)]
        return flags + self.guests_flags()

    def guests_flags(self) -> list[str]:
        """Those that an invite does not replace. The access key itself is never printed."""
        flags = ["--ca", self.ca] if self.ca and self.address else []
        if self.access_key not in (None, os.environ.get("RALLYLOG_ACCESS_KEY")):
            flags += ["--access-key", "KEY"]
        return flags + ["--insecure"] * self.insecure

    @contextmanager
    def connect(self) -> Iterator["Client"]:
        with ExitStack() as stack:
            with as_usage():
                client = self.client(self.address or stack.enter_context(self.own_server()))
            yield stack.enter_context(client)

    def client(self, address: str, key: str | None = None) -> "Client":
        # Imported late: a command on a file needs no gRPC.
        from rallylog_client import Client
        from rallylog_wire import Address

        # The server inside a command has no certificate.
        is_remote = self.address and Address.parse(self.address) == Address.parse(address)
        return Client(
            address,
            key or home.player_key(),
            insecure=self.insecure,
            ca=self.ca if is_remote else None,
            access_key=self.access_key,
            patience=_PATIENCE_SECONDS,
        )

    @contextmanager
    def own_server_for_guests(self, host: str) -> Iterator[str]:
        """On the usual port if that is free, so that guests find it again after a restart."""
        from rallylog_wire import DEFAULT_ADDRESS, Address

        with ExitStack() as stack:
            try:
                usual = Address(host, Address.parse(DEFAULT_ADDRESS).port)
                bound = stack.enter_context(self.own_server(str(usual)))
            except Unavailable:
                bound = stack.enter_context(self.own_server(f"{host}:0"))
            yield bound

    @contextmanager
    def own_server(self, listen: str | None = None) -> Iterator[str]:
        from rallylog_cli.server_logs import log_only_warnings
        from rallylog_server import ServerOptions, serving_in_background

        log_only_warnings()
        access_key = access_key_to_ask_for(self.access_key) if listen else self.access_key
        options = ServerOptions(insecure=self.insecure, access_key=access_key)
        listen = listen or "127.0.0.1:0"
        with serving_in_background(store_url(self.store), listen, options) as bound:
            yield bound


def address_for_guests(bound: str) -> str:
    """A server on every interface is known to others by this machine's address."""
    from rallylog_wire import Address

    host, port = Address.parse(bound)
    if host in ("0.0.0.0", "[::]"):
        host = socket.gethostname()
        with suppress(OSError):
            number = socket.gethostbyname(host)
            host = host if Address(number, port).is_loopback else number
    return f"{host}:{port}"
