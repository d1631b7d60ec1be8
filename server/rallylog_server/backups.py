"""Whole matches out of a store and into one, secrets and all. No gRPC call leads here."""

from collections.abc import AsyncIterator
from typing import Literal, NamedTuple

from rallylog_engine import DamagedLog, Log, Reason, Refusal
from rallylog_engine.events import NO_HASH
from rallylog_replay import read_archive
from rallylog_replay.archives import entry_line, header_line
from rallylog_server.listing import EVERY_MATCH, index_terms, match_of
from rallylog_server.private import Private
from rallylog_server.stores.store import Store, read_to_end

_PAGE = 1_000


class Copy(NamedTuple):
    """A match as two files' bytes."""

    archive: bytes
    private: bytes

    def verified(self, source: str) -> "Verified":
        log, private = read_archive(self.archive, source), Private.decode(self.private)
        fits_seed = not private.seed or private.seed.commitment() == log.now.created.commitment
        if match_of(private.listed_as) != log.now.id or not fits_seed:
            raise DamagedLog(1, "Its private record is another match's.")
        return Verified(log, private)


class Verified(NamedTuple):
    log: Log
    private: Private


async def match_ids(store: Store) -> AsyncIterator[str]:
    """Each once, newest first. Some may have no log."""
    seen, before = set(), None
    while items := await store.find(EVERY_MATCH, before, _PAGE):
        before = items[-1]
        for match in map(match_of, items):
            if match not in seen:
                seen.add(match)
                yield match


async def copy_of(store: Store, match: str) -> Copy | None:
    if not (entries := await read_to_end(store, match, 1)):
        return None
    archive = header_line(match, len(entries), entries[-1].hash) + b"".join(
        map(entry_line, entries)
    )
    return Copy(archive, (await store.private(match) or b"") + b"\n")


async def prune(store: Store, saved: Verified) -> bool:
    """Removes the match if it is over, and nothing has been added to it since it was saved."""
    match = saved.log.now
    if not (match.result and await store.delete(match.id, match.seq, match.hash)):
        return False
    await store.unindex(saved.private.listed_as, index_terms(match, saved.private))
    return True


async def restore(store: Store, saved: Verified) -> Literal["restored", "present"]:
    """Adds the events that the store lacks. It never takes any away."""
    log, match = saved.log, saved.log.now
    entries = list(log.entries())
    while True:
        stored = await read_to_end(store, match.id, 1)
        shared = min(len(stored), len(log))
        if stored[:shared] != entries[:shared]:
            raise Refusal(Reason.ID_IN_USE, "The store has a different log under this id.")
        private = Private.decode(await store.private(match.id)) if stored else saved.private
        if private.imported and not saved.private.imported:
            raise Refusal(
                Reason.ID_IN_USE,
                "The store has it as an imported archive, without seats. Restore into another.",
            )
        await store.index(private.listed_as, index_terms(match, private))
        if not (missing := entries[shared:]):
            return "present"
        last_hash = log.at(shared).hash if shared else NO_HASH
        if await store.append(match.id, shared, last_hash, missing, private.encode()):
            return "restored"
        if await read_to_end(store, match.id, 1) == stored:
            raise DamagedLog(shared, "The store will not add to what it has of this match.")
