"""An intent notes that a log is about to change in a way that must be filed.

A Redis Cluster cannot write a log and the feed in one go. So the intent is written first, and
removed once the match is filed. If its server dies in between, any other finishes it.
"""

from collections.abc import AsyncIterator
from datetime import datetime
from typing import NamedTuple

from rallylog_server.catalogue.filings import CatalogueRow
from rallylog_server.register import item_of, time_of
from rallylog_server.stores import Store

TERM = "intents"
_PAGE = 200


class Intent(NamedTuple):
    """The log will end with that event. With `seq` 0 it will be pruned."""

    time: datetime
    match: str
    seq: int
    hash: str

    @property
    def item(self) -> str:
        return f"{item_of(self.match, self.time)}:{self.seq}:{self.hash}"

    def is_filed_as(self, row: CatalogueRow | None) -> bool:
        return bool(row and row.summary.hash == self.hash and row.summary.pruned == (not self.seq))

    async def may_have_happened(self, store: Store) -> bool:
        """If so, it has or it never will, since an append names the event that it follows."""
        length = await store.length(self.match)
        return length >= self.seq if self.seq else not length


async def open_intents(store: Store, until: datetime) -> AsyncIterator[list[Intent]]:
    """Gives those that were noted before `until`, some at a time."""
    before = item_of("", until)
    while items := await store.find(TERM, before, _PAGE):
        before = items[-1]
        yield [_read(item) for item in items]
        if len(items) < _PAGE:
            return


def _read(item: str) -> Intent:
    _, match, seq, hash = item.split(":")
    return Intent(time_of(item), match, int(seq), hash)
