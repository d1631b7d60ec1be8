"""Which Redis has a key now, and whether it is fit to keep matches."""

import asyncio
from contextlib import suppress
from typing import Any

from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot
from redis.exceptions import ClusterDownError, RedisError, ResponseError

from rallylog_engine import Unavailable
from rallylog_server.logs import log
from rallylog_server.stores.redis.sentinels import Report, Sentinels
from rallylog_server.stores.redis.urls import Node, RedisUrl

_SENTINEL_SECONDS = 0.25


def slot_of(url: RedisUrl, key: str) -> int:
    """Outside a Cluster all keys share one."""
    return key_slot(key.encode()) if url.kind == "cluster" else 0


class Primaries:
    """Shared by all of a store's connections, so that none reads from before another's write."""

    def __init__(self, url: RedisUrl) -> None:
        self.url = url
        self.replicas = url.replicas  # that a write must reach
        self._by_slot: list[Node] = []
        self._known = dict.fromkeys(url.nodes)  # those in the URL may leave the Cluster
        self._sentinels = Sentinels(url) if url.kind == "sentinel" else None
        self._listed_replicas = 0

    async def by_slot(self) -> list[Node]:
        return self._by_slot or await self.look_up()

    def forget(self) -> None:
        self._by_slot = []

    async def look_up(self) -> list[Node]:
        if self.url.kind == "cluster":
            self._by_slot = await self._ask_any_node()
            self._known |= dict.fromkeys(set(self._by_slot))
        elif self._sentinels:
            self._go_by(await self._sentinels.ask())
        else:
            self._by_slot = [self.url.nodes[0]]
        return self._by_slot

    async def keep_current(self) -> None:
        """After a planned failover the old primary answers for seconds more, from the past."""
        while self._sentinels:
            await asyncio.sleep(_SENTINEL_SECONDS)
            with suppress(RedisError, OSError):
                await self.look_up()

    async def will_keep(self, node: Node, copies: int) -> bool:
        """Whether a write that `node` has just taken has enough copies to outlast a failover."""
        if not self._sentinels or copies >= self._listed_replicas:
            return True
        # A replica that was away at the last look may be back by now, and a failover under way.
        self._go_by(report := await self._sentinels.ask())
        return node == report.primary == report.heir and copies >= self.replicas

    async def close(self) -> None:
        if self._sentinels:
            await self._sentinels.close()

    async def _ask_any_node(self) -> list[Node]:
        *others, last = self._known
        for node in others:
            with suppress(RedisError, OSError):
                return await _ask_cluster(self.url, node)
        return await _ask_cluster(self.url, last)

    def _go_by(self, report: Report) -> None:
        self._by_slot = [report.primary]
        if self.url.replicas:
            # All, even one that is never promoted: while a planned failover promotes a replica,
            # the others still confirm the old primary's writes, and then drop them.
            self.replicas = max(self.url.replicas, report.following)
            self._listed_replicas = report.listed


async def _ask_cluster(url: RedisUrl, node: Node) -> list[Node]:
    owners: dict[int, Node] = {}
    async with url.client_of(node) as redis:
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
    async with url.client_of(node) as redis:
        # Hosted Redis may forbid CONFIG, and sometimes INFO.
        with suppress(ResponseError):
            settings |= await redis.info()
        with suppress(ResponseError):
            settings |= await redis.config_get("appendfsync")
    return settings
