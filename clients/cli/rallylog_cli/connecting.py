"""Where a command's matches are: on a server, or on a store that it serves to itself."""

import os
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from rallylog_cli import home
from rallylog_cli.failures import WrongUsage, as_usage
from rallylog_cli.option_groups import OptionGroup
from rallylog_engine import Reason, Refusal, Unavailable

if TYPE_CHECKING:
    from rallylog_cli.keyring import Keyring
    from rallylog_client import Client, Invite

_PATIENCE_SECONDS = 3.0  # It is short, because a person is waiting.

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


class AmbientKey(str):
    """An access key that the user did not give for the very server that a command talks to."""


def _marked_if_ambient(context: typer.Context, key: str | None) -> str | None:
    source = context.get_parameter_source("access_key")
    return AmbientKey(key) if key and source and source.name == "ENVIRONMENT" else key


def access_key_to_ask_for(given: str | None) -> str | None:
    """Refuses an empty variable, which Typer takes for an unset one: everyone would get in."""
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
        typer.Option(
            metavar="KEY",
            envvar="RALLYLOG_ACCESS_KEY",
            callback=_marked_if_ambient,
            help="If the server wants one.",
        ),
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
        """Gives the server's address, or None if the command starts a server of its own."""
        return None if self.store else self.server or os.environ.get("RALLYLOG_SERVER") or None

    def keyring(self) -> "Keyring":
        # Imported late: a command on a file needs no gRPC.
        from rallylog_cli.keyring import Keyring

        with as_usage():
            return Keyring(self.address)

    def invited_to(self, invite: "Invite") -> "Where":
        """Uses the invite's address, unless an option gives one. It beats the environment."""
        if self.server or self.store or not invite.address:
            if self.address and not _is_default_server(self.address):
                self.keyring().meet_by_name([invite.match], in_place_of=invite.address)
            return self
        where = replace(self, server=invite.address)
        where.keyring().meet_by_invite(_is_default_server(invite.address))
        return where

    def flags(self) -> list[str]:
        """Gives the options that a next command needs to find the same matches."""
        flags = ["--server", self.server] if self.server else []
        if self.store:
            from rallylog_server.toolkit import without_password

            flags += ["--store", without_password(self.store)]
        return flags + self.guests_flags()

    def guests_flags(self) -> list[str]:
        """Gives the options that a guest needs besides the invite, but never the access key."""
        flags = ["--ca", self.ca] if self.ca and self.address else []
        is_typed = self.access_key is not None and not isinstance(self.access_key, AmbientKey)
        if is_typed or self.access_key not in (None, os.environ.get("RALLYLOG_ACCESS_KEY")):
            flags += ["--access-key", "KEY"]
        return [*flags, "--insecure"] if self.insecure else flags

    @contextmanager
    def connect(self, *matches: str) -> Iterator["Client"]:
        """Opens a client. If the user typed just one match, it has the key that sits there."""
        keyring = self.keyring()
        keyring.meet_by_name(() if _is_default_server(self.address) else matches)
        with ExitStack() as stack:
            with as_usage():
                client = self.client(self.address or stack.enter_context(self.own_server()))
            stack.enter_context(client)
            try:
                if len(matches) == 1:
                    client = keyring.seated(client, *matches, is_typed=True)
                yield client
            except Refusal as refusal:
                if remedy := self._remedy(refusal.reason):
                    refusal.add_note(remedy)
                raise

    def _remedy(self, reason: Reason) -> str | None:
        """Gives advice if the refusal may have come because a key was kept from this server."""
        keyring = self.keyring()
        if reason is Reason.NO_ACCESS and self.access_key and not self._access_key_for(keyring):
            return "RALLYLOG_ACCESS_KEY is for another server, so it was not sent to this one."
        needs_a_seat = reason in (Reason.NO_SEAT, Reason.NOT_ARBITER, Reason.SEAT_TAKEN)
        if needs_a_seat and not keyring.has_main_key:
            return (
                "An invite led you to this server, so it has a key of its own. If you played there "
                "before with another, see `rallylog trust --help`."
            )
        return None

    def client(self, address: str, key: str | None = None) -> "Client":
        keyring = self.keyring()
        keyring.meet_by_name()
        return self.connector(address)(key or keyring.keys[0])

    def connector(self, address: str) -> Callable[[str], "Client"]:
        """Makes a client from a player key, also in another process or on another machine."""
        from rallylog_client import Client

        keyring = self.keyring()
        access_key = self._access_key_for(keyring)
        if access_key and self.address:
            keyring.keep_shown(access_key)
        return partial(
            Client,
            address,
            insecure=self.insecure,
            ca=self.ca if self.address else None,  # The server inside a command has no certificate.
            access_key=access_key and str(access_key),
            patience=_PATIENCE_SECONDS,
        )

    def _access_key_for(self, keyring: "Keyring") -> str | None:
        key = self.access_key
        if not isinstance(key, AmbientKey) or _is_default_server(self.address):
            return key
        has_owner = bool(os.environ.get("RALLYLOG_SERVER"))
        return key if keyring.may_be_shown(key, has_owner) else None

    @contextmanager
    def own_server_for_guests(self, host: str) -> Iterator[str]:
        """Serves on the usual port if that is free, so that guests find it after a restart."""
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
        """Serves the store from this process: to guests on `listen`, or else to the user alone."""
        from msgspec.structs import replace

        from rallylog_cli.server_logs import log_only_warnings
        from rallylog_host import hosting_in_background
        from rallylog_server import ServerOptions

        log_only_warnings()
        access_key = access_key_to_ask_for(self.access_key) if listen else self.access_key
        options = ServerOptions(insecure=self.insecure, access_key=access_key)
        if not listen:  # The disk is the user's own, so no quota needs to protect it.
            listen = "127.0.0.1:0"
            options = replace(options, max_mib_per_day=0, max_store_mib=0, on_demand=True)
        with hosting_in_background(store_url(self.store), listen, options) as bound:
            yield bound


def is_same_server(one: str | None, other: str | None) -> bool:
    from rallylog_cli.keyring import server_name

    try:
        return bool(one and other and server_name(one) == server_name(other))
    except Refusal:  # Connecting to a bad address says what is wrong with it.
        return False


def _is_default_server(address: str | None) -> bool:
    return is_same_server(address, os.environ.get("RALLYLOG_SERVER"))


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
