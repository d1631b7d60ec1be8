"""What the catalogue and the feed keep of one match. None of it is secret."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from rallylog_engine import Log, MatchFilter, RallyFacts, Summary, rallies_of
from rallylog_engine.toolkit import moments_of, time_of_end
from rallylog_server.catalogue.terms import rally_terms
from rallylog_server.markers import KeptChange, Marker
from rallylog_server.players import invite_hash
from rallylog_server.private import Private
from rallylog_server.sharing.slices import Slices
from rallylog_server.stores.store import Store, ends_at

_COMMANDS_AT_ONCE = 500
_RALLIES_AT_ONCE = 25


class CatalogueRow(Struct, frozen=True):
    summary: Summary
    item: str  # in the register, by which listings are ordered
    invites: list[str]  # the codes' hashes

    @classmethod
    def of(cls, summary: Summary, private: Private) -> "CatalogueRow":
        return cls(summary, private.listed_as, sorted(set(private.invites.values())))

    @classmethod
    def of_log(cls, log: Log, private: Private) -> "CatalogueRow":
        return cls.of(private.summary_of(log.now, time_of_end(log)), private)

    def passes(self, wanted: MatchFilter) -> bool:
        is_invited = not wanted.invite or invite_hash(wanted.invite) in self.invites
        return is_invited and wanted.passes(self.summary)

    async def is_current(self, store: Store) -> bool:
        """Whether the log ends where the row says. It reads one event, and folds nothing."""
        summary = self.summary
        if summary.pruned:
            return not await store.length(summary.match)
        return await ends_at(store, summary.match, summary.seq, summary.hash)


class Filing(NamedTuple):
    """Without a row, the log is gone, or else it is unreadable and `item` says where it is."""

    match: str
    item: str = ""
    row: CatalogueRow | None = None
    changes: tuple[KeptChange, ...] = ()
    rallies: tuple[RallyFacts, ...] = ()
    rally_bits: dict[str, int] = {}  # noqa: RUF012 (by term; the lowest bit is the first rally)
    pruned_at: datetime | None = None

    def follows(self, other: "Filing") -> bool:
        return bool(self.row and other.row and self.row.summary.seq > other.row.summary.seq)

    @classmethod
    def of_marker(cls, marker: Marker) -> "Filing":
        row = CatalogueRow.of(marker.summary, marker.private)
        changes = tuple(marker.changes)
        return cls(row.summary.match, row.item, row, changes, pruned_at=marker.pruned_at)


async def filing_of(log: Log, seq: int, private: Private, slices: Slices) -> Filing:
    """Goes by the log as far as event `seq`, since its players may tap on meanwhile."""
    match, changes, ended = log.at(seq), list[KeptChange](), None
    moments = moments_of(islice(log, seq))
    while piece := await slices.run(lambda: list(islice(moments, _COMMANDS_AT_ONCE))):
        for at, kinds, ended in piece:
            for kind in kinds:
                summary = private.summary_of(at, ended)
                changes.append(KeptChange.of(kind, at.event.time, summary))
    row = CatalogueRow.of(private.summary_of(match, ended), private)
    rallies = await rallies_in(rallies_of(match.setup, match.line), slices)
    bits: dict[str, int] = defaultdict(int)

    def add_bits(rally: RallyFacts) -> None:
        for term in rally_terms(rally):
            bits[term] |= 1 << rally.number - 1

    await slices.for_each(rallies, add_bits, 10 * _RALLIES_AT_ONCE)
    return Filing(match.id, row.item, row, tuple(changes), rallies, bits)


async def rallies_in(coming: Iterator[RallyFacts], slices: Slices) -> tuple[RallyFacts, ...]:
    rallies: list[RallyFacts] = []
    while piece := await slices.run(lambda: list(islice(coming, _RALLIES_AT_ONCE))):
        rallies += piece
    return tuple(rallies)
