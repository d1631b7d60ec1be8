"""`rallylog serve`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from rallylog_cli import terminal
from rallylog_cli.connecting import InsecureOption, StoreOption, access_key_to_ask_for, store_url
from rallylog_cli.failures import WrongUsage, as_usage
from rallylog_host import HostOptions
from rallylog_host.serving.toolkit import ServerPlan, serve_until_signalled
from rallylog_server import ServerOptions, WebOptions
from rallylog_web import APP_FOLDERS
from rallylog_wire import DEFAULT_ADDRESS

_DEFAULTS = ServerOptions()


def _option(name: str, metavar: str | None, help: str, **more: Any) -> Any:
    return typer.Option(envvar=f"RALLYLOG_{name}", metavar=metavar, help=help, **more)


def serve(
    store: StoreOption = None,
    listen: Annotated[
        str, _option("LISTEN", "HOST:PORT", "Port 0 picks a free one.")
    ] = DEFAULT_ADDRESS,
    tls_cert: Annotated[
        Path | None,
        _option("TLS_CERT", "FILE", "The certificate and its chain, as PEM.", readable=False),
    ] = None,
    tls_key: Annotated[
        Path | None, _option("TLS_KEY", "FILE", "Its private key.", readable=False)
    ] = None,
    insecure: InsecureOption = False,
    access_key: Annotated[
        str | None, _option("ACCESS_KEY", "KEY", "Let in only clients that show this.")
    ] = None,
    max_commands_per_second: Annotated[
        int, _option("MAX_COMMANDS_PER_SECOND", "N", "Of one client. 0 is no limit.", min=0)
    ] = 0,
    max_streams: Annotated[
        int, _option("MAX_STREAMS", "N", "That one client has open. 0 stands for 5,000.", min=0)
    ] = 0,
    players_per_address: Annotated[
        int,
        _option(
            "PLAYERS_PER_ADDRESS",
            "N",
            "Keys at one address that count as clients of their own. 0 is no limit.",
            min=0,
        ),
    ] = _DEFAULTS.players_per_address,
    trusted_proxy: Annotated[
        list[str] | None,
        _option("TRUSTED_PROXY", "CIDR", "Believe this proxy's x-forwarded-for. May be repeated."),
    ] = None,
    max_mib_per_day: Annotated[
        int, _option("MAX_MIB_PER_DAY", "N", "That one client may store. 0 is no limit.", min=0)
    ] = _DEFAULTS.max_mib_per_day,
    max_store_mib: Annotated[
        int, _option("MAX_STORE_MIB", "N", "That the store may hold. 0 is no limit.", min=0)
    ] = _DEFAULTS.max_store_mib,
    workers: Annotated[
        int, _option("WORKERS", "N", "Processes that share the port.", min=1, max=256)
    ] = 1,
    metrics: Annotated[
        str | None, _option("METRICS", "HOST:PORT", "Serve Prometheus metrics here, over HTTP.")
    ] = None,
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"],
        _option("LOG_LEVEL", None, "The least that is logged."),
    ] = "info",
    analysis_workers: Annotated[
        int,
        _option(
            "ANALYSIS_WORKERS",
            "N",
            "Processes for what-ifs and reviews, in each worker. 0 is one a core, up to 8.",
            min=0,
            max=256,
        ),
    ] = 0,
    scheduler: Annotated[
        str | None, _option("SCHEDULER", "ADDRESS", "Run those on this Dask cluster instead.")
    ] = None,
    web: Annotated[
        str | None, _option("WEB", "HOST:PORT", "Serve the browser app and the web API here.")
    ] = None,
    web_host: Annotated[
        list[str] | None,
        _option("WEB_HOST", "NAME", "A host name that --web answers to. May be repeated."),
    ] = None,
) -> None:
    """Run a server until Ctrl-C or SIGTERM.

    It prints `listening on HOST:PORT` when ready, and with --web also `web on URL`.
    It logs JSON lines to stderr.
    """
    options = ServerOptions(
        insecure=insecure,
        tls_cert=tls_cert,
        tls_key=tls_key,
        access_key=access_key_to_ask_for(access_key),
        max_commands_per_second=max_commands_per_second,
        max_streams=max_streams,
        share_port=workers > 1,
        players_per_address=players_per_address,
        trusted_proxies=tuple(trusted_proxy or ()),
        max_mib_per_day=max_mib_per_day,
        max_store_mib=max_store_mib,
    )
    with as_usage():
        host_options = HostOptions(
            analysis_workers=analysis_workers, scheduler=scheduler, web=_web_options(web, web_host)
        )
        plan = ServerPlan(store_url(store), listen, options, log_level, host_options)
        serve_until_signalled(plan, workers, metrics, _announce)


def _web_options(listen: str | None, hosts: list[str] | None) -> WebOptions | None:
    if listen is not None:
        return WebOptions(listen=listen, hosts=tuple(hosts or ()), folders=APP_FOLDERS)
    if hosts:
        raise WrongUsage("--web-host needs --web HOST:PORT.")
    return None


def _announce(address: str, web: str | None) -> None:
    terminal.say(f"listening on {address}")
    if web:
        terminal.say(f"web on {web}")
