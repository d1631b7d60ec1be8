"""Whole journals out of a store and into one. No gRPC call leads here."""

from collections.abc import Sequence
from typing import Any, Literal

from rallylog_engine import DamagedLog, Entry
from rallylog_replay.toolkit import Journal, kind_of
from rallylog_server.backups import add_missing, check_is_same_log
from rallylog_server.catalogue.clerk import Clerk
from rallylog_server.journals import listing
from rallylog_server.journals.listing import JournalRow
from rallylog_server.stores.store import read_to_end


async def restore_journal(
    clerk: Clerk, journal: Journal[Any], entries: Sequence[Entry]
) -> Literal["restored", "present"]:
    """Adds the events that the store lacks. It never takes any away.

    A new journal appears whole. One that the store has in part grows by whole commands.
    """
    store = clerk.store
    causes = [(event.player, event.request) for event in journal.events]
    while True:
        stored = await read_to_end(store, journal.id, 1)
        check_is_same_log(stored, entries)
        if len(stored) >= len(entries):
            return "present"
        members = journal.kind.members(journal.state)
        await listing.register(store, journal, journal.seq if stored else 1, members)
        if await add_missing(store, journal.id, entries, causes, len(stored)):
            return "restored"
        if await read_to_end(store, journal.id, 1) == stored:
            raise DamagedLog(len(stored), "The store will not add to what it has of this journal.")


async def refile_journal(clerk: Clerk, journal_id: str) -> bool:
    """Builds again what listings need of a journal. Gives False if it has no log."""
    if not (entries := await read_to_end(clerk.store, journal_id, 1)):
        return False
    journal = Journal.of(kind_of(journal_id), journal_id, entries)
    await listing.register_where_missing(clerk.store, journal)
    await listing.keep_rows(clerk, [JournalRow.of(journal)])
    return True
