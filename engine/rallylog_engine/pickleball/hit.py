"""A hit: the Starter's step, the Controller's, reach, and aim."""

from functools import cache

from msgspec.structs import replace

from rallylog_engine.game import CHANCE, other_side, side_of
from rallylog_engine.pickleball.board import (
    SQUARES,
    Square,
    distance,
    kitchen_court,
    within,
)
from rallylog_engine.pickleball.cards import CARDS
from rallylog_engine.pickleball.rally import end_rally
from rallylog_engine.pickleball.shots import FIRST_OPEN_SHOT, flight_of, is_dink
from rallylog_engine.pickleball.state import (
    Phase,
    Pickleball,
    ball_of,
    controller,
    hit_total,
    last_shot,
    partner,
    pawn_of,
    pawn_on,
    play_finesse,
    receiving_side,
    take_from_deck,
    to_tap,
    with_player,
)
from rallylog_engine.pickleball.stroke import after_stroke, struck
from rallylog_engine.pickleball.taps import DIRECTIONS, finesse_taps, power_taps, square_taps

_AIM_TAPS = tuple(f"aim {direction}" for direction in DIRECTIONS)


def starter_taps(state: Pickleball) -> tuple[str, ...]:
    player = state.players[to_tap(state)]
    taps = finesse_taps(player.hand, player.aces > 0)
    if state.rules.advanced and not state.swing.turned:
        taps += ("shot flat",) if player.shows_lob else ("shot lob",)
    return taps if state.rules.doubles else taps + _bounce_taps(state)


def starter_acts(state: Pickleball, verb: str, argument: str) -> Pickleball:
    seat = to_tap(state)
    if verb == "bounce":
        return _bounce(state, SQUARES[argument])
    if verb == "shot":
        players = with_player(state, seat, shows_lob=argument == "lob")
        return replace(state, players=players, swing=replace(state.swing, turned=True))
    players, swing = play_finesse(state, verb, argument)
    return replace(state, phase=Phase.CONTROLLER, next=partner(seat), players=players, swing=swing)


def controller_taps(state: Pickleball) -> tuple[str, ...]:
    swing, deck = state.swing, state.players[to_tap(state)].deck
    taps = ("hold",) if swing.fatigued else power_taps(deck, swing.finesse is not None)
    return taps + _bounce_taps(state) if state.rules.doubles else taps


def controller_acts(state: Pickleball, verb: str, argument: str) -> Pickleball:
    if verb == "bounce":
        return _bounce(state, SQUARES[argument])
    if verb == "draw":
        return replace(state, phase=Phase.HIT_DRAW, next=CHANCE)
    if verb == "fatigue":
        state = replace(state, swing=replace(state.swing, fatigued=True))
    return _reach(state)


def controller_gets_card(state: Pickleball, verb: str, card: str) -> Pickleball:
    players = take_from_deck(state, controller(state), CARDS[card])
    return _reach(replace(state, players=players, swing=replace(state.swing, power=(CARDS[card],))))


def can_bounce(state: Pickleball) -> bool:
    return (
        state.shots >= FIRST_OPEN_SHOT
        and state.swing.volleyer is None
        and state.ball not in state.tokens
    )


def _bounce_taps(state: Pickleball) -> tuple[str, ...]:
    return _neighbours(ball_of(state), state.rules.width) if can_bounce(state) else ()


@cache
def _neighbours(ball: Square, width: int) -> tuple[str, ...]:
    return square_taps("bounce", (square for square in within(1, ball, width) if square != ball))


def _bounce(state: Pickleball, square: Square) -> Pickleball:
    hitter = last_shot(state).hitter
    players = with_player(state, hitter, aces_due=state.players[hitter].aces_due + 1)
    tokens = state.tokens if square in state.tokens else (*state.tokens, square)
    return replace(state, players=players, ball=square, tokens=tokens)


def pawns_allowed(state: Pickleball) -> tuple[str, ...]:
    """Gives the seats that may hit if they can reach. A pawn on the ball's square must hit."""
    on_ball = pawn_on(state, state.ball)
    return (on_ball,) if on_ball else state.rules.seats_of(receiving_side(state))


def pawns_in_reach(state: Pickleball) -> list[str]:
    ball, total = ball_of(state), hit_total(state)
    return [seat for seat in pawns_allowed(state) if distance(pawn_of(state, seat), ball) <= total]


def _reach(state: Pickleball) -> Pickleball:
    pawns = pawns_in_reach(state)
    if not pawns:
        return end_rally(state, side_of(last_shot(state).hitter), "missed")
    if state.rules.doubles and state.swing.volleyer is None:
        return replace(state, phase=Phase.PAWN, next=controller(state))
    return pawn_goes_to_ball(state, "pawn", pawns[0])


def pawn_taps(state: Pickleball) -> tuple[str, ...]:
    return tuple([f"pawn {seat}" for seat in pawns_in_reach(state)])


def pawn_goes_to_ball(state: Pickleball, verb: str, seat: str) -> Pickleball:
    players = with_player(state, seat, pawn=state.ball)
    return replace(state, phase=Phase.AIM, next=seat, players=players)


def aim_taps(state: Pickleball) -> tuple[str, ...]:
    if not is_dink(state):
        return _AIM_TAPS
    reach = hit_total(state) if state.rules.dink_in_range else None
    return _dink_taps(other_side(to_tap(state)), ball_of(state), reach, state.rules.width)


@cache
def _dink_taps(side: str, ball: Square, reach: int | None, width: int) -> tuple[str, ...]:
    targets = (s for s in kitchen_court(side, width) if reach is None or distance(s, ball) <= reach)
    return _AIM_TAPS + square_taps("dink", targets)


def hitter_strikes(state: Pickleball, verb: str, target: str) -> Pickleball:
    side, flight = side_of(to_tap(state)), flight_of(state, verb, target)
    state = struck(state, flight.shot, flight.end)
    if state.rules.doubles:
        state = replace(state, starters={**state.starters, side: partner(state.starters[side])})
    if flight.fault:
        return end_rally(state, other_side(side), flight.fault)
    return after_stroke(state)
