"""Fills a ledger from a tournament's journal."""

from collections.abc import Iterable
from typing import NamedTuple

from rallylog_arena.tournaments.core.ledger import Ledger, Sheet, Slot
from rallylog_arena.tournaments.core.pairing import next_sheet
from rallylog_arena.tournaments.core.terms import GUEST, Entrant, Terms
from rallylog_replay.tournaments.toolkit import ClubGame, TournamentState, events


class ClubLedger(NamedTuple):
    """A ledger knows an entrant by their seed, and a journal by their number."""

    ledger: Ledger
    numbers: tuple[int, ...]  # by seed, from 0
    newcomers: tuple[int, ...]  # the last of them, who have been in no draw yet

    def numbered(self, sheet: Sheet) -> Sheet:
        return _translated(sheet, dict(enumerate(self.numbers)))

    def next_draw(self) -> events.RoundDrawn | None:
        sheet = next_sheet(self.ledger)
        return events.RoundDrawn(self.numbered(sheet), self.newcomers) if sheet else None


def terms_of(stored: events.ClubTerms) -> Terms:
    return Terms(
        game=stored.game,
        rules=stored.rules,
        settings=stored.settings,
        format=stored.format,
        games=stored.games,
        rounds=stored.rounds,
        clock=stored.clock,
        allowance=stored.allowance,
    )


def slot_of(game: ClubGame) -> Slot:
    return Slot(game.begun.round, game.begun.pairing, game.begun.game, game.begun.attempt)


def club_ledger(state: TournamentState) -> ClubLedger:
    ledger = Ledger(state.name, state.organiser, terms_of(state.terms))
    seeds: dict[int, int] = {}

    def enter(numbers: Iterable[int]) -> None:
        for entrant in map(state.entrant, numbers):
            seeds[entrant.number] = ledger.enter(Entrant(entrant.name, entrant.bot or GUEST))
            if entrant.status != "present":
                ledger.withdraw(seeds[entrant.number])

    for body in state.course:
        match body:
            case events.RoundDrawn():
                enter(body.newcomers)
                ledger.add_sheet(_translated(body.pairings, seeds))
            case events.RoundAdded():
                ledger.add_round()
            case events.DrawTakenBack():
                ledger.take_back(body.round)
            case events.GameBegun():
                ledger.record(slot_of(state.games[body.match]), body.match)
            case events.ResultKnown():
                slot = slot_of(state.games[body.match])
                ledger.record(slot, body.match, body.result, body.score, body.hash)
    newcomers = () if state.is_ended else tuple(entrant.number for entrant in state.newcomers)
    enter(newcomers)
    return ClubLedger(ledger, tuple(seeds), newcomers)


def _translated(sheet: Sheet, names: dict[int, int]) -> Sheet:
    return tuple(
        (None if first is None else names[first], None if second is None else names[second])
        for first, second in sheet
    )
