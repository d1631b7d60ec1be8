"""Who is in a tournament, under which name and with which keys."""

from typing import Any, assert_never

from msgspec.structs import replace

from rallylog_bots.toolkit import read_level
from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import quoted
from rallylog_replay.journals.events import JournalEvent
from rallylog_replay.tournaments import events
from rallylog_replay.tournaments.state import (
    MOST_ENTRANTS,
    ClubEntrant,
    Folded,
    OpenInvite,
    Order,
    Person,
    SeatMove,
    TournamentState,
    settle_name,
)

_MOST_WITHDRAWALS = 5  # Otherwise an entrant could fill the journal.


def by_entrant(state: TournamentState, event: JournalEvent[Any], body: events.ByEntrant) -> Folded:
    state.check_is_not_over()
    match body:
        case events.SignedUp():
            return _sign_up(state, event, body)
        case events.InviteUsed():
            return _use_invite(state, event, body)
        case events.CheckedIn():
            return _check_in(state, _own_entrant(state, event.player))
        case events.Withdrew():
            return _withdraw(state, _own_entrant(state, event.player))
        case _:
            assert_never(body)


def on_entrants(
    state: TournamentState, event: JournalEvent[Any], body: events.OnEntrants
) -> Folded:
    if isinstance(body, events.Renamed):
        entrant = state.entrant(body.entrant)
        name = _free_name(state, body.name, entrant.number)
        words = f"The organiser renamed {entrant.name} to {name}."
        return state.with_entrant(replace(entrant, name=name)), words
    state.check_is_not_over()
    match body:
        case events.Listed():
            return _list(state, event, body)
        case events.WithdrawalSet():
            return _set_withdrawal(state, state.entrant(body.entrant), body.withdrawn)
        case events.Reinvited():
            return _reinvite(state, event, body)
        case _:
            assert_never(body)


def _sign_up(state: TournamentState, event: JournalEvent[Any], body: events.SignedUp) -> Folded:
    if not state.is_open:
        cause = "needs an invite" if state.terms.by_invite else "has started"
        raise Refusal(Reason.BAD_INVITE, f"{state.name} {cause}. Ask its organiser to add you.")
    _check_is_no_entrant(state, event.player)
    people = [Person(event.player)]
    if body.partner_invite:
        people.append(_invited(event, body.partner_invite))
    entrant = _new_entrant(state, body.name, "", tuple(people))
    return state.with_entrant(entrant), f"{entrant.name} signed up."


def _list(state: TournamentState, event: JournalEvent[Any], body: events.Listed) -> Folded:
    if bool(body.bot) == bool(body.invites):
        raise Refusal(Reason.BAD_REQUEST, "An entrant is a built-in bot or people, not both.")
    people = tuple(_invited(event, code_hash) for code_hash in body.invites)
    entrant = _new_entrant(state, body.name, body.bot and read_level(body.bot), people)
    return state.with_entrant(entrant), f"The organiser added {entrant.name}."


def _new_entrant(
    state: TournamentState, name: str, bot: str, people: tuple[Person, ...]
) -> ClubEntrant:
    number = len(state.entrants) + 1
    if number > MOST_ENTRANTS:
        raise Refusal(Reason.LIMIT, f"A tournament has at most {MOST_ENTRANTS} entrants.")
    if len(people) > 1 and len(people) > len(state.setup.seats_named("S")):
        raise Refusal(Reason.BAD_REQUEST, "Only in doubles can an entrant be two people.")
    name = _free_name(state, name, number)
    return ClubEntrant(number, name, bot, people, bool(bot) or not state.terms.check_in)


def _free_name(state: TournamentState, written: str, number: int) -> str:
    name = settle_name("An entrant's name", written)
    for other in state.entrants:
        if other.name.casefold() == name.casefold() and other.number != number:
            raise Refusal(
                Reason.SEAT_TAKEN,
                f"There is already an entrant called {quoted(other.name, 80)}. Choose another "
                "name, or use that entrant's invite.",
            )
    return name


def _invited(event: JournalEvent[Any], code_hash: str, player: str = "") -> Person:
    return Person(player, OpenInvite(code_hash, event.player, event.request))


