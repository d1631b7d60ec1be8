"""Accepting connections: only so many, and none that stays silent or reads nothing.

How this works. A connection is counted as it is accepted, before TLS, by its peer's address. From
then on a timer runs whenever no request of it is being answered. It covers a handshake that never
ends, headers that trickle in, an idle connection, and a response that is not read.
"""

import asyncio
import logging
import socket
import ssl
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any

from aiohttp import web

from rallylog_server.logs import log
from rallylog_server.service import visits
from rallylog_server.service.door import Door

MOST_OF_AN_ADDRESS = 1_000  # A browser opens up to 6, and a WebSocket for each tab.
MOST_CONNECTIONS = 10_000
_READ_BYTES = 64 * 1024  # that are buffered before anyone has asked for them

Respond = Callable[[web.BaseRequest], Awaitable[web.StreamResponse]]

# aiohttp would log the text of a malformed request, which may hold a key.
_SILENT = logging.Logger("rallylog.web", logging.CRITICAL + 1)


class _Connection(web.RequestHandler):
    def __init__(self, server: web.Server, when_lost: Callable[[], None]) -> None:
        super().__init__(
            server,
            loop=asyncio.get_running_loop(),
            logger=_SILENT,
            access_log=None,  # type: ignore[arg-type]
            auto_decompress=False,
            read_bufsize=_READ_BYTES,
        )
        self._when_lost = when_lost
        self._timer: asyncio.TimerHandle | None = None
        self._abort: Callable[[], None] = lambda: None

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._abort = transport.abort
        self.start_timer()

    def connection_lost(self, exc: BaseException | None) -> None:
        super().connection_lost(exc)
        self.stop_timer()
        self._when_lost()

    def abort(self) -> None:
        self._abort()

    def start_timer(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(visits.SILENT_SECONDS, self._abort)

    def stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()


class Connections:
    def __init__(self, door: Door, tls: ssl.SSLContext | None, respond: Respond) -> None:
        self._door = door
        self._tls = tls
        self._respond = respond
        self._server = web.Server(self._answer, handler_cancellation=True)
        self._counts: Counter[str] = Counter()  # by address
        self._open: dict[_Connection, str] = {}  # each with its address
        self._opening: set[asyncio.Task[None]] = set()

    async def accept_from(self, listener: socket.socket) -> None:
        """Runs until it is cancelled."""
        loop = asyncio.get_running_loop()
        while True:
            try:
                accepted, peer = await loop.sock_accept(listener)
            except ConnectionError:
                continue
            except OSError as failure:  # The process may open no more files.
                log.warning("cannot accept a connection", cause=failure.strerror)
                await asyncio.sleep(1)
                continue
            self._admit(accepted, peer[0])
            await asyncio.sleep(0)  # A flood of connections must not hold the loop.

    async def close(self, grace_seconds: float) -> None:
        for task in self._opening:
            task.cancel()
        await asyncio.gather(*self._opening, return_exceptions=True)
        self._server.pre_shutdown()
        await self._server.shutdown(grace_seconds)
        for connection in list(self._open):
            connection.abort()

    def _admit(self, accepted: socket.socket, peer: str) -> None:
        address = self._door.address_of(peer, "")
        # A proxy's connections are many people's. Their calls are still counted by address.
        is_crowded = self._counts[address] >= MOST_OF_AN_ADDRESS and not self._door.trusts(peer)
        if is_crowded or len(self._open) >= MOST_CONNECTIONS:
            log.debug("refused", call="connect", reason="limit")
            accepted.close()
            return
        accepted.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection: _Connection = _Connection(self._server, lambda: self._forget(connection))
        self._open[connection] = address
        self._counts[address] += 1
        task = asyncio.create_task(self._connect(connection, accepted))
        self._opening.add(task)
        task.add_done_callback(self._opening.discard)

    async def _connect(self, connection: _Connection, accepted: socket.socket) -> None:
        try:
            await asyncio.get_running_loop().connect_accepted_socket(
                lambda: connection,
                accepted,
                ssl=self._tls,
                ssl_handshake_timeout=visits.SILENT_SECONDS if self._tls else None,
            )
        except OSError:  # The handshake failed, and asyncio has closed the socket.
            self._forget(connection)

    def _forget(self, connection: _Connection) -> None:
        if (address := self._open.pop(connection, None)) is not None:
            self._counts[address] -= 1
            if not self._counts[address]:
                del self._counts[address]

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        connection = request.protocol
        assert isinstance(connection, _Connection)
        connection.stop_timer()
        try:
            return await self._respond(request)
        finally:
            connection.start_timer()
