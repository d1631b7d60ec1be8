"""What the nodes of a Cluster say of who has each slot."""

from contextlib import suppress

from redis.asyncio import Redis
from redis.crc import REDIS_CLUSTER_HASH_SLOTS
from redis.exceptions import ClusterDownError, RedisError
from redis.utils import str_if_bytes

from rallylog_server.stores.redis.urls import Node, RedisUrl


def node_named(host: bytes | str | None, port: int, named_by: Node) -> Node:
    """In a redirect or a list of slots, an empty or null host is that of the node that gave it."""
    return str_if_bytes(host) if host else named_by[0], port


class Cluster:
    def __init__(self, url: RedisUrl) -> None:
        self._url = url
        self._known = list(url.nodes)  # and those met later: these may leave the Cluster
        self._clients: dict[Node, Redis] = {}

    async def ask(self) -> list[Node]:
        """Gives each slot's primary, by the word of the first node that answers."""
        *others, last = self._known
        for node in others:
            with suppress(RedisError, OSError):
                return await self._ask(node)
            self.ask_last(node)
        return await self._ask(last)

    def ask_last(self, node: Node) -> None:
        """A node that is cut off from the rest goes on naming itself as its slots' primary."""
        self._known.sort(key=lambda each: each == node)

    async def close(self) -> None:
        for client in self._clients.values():
            await client.aclose()

    async def _ask(self, node: Node) -> list[Node]:
        if node not in self._clients:
            self._clients[node] = self._url.client_of(node)
        redis = self._clients[node]
        ranges = await redis.execute_command("CLUSTER", "SLOTS")  # type: ignore[no-untyped-call]
        owners: dict[int, Node] = {}
        for first, last, (host, port, *_), *_ in ranges:
            owners |= dict.fromkeys(range(first, last + 1), node_named(host, port, node))
        if len(owners) < REDIS_CLUSTER_HASH_SLOTS:
            raise ClusterDownError("Some slots have no node.")
        self._known += set(owners.values()).difference(self._known)
        return [owners[slot] for slot in range(REDIS_CLUSTER_HASH_SLOTS)]
