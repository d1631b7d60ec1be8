"""Starting and stopping the web edge, and sending each request to the part that answers it."""

import asyncio
import socket
import ssl
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from aiohttp import web

from rallylog_server.edge.access import check_may_listen
from rallylog_server.logs import log
from rallylog_server.options import ServerOptions
from rallylog_server.server import GRACE_SECONDS, listening_socket
from rallylog_server.service.failures import Stopping
from rallylog_server.service.reception import Reception
from rallylog_server.web.connections import Connections
from rallylog_server.web.options import WebOptions, web_url
from rallylog_server.web.origins import Origins
from rallylog_server.web.posts import answer_post, credentials_of, error_response, failure_response
from rallylog_server.web.qr_codes import WEB_METHODS
from rallylog_server.web.sockets import WebSocket
from rallylog_server.web.static import static_response
from rallylog_wire import Address

_SOCKET_PATH = "/socket"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Server": "rallylog",
}


@asynccontextmanager
async def web_part(
    options: WebOptions, announce: Callable[[str], None], reception: Reception
) -> AsyncIterator[None]:
    """`announce` is given the edge's URL once it listens."""
    address, tls = Address.parse(options.listen), _tls_context(reception.options)
    check_may_listen(address, reception.options)
    reception.offer(WEB_METHODS)
    router = _Router(reception, options)
    connections = Connections(reception.door, tls, router.respond)
    with listening_socket(address, reception.options.share_port) as listener:
        listener.setblocking(False)
        listener.listen(socket.SOMAXCONN)
        url = web_url(address._replace(port=listener.getsockname()[1]), has_tls=bool(tls))
        accepting = asyncio.create_task(connections.accept_from(listener))
        try:
            log.info("serving the web", url=url)
            announce(url)
            yield
        finally:
            accepting.cancel()
            await asyncio.gather(accepting, return_exceptions=True)
            listener.close()
            router.end_sockets()
            await connections.close(GRACE_SECONDS)


def _tls_context(options: ServerOptions) -> ssl.SSLContext | None:
    """The server has already checked the two files."""
    if not options.tls_cert:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(options.tls_cert, options.tls_key)
    return context


class _Router:
    def __init__(self, reception: Reception, options: WebOptions) -> None:
        self._reception = reception
        self._folders = options.folders
        self._origins = Origins([Address.parse(options.listen).host, *options.hosts])
        self._sockets: set[WebSocket] = set()

    async def respond(self, request: web.BaseRequest) -> web.StreamResponse:
        try:
            response = await self._route(request)
        except web.HTTPException:
            response = error_response(400, "invalid_argument", "This path is for a WebSocket.")
        except ConnectionError:
            raise
        except Exception as failure:
            response = failure_response(failure)
        if not response.prepared:
            response.headers.update(_HEADERS)
            response.headers.setdefault("Cache-Control", "no-store")
        return response

    def end_sockets(self) -> None:
        for each in self._sockets:
            each.end(Stopping())

    async def _route(self, request: web.BaseRequest) -> web.StreamResponse:
        if objection := self._origins.objection_to(request):
            return error_response(403, "permission_denied", objection)
        if request.method == "POST":
            return await answer_post(self._reception, request)
        if request.method not in ("GET", "HEAD") or request.path in self._reception.methods:
            return error_response(405, "unimplemented", "A call is a POST, and a file is a GET.")
        if request.path == _SOCKET_PATH:
            return await self._serve_socket(request)
        slices = self._reception.cache.heavy.slices
        return await slices.run(lambda: static_response(self._folders, request))

    async def _serve_socket(self, request: web.BaseRequest) -> web.StreamResponse:
        opened = WebSocket(self._reception, credentials_of(request))
        self._sockets.add(opened)
        try:
            return await opened.serve(request)
        finally:
            self._sockets.discard(opened)
