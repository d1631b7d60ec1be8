"""Wake-ups for followed matches, over one pub/sub connection."""

import asyncio
from contextlib import suppress

from redis.asyncio import Redis
from redis.asyncio.client import PubSub
from redis.exceptions import RedisError

from rallylog_server.stores.store import Wake

_RECONNECT_SECONDS = 0.25
_ALWAYS_SUBSCRIBED = "rallylog:following"  # keeps the connection open while no match is followed


class RedisFollower:
    """Pub/sub may drop a message, so the service also sweeps its watched matches now and then."""

    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._followed: dict[bytes, tuple[str, Wake]] = {}
        self._changed = asyncio.Event()
        self._running: asyncio.Task[None] | None = None

    def follow(self, channel: str, match: str, wake: Wake) -> None:
        self._followed[channel.encode()] = match, wake
        self._changed.set()
        self._running = self._running or asyncio.create_task(self._run())

    def unfollow(self, channel: str) -> None:
        self._followed.pop(channel.encode(), None)
        self._changed.set()

    async def close(self) -> None:
        running, self._running = self._running, None
        # redis-py can swallow a cancellation that coincides with a time-out.
        while running and not running.done():
            running.cancel()
            await asyncio.wait([running], timeout=0.1)

    async def _run(self) -> None:
        while True:
            pubsub = self._redis.pubsub()
            try:
                await pubsub.subscribe(_ALWAYS_SUBSCRIBED)
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._keep_subscribed(pubsub))
                    tasks.create_task(self._listen(pubsub))
            except* (RedisError, OSError):
                await asyncio.sleep(_RECONNECT_SECONDS)
            finally:
                with suppress(RedisError, OSError):
                    await pubsub.aclose()

    async def _keep_subscribed(self, pubsub: PubSub) -> None:
        subscribed: set[bytes] = set()
        while self._running:
            self._changed.clear()
            wanted = set(self._followed)
            if new := wanted - subscribed:
                await pubsub.subscribe(*new)
            if old := subscribed - wanted:
                await pubsub.unsubscribe(*old)
            subscribed = wanted
            await self._changed.wait()

    async def _listen(self, pubsub: PubSub) -> None:
        while self._running:
            message = await pubsub.get_message(timeout=None)
            if message and (followed := self._followed.get(message["channel"])):
                match, wake = followed
                # A confirmed subscription wakes too: something may have been appended before it.
                is_seq = message["type"] == "message" and message["data"].isdigit()
                wake(match, int(message["data"]) if is_seq else None)
