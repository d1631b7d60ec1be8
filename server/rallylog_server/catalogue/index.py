"""Bitmaps that find the matches or rallies with any mix of terms, newest first.

How this works. A match gets a *slot* in a *block* of 256, in the order of filing. For each term a
block has one bitmap of its matches and one of their rallies, in which a match has a run of bits.
So a search is an AND of a few bytes for each block, however common each term is.

The order of filing is nearly that of listing, but not quite: a restored match is old. So a block
also notes its *span*. Blocks are opened newest first, and a match is given out only once no block
that is still closed could have a newer one.
"""

from collections.abc import AsyncGenerator, Iterator
from functools import reduce
from operator import and_, or_
from typing import Literal, NamedTuple

from msgspec import Struct

from rallylog_engine import MatchFilter
from rallylog_server.catalogue.cells import Cells
from rallylog_server.catalogue.filings import Filing
from rallylog_server.catalogue.terms import UNREADABLE, Query, match_terms, with_names
from rallylog_server.stores import Store

Things = Literal["matches", "rallies"]

EXTENT = "extent"
_BLOCK_MATCHES = 256
_BLOCK_RALLIES = 16_384  # Past it a block takes no more matches, so that its bitmaps stay small.
_BITMAPS_AT_ONCE = 4_000
_MOST_BLOCKS_OPENED = 16  # at once


class Extent(Struct):
    """How many blocks there are, and how full the last one is."""

    blocks: int = 0
    matches: int = 0
    rallies: int = 0


class _Slot(Struct, array_like=True, gc=False):
    item: str
    created: float
    first_bit: int = 0
    room: int = 0  # for so many rallies


class _Span(Struct, array_like=True):
    oldest_item: str
    newest_item: str
    first_created: float
    last_created: float


class _Place(Struct):
    block: int
    slot: int
    bitmaps: list[str] = []  # those that it has bits in


class Hit(NamedTuple):
    item: str
    rallies: int = 0  # that were found
    room: int = 0  # It has no more rallies than this.


def place_cell(match: str) -> str:
    return f"place:{match}"


async def add_to_index(cells: Cells, filings: list[Filing]) -> None:
    """The extent and the filings' places must be loaded. A match is among them only once."""
    extent = cells.get(EXTENT, Extent) or Extent()
    places = [_place_for(filing, cells, extent) for filing in filings]
    wanted = [_bits_of(filing) for filing in filings]
    await cells.load(
        f"{place.block}:{name}"
        for place, bits in zip(places, wanted, strict=True)
        for name in ("slots", "span", *place.bitmaps, *bits)
    )
    blocks = {place.block for place in places}
    slots = {block: cells.get(f"{block}:slots", list[_Slot]) or [] for block in blocks}
    for filing, place, bits in zip(filings, places, wanted, strict=True):
        _fill_slot(cells, slots[place.block], place, filing, bits)
        cells.put(place_cell(filing.match), _Place(place.block, place.slot, list(bits)))
    for block in blocks:
        cells.put(f"{block}:slots", slots[block])
    if last := slots.get(extent.blocks - 1):
        extent.rallies = _bits_taken(last)
    cells.put(EXTENT, extent)


def _place_for(filing: Filing, cells: Cells, extent: Extent) -> _Place:
    if place := cells.get(place_cell(filing.match), _Place):
        return place
    if not extent.blocks or extent.matches >= _BLOCK_MATCHES or extent.rallies >= _BLOCK_RALLIES:
        extent.blocks, extent.matches, extent.rallies = extent.blocks + 1, 0, 0
    extent.matches += 1
    return _Place(extent.blocks - 1, extent.matches - 1)


def _bits_of(filing: Filing) -> dict[str, int]:
    """Gives the match's bits in each bitmap, before they are moved to its slot."""
    if not filing.row:
        return {f"matches:{UNREADABLE}": 1} if filing.item else {}
    terms = match_terms(filing.row.summary, filing.row.invites)
    of_rallies = with_names(filing.rally_bits, filing.row.summary.created.labels)
    of_rallies |= dict.fromkeys(terms, _ones(len(filing.rallies)))
    bits = {f"matches:{term}": 1 for term in terms}
    return bits | {f"rallies:{term}": run for term, run in of_rallies.items() if run}


