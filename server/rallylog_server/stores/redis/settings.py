"""Whether a Redis is fit to keep matches, by what it says of itself at the start."""

from contextlib import suppress
from typing import Any, NamedTuple

from redis.exceptions import ResponseError
from redis.utils import str_if_bytes

from rallylog_engine import Unavailable
from rallylog_server.logs import log
from rallylog_server.stores.redis.primaries import Primaries
from rallylog_server.stores.redis.urls import Node, RedisUrl


class _Settings(NamedTuple):
    """A setting is None if Redis will not tell it."""

    mode: str | None  # standalone, cluster or sentinel
    eviction: str | None
    replicas: int | None
    is_known_durable: bool


async def check_settings(primaries: Primaries) -> None:
    """Raises Unavailable where matches could vanish, and warns where answered taps could."""
    url = primaries.url
    nodes = [await _settings_of(url, node) for node in set(await primaries.by_slot())]
    for settings in nodes:
        _refuse_if_unfit(url, settings)
    for warning in _warnings(url, nodes):
        log.warning(warning, store=url.name)


def _refuse_if_unfit(url: RedisUrl, settings: _Settings) -> None:
    if settings.eviction and settings.eviction.startswith("allkeys"):
        raise Unavailable(
            f"Redis at {url.name} has `maxmemory-policy {settings.eviction}`, which deletes whole "
            "matches when memory is short. Set it to `noeviction`."
        )
    if url.kind == "single" and (mode := settings.mode) in ("cluster", "sentinel"):
        raise Unavailable(f"Redis at {url.name} is a {mode}. Begin its URL redis+{mode}://.")


def _warnings(url: RedisUrl, nodes: list[_Settings]) -> list[str]:
    warnings = []
    if any(each.eviction is None for each in nodes):
        warnings.append(
            "WHOLE MATCHES MAY BE DELETED: Redis's eviction policy could not be checked, since "
            "INFO does not give it. Allow this user `+info`, or see to it yourself that "
            "`maxmemory-policy` is `noeviction`."
        )
    if url.kind == "single" and nodes[0].mode is None:
        warnings.append(
            "Whether this Redis is one node of a Cluster could not be checked, since neither HELLO "
            "nor INFO says. If it is, begin its URL redis+cluster://."
        )
    if not all(each.is_known_durable for each in nodes):
        warnings.append(
            "Answered taps may be lost if Redis or its machine crashes: it does not report "
            "`appendonly yes` and `appendfsync always`."
        )
    if not url.replicas and any(each.replicas for each in nodes):
        warnings.append(
            "Answered taps may be lost in a failover. Add `?replicas=1` to the store's URL."
        )
    elif not url.replicas and any(each.replicas is None for each in nodes):
        warnings.append(
            "Whether Redis has replicas could not be checked, since INFO does not say. If it has, "
            "add `?replicas=1` to the store's URL, or a failover may lose answered taps."
        )
    return warnings


async def _settings_of(url: RedisUrl, node: Node) -> _Settings:
    """Hosted Redis may forbid CONFIG and INFO, so a setting is sought wherever it is told."""
    hello: dict[Any, Any] = {}
    info: dict[Any, Any] = {}
    config: dict[Any, Any] = {}
    async with url.client_of(node) as redis:
        with suppress(ResponseError):
            words = await redis.execute_command("HELLO", 2)  # type: ignore[no-untyped-call]
            hello = dict(zip(words[::2], map(str_if_bytes, words[1::2]), strict=True))
        with suppress(ResponseError):
            info = await redis.info()
        with suppress(ResponseError):
            for pattern in ("append*", "maxmemory-policy"):  # Redis 6 takes one at a time.
                config |= await redis.config_get(pattern)
    return _Settings(
        # Valkey's INFO has `server_mode` in place of `redis_mode`.
        mode=hello.get(b"mode") or info.get("redis_mode") or info.get("server_mode"),
        eviction=info.get("maxmemory_policy") or config.get("maxmemory-policy"),
        replicas=info.get("connected_slaves"),
        is_known_durable=(config.get("appendonly"), config.get("appendfsync")) == ("yes", "always"),
    )
