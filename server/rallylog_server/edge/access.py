"""Who may connect at all: TLS, and the access key."""

import ssl
from collections.abc import Awaitable, Callable
from typing import Any

import grpc

from rallylog_engine import Reason, Refusal
from rallylog_server.edge.contexts import Context, refuse
from rallylog_server.edge.health import HEALTH
from rallylog_server.options import ServerOptions
from rallylog_server.service.door import Door
from rallylog_server.service.failures import as_refusal
from rallylog_wire import Address
from rallylog_wire.toolkit import ACCESS_KEY_METADATA, check_plain_text_is_allowed, read_pem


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
    """Turns strangers away before their request is read, from every service but health.

    A load balancer's probe cannot send metadata.
    """

    def __init__(self, door: Door) -> None:
        self._door = door

    async def intercept_service(
        self, continuation: Callable[[Any], Awaitable[Any]], handler_call_details: Any
    ) -> Any:
        given = dict(handler_call_details.invocation_metadata).get(ACCESS_KEY_METADATA, "")
        try:
            if not handler_call_details.method.startswith(f"/{HEALTH}/"):
                self._door.check_access(given)
        except Refusal as refusal:
            told = as_refusal(refusal, "connect")

            async def turn_away(requests: object, context: Context) -> None:
                await refuse(context, told)

            return grpc.stream_stream_rpc_method_handler(turn_away)
        return await continuation(handler_call_details)
