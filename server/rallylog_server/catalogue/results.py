"""The results that count for ratings, as a list in the catalogue that only grows.

How this works. When a rated match is filed with another result than its row had, the same commit
adds an entry. A match's last entry stands. Each entry has a random *mark*, so a reader can tell a
list that has grown from one that `reindex` or a failover has replaced.
"""

import secrets
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct

from rallylog_engine import Summary, Unavailable
from rallylog_engine.toolkit import SIDES, rated_sides
from rallylog_server.catalogue.cells import Cells
from rallylog_server.stores.store import Store

_END = "results"
_PAGE = 25
_PAGES_AT_ONCE = 8


class RatedResult(Struct, frozen=True, array_like=True):
    game: str
    settings: dict[str, str]
    ended: datetime
    winners: list[str]
    losers: list[str]
    winners_label: str
    losers_label: str

    @classmethod
    def of(cls, summary: Summary | None) -> "RatedResult | None":
        if not (summary and summary.counts_for_ratings and summary.result and summary.ended):
            return None
        created, players = summary.created, rated_sides(summary.holders)
        labels = [created.labels.get(side, "") for side in ("south", "north")]
        won = SIDES.index(summary.result.winner)
        sides = players[won], players[1 - won], labels[won], labels[1 - won]
        return cls(created.game, created.settings, summary.ended, *sides)


class ResultEntry(Struct, frozen=True, array_like=True):
    mark: str
    match: str
    result: RatedResult | None  # None takes an earlier one back.


class ResultsEnd(Struct, frozen=True):
    length: int = 0
    mark: str = ""  # of the last entry


class LaterResults(NamedTuple):
    entries: list[ResultEntry]
    end: ResultsEnd  # after those


async def enter_result(cells: Cells, match: str, old: Summary | None, new: Summary | None) -> None:
    if (result := RatedResult.of(new)) == RatedResult.of(old):
        return
    end = (await cells.load([_END])).get(_END, ResultsEnd) or ResultsEnd()
    name, entry = _page_cell(end.length // _PAGE), ResultEntry(secrets.token_hex(4), match, result)
    page = (await cells.load([name])).get(name, list[ResultEntry]) or []
    cells.put(name, [*page, entry])
    cells.put(_END, ResultsEnd(end.length + 1, entry.mark))


async def results_after(store: Store, known: ResultsEnd) -> LaterResults | None:
    """Gives some further entries, or none at the end. Gives None if the list lacks `known`."""
    cells = await Cells(store, "catalogue").load([_END])
    end = cells.get(_END, ResultsEnd) or ResultsEnd()
    if end.length <= known.length:
        return LaterResults([], end) if end == known else None
    first = max(known.length - 1, 0) // _PAGE
    last = min((end.length - 1) // _PAGE, first + _PAGES_AT_ONCE)
    await cells.load(names := [_page_cell(number) for number in range(first, last + 1)])
    read = [entry for name in names for entry in cells.get(name, list[ResultEntry]) or ()]
    seen = known.length - first * _PAGE
    if len(read) < min(end.length, (last + 1) * _PAGE) - first * _PAGE:
        raise Unavailable("The catalogue is being built again, or is damaged. Try again.")
    if seen and read[seen - 1].mark != known.mark:
        return None
    return LaterResults(read[seen:], ResultsEnd(first * _PAGE + len(read), read[-1].mark))


def _page_cell(number: int) -> str:
    return f"results:{number}"