def _with_person(entrant: ClubEntrant, index: int, person: Person) -> ClubEntrant:
    return replace(entrant, people=(*entrant.people[:index], person, *entrant.people[index + 1 :]))


def _reinvite(state: TournamentState, event: JournalEvent[Any], body: events.Reinvited) -> Folded:
    entrant = state.entrant(body.entrant)
    if entrant.bot:
        raise Refusal(Reason.BAD_REQUEST, f"{entrant.name} is a built-in bot, with no device.")
    if not 1 <= body.person <= len(entrant.people):
        raise Refusal(Reason.BAD_REQUEST, f"{entrant.name} has no person number {body.person}.")
    person = _invited(event, body.code_hash, entrant.players[body.person - 1])
    after = state.with_entrant(_with_person(entrant, body.person - 1, person))
    return after, f"The organiser made a new invite for {entrant.name}."


def _use_invite(
    state: TournamentState, event: JournalEvent[Any], body: events.InviteUsed
) -> Folded:
    if not (invited := state.invited_by(body.code_hash)):
        raise Refusal(
            Reason.BAD_INVITE,
            f"That is no invite to {state.name}, or it has been used. The organiser can make a "
            "new one.",
        )
    before, index = invited
    entrant = _with_person(before, index, Person(event.player))
    after = state.with_entrant(entrant)
    if before.players[index] == event.player:
        return after, f"{entrant.name} stayed on the same device."
    _check_is_no_entrant(state, event.player)
    if not before.players[index]:
        return after, f"{entrant.name} took up an invite."
    orders = [Order(event.seq, move) for move in _seat_moves(after, entrant, event.player)]
    after = replace(after, orders=(*after.orders, *orders))
    return after, f"{entrant.name} moved to another device."


def _seat_moves(state: TournamentState, entrant: ClubEntrant, player: str) -> list[SeatMove]:
    moves = []
    for game in state.live_games:
        for side, number in game.sides.items():
            if number == entrant.number:
                holders = entrant.holders(state.setup.seats_named(side))
                own = {seat: holder for seat, holder in holders.items() if holder == player}
                moves.append(SeatMove(game.match, own))
    return moves


def _check_is_no_entrant(state: TournamentState, player: str) -> None:
    if entrant := state.entrant_of(player):
        cause = f"You are already in {state.name} as {entrant.name}."
        raise Refusal(Reason.SEAT_TAKEN, f"{cause} Each person needs a key of their own.")


def _own_entrant(state: TournamentState, player: str) -> ClubEntrant:
    if not (entrant := state.entrant_of(player)):
        raise Refusal(Reason.NO_SEAT, f"You have not signed up for {state.name}.")
    if entrant.withdrawn_by == "organiser":
        cause = f"The organiser has withdrawn {entrant.name}, and only they can undo that."
        raise Refusal(Reason.NOT_ARBITER, cause)
    return entrant


def _check_in(state: TournamentState, entrant: ClubEntrant) -> Folded:
    if entrant.withdrawals >= _MOST_WITHDRAWALS:
        cause = f"You have withdrawn {_MOST_WITHDRAWALS} times."
        raise Refusal(Reason.LIMIT, f"{cause} Ask the organiser to let you back in.")
    entrant = replace(entrant, is_checked_in=True, withdrawn_by="")
    return state.with_entrant(entrant), f"{entrant.name} checked in."


def _withdraw(state: TournamentState, entrant: ClubEntrant) -> Folded:
    entrant = replace(entrant, withdrawn_by="entrant", withdrawals=entrant.withdrawals + 1)
    return state.with_entrant(entrant), f"{entrant.name} withdrew."


def _set_withdrawal(state: TournamentState, entrant: ClubEntrant, withdrawn: bool) -> Folded:
    if withdrawn:
        after = replace(entrant, withdrawn_by="organiser")
        return state.with_entrant(after), f"The organiser withdrew {entrant.name}."
    after = replace(entrant, withdrawn_by="", is_checked_in=True)
    deed = f"let {entrant.name} back in" if entrant.withdrawn_by else f"checked {entrant.name} in"
    return state.with_entrant(after), f"The organiser {deed}."
