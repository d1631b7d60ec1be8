"""A TCP relay on loopback, standing in for a network that can lose a connection in silence."""

import asyncio
from contextlib import suppress


class Relay:
    """`async with Relay(server_address) as relay:` passes `relay.address` on to the server."""

    def __init__(self, target):
        self._target = target.rsplit(":", 1)
        self._sockets = []
        self._swallowed = set()
        self.connections = 0

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._join, "127.0.0.1", 0)
        self.address = f"127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *exception):
        self._server.close()
        for socket in self._sockets:
            socket.close()

    def swallow(self):
        """Nothing more crosses the connections that are open now. New ones work."""
        self._swallowed = set(self._sockets)

    async def _join(self, from_client, to_client):
        from_server, to_server = await asyncio.open_connection(*self._target)
        self._sockets += [to_client, to_server]
        self.connections += 1
        with suppress(ConnectionError, asyncio.CancelledError):
            await asyncio.gather(
                self._copy(from_client, to_server), self._copy(from_server, to_client)
            )

    async def _copy(self, source, destination):
        while data := await source.read(2**16):
            if destination not in self._swallowed:
                destination.write(data)
