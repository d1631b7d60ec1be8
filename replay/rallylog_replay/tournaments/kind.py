"""A tournament as a kind of journal."""

from collections.abc import Collection
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rallylog_engine import Reason, Refusal
from rallylog_replay.journals.events import JournalEvent, JournalOpened
from rallylog_replay.tournaments import directing, entering, events
from rallylog_replay.tournaments.state import (
    MOST_COMMANDS,
    Folded,
    Happening,
    TournamentState,
    settle_name,
)


class Billing(Struct, frozen=True):
    """What a listing shows of a tournament."""

    name: str
    terms: events.ClubTerms
    entrants: int
    rounds: int  # drawn so far
    is_started: bool
    is_held: bool
    is_over: bool

    @classmethod
    def of(cls, state: TournamentState) -> "Billing":
        entrants = sum(not entrant.withdrawn_by for entrant in state.entrants)
        progress = len(state.rounds), state.is_started, state.is_held, state.is_over
        return cls(state.name, state.terms, entrants, *progress)


class TournamentKind:
    name = "tournament"
    format = 1
    bodies = events.TournamentBody

    def start(self, opened: JournalEvent[JournalOpened]) -> TournamentState:
        return TournamentState(opened.body.journal, opened.player)

    def fold(
        self, state: TournamentState, event: JournalEvent[events.TournamentBody]
    ) -> TournamentState:
        needs_room = not isinstance(event.body, events.ByDirector | events.Ended)
        if needs_room and len(state.history) >= MOST_COMMANDS:
            cause = f"A tournament takes at most {MOST_COMMANDS:,} commands."
            raise Refusal(Reason.LIMIT, f"{cause} Its organiser can still end it.")
        after, words = _folded(state, event)
        if words:
            by_organiser = not isinstance(event.body, events.ByEntrant)
            happening = Happening(event.seq, event.time, words, by_organiser)
            after = replace(after, history=(*after.history, happening))
        if isinstance(event.body, events.Progress):
            after = replace(after, course=(*after.course, event.body))
        return replace(after, seq=event.seq)

    def members(self, state: TournamentState) -> Collection[str]:
        players = (player for entrant in state.entrants for player in entrant.players)
        return {state.organiser, *filter(None, players)}

    def summary(self, state: TournamentState) -> dict[str, Any]:
        summary: dict[str, Any] = msgspec.to_builtins(Billing.of(state))
        return summary


TOURNAMENT = TournamentKind()


def _folded(state: TournamentState, event: JournalEvent[events.TournamentBody]) -> Folded:
    body = event.body
    if isinstance(body, events.Founded) != (state.founded_terms is None):
        raise Refusal(Reason.DAMAGED_LOG, "A tournament is founded first, and only once.")
    if isinstance(body, events.ByEntrant):
        return entering.by_entrant(state, event, body)
    if isinstance(body, events.ByDirector):
        if event.player != state.director:
            raise Refusal(Reason.NOT_ARBITER, "Only the server draws rounds and records games.")
        return directing.by_director(state, body)
    state.check_is_organiser(event.player)
    if isinstance(body, events.Founded):
        name = settle_name("The tournament's name", body.name)
        return replace(state, name=name, founded_terms=body.terms), ""
    if isinstance(body, events.OnEntrants):
        return entering.on_entrants(state, event, body)
    if isinstance(body, events.OnRounds):
        return directing.on_rounds(state, body)
    return directing.order(state, event.seq, body)
