"""Wake-ups for followed matches, over one pub/sub channel that all servers share."""

import asyncio
import math
import secrets

from redis.asyncio.connection import Connection
from redis.exceptions import RedisError

from rallylog_server.stores.redis.primaries import find_primaries
from rallylog_server.stores.redis.urls import RedisUrl
from rallylog_server.stores.store import Wake

# A message is its sender's name, then a log's key and new `seq` for each append of a batch.
CHANNEL = "rallylog:appended"
_RECONNECT_SECONDS = 0.25


class Follower:
    """Pub/sub may drop a message, so the service also sweeps its watched matches now and then."""

    def __init__(self, url: RedisUrl) -> None:
        self.name = secrets.token_hex(8).encode()
        self._url = url
        self._followed: dict[bytes, tuple[str, Wake]] = {}
        self._running: asyncio.Task[None] | None = None

    def follow(self, key: str, match: str, wake: Wake) -> None:
        self._followed[key.encode()] = match, wake
        self._running = self._running or asyncio.create_task(self._run())

    def unfollow(self, key: str) -> None:
        self._followed.pop(key.encode(), None)

    def wake(self, key: bytes, seq: int | None = None) -> None:
        if followed := self._followed.get(key):
            match, wake = followed
            wake(match, seq)

    async def close(self) -> None:
        running, self._running = self._running, None
        # redis-py can swallow a cancellation that coincides with a time-out.
        while running and not running.done():
            running.cancel()
            await asyncio.wait([running], timeout=0.1)

    async def _run(self) -> None:
        while True:
            try:
                # In a Cluster every node passes on every message.
                await self._listen(self._url.connection_to((await find_primaries(self._url))[0]))
            except (RedisError, OSError):
                await asyncio.sleep(_RECONNECT_SECONDS)

    async def _listen(self, connection: Connection) -> None:
        try:
            await connection.send_command("SUBSCRIBE", CHANNEL)
            await connection.read_response()
            for key in list(self._followed):
                self.wake(key)  # Something may have been appended while nobody listened.
            while True:
                *_, message = await connection.read_response(timeout=math.inf)
                if not message.startswith(self.name):
                    words = message.split()
                    for key, seq in zip(words[1::2], words[2::2], strict=False):
                        self.wake(key, int(seq) if seq.isdigit() else None)
        finally:
            await connection.disconnect(nowait=True)
