"""Checks all that a tournament's director decided, against the results as they then stood."""

from collections.abc import Iterator

from rallylog_arena.tournaments.club.ledgers import LedgerFiller, club_ledger, slot_of
from rallylog_arena.tournaments.core.pairing import is_finished
from rallylog_arena.tournaments.core.schedule import due, is_between_rounds
from rallylog_engine import Refusal
from rallylog_replay.toolkit import Journal
from rallylog_replay.tournaments.toolkit import TournamentState, events


def faults_of_draws(journal: Journal[TournamentState]) -> Iterator[str]:
    filler, state = LedgerFiller(journal.state), journal.kind.start(journal.events[0])
    for event in journal.events[1:]:
        match body := event.body:
            case events.RoundDrawn():
                fault = _fault_of_draw(state, body)
            case events.GameBegun():
                is_due = slot_of(journal.state.games[body.match]) in due(filler.ledger)
                fault = None if is_due else f"Match {body.match} began, but no such game was due."
            case events.Finished():
                is_right = is_finished(club_ledger(state).ledger)
                fault = None if is_right else "It is said to be over, but a round or game was due."
            case _:
                fault = None
        if fault:
            yield f"Event {event.seq} of the journal: {fault}"
        try:
            if isinstance(body, events.Progress):
                filler.take(body)
        except Refusal as refusal:
            yield f"Event {event.seq} of the journal: {refusal.message}"
            return
        state = journal.kind.fold(state, event)


def _fault_of_draw(state: TournamentState, drawn: events.RoundDrawn) -> str | None:
    club, round = club_ledger(state), len(state.rounds) + 1
    if state.orders or not is_between_rounds(club.ledger):
        return f"Round {round} was drawn before the games until then were settled."
    if not (right := club.next_draw()):
        return f"Round {round} was drawn, but the tournament had no further round."
    if right == drawn:
        return None
    missing = next((pairing for pairing in right.pairings if pairing not in drawn.pairings), ())
    names = " v ".join(state.entrant(number).name for number in missing if number)
    example = f" It lacks {names}." if names else ""
    return f"Round {round} is not the draw that the results then gave.{example}"
