"""Which Redis has a key now, and whether it is fit to keep matches."""

import asyncio
from contextlib import suppress
from typing import Any

import structlog
from redis.asyncio import ConnectionPool, Redis
from redis.asyncio.sentinel import MasterNotFoundError, Sentinel
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot
from redis.exceptions import ClusterDownError, RedisError, ResponseError
from redis.utils import str_if_bytes

from rallylog_engine import Unavailable
from rallylog_server.stores.redis.urls import CONNECT_SECONDS, Node, RedisUrl

log = structlog.get_logger()

_SENTINEL_SECONDS = 0.25


def slot_of(url: RedisUrl, key: str) -> int:
    """Outside a Cluster all keys share one."""
    return key_slot(key.encode()) if url.kind == "cluster" else 0


def _client(url: RedisUrl, node: Node, **options: Any) -> Redis:
    options = url.options | {"socket_timeout": CONNECT_SECONDS} | options
    return Redis.from_pool(ConnectionPool(host=node[0], port=node[1], **options))


class Primaries:
    """Shared by all of a store's connections, so that none reads from before another's write."""

    def __init__(self, url: RedisUrl) -> None:
        self.url = url
        self.replicas = url.replicas  # that a write must reach
        self._by_slot: list[Node] = []
        self._known = dict.fromkeys(url.nodes)  # those in the URL may leave the Cluster
        self._sentinels = Sentinel([])
        if url.kind == "sentinel":
            login = {"username": None, "password": url.sentinel_password, "db": 0}
            self._sentinels.sentinels = [_client(url, node, **login) for node in url.nodes]

    async def by_slot(self) -> list[Node]:
        return self._by_slot or await self.look_up()

    def forget(self) -> None:
        self._by_slot = []

    async def look_up(self) -> list[Node]:
        if self.url.kind == "cluster":
            self._by_slot = await self._ask_any_node()
            self._known |= dict.fromkeys(set(self._by_slot))
        elif self.url.kind == "sentinel":
            self._by_slot = [await self._ask_sentinels()]
        else:
            self._by_slot = [self.url.nodes[0]]
        return self._by_slot

    async def keep_current(self) -> None:
        """After a planned failover the old primary answers for seconds more, from the past."""
        while self.url.kind == "sentinel":
            await asyncio.sleep(_SENTINEL_SECONDS)
            with suppress(RedisError, OSError):
                await self.look_up()

    async def close(self) -> None:
        await self._sentinels.aclose()

    async def _ask_any_node(self) -> list[Node]:
        *others, last = self._known
        for node in others:
            with suppress(RedisError, OSError):
                return await _ask_cluster(self.url, node)
        return await _ask_cluster(self.url, last)

    async def _ask_sentinels(self) -> Node:
        service = self.url.service
        try:
            await self._sentinels.discover_master(service)  # puts one that answers first
        except MasterNotFoundError:  # Its text has each client's settings.
            cause = f"No Sentinel knows a live `{service}`. {await self._fault_of_first_sentinel()}"
            raise MasterNotFoundError(cause.rstrip()) from None
        sentinel = self._sentinels.sentinels[0]
        replicas = await sentinel.sentinel_slaves(service)
        # From the same Sentinel and after the count, which must not be of a later set-up.
        primary: Any = await sentinel.sentinel_get_master_addr_by_name(service)
        # Each that could be promoted. One would not do: while a planned failover promotes a
        # replica, the others still confirm the old primary's writes, and then drop them.
        fit = sum(map(_could_be_promoted, replicas))
        self.replicas = max(self.url.replicas, fit) if self.url.replicas else 0
        return str_if_bytes(primary[0]), primary[1]

    async def _fault_of_first_sentinel(self) -> str:
        """redis-py takes a wrong password or certificate for a Sentinel that knows nothing."""
        try:
            await self._sentinels.sentinels[0].ping()
        except (RedisError, OSError) as fault:
            return f"Asking the first failed: {fault}"
        return ""


def _could_be_promoted(replica: dict[str, Any]) -> bool:
    """Even if it is `disconnected`: a promotion itself cuts the other Sentinels off from it."""
    follows = replica["master-link-status"] == "ok" and replica["slave-priority"] != 0
    return follows and not replica["is_sdown"]


async def _ask_cluster(url: RedisUrl, node: Node) -> list[Node]:
    owners: dict[int, Node] = {}
    async with _client(url, node) as redis:
        ranges = await redis.execute_command("CLUSTER", "SLOTS")  # type: ignore[no-untyped-call]
    for first, last, (host, port, *_), *_ in ranges:
        owners |= dict.fromkeys(range(first, last + 1), (host.decode() if host else node[0], port))
    if len(owners) < REDIS_CLUSTER_HASH_SLOTS:
        raise ClusterDownError("Some slots have no node.")
    return [owners[slot] for slot in range(REDIS_CLUSTER_HASH_SLOTS)]


async def check_settings(primaries: Primaries) -> None:
    """Raises Unavailable where matches could vanish, and warns where answered taps could."""
    url = primaries.url
    nodes = [await _settings_of(url, node) for node in set(await primaries.by_slot())]
    for settings in nodes:
        if (policy := settings.get("maxmemory_policy", "")).startswith("allkeys"):
            raise Unavailable(
                f"Redis at {url.name} has `maxmemory-policy {policy}`, which deletes whole "
                "matches when memory is short. Set it to `noeviction`."
            )
        if settings.get("redis_mode", "standalone") != "standalone" and url.kind == "single":
            mode = settings["redis_mode"]
            raise Unavailable(f"Redis at {url.name} is a {mode}. Begin its URL redis+{mode}://.")
    if not all(each.get("aof_enabled") and each.get("appendfsync") == "always" for each in nodes):
        log.warning(
            "Answered taps may be lost if Redis or its machine crashes: it does not report "
            "`appendonly yes` and `appendfsync always`.",
            store=url.name,
        )
    if not url.replicas and any(each.get("connected_slaves") for each in nodes):
        log.warning(
            "Answered taps may be lost in a failover. Add `?replicas=1` to the store's URL.",
            store=url.name,
        )


async def _settings_of(url: RedisUrl, node: Node) -> dict[Any, Any]:
    settings: dict[Any, Any] = {}
    async with _client(url, node) as redis:
        # Hosted Redis may forbid CONFIG, and sometimes INFO.
        with suppress(ResponseError):
            settings |= await redis.info()
        with suppress(ResponseError):
            settings |= await redis.config_get("appendfsync")
    return settings
