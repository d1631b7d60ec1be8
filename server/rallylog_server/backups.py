"""Whole matches out of a store and into one, secrets and all. No gRPC call leads here."""

from collections.abc import AsyncIterator, Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from rallylog_engine import DamagedLog, Entry, Log, Reason, Refusal
from rallylog_engine.toolkit import NO_HASH
from rallylog_replay import read_archive
from rallylog_replay.toolkit import entry_line, header_line
from rallylog_server.listing import EVERY_MATCH, index_terms, match_of
from rallylog_server.private import Private
from rallylog_server.stores.slices import SLICE, weight_of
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
    """Gives each match's id once, newest first. Some may have no log."""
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
    """Adds the events that the store lacks. It never takes any away.

    A new log appears whole. One that the store has in part grows by whole commands.
    """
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
        if shared == len(log):
            return "present"
        if await _add_missing(store, log, entries, shared, private):
            return "restored"
        if await read_to_end(store, match.id, 1) == stored:
            raise DamagedLog(shared, "The store will not add to what it has of this match.")


async def _add_missing(
    store: Store, log: Log, entries: list[Entry], seq: int, private: Private
) -> bool:
    """Adds what follows event `seq`. False if the store's log does not end where it should."""
    if not seq:
        return await store.append(log.now.id, 0, NO_HASH, entries, private.encode())
    for start, end in pairwise(_cuts(log, entries, seq)):
        if not await store.append(log.now.id, start, entries[start - 1].hash, entries[start:end]):
            return False
    return True


def _cuts(log: Log, entries: list[Entry], seq: int) -> Iterator[int]:
    """Gives the events, about a slice apart, at which a growing log may end for a while.

    Each ends a command, or is within the creating one: that may be long, and was cut already.
    """
    yield seq
    causes = [(each.event.player, each.event.request) for each in log]
    weight = 0
    for end in range(seq + 1, len(entries)):
        weight += weight_of(entries[end - 1 : end])
        if weight >= SLICE and (causes[end] != causes[end - 1] or causes[end] == causes[0]):
            yield end
            weight = 0
    yield len(entries)
