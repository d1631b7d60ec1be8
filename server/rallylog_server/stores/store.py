"""What the service needs of a store. A store knows nothing of games or events."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Protocol

from rallylog_engine.events import Entry

# Called with a match id and the seq that its log has reached, or None for "it may have changed".
Wake = Callable[[str, int | None], None]


class Store(Protocol):
    """Every method raises Unavailable if the store does not answer or will not write."""

    async def append(
        self, match: str, seq: int, last_hash: str, entries: Sequence[Entry], private: bytes = b""
    ) -> bool:
        """Add the entries after event `seq`, all or none, if `last_hash` is the log's last hash.

        True means durable. A new log has `seq` 0 and NO_HASH, and comes with its private record.
        """

    async def read(self, match: str, seq: int, count: int) -> list[Entry]:
        """Up to `count` entries, from `seq` on."""

    async def private(self, match: str) -> bytes | None: ...

    def follow(self, match: str, wake: Wake) -> None:
        """Soon after anyone appends, call `wake`. It may also be called when nothing happened."""

    def unfollow(self, match: str) -> None: ...

    async def index(self, item: str, terms: Sequence[str]) -> None:
        """Make `item` findable under each term."""

    async def find(self, term: str, before: str | None, count: int) -> list[str]:
        """Up to `count` items under a term, in falling order, that sort before `before`."""

    def now(self) -> datetime:
        """The store's time, which every server on it shares."""

    async def delete(self, match: str) -> None:
        """Remove a log and its private record. Its index items stay, and listing skips them."""

    async def close(self) -> None: ...
