"""What the Sentinels say of a primary and its replicas."""

from typing import Any, NamedTuple

from redis.asyncio.sentinel import MasterNotFoundError, Sentinel
from redis.exceptions import RedisError
from redis.utils import str_if_bytes

from rallylog_server.stores.redis.urls import Node, RedisUrl


class Report(NamedTuple):
    primary: Node
    following: int  # replicas that are up and in step with it
    listed: int  # those and the rest, which may be back at any moment
    heir: Node  # the primary, or the replica that this Sentinel has chosen to replace it


class Sentinels:
    def __init__(self, url: RedisUrl) -> None:
        self._service = url.service
        login = {"username": url.sentinel_username, "password": url.sentinel_password, "db": 0}
        self._clients = [url.client_of(node, **login) for node in url.nodes]

    async def ask(self) -> Report:
        await self._put_one_that_knows_first()
        sentinel = self._clients[0]
        replicas = await sentinel.sentinel_slaves(self._service)
        # From the same Sentinel and after the count, which must not be of a later set-up.
        primary: Any = await sentinel.sentinel_get_master_addr_by_name(self._service)
        node = str_if_bytes(primary[0]), primary[1]
        chosen = ((r["ip"], r["port"]) for r in replicas if "promoted" in r["flags"])
        return Report(node, sum(map(_is_following, replicas)), len(replicas), next(chosen, node))

    async def close(self) -> None:
        for client in self._clients:
            await client.aclose()

    async def _put_one_that_knows_first(self) -> None:
        # On a copy: when two searches share redis-py's list, a Sentinel can drop out of it.
        search = Sentinel([])
        search.sentinels = list(self._clients)
        try:
            await search.discover_master(self._service)
        except MasterNotFoundError:  # Its text has each client's settings.
            cause = f"No Sentinel knows a live `{self._service}`. {await self._fault_of_first()}"
            raise MasterNotFoundError(cause.rstrip()) from None
        self._clients = search.sentinels

    async def _fault_of_first(self) -> str:
        """redis-py takes a wrong password or certificate for a Sentinel that knows nothing."""
        try:
            await self._clients[0].ping()
        except (RedisError, OSError) as fault:
            return f"Asking the first failed: {fault}"
        return ""


def _is_following(replica: dict[str, Any]) -> bool:
    """Even if it is `disconnected`: a promotion itself cuts the other Sentinels off from it."""
    return replica["master-link-status"] == "ok" and not replica["is_sdown"]
