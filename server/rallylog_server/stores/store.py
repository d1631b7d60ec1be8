"""What the service needs of a store. A store knows nothing of games or events."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Literal, Protocol

from rallylog_engine import Entry

PAGE = 2_000  # entries in one read, so that a long log holds up no other match
CELLS_AT_ONCE = 1_000

# Beside the logs, a store has two shelves of named cells. An empty cell is the same as none.
Shelf = Literal["catalogue", "feed"]
HEAD = "head"  # the feed's cell that every commit depends on, and changes
FEED = "*feed"  # Follow it as a match, to be woken by every commit.

# Called with a match id and the seq that its log has reached, or None for "it may have changed".
Wake = Callable[[str, int | None], None]
# What `append` gives or raises.
Appended = bool | Exception


def without_password(url: str) -> str:
    return re.sub(r"(?<=//).*@", "***@", re.sub(r"(?<=password=)[^&]*", "***", url))


class Store(Protocol):
    """Every method raises Unavailable if the store does not answer or will not write."""

    async def append(
        self, match: str, seq: int, last_hash: str, entries: Sequence[Entry], private: bytes = b""
    ) -> bool:
        """Add the entries after event `seq`, all or none, if `last_hash` is the log's last hash.

        True means durable. A new log has `seq` 0 and NO_HASH, and comes with its private record.
        It may be of any length. What is added to an existing log is written in one go, so keep
        that to about a slice.
        """

    def append_soon(
        self,
        match: str,
        seq: int,
        last_hash: str,
        entries: Sequence[Entry],
        then: Callable[[Appended], None],
    ) -> None:
        """Append to a log that exists, and call `then`, which must not raise, in a later pass."""

    async def confirm(self, match: str, seq: int, last_hash: str) -> bool:
        """Whether a log that was just read to this event ends there, as durably as after an append.

        With replicas, a read may see what a failover will drop, or come from a replaced primary.
        """

    async def read(self, match: str, seq: int, count: int) -> list[Entry]:
        """Gives up to `count` entries, from `seq` on."""

    async def length(self, match: str) -> int:
        """The seq of the log's last event, or 0 if there is no log."""

    async def private(self, match: str) -> bytes | None: ...

    def follow(self, match: str, wake: Wake) -> None:
        """Call `wake` soon after any append, unless this store gave its caller True for it.

        It may also be called when nothing happened.
        """

    def unfollow(self, match: str) -> None: ...

    async def index(self, item: str, terms: Sequence[str]) -> None:
        """Make `item` findable under each term."""

    async def unindex(self, item: str, terms: Sequence[str]) -> None: ...

    async def find(self, term: str, before: str | None, count: int) -> list[str]:
        """Gives up to `count` items under a term that sort before `before`, highest first."""

    async def find_after(self, term: str, after: str, count: int) -> list[str]:
        """Gives up to `count` items under a term that sort after `after`, lowest first."""

    async def cells(
        self, shelf: Shelf, names: Sequence[str], *, durable: bool = False
    ) -> list[bytes]:
        """Gives up to CELLS_AT_ONCE cells. With `durable`, no failover will take them back."""

    async def commit(
        self, head: bytes, cells: Mapping[Shelf, Mapping[str, bytes]], *, clear: bool = False
    ) -> bool:
        """Write the cells, all or none, if the feed's HEAD is `head`. They must include a new one.

        With `clear`, the catalogue is emptied first.
        """

    def now(self) -> datetime:
        """The store's time, which every server on it shares."""

    async def delete(self, match: str, seq: int, last_hash: str, marker: bytes = b"") -> bool:
        """Remove a log if it still ends with that event. `marker` replaces its private record."""

    async def count_stored(self, day: str, amounts: Mapping[str, int]) -> dict[str, int]:
        """Add bytes to each account's counter for a day such as "2026-12-26", and give the totals.

        All servers share the counters. Those of earlier days vanish by themselves.
        """

    async def size(self) -> int | None:
        """The bytes that the store holds now, or None if it does not tell."""

    async def try_writing(self) -> None:
        """Write something of no meaning, to learn whether the store takes writes."""

    async def close(self) -> None: ...


async def ends_at(store: Store, match: str, seq: int, last_hash: str) -> bool:
    """Whether that is the stored log's last event."""
    return [entry.hash for entry in await store.read(match, seq, 2)] == [last_hash]


async def read_to_end(store: Store, match: str, seq: int) -> list[Entry]:
    entries: list[Entry] = []
    while True:
        page = await store.read(match, seq + len(entries), PAGE)
        entries += page
        if len(page) < PAGE:
            return entries
