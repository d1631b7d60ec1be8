"""Starting and stopping a server."""

import socket
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from functools import partial

import grpc
from grpc_health.v1.health_pb2_grpc import add_HealthServicer_to_server

from rallylog_engine import Unavailable
from rallylog_server.bots.turns import playing_bots
from rallylog_server.cache import Cache
from rallylog_server.edge.access import AccessKeyCheck, check_may_listen, tls_credentials
from rallylog_server.edge.health import Health
from rallylog_server.edge.reflection import Reflection
from rallylog_server.edge.servicer import handlers_of
from rallylog_server.logs import log
from rallylog_server.options import ServerOptions
from rallylog_server.service.door import Door
from rallylog_server.service.match_service import MATCH_METHODS
from rallylog_server.service.reception import Reception
from rallylog_server.stores import open_store, without_password
from rallylog_wire import Address
from rallylog_wire.toolkit import collect_cancelled_calls

GRACE_SECONDS = 5
_DEFAULTS = ServerOptions()
_GRPC_OPTIONS = (
    # The defaults cancel some of a few thousand streams that open at once.
    ("grpc.server.max_pending_requests", 20_000),
    ("grpc.server.max_pending_requests_hard_limit", 30_000),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.min_ping_interval_without_data_ms", 9_000),
    ("grpc.keepalive_time_ms", 60_000),
    # Otherwise each stream may buffer 4 MiB that the service has not asked for and cannot count.
    ("grpc.http2.bdp_probe", 0),
)


# Something that runs inside a server: a service, which it offers at the reception, or a further
# edge. Parts open in order before the server listens, so an edge comes after every service.
Part = Callable[[Reception], AbstractAsyncContextManager[object]]


@asynccontextmanager
async def serving(
    store_url: str, listen: str = "127.0.0.1:0", options: ServerOptions = _DEFAULTS
) -> AsyncIterator[str]:
    """Serves matches until the block ends. `async with serving("sqlite:///a.db") as address: …`

    `rallylog_host.hosting` serves the other services too.
    Raises Unavailable if the store cannot be reached or the port is taken.
    """
    async with serving_with([partial(playing_bots, None)], store_url, listen, options) as address:
        yield address


@asynccontextmanager
async def serving_with(
    parts: Iterable[Part], store_url: str, listen: str, options: ServerOptions
) -> AsyncIterator[str]:
    """Serves matches, and whatever the parts add."""
    address = Address.parse(listen)
    credentials = tls_credentials(options)
    check_may_listen(address, options)
    door = Door(options)
    guards = [] if options.access_key is None else [AccessKeyCheck(door)]
    async with AsyncExitStack() as stack:
        store = await open_store(store_url)
        stack.push_async_callback(store.close)
        cache = Cache(store, options=options)
        stack.push_async_callback(cache.close)
        if not options.on_demand:
            await cache.outages.start_beating()
        reception = Reception(cache, door, options)
        reception.offer(MATCH_METHODS)
        for part in parts:
            await stack.enter_async_context(part(reception))
        # By default a second server would share the port in silence.
        sharing = ("grpc.so_reuseport", int(options.share_port))
        server = grpc.aio.server(interceptors=guards, options=(*_GRPC_OPTIONS, sharing))
        server.add_generic_rpc_handlers(handlers_of(reception))
        add_HealthServicer_to_server(health := Health(reception), server)
        Reflection(reception).add_to(server)
        bound = _bind(server, address, credentials)
        await server.start()
        log.info("serving", address=bound, tls=bool(credentials), store=without_password(store_url))
        try:
            yield bound
        finally:
            health.stop()
            reception.end_streams()
            await server.stop(GRACE_SECONDS)
            await collect_cancelled_calls()
    log.info("stopped")


def _bind(server: grpc.aio.Server, address: Address, tls: grpc.ServerCredentials | None) -> str:
    try:
        text = str(address)
        port = server.add_secure_port(text, tls) if tls else server.add_insecure_port(text)
    except RuntimeError:
        raise cannot_listen(address) from None
    return str(Address(address.host, port))


def listening_socket(address: Address, share_port: bool = False) -> socket.socket:
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    place = address.host.strip("[]"), address.port
    try:
        return socket.create_server(
            place, family=family, reuse_port=share_port, dualstack_ipv6=place[0] == "::"
        )
    except (OSError, ValueError):
        raise cannot_listen(address) from None


def cannot_listen(address: Address) -> Unavailable:
    return Unavailable(
        f"Cannot listen on {address}: the port is in use, or the host is not this machine."
    )
