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
        clock=stored.match_clock,
        allowance=stored.allowance,
    )


def slot_of(game: ClubGame) -> Slot:
    return Slot(game.begun.round, game.begun.pairing, game.begun.game, game.begun.attempt)


def club_ledger(state: TournamentState) -> ClubLedger:
    filler = LedgerFiller(state)
    for body in state.course:
        filler.take(body)
    newcomers = () if state.is_ended else tuple(entrant.number for entrant in state.newcomers)
    filler.enter(newcomers)
    return ClubLedger(filler.ledger, tuple(filler.seeds), newcomers)


class LedgerFiller:
    """Fills a ledger one event at a time. Names and withdrawals are always those of `state`."""

    def __init__(self, state: TournamentState) -> None:
        self.ledger = Ledger(state.name, state.organiser, terms_of(state.terms))
        self.seeds: dict[int, int] = {}  # by number
        self._state = state

    def enter(self, numbers: Iterable[int]) -> None:
        for entrant in map(self._state.entrant, numbers):
            seed = self.ledger.enter(Entrant(entrant.name, entrant.bot or GUEST))
            self.seeds[entrant.number] = seed
            if entrant.status != "present":
                self.ledger.withdraw(seed)

    def take(self, body: events.Progress) -> None:
        ledger, games = self.ledger, self._state.games
        match body:
            case events.RoundDrawn():
                self.enter(body.newcomers)
                ledger.add_sheet(_translated(body.pairings, self.seeds))
            case events.RoundAdded():
                ledger.add_round()
            case events.DrawTakenBack():
                ledger.take_back(body.round)
            case events.GameBegun():
                ledger.record(slot_of(games[body.match]), body.match)
            case events.ResultKnown():
                slot = slot_of(games[body.match])
                ledger.record(slot, body.match, body.result, body.score, body.hash)


def _translated(sheet: Sheet, names: dict[int, int]) -> Sheet:
    return tuple(
        (None if first is None else names[first], None if second is None else names[second])
        for first, second in sheet
    )
