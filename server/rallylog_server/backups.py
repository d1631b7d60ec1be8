"""Whole matches out of a store and into one, secrets and all. No gRPC call leads here."""

from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Literal, NamedTuple

from msgspec.structs import replace

from rallylog_engine import DamagedLog, Entry, Log, Reason, Refusal, Unavailable
from rallylog_engine.toolkit import NO_HASH, summary_of
from rallylog_replay import read_archive
from rallylog_replay.toolkit import entry_line, header_line
from rallylog_server.bots.reminders import Reminders, bot_to_act
from rallylog_server.catalogue.clerk import Clerk
from rallylog_server.catalogue.filings import filing_of
from rallylog_server.markers import Marker
from rallylog_server.private import Private
from rallylog_server.register import EVERY_MATCH, ids_under, match_of, terms_of
from rallylog_server.sharing.slices import Slices
from rallylog_server.stores.slices import SLICE, weight_of
from rallylog_server.stores.store import Store, read_to_end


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


def match_ids(store: Store) -> AsyncIterator[str]:
    """Gives each match's id once, newest first. Some may have no log."""
    return ids_under(store, EVERY_MATCH)


async def copy_of(store: Store, match: str) -> Copy | None:
    if not (entries := await read_to_end(store, match, 1)):
        return None
    archive = header_line(match, len(entries), entries[-1].hash) + b"".join(
        map(entry_line, entries)
    )
    return Copy(archive, (await store.private(match) or b"") + b"\n")


async def marker_of(store: Store, match: str) -> Marker | None:
    return Marker.decode(await store.private(match))


async def prune(clerk: Clerk, saved: Verified) -> bool:
    """Leaves only a marker, if the match is over and has not changed since it was saved."""
    match, store = saved.log.now, clerk.store
    if not match.result:
        return False
    filing = await filing_of(saved.log, match.seq, saved.private, Slices())
    assert filing.row is not None
    summary = replace(filing.row.summary, pruned=True)
    return await _leave(
        clerk, Marker(store.now(), summary, list(filing.changes), saved.private), match.seq
    )


async def restore_marker(clerk: Clerk, marker: Marker) -> Literal["restored", "present"]:
    """Reserves the id of a match whose log is in another backup."""
    store, match, private = clerk.store, marker.summary.match, marker.private
    if await store.length(match) or await marker_of(store, match):
        return "present"
    await store.index(private.listed_as, terms_of(marker.summary, private))
    return "restored" if await _leave(clerk, marker, seq=0) else "present"


async def _leave(clerk: Clerk, marker: Marker, seq: int) -> bool:
    """Puts the marker in the place of a log that has `seq` events."""
    match, last_hash = marker.summary.match, marker.summary.hash
    intent = None
    with suppress(Unavailable):  # A full store must still be pruned. Its servers then notice.
        intent = await clerk.note(match, 0, last_hash)
    is_done = await clerk.store.delete(match, seq, last_hash if seq else NO_HASH, marker.encode())
    if intent:
        clerk.finish(intent)
    return is_done


async def restore(clerk: Clerk, saved: Verified) -> Literal["restored", "present"]:
    """Adds the events that the store lacks. It never takes any away.

    A new log appears whole. One that the store has in part grows by whole commands.
    """
    store, log, match = clerk.store, saved.log, saved.log.now
    entries = list(log.entries())
    causes = [(each.event.player, each.event.request) for each in log]
    if (marker := await marker_of(store, match.id)) and marker.summary.hash != match.hash:
        raise Refusal(
            Reason.ID_IN_USE,
            f"The store pruned this match at event {marker.summary.seq}, and this copy is not that "
            "log. Restore the backup that `--prune` wrote.",
        )
    while True:
        stored = await read_to_end(store, match.id, 1)
        shared = min(len(stored), len(log))
        check_is_same_log(stored, entries)
        private = Private.decode(await store.private(match.id)) if stored else saved.private
        if private.imported and not saved.private.imported:
            raise Refusal(
                Reason.ID_IN_USE,
                "The store has it as an imported archive, without seats. Restore into another.",
            )
        await store.index(private.listed_as, terms_of(summary_of(match), private))
        if shared == len(log):
            return "present"
        if not private.imported and bot_to_act(match):
            await Reminders(store).write(match)
        intent = await clerk.note(match.id, match.seq, match.hash)
        is_added = await add_missing(store, match.id, entries, causes, shared, private.encode())
        clerk.finish(intent)
        if is_added:
            return "restored"
        if await read_to_end(store, match.id, 1) == stored:
            raise DamagedLog(shared, "The store will not add to what it has of this match.")


def check_is_same_log(stored: Sequence[Entry], saved: Sequence[Entry]) -> None:
    """Either may go further than the other."""
    if any(one != other for one, other in zip(stored, saved, strict=False)):
        raise Refusal(Reason.ID_IN_USE, "The store has a different log under this id.")


async def add_missing(
    store: Store,
    log_id: str,
    entries: Sequence[Entry],
    causes: Sequence[object],
    seq: int,
    private: bytes = b"",
) -> bool:
    """Adds what follows event `seq`. False if the store's log does not end where it should.

    `causes` tells which command each entry is from.
    """
    if not seq:
        return await store.append(log_id, 0, NO_HASH, entries, private)
    for start, end in pairwise(_cuts(entries, causes, seq)):
        if not await store.append(log_id, start, entries[start - 1].hash, entries[start:end]):
            return False
    return True


def _cuts(entries: Sequence[Entry], causes: Sequence[object], seq: int) -> Iterator[int]:
    """Gives the events, about a slice apart, at which a growing log may end for a while.

    Each ends a command, or is within the creating one: that may be long, and was cut already.
    """
    yield seq
    weight = 0
    for end in range(seq + 1, len(entries)):
        weight += weight_of(entries[end - 1 : end])
        if weight >= SLICE and (causes[end] != causes[end - 1] or causes[end] == causes[0]):
            yield end
            weight = 0
    yield len(entries)
