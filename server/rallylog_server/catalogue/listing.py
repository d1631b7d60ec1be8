"""Pages of matches and of rallies. The index only finds candidates: the logs have the last word.

While the catalogue is behind, or cannot be read, the register finds them. That is slower, and gives
the same answers.
"""

from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing, suppress
from functools import partial
from typing import NamedTuple

import msgspec
from msgspec import Struct

from rallylog_engine import (
    MatchFilter,
    RallyFacts,
    RallyFilter,
    Reason,
    Refusal,
    Summary,
    Unavailable,
    rallies_of,
)
from rallylog_engine.toolkit import MIB, quoted
from rallylog_server.cache import Cache
from rallylog_server.catalogue.cells import Cells, rallies_cell, row_cell
from rallylog_server.catalogue.clerk import all_of
from rallylog_server.catalogue.feed import START, Head
from rallylog_server.catalogue.filings import CatalogueRow, rallies_in
from rallylog_server.catalogue.index import Hit, Search, Things
from rallylog_server.catalogue.terms import Query, match_query, rally_query
from rallylog_server.markers import Pruned
from rallylog_server.register import match_of, narrowest_term
from rallylog_server.sharing.slices import Slices
from rallylog_server.stores.store import HEAD

MOST_IN_A_PAGE = 100
_NEWEST = "~"  # It sorts after every item.
_RALLIES_READ_AT_ONCE = 10_000


class Listed(NamedTuple):
    summary: Summary
    rallies: list[RallyFacts]


class Page(Struct):
    matches: list[Listed] = []
    unreadable: list[str] = []
    next_token: str = ""
    cursor: str = START
    weight: int = 0

    def add(self, summary: Summary, rallies: list[RallyFacts]) -> None:
        self.matches.append(Listed(summary, rallies))
        self.weight += len(msgspec.json.encode(summary.created))


async def list_matches(cache: Cache, wanted: MatchFilter, size: int, token: str) -> Page:
    """Looks at `size` candidates at most, so a page may be short."""
    wanted, page = wanted.settled(), Page()
    finder = _Finder(cache, wanted, page)
    hits, has_more = await finder.candidates("matches", match_query(wanted), token or _NEWEST, size)
    rows, _ = await finder.filed(hits, with_rallies=False)
    for hit, filed in zip(hits, rows, strict=True):
        if page.weight > MIB:
            return page
        page.next_token = hit.item if has_more or hit is not hits[-1] else ""
        if row := await finder.row_that_passes(hit, filed):
            page.add(row.summary, [])
    return page


async def search_rallies(
    cache: Cache, matches: MatchFilter, wanted: RallyFilter, size: int, token: str
) -> Page:
    """A token is a match's item and, if its rallies go on, a space and the last one's number."""
    matches, page = matches.settled(), Page()
    wanted = wanted.settled(matches.player)
    last_item, last_rally = _read_rally_token(token)
    before = f"{last_item} " if last_rally else last_item  # With the space, it is found again.
    finder = _Finder(cache, matches, page)
    hits, has_more = await finder.candidates("rallies", rally_query(matches, wanted), before, size)
    rows, cells = await finder.filed(hits, with_rallies=True)
    for hit, filed in zip(hits, rows, strict=True):
        if page.weight > MIB or not size:
            return page
        page.next_token = hit.item if has_more or hit is not hits[-1] else ""
        if not (row := await finder.row_that_passes(hit, filed)) or row.summary.pruned:
            continue
        rallies = await finder.rallies_of(row, cells if filed else None)
        passes = partial(wanted.passes, player=matches.player, labels=row.summary.created.labels)
        rest = rallies[last_rally if hit.item == last_item else 0 :]
        found = await _first_that_pass(cache.heavy.slices, rest, passes, size + 1)
        if len(found) > size:
            found = found[:size]
            page.next_token = f"{hit.item} {found[-1].number}"
        if found:
            page.add(row.summary, found)
            size -= len(found)
    return page


async def _first_that_pass(
    slices: Slices, rallies: Sequence[RallyFacts], passes: Callable[[RallyFacts], bool], most: int
) -> list[RallyFacts]:
    found: list[RallyFacts] = []
    for start in range(0, len(rallies), MOST_IN_A_PAGE):
        found += await slices.run(
            partial(list, filter(passes, rallies[start : start + MOST_IN_A_PAGE]))
        )
        if len(found) >= most:
            break
    return found


