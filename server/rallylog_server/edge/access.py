"""Who may connect at all: TLS, and the access key."""

import hmac
import ssl
from collections.abc import Awaitable, Callable
from typing import Any

import grpc

from rallylog_engine import Reason, Refusal
from rallylog_server.edge.failures import as_refusal, rich_status
from rallylog_server.edge.health import HEALTH
from rallylog_server.options import ServerOptions
from rallylog_wire import Address
from rallylog_wire.access import (
    ACCESS_KEY_METADATA,
    check_access_key,
    check_plain_text_is_allowed,
    read_pem,
)


def check_may_listen(address: Address, options: ServerOptions) -> None:
    check_plain_text_is_allowed(address, options.insecure or bool(options.tls_cert), "--tls-cert")


def tls_credentials(options: ServerOptions) -> grpc.ServerCredentials | None:
    if not (options.tls_cert or options.tls_key):
        return None
    if not (options.tls_cert and options.tls_key):
        raise Refusal(Reason.BAD_REQUEST, "TLS needs both --tls-cert and --tls-key.")
    chain, key = read_pem(options.tls_cert, "CERTIFICATE"), read_pem(options.tls_key, "PRIVATE KEY")
    try:
        # grpcio would only say that it cannot listen.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(options.tls_cert, options.tls_key, password="")
    except ssl.SSLError:
        raise Refusal(
            Reason.BAD_REQUEST,
            f"{options.tls_key} is not the key of {options.tls_cert}, or it has a passphrase.",
        ) from None
    return grpc.ssl_server_credentials([(key, chain)])


class AccessKeyCheck(grpc.aio.ServerInterceptor):
    """For every service but health: a load balancer's probe cannot send metadata."""

    def __init__(self, access_key: str) -> None:
        check_access_key(access_key)
        self._access_key = access_key.encode()

    async def intercept_service(
        self, continuation: Callable[[Any], Awaitable[Any]], handler_call_details: Any
    ) -> Any:
        given = dict(handler_call_details.invocation_metadata).get(ACCESS_KEY_METADATA, "")
        is_probe = handler_call_details.method.startswith(f"/{HEALTH}/")
        if is_probe or hmac.compare_digest(given.encode(), self._access_key):
            return await continuation(handler_call_details)
        cause = "That is not this server's access key." if given else "This server is not public."
        advice = f"Pass --access-key, or send the metadata `{ACCESS_KEY_METADATA}`."

        async def refuse(requests: object, context: grpc.aio.ServicerContext[Any, Any]) -> None:
            refusal = Refusal(Reason.NO_ACCESS, f"{cause} {advice}")
            await context.abort(*rich_status(as_refusal(refusal, "connect", None)))

        return grpc.stream_stream_rpc_method_handler(refuse)
