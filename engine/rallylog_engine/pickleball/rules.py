"""How a game of pickleball goes on: the legal taps of each phase, and what each step does.

A rally runs through these phases; those in brackets are chance, and any of them may end it.

    serve   SERVER_STAND → STAND… → [WIND] → SERVE_FINESSE → SERVE_POWER ⇄ [SERVE_DRAW] → stroke
    stroke  MOVE… → hit, or by way of VOLLEY → duel
    duel    DUEL_CALL → DUEL_ANSWER → [ANSWER_FLIP] → DUEL_REPLY → [REPLY_FLIP] → hit
    hit     STARTER → CONTROLLER → [HIT_DRAW] → PAWN → AIM → stroke
"""

from collections.abc import Callable

from rallylog_engine.errors import IllegalTap
from rallylog_engine.game import CHANCE, Aim
from rallylog_engine.pickleball import hit, serve, stroke
from rallylog_engine.pickleball.chance import is_possible, pending_draw
from rallylog_engine.pickleball.refusals import why_illegal
from rallylog_engine.pickleball.shots import color_of, flight_of
from rallylog_engine.pickleball.state import Phase, Pickleball

_Taps = Callable[[Pickleball], tuple[str, ...]]
_Play = Callable[[Pickleball, str, str], Pickleball]


def _no_taps(state: Pickleball) -> tuple[str, ...]:
    return ()


# phase: its legal taps, and what a tap or an outcome then does
_PHASES: dict[Phase, tuple[_Taps, _Play]] = {
    Phase.SERVER_STAND: (serve.server_stand_taps, serve.server_stands),
    Phase.STAND: (serve.stand_taps, serve.stands),
    Phase.WIND: (_no_taps, serve.wind_blows),
    Phase.SERVE_FINESSE: (serve.serve_finesse_taps, serve.server_plays_finesse),
    Phase.SERVE_POWER: (serve.serve_power_taps, serve.server_draws_or_strikes),
    Phase.SERVE_DRAW: (_no_taps, serve.server_gets_card),
    Phase.STARTER: (hit.starter_taps, hit.starter_acts),
    Phase.CONTROLLER: (hit.controller_taps, hit.controller_acts),
    Phase.HIT_DRAW: (_no_taps, hit.controller_gets_card),
    Phase.PAWN: (hit.pawn_taps, hit.pawn_goes_to_ball),
    Phase.AIM: (hit.aim_taps, hit.hitter_strikes),
    Phase.MOVE: (stroke.move_taps, stroke.pawn_moves),
    Phase.VOLLEY: (stroke.volley_taps, stroke.volleys_or_lets),
    Phase.DUEL_CALL: (stroke.duel_call_taps, stroke.hitter_calls),
    Phase.DUEL_ANSWER: (stroke.duel_answer_taps, stroke.volleyer_answers),
    Phase.ANSWER_FLIP: (_no_taps, stroke.volleyer_flips),
    Phase.DUEL_REPLY: (stroke.duel_reply_taps, stroke.hitter_replies),
    Phase.REPLY_FLIP: (_no_taps, stroke.hitter_flips),
    Phase.OVER: (_no_taps, lambda state, verb, argument: state),
}


def legal_taps(state: Pickleball) -> tuple[str, ...]:
    taps, _ = _PHASES[state.phase]
    return taps(state)


def legal_aims(state: Pickleball) -> tuple[Aim, ...]:
    if state.phase is not Phase.AIM:
        return ()
    flights = {tap: flight_of(state, *tap.split()) for tap in hit.aim_taps(state)}
    return tuple(
        Aim(tap, color_of(state, flight), tuple(map(str, flight.shot.path)))
        for tap, flight in flights.items()
    )


def apply_step(state: Pickleball, step: str) -> Pickleball:
    """Gives the state after a tap or an outcome. Raises IllegalTap."""
    taps, play = _PHASES[state.phase]
    verb, _, argument = step.partition(" ")
    if state.next == CHANCE:
        if is_possible(pending_draw(state), verb, argument):
            return play(state, verb, argument)
    elif step in taps(state):
        return play(state, verb, argument)
    raise IllegalTap(why_illegal(state, step), taps(state))
