"""Where logs are kept."""

import os
from pathlib import Path

from rallylog_engine import Reason, Refusal, Unavailable
from rallylog_engine.toolkit import quoted
from rallylog_server.stores.store import Store as Store
from rallylog_server.stores.store import without_password as without_password

__all__: list[str] = []


async def open_store(url: str, *, create: bool = True) -> Store:
    """Raises Unavailable if the store cannot be reached. There is no fall-back."""
    # Each store is imported only when asked for: redis-py alone takes longer than a whole tap.
    scheme, _, rest = url.partition("://")
    if scheme == "sqlite" and rest.startswith("/") and rest.strip("/") not in ("", ":memory:"):
        from rallylog_server.stores.sqlite_store import SqliteStore

        return SqliteStore(_sqlite_path(rest[1:], create))
    if scheme.partition("+")[0] in ("redis", "rediss"):
        return await _open_redis(url)
    raise Refusal(
        Reason.BAD_REQUEST,
        "A store is redis://HOST:PORT, rediss://HOST:PORT or sqlite:///PATH, "
        f"not {quoted(without_password(url), 80)}.",
    )


def _sqlite_path(text: str, create: bool) -> Path:
    path = Path(os.path.expanduser(text))  # noqa: PTH111 (pathlib's raises for an unknown user)
    if not path.parent.is_dir():
        hint = (
            "" if path.is_absolute() else f" An absolute path has four slashes: sqlite:////{path}"
        )
        raise Unavailable(
            f"The SQLite store's folder {path.absolute().parent} does not exist.{hint}"
        )
    if not (create or path.exists()):
        raise Unavailable(f"The SQLite store {path.absolute()} does not exist.")
    return path


async def _open_redis(url: str) -> Store:
    from rallylog_server.stores.redis.store import RedisStore

    store = RedisStore(url)
    try:
        await store.start()
    except BaseException:
        await store.close()
        raise
    return store
