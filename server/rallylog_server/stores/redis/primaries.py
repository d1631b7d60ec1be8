"""Which Redis has a key now, and whether it is fit to keep matches."""

from contextlib import suppress
from typing import Any

import structlog
from redis.asyncio import ConnectionPool, Redis
from redis.asyncio.sentinel import MasterNotFoundError, Sentinel
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot
from redis.exceptions import ClusterDownError, RedisError, ResponseError

from rallylog_engine import Unavailable
from rallylog_server.stores.redis.urls import CONNECT_SECONDS, Node, RedisUrl

log = structlog.get_logger()


def slot_of(url: RedisUrl, key: str) -> int:
    """Outside a Cluster all keys share one."""
    return key_slot(key.encode()) if url.kind == "cluster" else 0


async def find_primaries(url: RedisUrl, known: frozenset[Node] = frozenset()) -> list[Node]:
    """By slot. `known` are more nodes to ask, as those in the URL may have left the Cluster."""
    if url.kind == "single":
        return [url.nodes[0]]
    if url.kind == "sentinel":
        return [await _ask_sentinels(url)]
    *others, last = *url.nodes, *(known - set(url.nodes))
    for node in others:
        with suppress(RedisError, OSError):
            return await _ask_cluster(url, node)
    return await _ask_cluster(url, last)


def _client(url: RedisUrl, node: Node, **options: Any) -> Redis:
    options = url.options | {"socket_timeout": CONNECT_SECONDS} | options
    return Redis.from_pool(ConnectionPool(host=node[0], port=node[1], **options))


async def _ask_sentinels(url: RedisUrl) -> Node:
    async with Sentinel([]) as sentinels:
        login = {"username": None, "password": url.sentinel_password, "db": 0}
        sentinels.sentinels = [_client(url, node, **login) for node in url.nodes]
        try:
            primary: Node = await sentinels.discover_master(url.service)
        except MasterNotFoundError:  # Its text has each client's settings.
            raise MasterNotFoundError(f"No Sentinel knows a live `{url.service}`.") from None
        return primary


async def _ask_cluster(url: RedisUrl, node: Node) -> list[Node]:
    owners: dict[int, Node] = {}
    async with _client(url, node) as redis:
        ranges = await redis.execute_command("CLUSTER", "SLOTS")  # type: ignore[no-untyped-call]
    for first, last, (host, port, *_), *_ in ranges:
        owners |= dict.fromkeys(range(first, last + 1), (host.decode() if host else node[0], port))
    if len(owners) < REDIS_CLUSTER_HASH_SLOTS:
        raise ClusterDownError("Some slots have no node.")
    return [owners[slot] for slot in range(REDIS_CLUSTER_HASH_SLOTS)]


async def check_settings(url: RedisUrl) -> None:
    """Raises Unavailable where matches could vanish, and warns where answered taps could."""
    nodes = [await _settings_of(url, node) for node in set(await find_primaries(url))]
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