def _fill_slot(
    cells: Cells, slots: list[_Slot], place: _Place, filing: Filing, bits: dict[str, int]
) -> None:
    if place.slot == len(slots):
        slots.append(_Slot("", 0))
    slot = slots[place.slot]
    old_run = _ones(slot.room) << slot.first_bit
    if len(filing.rallies) > slot.room:
        slot.first_bit, slot.room = _bits_taken(slots), max(len(filing.rallies), 2 * slot.room)
    for name in {*place.bitmaps, *bits}:
        old, shift = 1 << place.slot, place.slot
        if name.startswith("rallies:"):
            old, shift = old_run, slot.first_bit
        cell = f"{place.block}:{name}"
        cells.put_data(
            cell, _packed(_unpacked(cells.data(cell)) & ~old | bits.get(name, 0) << shift)
        )
    if filing.item:
        slot.item = filing.item
        slot.created = filing.row.summary.time.timestamp() if filing.row else 0
        _widen_span(cells, f"{place.block}:span", slot)


def _widen_span(cells: Cells, name: str, slot: _Slot) -> None:
    span = cells.get(name, _Span) or _Span(slot.item, slot.item, slot.created, slot.created)
    items = span.oldest_item, span.newest_item, slot.item
    times = span.first_created, span.last_created, slot.created
    cells.put(name, _Span(min(items), max(items), min(times), max(times)))


class Search(NamedTuple):
    store: Store
    things: Things
    query: Query
    wanted: MatchFilter  # for its times
    before: str  # Only items that sort before this are found.

    async def hits(self) -> AsyncGenerator[list[Hit], None]:
        """Gives the matches that are found, newest first, some at a time."""
        closed, waiting, count = await self._blocks_with_hits(), list[Hit](), 1
        while closed:
            opened, closed = closed[:count], closed[count:]
            cells = Cells(self.store, "catalogue")
            await cells.load(f"{block}:slots" for _, block, _ in opened)
            for _, block, bits in opened:
                waiting += self._hits_in(cells.get(f"{block}:slots", list[_Slot]) or [], bits)
            waiting.sort(reverse=True)
            newest_closed = closed[0][0] if closed else ""
            if sure := [hit for hit in waiting if hit.item > newest_closed]:
                yield sure
            waiting, count = waiting[len(sure) :], min(4 * count, _MOST_BLOCKS_OPENED)

    async def _blocks_with_hits(self) -> list[tuple[str, int, int]]:
        """Gives each one's newest item, its number and its bits, the newest block first."""
        head = await Cells(self.store, "catalogue").load([EXTENT])
        blocks = (head.get(EXTENT, Extent) or Extent()).blocks
        groups = [[f"{self.things}:{term}" for term in group] for group in self.query]
        unreadable = f"{self.things}:{UNREADABLE}"
        names = ["span", unreadable, *(name for group in groups for name in group)]
        found, at_once = [], max(1, _BITMAPS_AT_ONCE // len(names))
        for start in range(0, blocks, at_once):
            some, cells = range(start, min(blocks, start + at_once)), Cells(self.store, "catalogue")
            await cells.load(f"{block}:{name}" for block in some for name in names)
            for block in some:
                bits = reduce(and_, (_any_of(cells, block, group) for group in groups))
                bits |= _any_of(cells, block, [unreadable])
                span = cells.get(f"{block}:span", _Span) if bits else None
                if span and self._may_have(span.oldest_item, span.first_created, span.last_created):
                    found.append((span.newest_item, block, bits))
        return sorted(found, reverse=True)

    def _hits_in(self, slots: list[_Slot], bits: int) -> Iterator[Hit]:
        for number, slot in enumerate(slots):
            if self.things == "matches":
                own = bits >> number & 1
            else:
                own = bits >> slot.first_bit & _ones(slot.room)
            if own and self._may_have(slot.item, slot.created, slot.created):
                yield Hit(slot.item, own.bit_count(), slot.room)

    def _may_have(self, oldest_item: str, first_created: float, last_created: float) -> bool:
        since, until = self.wanted.since, self.wanted.until
        return (
            oldest_item < self.before
            and (since is None or last_created >= since.timestamp())
            and (until is None or first_created <= until.timestamp())
        )


def _any_of(cells: Cells, block: int, names: list[str]) -> int:
    return reduce(or_, (_unpacked(cells.data(f"{block}:{name}")) for name in names))


def _bits_taken(slots: list[_Slot]) -> int:
    return max(slot.first_bit + slot.room for slot in slots)


def _ones(count: int) -> int:
    return (1 << count) - 1


def _packed(bits: int) -> bytes:
    """Most terms have one match, so the zero bytes at the low end are stored as their number."""
    whole = bits.to_bytes((bits.bit_length() + 7) // 8, "little")
    rest = whole.lstrip(b"\0")
    return rest and (len(whole) - len(rest)).to_bytes(4) + rest


def _unpacked(data: bytes) -> int:
    return int.from_bytes(data[4:], "little") << 8 * int.from_bytes(data[:4]) if data else 0
