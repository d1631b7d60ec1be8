"""Checks that each round of a file's event was drawn from the results as they then stood."""

from collections.abc import Iterator
from datetime import datetime

from msgspec.structs import replace

from rallylog_arena.tournaments.core.toolkit import Slot, next_sheet
from rallylog_arena.tournaments.file_ledger import FileLedger
from rallylog_arena.tournaments.labels import FIDE
from rallylog_engine import Result

Results = tuple[tuple[datetime, Result], ...]  # each that a match has had, and since when


def unfair_draws(ledger: FileLedger, results: dict[str, Results]) -> Iterator[Slot]:
    """Yields the game that carries each sheet which the results do not explain."""
    for slot, stored in ledger.draws.items():
        if stored.system == FIDE and not _is_explained(ledger, slot, results):
            yield slot


def _is_explained(ledger: FileLedger, slot: Slot, results: dict[str, Results]) -> bool:
    carrier = ledger.matches[slot]
    place = ledger.place_of(carrier)
    earlier = [
        (match, [each for each in results.get(match.match, ()) if each[0] <= carrier.time])
        for match in ledger.matches.values()
        if ledger.place_of(match) < place and match.time <= carrier.time
    ]
    # A draw is stored a moment after it is made, so it may have missed the latest rulings.
    last_end = max((had[0][0] for _, had in earlier if had), default=carrier.time)
    changes = {time for _, had in earlier for time, _ in had if time >= last_end}
    for moment in sorted(changes, reverse=True) or [carrier.time]:
        then = [replace(match, result=_result_at(moment, had)) for match, had in earlier]
        replayed = FileLedger(ledger.name, ledger.organiser, [*then, carrier])
        if next_sheet(replayed.before(slot.round)) == ledger.draws[slot].pairings:
            return True
    return False


def _result_at(moment: datetime, had: list[tuple[datetime, Result]]) -> Result | None:
    return next((result for time, result in reversed(had) if time <= moment), None)
