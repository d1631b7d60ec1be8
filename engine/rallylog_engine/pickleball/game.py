"""Pickleball behind the game protocol.

A rally runs through these phases; those in brackets are chance, and any of them may end it.

    serve   SERVER_STAND → STAND… → [WIND] → SERVE_FINESSE → SERVE_POWER ⇄ [SERVE_DRAW] → stroke
    stroke  MOVE… → hit, or by way of VOLLEY → duel
    duel    DUEL_CALL → DUEL_ANSWER → [ANSWER_FLIP] → DUEL_REPLY → [REPLY_FLIP] → hit
    hit     STARTER → CONTROLLER → [HIT_DRAW] → PAWN → AIM → stroke
"""

from collections.abc import Callable, Collection, Mapping

from rallylog_engine.errors import IllegalTap
from rallylog_engine.game import CHANCE, Aim, Draw
from rallylog_engine.pickleball import hit, serve, stroke
from rallylog_engine.pickleball.chance import is_possible, pending_draw
from rallylog_engine.pickleball.refusals import wanted, why_illegal
from rallylog_engine.pickleball.settings import SETTING_NAMES, read_settings
from rallylog_engine.pickleball.shots import color_of, flight_of
from rallylog_engine.pickleball.situation import read_situation, write_situation
from rallylog_engine.pickleball.state import Phase, Pickleball, new_game, serving_side
from rallylog_engine.pickleball.taps import read_tap
from rallylog_engine.strategy import Strategy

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


class PickleballGame:
    name = "pickleball"
    rules_version = 1
    has_secrets = False
    setting_names: tuple[str, ...] = SETTING_NAMES
    faults: tuple[str, ...] = ("serve-fault", "net", "out", "smashed")
    _last_listed: tuple[Pickleball | None, tuple[str, ...]] = None, ()

    def settle(self, given: Mapping[str, str]) -> dict[str, str]:
        return read_settings(given).written()

    def start(self, settings: Mapping[str, str], situation: Mapping[str, str]) -> Pickleball:
        rules = read_settings(settings)
        return read_situation(rules, situation) if situation else new_game(rules)

    def situation(self, state: Pickleball) -> dict[str, str] | None:
        return write_situation(state)

    def seats(self, state: Pickleball) -> tuple[str, ...]:
        return state.rules.seats

    def server(self, state: Pickleball) -> str:
        return serving_side(state)

    def shots(self, state: Pickleball) -> int:
        return state.shots

    def read(self, text: str) -> str:
        return read_tap(text)

    def wanted(self, state: Pickleball) -> str:
        return wanted(state)

    def legal(self, state: Pickleball) -> tuple[str, ...]:
        # Whoever lists the taps mostly applies one next, which has to list them again.
        listed, taps = self._last_listed
        if listed is not state:
            taps = _PHASES[state.phase][0](state)
            self._last_listed = state, taps
        return taps

    def aims(self, state: Pickleball) -> tuple[Aim, ...]:
        if state.phase is not Phase.AIM:
            return ()
        flights = {tap: flight_of(state, *tap.split()) for tap in hit.aim_taps(state)}
        return tuple(
            Aim(tap, color_of(state, flight), tuple(map(str, flight.shot.path)))
            for tap, flight in flights.items()
        )

    def draw(self, state: Pickleball) -> Draw:
        return pending_draw(state)

    def apply(self, state: Pickleball, step: str) -> Pickleball:
        _, play = _PHASES[state.phase]
        verb, _, argument = step.partition(" ")
        if state.next == CHANCE:
            if is_possible(pending_draw(state), verb, argument):
                return play(state, verb, argument)
        elif step in self.legal(state):
            return play(state, verb, argument)
        raise IllegalTap(why_illegal(state, step), self.legal(state))

    def secret_of(self, state: Pickleball, step: str) -> str | None:
        return None

    def masked(self, step: str) -> str:
        return step

    def seen_by(self, state: Pickleball, seats: Collection[str]) -> Pickleball:
        return state

    def strategy(self) -> Strategy[Pickleball]:
        from rallylog_bots.pickleball import STRATEGY

        return STRATEGY


PICKLEBALL = PickleballGame()
