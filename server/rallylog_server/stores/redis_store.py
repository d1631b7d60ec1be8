"""Logs in Redis: one stream a match, one entry an event, with the `seq` as its id."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import structlog
from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError, ResponseError

from rallylog_engine import DamagedLog, Unavailable
from rallylog_engine.events import NO_HASH, Entry
from rallylog_server.stores.batching import Batcher
from rallylog_server.stores.redis_follower import RedisFollower
from rallylog_server.stores.store import Wake

log = structlog.get_logger()

_CONNECT_SECONDS = 2
_ANSWER_SECONDS = 10
_CLOCK_SECONDS = 30

# A script does not roll back, so it checks before its first write. XADD's own id is no check:
# it accepts gaps. KEYS: log, private record. ARGV: seq, last hash, private, then data, hash, ...
_APPEND = f"""
local last = redis.call('XREVRANGE', KEYS[1], '+', '-', 'COUNT', 1)[1]
if (last and last[1] or '0-0') ~= ARGV[1] .. '-0' then return 0 end
if (last and last[2][4] or '{NO_HASH}') ~= ARGV[2] then return 0 end
if not last then redis.call('SET', KEYS[2], ARGV[3]) end
local seq = tonumber(ARGV[1])
for i = 4, #ARGV, 2 do
  seq = seq + 1
  redis.call('XADD', KEYS[1], seq .. '-0', 'event', ARGV[i], 'hash', ARGV[i + 1])
end
redis.call('PUBLISH', KEYS[1], seq)
return 1
""".encode()

_Command = tuple[Any, ...]


def _log_key(match: str) -> str:
    """The braces put a match's keys in one Cluster slot. Its channel has the same name."""
    return f"rallylog:{{{match}}}:log"


def _private_key(match: str) -> str:
    return f"rallylog:{{{match}}}:private"


def _index_key(term: str) -> str:
    return f"rallylog:index:{term}"


class RedisStore:
    def __init__(self, url: str, name: str) -> None:
        """`name` is the URL without its password. Call `start` next."""
        self._name = name
        # No retries: after a lost reply one would report a false conflict. Clients resend instead.
        self._redis = Redis.from_url(
            url,
            protocol=2,
            retry=Retry(NoBackoff(), 0),
            socket_connect_timeout=_CONNECT_SECONDS,
            socket_timeout=_ANSWER_SECONDS,
            socket_keepalive=True,
        )
        # Connects to nothing, but raises now for an unknown option in the URL.
        pool = self._redis.connection_pool
        pool.connection_class(**pool.connection_kwargs)
        # Apart, so that a read never waits behind a disk sync's worth of queued writes.
        self._write = Batcher(self._pipeline)
        self._read = Batcher(self._pipeline)
        self._follower = RedisFollower(self._redis)
        self._clock_offset = 0.0
        self._clock_keeper: asyncio.Task[None] | None = None

    async def start(self) -> None:
        await self._set_clock()
        await self._check_settings()
        self._clock_keeper = asyncio.create_task(self._keep_clock())

    async def append(
        self, match: str, seq: int, last_hash: str, entries: Sequence[Entry], private: bytes = b""
    ) -> bool:
        keys = _log_key(match), _private_key(match)
        values = [value for entry in entries for value in entry]
        command = ("EVAL", _APPEND, 2, *keys, seq, last_hash, private, *values)
        return bool(await self._write.submit(command))

    async def read(self, match: str, seq: int, count: int) -> list[Entry]:
        rows = await self._read.submit(("XRANGE", _log_key(match), seq, "+", "COUNT", count))
        return [
            Entry(fields.get(b"event", b""), fields.get(b"hash", b"").decode(errors="replace"))
            for _, fields in rows
        ]

    async def private(self, match: str) -> bytes | None:
        record: bytes | None = await self._read.submit(("GET", _private_key(match)))
        return record

    def follow(self, match: str, wake: Wake) -> None:
        self._follower.follow(_log_key(match), match, wake)

    def unfollow(self, match: str) -> None:
        self._follower.unfollow(_log_key(match))

    async def index(self, item: str, terms: Sequence[str]) -> None:
        await asyncio.gather(*(self._write.submit(("ZADD", _index_key(t), 0, item)) for t in terms))

    async def find(self, term: str, before: str | None, count: int) -> list[str]:
        top = "+" if before is None else f"({before}"
        command = ("ZREVRANGEBYLEX", _index_key(term), top, "-", "LIMIT", 0, count)
        return [item.decode() for item in await self._read.submit(command)]

    def now(self) -> datetime:
        """Without a round trip: an event's time is hashed, so it is needed before the append."""
        return datetime.fromtimestamp(time.monotonic() + self._clock_offset, UTC)

    async def delete(self, match: str) -> None:
        await self._write.submit(("DEL", _log_key(match), _private_key(match)))

    async def close(self) -> None:
        if self._clock_keeper:
            self._clock_keeper.cancel()
        await self._follower.close()
        await self._write.finish()
        await self._read.finish()
        await self._redis.aclose()

    async def _pipeline(self, commands: list[_Command]) -> list[object]:
        pipeline = self._redis.pipeline(transaction=False)
        for command in commands:
            pipeline.execute_command(*command)
        try:
            answers = await pipeline.execute(raise_on_error=False)
        except (RedisError, OSError) as error:
            raise Unavailable(f"Redis at {self._name} cannot be reached: {error}") from error
        return [self._refusal(a) if isinstance(a, RedisError) else a for a in answers]

    def _refusal(self, error: RedisError) -> Exception:
        if "WRONGTYPE" in str(error):
            return DamagedLog(1, "One of its Redis keys holds a value of another type.")
        return Unavailable(f"Redis at {self._name} refuses: {error}")

    async def _set_clock(self) -> None:
        before = time.monotonic()
        seconds, microseconds = await self._read.submit(("TIME",))
        self._clock_offset = seconds + microseconds / 1e6 - (before + time.monotonic()) / 2

    async def _keep_clock(self) -> None:
        while True:
            await asyncio.sleep(_CLOCK_SECONDS)
            with suppress(Unavailable):
                await self._set_clock()

    async def _check_settings(self) -> None:
        settings: dict[Any, Any] = {}
        try:
            # Hosted Redis may forbid CONFIG, and sometimes INFO.
            with suppress(ResponseError):
                settings |= await self._redis.info()
            with suppress(ResponseError):
                settings |= await self._redis.config_get("appendfsync")
        except (RedisError, OSError) as error:
            raise Unavailable(f"Redis at {self._name} cannot be reached: {error}") from error
        if (policy := settings.get("maxmemory_policy", "")).startswith("allkeys"):
            raise Unavailable(
                f"Redis at {self._name} has `maxmemory-policy {policy}`, which deletes whole "
                "matches when memory is short. Set it to `noeviction`."
            )
        if not settings.get("aof_enabled") or settings.get("appendfsync") != "always":
            log.warning(
                "Answered taps may be lost if Redis or its machine crashes: it does not report "
                "`appendonly yes` and `appendfsync always`.",
                store=self._name,
            )
