"""Wake-ups for followed matches, over one pub/sub channel that all servers share."""

import asyncio
import secrets

from redis.exceptions import NoPermissionError, RedisError

from rallylog_server.logs import log
from rallylog_server.stores.redis.primaries import Link, Primaries
from rallylog_server.stores.store import Wake

# A message is its sender's name, then a log's key and new `seq` for each append of a batch.
CHANNEL = "rallylog:appended"
_RECONNECT_SECONDS = 0.25
_FORBIDDEN_SECONDS = 300
_SUBSCRIBE_SECONDS = 10
_QUIET_SECONDS = 0.5  # the longest that a silent channel keeps it on a replaced primary


async def stop(task: asyncio.Task[None]) -> None:
    # redis-py can swallow a cancellation that coincides with a time-out.
    while not task.done():
        task.cancel()
        await asyncio.wait([task], timeout=0.1)


class Follower:
    """Pub/sub may drop a message, so the service also sweeps its watched matches now and then."""

    def __init__(self, primaries: Primaries) -> None:
        self.name = secrets.token_hex(8).encode()
        self._primaries = primaries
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
        if self._running:
            await stop(self._running)

    async def _run(self) -> None:
        while True:
            try:
                # In a Cluster every node passes on every message.
                node = (await self._primaries.look_up())[0]
                await self._listen(Link(self._primaries, node))
            except NoPermissionError:
                log.warning(
                    "Watchers get other servers' taps seconds late: this Redis user may not use "
                    f"the channel {CHANNEL}.",
                    store=self._primaries.url.name,
                )
                await asyncio.sleep(_FORBIDDEN_SECONDS)
            except (RedisError, OSError):
                pass
            await asyncio.sleep(_RECONNECT_SECONDS)

    async def _listen(self, link: Link) -> None:
        """Returns when the link's Redis has been replaced."""
        try:
            async with asyncio.timeout(_SUBSCRIBE_SECONDS):
                await link.open()
                await link.connection.send_command("SUBSCRIBE", CHANNEL)
                await link.connection.read_response()
            for key in list(self._followed):
                self.wake(key)  # Something may have been appended while nobody listened.
            while not link.is_outdated:
                if published := await link.connection.read_response(timeout=_QUIET_SECONDS):
                    self._pass_on(published[-1])
        finally:
            await link.close()

    def _pass_on(self, message: bytes) -> None:
        if not message.startswith(self.name):
            words = message.split()
            for key, seq in zip(words[1::2], words[2::2], strict=False):
                self.wake(key, int(seq) if seq.isdigit() else None)
