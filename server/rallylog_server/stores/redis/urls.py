"""A store's URL, read into what redis-py needs."""

import re
from typing import Any, Literal, cast

from msgspec import Struct
from redis.asyncio import ConnectionPool, Redis
from redis.asyncio.connection import Connection, parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import quoted
from rallylog_server.stores.store import without_password

Node = tuple[str, int]

_CONNECT_SECONDS = 2
_SENTINEL_PORT = 26379
_URL = re.compile(
    r"(?P<scheme>rediss?)(?:\+(?P<kind>sentinel|cluster))?://(?P<user>[^?#]*@)?"
    r"(?P<nodes>[^/?#]*)(?P<path>/[^?#]*)?(?P<query>\?\w+=[^#]*)?"
)


class RedisUrl(Struct, frozen=True):
    name: str  # the URL without its passwords
    kind: Literal["single", "sentinel", "cluster"]
    nodes: tuple[Node, ...]  # the Redis itself, its Sentinels, or some of the Cluster
    service: str  # what the Sentinels call it
    replicas: int  # how many must have a write before it counts
    options: dict[str, Any]  # for a ConnectionPool
    sentinel_username: str | None
    sentinel_password: str | None

    @classmethod
    def parse(cls, url: str) -> "RedisUrl":
        try:
            return cls._parse(url)
        except (ValueError, TypeError, RedisError):  # Its text may quote the password.
            raise Refusal(
                Reason.BAD_REQUEST,
                f"{quoted(without_password(url), 80)} is not a Redis URL such as "
                "redis://HOST:PORT/DB, redis+sentinel://HOST:PORT,HOST:PORT/NAME or "
                "redis+cluster://HOST:PORT,HOST:PORT. Percent-encode any / ? # or & in a password.",
            ) from None

    @classmethod
    def _parse(cls, url: str) -> "RedisUrl":
        if not (found := _URL.fullmatch(url)):
            raise ValueError
        kind, path, service = found["kind"] or "single", (found["path"] or "").strip("/"), ""
        if kind == "sentinel":
            service, _, path = path.partition("/")
        login, query = f"{found['scheme']}://{found['user'] or ''}", found["query"] or ""
        urls = (f"{login}{node}/{path}{query}" for node in found["nodes"].split(","))
        each: list[dict[str, Any]] = [dict(parse_url(one)) for one in urls]
        port = _SENTINEL_PORT if service else 6379
        nodes = tuple((one.pop("host", "localhost"), one.pop("port", port)) for one in each)
        # No retries: after a lost reply one would report a false conflict. Clients resend instead.
        options = {"socket_connect_timeout": _CONNECT_SECONDS, "socket_keepalive": True, **each[0]}
        options |= {"protocol": 2, "retry": Retry(NoBackoff(), 0), "socket_timeout": None}
        options |= {"driver_info": None}  # or it sends CLIENT SETINFO, which an ACL may refuse
        replicas = int(options.pop("replicas", 1 if service else 0))
        username = options.pop("sentinel_username", None)
        password = options.pop("sentinel_password", None)
        if (
            replicas < 0
            or int(path or 0) < 0
            or (kind == "sentinel" and not service)
            or (kind == "single" and len(nodes) > 1)
        ):
            raise ValueError
        name = without_password(url)
        parsed = cls(name, cast(Any, kind), nodes, service, replicas, options, username, password)
        parsed.connection_to(nodes[0])  # Connects to nothing, but raises for an unknown option.
        return parsed

    def connection_to(self, node: Node) -> Connection:
        options: dict[str, Any] = self.options | _where(node)
        connection: Connection = options.pop("connection_class", Connection)(**options)
        return connection

    def client_of(self, node: Node, **options: Any) -> Redis:
        """Gives a plain client, for short questions about the set-up."""
        options = self.options | {"socket_timeout": _CONNECT_SECONDS} | options
        return Redis.from_pool(ConnectionPool(**options | _where(node)))


def _where(node: Node) -> dict[str, Any]:
    host, port = node
    if host == "?":  # Unlike an empty host, this does not mean that of the node that named it.
        raise RedisError(
            f"The Cluster goes by host names, and its node on port {port} has none. "
            "Set `cluster-announce-hostname` there."
        )
    return {"host": host, "port": port}
