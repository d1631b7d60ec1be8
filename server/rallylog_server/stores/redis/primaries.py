"""Which Redis has a key now, and connections that leave one that has been replaced.

How this works. A primary that has been replaced may keep its connections and answer from the past.
So all of a store's connections are `Link`s, which share one `Primaries`. When that learns that a
node is not the primary it was, it counts a departure from the node. That outdates every link that
was opened to it before, and a link's owner closes an outdated link before using it again.

It learns so from a refusal that any link gets. A server that only reads gets none, so it also keeps
asking the Sentinels, the Cluster, or the one address (see address.py).
"""

import asyncio
from collections import Counter
from contextlib import suppress

from redis.crc import key_slot
from redis.exceptions import RedisError

from rallylog_server.stores.redis.address import Address
from rallylog_server.stores.redis.cluster import Cluster
from rallylog_server.stores.redis.sentinels import Report, Sentinels
from rallylog_server.stores.redis.urls import Node, RedisUrl

_SECONDS_BETWEEN_LOOKS = {"sentinel": 0.25, "single": 1, "cluster": 5}


def slot_of(url: RedisUrl, key: str) -> int:
    """Outside a Cluster all keys share one."""
    return key_slot(key.encode()) if url.kind == "cluster" else 0


class Primaries:
    """Shared by all of a store's connections, so that none reads from before another's write."""

    def __init__(self, url: RedisUrl) -> None:
        self.url = url
        self.replicas = url.replicas  # that a write must reach
        self.departures = Counter[Node]()
        self._by_slot: list[Node] = []
        self._last_found: set[Node] = set()
        self._address = Address(url) if url.kind == "single" else None
        self._cluster = Cluster(url) if url.kind == "cluster" else None
        self._sentinels = Sentinels(url) if url.kind == "sentinel" else None
        self._listed_replicas = 0

    async def by_slot(self) -> list[Node]:
        return self._by_slot or await self.look_up()

    def forget(self) -> None:
        self._by_slot = []

    def leave(self, node: Node) -> None:
        """Outdates the links to a node that has said that it cannot act as a primary."""
        self.departures[node] += 1
        self.forget()
        if self._cluster:
            self._cluster.ask_last(node)

    async def look_up(self) -> list[Node]:
        if self._cluster:
            self._found(await self._cluster.ask())
        elif self._sentinels:
            self._go_by(await self._sentinels.ask())
        else:
            self._found([self.url.nodes[0]])
        return self._by_slot

    async def check_address(self) -> None:
        if self._address and await self._address.has_moved():
            self.departures[self.url.nodes[0]] += 1

    async def keep_current(self) -> None:
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS[self.url.kind])
            await self.check_address()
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
        for source in (self._address, self._cluster, self._sentinels):
            if source:
                await source.close()

    def _found(self, by_slot: list[Node]) -> None:
        nodes = set(by_slot)
        self.departures.update(self._last_found - nodes)
        self._by_slot, self._last_found = by_slot, nodes

    def _go_by(self, report: Report) -> None:
        self._found([report.primary])
        if self.url.replicas:
            # All, even one that is never promoted: while a planned failover promotes a replica,
            # the others still confirm the old primary's writes, and then drop them.
            self.replicas = max(self.url.replicas, report.following)
            self._listed_replicas = report.listed


class Link:
    """A connection to a primary, which can be opened again after it was closed."""

    def __init__(self, primaries: Primaries, node: Node) -> None:
        self.connection = primaries.url.connection_to(node)
        self._primaries = primaries
        self._node = node
        self._departures_at_opening = 0

    @property
    def is_outdated(self) -> bool:
        return self._primaries.departures[self._node] != self._departures_at_opening

    async def open(self) -> None:
        self._departures_at_opening = self._primaries.departures[self._node]
        await self.connection.connect()  # type: ignore[no-untyped-call]
        # If this link has reached a new primary, the others must not go on reading from the old.
        await self._primaries.check_address()

    async def close(self) -> None:
        await self.connection.disconnect(nowait=True)
