"""The organiser's commands on rounds and games, and what the director records."""

from typing import assert_never

from msgspec.structs import replace

from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import one_line
from rallylog_replay.tournaments import events
from rallylog_replay.tournaments.state import (
    LONGEST_REASON,
    MOST_BEGUN_GAMES,
    ClubGame,
    Folded,
    Order,
    TournamentState,
)


def on_rounds(state: TournamentState, body: events.OnRounds) -> Folded:
    state.check_is_not_ended()
    match body:
        case events.Started():
            return _start(state, body), "The organiser started the tournament."
        case events.HoldSet(held):
            state.check_is_not_over()
            verb = "held" if held else "released"
            return replace(state, is_held=held), f"The organiser {verb} the next round."
        case events.RoundAdded():
            _check_is_drawn(state, 1)
            return replace(state, is_finished=False), "The organiser added a round."
        case events.DrawTakenBack(round):
            _check_is_drawn(state, round)
            after = replace(state, rounds=state.rounds[: round - 1], is_finished=False)
            return after, f"The organiser had round {round} drawn again."
        case events.Ended():
            return replace(state, is_ended=True), "The organiser ended the tournament."
        case _:
            assert_never(body)


def _start(state: TournamentState, body: events.Started) -> TournamentState:
    if state.is_started:
        raise Refusal(Reason.BAD_REQUEST, f"{state.name} has already started.")
    if (present := len(state.newcomers)) < 2:
        cause = f"A tournament needs two entrants who are present, and {state.name} has {present}."
        raise Refusal(Reason.BAD_REQUEST, cause)
    for number, rating in body.ratings:
        state = state.with_entrant(replace(state.entrant(number), rating=rating))
    if state.terms.format == "knockout":  # Nobody may turn up just for the final.
        for absent in [each for each in state.entrants if each.status != "present"]:
            state = state.with_entrant(replace(absent, withdrawn_by="organiser"))
    return replace(state, is_started=True)


def _check_is_drawn(state: TournamentState, round: int) -> None:
    if not 1 <= round <= len(state.rounds):
        raise Refusal(Reason.BAD_REQUEST, f"Round {round} of {state.name} has not been drawn.")


def order(state: TournamentState, seq: int, body: events.GameOrder) -> Folded:
    game = state.game(body.match)
    which = state.describe(game)
    match body:
        case events.PauseOrdered():
            words = f"{'paused' if body.paused else 'resumed'} {which}."
        case events.TimeOrdered():
            name = state.entrant(game.sides[body.side]).name
            words = f"gave {name} {body.seconds:g} s more in {which}."
        case events.RulingOrdered():
            state = state.with_game(replace(game, replay_step=0))
            verdict = "void"
            if body.winner:
                verdict = f"a win for {state.entrant(game.sides[body.winner]).name}"
            words = f"ruled {which} {verdict}: {_checked(body.reason)}"
        case events.ReplayOrdered():
            state.check_is_not_ended()
            state = replace(
                state.with_game(replace(game, replay_step=body.step)), is_finished=False
            )
            how = f"go on from step {body.step}" if body.step else "played again"
            words = f"had {which} {how}: {_checked(body.reason)}"
        case _:
            assert_never(body)
    return replace(state, orders=(*state.orders, Order(seq, body))), f"The organiser {words}"


def _checked(reason: str) -> str:
    if not reason or one_line("The reason", reason, LONGEST_REASON) != reason:
        raise Refusal(Reason.BAD_REQUEST, "That needs a reason: one line of text.")
    return reason


def by_director(state: TournamentState, body: events.ByDirector) -> Folded:
    match body:
        case events.RoundDrawn():
            return _draw(state, body), ""
        case events.GameBegun():
            return _begin(state, body), ""
        case events.ResultKnown():
            return state.with_game(replace(state.game(body.match), known=body)), ""
        case events.OrderDone():
            return _finish_order(state, body)
        case events.Finished():
            if state.live_games or state.orders or not state.is_started:
                raise _impossible("The tournament cannot finish yet.")
            return replace(state, is_finished=True), ""
        case _:
            assert_never(body)


def _draw(state: TournamentState, body: events.RoundDrawn) -> TournamentState:
    if not state.is_started or state.is_held or state.is_ended:
        raise _impossible("No round is to be drawn now.")
    paired = [each for pairing in body.pairings for each in pairing if each is not None]
    if len(set(paired)) < len(paired) or any(state.entrant(n).status != "present" for n in paired):
        raise _impossible("It pairs someone twice, or someone who is not present.")
    if body.newcomers != tuple(entrant.number for entrant in state.newcomers):
        raise _impossible("It does not seed the newcomers in their order.")
    seeds = state.seeds + body.newcomers
    return replace(state, seeds=seeds, rounds=(*state.rounds, body.pairings), is_finished=False)


def _begin(state: TournamentState, body: events.GameBegun) -> TournamentState:
    state.check_is_not_ended()
    if len(state.games) >= MOST_BEGUN_GAMES:
        cause = f"A tournament has at most {MOST_BEGUN_GAMES:,} games, with those played again."
        raise Refusal(Reason.LIMIT, f"{cause} Its organiser can end it.")
    _check_is_drawn(state, body.round)
    pairings = state.rounds[body.round - 1]
    first, second = pairings[body.pairing - 1] if body.pairing <= len(pairings) else (None, None)
    if first is None or second is None or body.match in state.games:
        raise _impossible("It is no new game of a pairing.")
    south, north = (first, second) if body.game % 2 else (second, first)
    seats_named = state.setup.seats_named
    holders = state.entrant(south).holders(seats_named("S"))
    holders |= state.entrant(north).holders(seats_named("N"))
    step = state.game(body.goes_on_from).replay_step if body.goes_on_from else 0
    if body.goes_on_from and not step:
        raise _impossible("The organiser did not have that game go on.")
    return replace(state.with_game(ClubGame(body, south, north, holders, step)), is_finished=False)


def _finish_order(state: TournamentState, body: events.OrderDone) -> Folded:
    rest = tuple(o for o in state.orders if (o.seq, o.what.match) != (body.order, body.match))
    if len(rest) == len(state.orders):
        raise _impossible("There is no such order.")
    words = ""
    if body.failure:
        which = state.describe(state.game(body.match))
        words = f"That could not be done to {which}. {one_line('The cause', body.failure, 700)}"
    return replace(state, orders=rest), words


def _impossible(cause: str) -> Refusal:
    return Refusal(Reason.DAMAGED_LOG, cause)
