"""`rallylog web`."""

import threading
import webbrowser
from ipaddress import IPv4Address
from typing import Annotated

import ifaddr
import segno
import typer

from rallylog_cli import terminal
from rallylog_cli.connecting import StoreOption, access_key_to_ask_for, store_url
from rallylog_cli.failures import as_usage
from rallylog_engine import Unavailable
from rallylog_host import HostOptions
from rallylog_host.serving.toolkit import ServerPlan, serve_until_signalled
from rallylog_server import ServerOptions, WebOptions
from rallylog_server.toolkit import DEFAULT_WEB_ADDRESS
from rallylog_web import APP_FOLDERS
from rallylog_wire import Address

_DEFAULT = Address.parse(DEFAULT_WEB_ADDRESS)
_EVERY_ADDRESS = "0.0.0.0"
# The names of the networks that a computer makes for its own containers and tunnels.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "tun", "utun", "wg")


def web(
    store: StoreOption = None,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65_535, help="0 picks a free one.")
    ] = _DEFAULT.port,
    network: Annotated[
        bool,
        typer.Option(
            "--network", help="Let phones on this network in too. Nothing is encrypted on the way."
        ),
    ] = False,
    access_key: Annotated[
        str | None,
        typer.Option(
            envvar="RALLYLOG_ACCESS_KEY", metavar="KEY", help="Let in only those who know this."
        ),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Play in a browser: serve the app until Ctrl-C, and open it.

    For TLS, a host name or a proxy, use `rallylog serve --web`.
    """
    hosts = _own_addresses() if network else [_DEFAULT.host]

    def announce(address: str, url: str | None) -> None:
        assert url
        first, *others = [url.replace(_EVERY_ADDRESS, host) for host in hosts]
        terminal.say(f"web on {first}")
        if network:
            _invite_phones(first, others)
        terminal.say("Ctrl-C stops it. Every match is already saved.")
        if browser:  # A browser in a terminal would not return until it is closed.
            threading.Thread(target=webbrowser.open, args=[first], daemon=True).start()

    with as_usage():
        listen = Address(_EVERY_ADDRESS if network else _DEFAULT.host, port)
        host_options = HostOptions(web=WebOptions(listen=str(listen), folders=APP_FOLDERS))
        options = ServerOptions(insecure=network, access_key=access_key_to_ask_for(access_key))
        plan = ServerPlan(store_url(store), "127.0.0.1:0", options, "warning", host_options)
        serve_until_signalled(plan, 1, None, announce)


def _own_addresses() -> list[str]:
    """Gives this computer's addresses, with the one that phones most likely reach first."""
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL), IPv4Address(each.ip))
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if each.is_IPv4
    ]
    found.sort(key=lambda pair: (pair[0], not pair[1].is_private))
    if addresses := [str(ip) for _, ip in found if not (ip.is_loopback or ip.is_link_local)]:
        return addresses
    raise Unavailable("This computer is on no network. Join the one that the phones are on.")


def _invite_phones(url: str, others: list[str]) -> None:
    terminal.say("Phones on this network can open that address, or scan this:")
    segno.make_qr(url).terminal(compact=True)
    if others:
        terminal.say(f"If that does not reach it, try {' or '.join(others)}")
    terminal.say("Nothing is encrypted, so use this only on a network that you trust.")
