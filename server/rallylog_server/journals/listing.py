"""Finding journals: all of them, those of a kind, and those of a member.

How this works. Before an append, the journal is entered in the store's register under each new
member, so none is ever missed. The item names the append's first `seq`. Once the journal has that
event and the player is no member, the append has failed or the player has left, and a listing
removes the item. Whoever joins again gets another item, so a removal never undoes a join.

What a listing shows is a row in the catalogue. A row counts only while its hash is the journal's
last. Otherwise the listing reads the journal and keeps a new row, so an append never writes one.
"""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import suppress
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct

from rallylog_engine import Reason, Refusal, Unavailable
from rallylog_replay.toolkit import Journal, JournalKind
from rallylog_server.catalogue.cells import Cells, journal_cell
from rallylog_server.catalogue.clerk import Clerk, all_of
from rallylog_server.register import id_of, ids_under, item_of
from rallylog_server.stores.store import Store, ends_at

EVERY_JOURNAL = "journals"
MOST_LISTED = 100

Read = Callable[[str], Awaitable[Journal[Any]]]


class JournalRow(Struct, frozen=True):
    """A journal in a listing. `summary` is its kind's."""

    id: str
    seq: int
    hash: str
    creator: str
    created: datetime
    changed: datetime
    members: frozenset[str]
    summary: dict[str, Any]

    @classmethod
    def of(cls, journal: Journal[Any]) -> "JournalRow":
        kind, first, last = journal.kind, journal.events[0], journal.events[-1]
        members, summary = frozenset(kind.members(journal.state)), kind.summary(journal.state)
        return cls(
            journal.id, last.seq, last.hash, first.player, first.time, last.time, members, summary
        )


class JournalPage(Struct, frozen=True):
    """The newest journal comes first. `next` is the next page's cursor, or empty at the end."""

    rows: list[JournalRow]
    next: str


async def register(store: Store, journal: Journal[Any], seq: int, members: Iterable[str]) -> None:
    """Call it before an append whose first event is `seq`, with the members that it brings."""
    terms = [_term(journal.kind, member) for member in members]
    if seq == 1:
        terms += EVERY_JOURNAL, _term(journal.kind, "")
    if terms:
        await store.index(f"{item_of(journal.id, journal.events[0].time)}:{seq}", terms)


async def register_where_missing(store: Store, journal: Journal[Any]) -> None:
    start = f"{item_of(journal.id, journal.events[0].time)}:"
    for member in ("", *journal.kind.members(journal.state)):
        term = _term(journal.kind, member)
        if not any(item.startswith(start) for item in await store.find_after(term, start, 1)):
            await store.index(f"{start}{journal.seq}", [term])


def journal_ids(store: Store) -> AsyncIterator[str]:
    """Gives each journal's id once, newest first. Some may have no log."""
    return ids_under(store, EVERY_JOURNAL)


async def keep_rows(clerk: Clerk, rows: Iterable[JournalRow]) -> None:
    if cells := {journal_cell(row.id): msgspec.json.encode(row) for row in rows}:
        await clerk.keep_cells(cells)


async def page_of(
    clerk: Clerk, read: Read, kind: JournalKind[Any], member: str, cursor: str, size: int
) -> JournalPage:
    store, term = clerk.store, _term(kind, member)
    listed: dict[str, JournalRow] = {}
    while True:
        wanted = size - len(listed)
        found = await store.find(term, cursor or None, wanted + 1)
        items = found[:wanted]
        rows = await _current_rows(clerk, read, list(dict.fromkeys(map(id_of, items))))
        for item in items:
            # The cursor sorts below all of a journal's items, so no later page has it again.
            cursor, _, seq = item.rpartition(":")
            if not (row := rows.get(id_of(item))):
                continue
            if cursor == item_of(row.id, row.created) and (not member or member in row.members):
                listed[row.id] = row
            elif row.seq >= int(seq):
                with suppress(Unavailable):  # A store that will not write can still be listed.
                    await store.unindex(item, [term])
        if len(found) <= wanted:
            return JournalPage(list(listed.values()), "")
        if len(listed) == size:
            return JournalPage(list(listed.values()), cursor)


async def _current_rows(clerk: Clerk, read: Read, ids: list[str]) -> dict[str, JournalRow]:
    """Leaves out a journal that has no log or cannot be read. Whoever opens it is told why."""
    cells = await Cells(clerk.store, "catalogue").load(map(journal_cell, ids))
    kept = [row for each in ids if (row := cells.get(journal_cell(each), JournalRow))]
    checks = await all_of([ends_at(clerk.store, row.id, row.seq, row.hash) for row in kept])
    current = {row.id: row for row, is_current in zip(kept, checks, strict=True) if is_current}
    made = {}
    for journal_id in ids:
        if journal_id not in current:
            try:
                made[journal_id] = JournalRow.of(await read(journal_id))
            except Refusal as refusal:
                if refusal.reason in (Reason.UNAVAILABLE, Reason.TOO_FAST):
                    raise
    with suppress(Unavailable):
        await keep_rows(clerk, made.values())
    return current | made


def _term(kind: JournalKind[Any], member: str) -> str:
    return f"{EVERY_JOURNAL}:{kind.name}:{member}"
