"""Starting and stopping a server."""

import asyncio
import threading
from collections.abc import AsyncIterator, Coroutine, Iterator
from concurrent.futures import Future
from contextlib import asynccontextmanager, contextmanager
from typing import Any, cast

import grpc
import structlog
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from rallylog.v1 import match_service_pb2, match_service_pb2_grpc
from rallylog_engine import Unavailable
from rallylog_server.cache import Cache
from rallylog_server.edge.servicer import Servicer
from rallylog_server.stores import open_store, without_password
from rallylog_wire import Address

log = structlog.get_logger()

_SERVICE = match_service_pb2.DESCRIPTOR.services_by_name["MatchService"].full_name
_GRACE_SECONDS = 5
_OPTIONS = (
    ("grpc.so_reuseport", 0),  # or a second server would share the port in silence
    # The defaults cancel some of a few thousand streams that open at once.
    ("grpc.server.max_pending_requests", 20_000),
    ("grpc.server.max_pending_requests_hard_limit", 30_000),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.min_ping_interval_without_data_ms", 9_000),
    ("grpc.keepalive_time_ms", 60_000),
)


@asynccontextmanager
async def serving(
    store_url: str, listen: str = "127.0.0.1:0", *, insecure: bool = False
) -> AsyncIterator[str]:
    """Serves until the block ends. `async with serving("sqlite:///a.db") as address: …`

    Raises Unavailable if the store cannot be reached or the port is taken.
    """
    address = Address.parse(listen)
    address.check_plain_text_is_allowed(insecure)
    store = await open_store(store_url)
    cache = Cache(store)
    try:
        async with _listening(Servicer(cache), address) as bound:
            log.info("serving", address=bound, store=without_password(store_url))
            yield bound
    finally:
        cache.close()
        await store.close()
    log.info("stopped")


@asynccontextmanager
async def _listening(servicer: Servicer, address: Address) -> AsyncIterator[str]:
    server = grpc.aio.server(options=_OPTIONS)
    health_servicer = cast(Any, health).aio.HealthServicer()
    match_service_pb2_grpc.add_MatchServiceServicer_to_server(cast(Any, servicer), server)
    health_pb2_grpc.add_HealthServicer_to_server(health_servicer, server)
    reflection.enable_server_reflection(
        [_SERVICE, health.SERVICE_NAME, reflection.SERVICE_NAME], server
    )
    try:
        port = server.add_insecure_port(str(address))
    except RuntimeError:
        raise Unavailable(
            f"Cannot listen on {address}: the port is in use, or the host is not this machine."
        ) from None
    await health_servicer.set(_SERVICE, health_pb2.HealthCheckResponse.SERVING)
    await server.start()
    try:
        yield str(Address(address.host, port))
    finally:
        await health_servicer.enter_graceful_shutdown()
        servicer.end_streams()
        await server.stop(_GRACE_SECONDS)


def run_to_its_end(main: Coroutine[Any, Any, None]) -> None:
    """`asyncio.run` for a server. grpcio's calls outlast its stop by a moment, and print a
    traceback if the loop cancels them.
    """

    async def run() -> None:
        try:
            await main
        finally:
            if others := asyncio.all_tasks() - {asyncio.current_task()}:
                await asyncio.wait(others, timeout=_GRACE_SECONDS)

    asyncio.run(run())


@contextmanager
def serving_in_background(
    store_url: str, listen: str = "127.0.0.1:0", *, insecure: bool = False
) -> Iterator[str]:
    """`serving`, on a thread of its own, for a program that has no event loop."""
    ready: Future[str] = Future()
    stop: Future[None] = Future()

    async def serve() -> None:
        try:
            async with serving(store_url, listen, insecure=insecure) as address:
                ready.set_result(address)
                await asyncio.wrap_future(stop)
        except Exception as failure:
            if ready.done():
                raise
            ready.set_exception(failure)

    thread = threading.Thread(target=lambda: run_to_its_end(serve()), name="server", daemon=True)
    thread.start()
    try:
        yield ready.result()
    finally:
        stop.set_result(None)
        thread.join()