def _read_rally_token(token: str) -> tuple[str, int]:
    item, _, rally = token.partition(" ")
    if rally and not (rally.isascii() and rally.isdigit() and len(rally) < 10):
        raise Refusal(Reason.BAD_REQUEST, f"{quoted(token)} is not the token of a page.")
    return item or _NEWEST, int(rally or 0)


class _Finder:
    """The work on one page."""

    def __init__(self, cache: Cache, wanted: MatchFilter, page: Page) -> None:
        self._cache = cache
        self._store = cache.store
        self._wanted = wanted
        self._page = page

    async def candidates(
        self, things: Things, query: Query, before: str, size: int
    ) -> tuple[list[Hit], bool]:
        """Gives enough for a page, and whether there are more."""
        with suppress(Refusal):  # If the store is down, the register says so too.
            is_whole = await self._cache.rounds.settle(with_rallies=things == "rallies")
            feed = await Cells(self._store, "feed").load([HEAD])
            self._page.cursor = (feed.get(HEAD, Head) or Head()).cursor
            if is_whole:
                search = Search(self._store, things, query, self._wanted, before)
                return await _enough_of(search.hits(), things, size)
        items = await self._store.find(narrowest_term(self._wanted), before, size + 1)
        return [Hit(item) for item in items[:size]], len(items) > size

    async def filed(
        self, hits: list[Hit], with_rallies: bool
    ) -> tuple[list[CatalogueRow | None], Cells]:
        """Gives each one's row if that agrees with its log, and the cells that were read."""
        cells, matches = Cells(self._store, "catalogue"), [match_of(hit.item) for hit in hits]
        kinds = (row_cell, rallies_cell) if with_rallies else (row_cell,)
        try:
            await cells.load(cell(match) for match in matches for cell in kinds)
            rows = await self._cache.heavy.slices.run(
                lambda: [cells.get(row_cell(match), CatalogueRow) for match in matches]
            )
        except Refusal:
            return [None] * len(hits), cells
        return await all_of([self._if_current(row) for row in rows]), cells

    async def row_that_passes(self, hit: Hit, filed: CatalogueRow | None) -> CatalogueRow | None:
        row = filed or await self._row_from_log(hit)
        # The register is written first, so a match may have items that came to nothing.
        return row if row and row.item == hit.item and row.passes(self._wanted) else None

    async def rallies_of(self, row: CatalogueRow, cells: Cells | None) -> tuple[RallyFacts, ...]:
        match, slices = row.summary.match, self._cache.heavy.slices
        if cells:
            kind = tuple[RallyFacts, ...]
            return await slices.run(lambda: cells.get(rallies_cell(match), kind) or ())
        now = (await self._cache.fresh(match)).log.now
        return await rallies_in(rallies_of(now.setup, now.line), slices)

    async def _if_current(self, row: CatalogueRow | None) -> CatalogueRow | None:
        with suppress(Refusal):  # Loading the log will say what is wrong.
            if row and await row.is_current(self._store):
                return row
        return None

    async def _row_from_log(self, hit: Hit) -> CatalogueRow | None:
        match, row = match_of(hit.item), None
        try:
            table = await self._cache.fresh(match)
            row = CatalogueRow.of_log(table.log, table.private)
        except Pruned as pruned:
            row = CatalogueRow.of(pruned.marker.summary, pruned.marker.private)
        except Unavailable:
            raise
        except Refusal as refusal:
            if refusal.reason is not Reason.NO_MATCH:
                await self._report_unreadable(hit)
                return None
        if not (row and row.summary.status == "playing") and not self._cache.clerk.is_behind:
            self._cache.clerk.file_soon(match, hit.item)
        return row

    async def _report_unreadable(self, hit: Hit) -> None:
        """Only the register knows anything of such a match."""
        if await self._store.find(narrowest_term(self._wanted), f"{hit.item} ", 1) == [hit.item]:
            self._page.unreadable.append(match_of(hit.item))


async def _enough_of(
    batches: AsyncGenerator[list[Hit], None], things: Things, size: int
) -> tuple[list[Hit], bool]:
    hits, found, room = list[Hit](), 0, 0
    async with aclosing(batches):
        async for batch in batches:
            for hit in batch:
                if found >= size or room > _RALLIES_READ_AT_ONCE:
                    return hits, True
                hits.append(hit)
                found += hit.rallies
                room += hit.room if things == "rallies" else 0
    return hits, False
