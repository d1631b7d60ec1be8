"""Notices when a Redis's one address has come to lead to another Redis.

How this works. A managed Redis fails over by pointing its address at the promoted replica.
Connections that were open stay with the old primary, which answers reads from the past and tells
a reader nothing. So one connection is held, as a witness of where the store's connections lead. To
check, a new one is opened, and both are asked who is at their end. If the answers differ, or the
witness gives none, the address has moved, and the new connection becomes the witness.

HELLO gives the role, and no ACL can forbid it. INFO gives the process's id, which also tells apart
an old primary that has not heard that it was replaced.
"""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from redis.asyncio.connection import Connection
from redis.exceptions import NoPermissionError, RedisError, ResponseError

from rallylog_server.stores.redis.urls import RedisUrl

_ANSWER_SECONDS = 2


class _Identity(NamedTuple):
    """A part is None if Redis will not tell it."""

    role: bytes | None
    run_id: bytes | None


class Address:
    def __init__(self, url: RedisUrl) -> None:
        # The two take turns, since each new object would read the TLS certificates again.
        self._witness = url.connection_to(url.nodes[0])
        self._newcomer = url.connection_to(url.nodes[0])
        self._checking = asyncio.Lock()
        self._may_ask_info = True

    async def has_moved(self) -> bool:
        """Whether connections from before this call may lead elsewhere than a new one would."""
        async with self._checking:
            try:
                if not (now := await self._identify(self._newcomer)):
                    return False  # There is nowhere better to go.
                if self._witness.is_connected and await self._identify(self._witness) == now:
                    return False
                self._witness, self._newcomer = self._newcomer, self._witness
                return True
            finally:
                await self._newcomer.disconnect(nowait=True)

    async def close(self) -> None:
        await self._witness.disconnect(nowait=True)

    async def _identify(self, connection: Connection) -> _Identity | None:
        """Gives None if there is no answer."""
        with suppress(RedisError, OSError):
            async with asyncio.timeout(_ANSWER_SECONDS):
                await connection.connect()  # type: ignore[no-untyped-call]
                return _Identity(await _role(connection), await self._run_id(connection))
        return None

    async def _run_id(self, connection: Connection) -> bytes | None:
        if not self._may_ask_info:
            return None
        await connection.send_command("INFO", "server")
        try:
            info: bytes = await connection.read_response()
        except ResponseError as error:
            # Asking again and again would fill the operator's log of refused commands.
            self._may_ask_info = not isinstance(error, NoPermissionError)
            return None
        return next((line for line in info.splitlines() if line.startswith(b"run_id:")), None)


async def _role(connection: Connection) -> bytes | None:
    await connection.send_command("HELLO", 2)
    try:
        words: list[bytes] = await connection.read_response()
    except ResponseError:  # Redis 5 and some proxies do not know it.
        return None
    return dict(zip(words[::2], words[1::2], strict=True)).get(b"role")
