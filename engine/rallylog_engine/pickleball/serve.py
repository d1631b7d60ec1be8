"""The serve."""

from functools import cache, lru_cache

from msgspec.structs import replace

from rallylog_engine.game import CHANCE, other_side, side_of
from rallylog_engine.pickleball.board import (
    BEHIND_BASELINE,
    SQUARES,
    Square,
    depth,
    forward,
    half,
    half_of,
    in_court,
    is_east,
    on_board,
)
from rallylog_engine.pickleball.cards import CARDS, without
from rallylog_engine.pickleball.rally import end_rally
from rallylog_engine.pickleball.settings import GOOD_SERVE, SERVED_ACE, Settings
from rallylog_engine.pickleball.state import (
    NO_SWING,
    Phase,
    Pickleball,
    Shot,
    ShotKind,
    cards_total,
    partner,
    pawn_of,
    play_finesse,
    serving_side,
    take_from_deck,
    to_tap,
    with_player,
)
from rallylog_engine.pickleball.stroke import after_stroke, struck
from rallylog_engine.pickleball.taps import finesse_taps, power_taps, square_tap, square_taps


def serves_from_right(state: Pickleball) -> bool:
    return state.score.of(serving_side(state)) % 2 == 0


@cache
def serving_spots(side: str, from_right: bool, width: int) -> tuple[Square, ...]:
    east = from_right == (side == "S")
    return tuple(
        s for s in half(side, width) if depth(s) == BEHIND_BASELINE and is_east(s, width) == east
    )


def server_stand_taps(state: Pickleball) -> tuple[str, ...]:
    return _serving_spot_taps(serving_side(state), serves_from_right(state), state.rules.width)


@cache
def _serving_spot_taps(side: str, from_right: bool, width: int) -> tuple[str, ...]:
    return square_taps("stand", serving_spots(side, from_right, width))


def server_stands(state: Pickleball, verb: str, square: str) -> Pickleball:
    """Clears the last rally off the court, and puts the server on the square."""
    players = {seat: replace(player, pawn=None) for seat, player in state.players.items()}
    state = replace(
        state, players=players, wind=None, ball=SQUARES[square], shots=0, swing=NO_SWING, shot=None
    )
    return stands(replace(state, rally=None), verb, square)


def stand_taps(state: Pickleball) -> tuple[str, ...]:
    seat = to_tap(state)
    return _free_squares(side_of(seat), state.players[partner(seat)].pawn, state.rules.width)


@lru_cache(maxsize=1024)
def _free_squares(side: str, taken: Square | None, width: int) -> tuple[str, ...]:
    return tuple(square_tap("stand", s) for s in half(side, width) if s != taken)


def stands(state: Pickleball, verb: str, square: str) -> Pickleball:
    players = with_player(state, to_tap(state), pawn=SQUARES[square])
    for seat in (partner(state.server), *state.rules.seats_of(other_side(state.server))):
        if players[seat].pawn is None:
            return replace(state, players=players, phase=Phase.STAND, next=seat)
    return ready_to_serve(replace(state, players=players))


def ready_to_serve(state: Pickleball) -> Pickleball:
    if state.rules.advanced:
        return replace(state, phase=Phase.WIND, next=CHANCE)
    return replace(state, phase=Phase.SERVE_FINESSE, next=state.server)


def wind_blows(state: Pickleball, verb: str, card: str) -> Pickleball:
    return replace(
        state,
        phase=Phase.SERVE_FINESSE,
        next=state.server,
        wind=int(card),
        wind_deck=without(state.wind_deck, int(card)),
        wind_draws=state.wind_draws + 1,
    )


def serve_finesse_taps(state: Pickleball) -> tuple[str, ...]:
    server = state.players[state.server]
    return finesse_taps(server.hand, server.aces > 0)


def server_plays_finesse(state: Pickleball, verb: str, card: str) -> Pickleball:
    players, swing = play_finesse(state, verb, card)
    return replace(state, phase=Phase.SERVE_POWER, players=players, swing=swing)


def serve_power_taps(state: Pickleball) -> tuple[str, ...]:
    return power_taps(state.players[state.server].deck, cards_total(state.swing) > 0)


def server_draws_or_strikes(state: Pickleball, verb: str, _: str) -> Pickleball:
    if verb == "draw":
        return replace(state, phase=Phase.SERVE_DRAW, next=CHANCE)
    if verb == "fatigue":
        state = replace(state, swing=replace(state.swing, fatigued=True))
    return _strike(state)


def server_gets_card(state: Pickleball, verb: str, card: str) -> Pickleball:
    swing = replace(state.swing, power=(*state.swing.power, CARDS[card]))
    players = take_from_deck(state, state.server, CARDS[card])
    state = replace(state, phase=Phase.SERVE_POWER, next=state.server, players=players, swing=swing)
    if cards_total(swing) == SERVED_ACE:
        return end_rally(state, serving_side(state), "ace")
    return state


def serve_landing(spot: Square, ranks: int, rules: Settings) -> Square:
    if rules.diagonal_serve:
        file = spot.file + (-ranks if is_east(spot, rules.width) else ranks)
    else:
        file = min(max(rules.width + 1 - spot.file, 1), rules.width)
    return Square(file, spot.rank + forward(half_of(spot)) * ranks)


def is_good_serve(spot: Square, ranks: int, rules: Settings) -> bool:
    return ranks in GOOD_SERVE and in_court(serve_landing(spot, ranks, rules), rules.width)


def _strike(state: Pickleball) -> Pickleball:
    spot, ranks = pawn_of(state, state.server), cards_total(state.swing) + (state.wind or 0)
    end = serve_landing(spot, ranks, state.rules)
    ball = end if on_board(end, state.rules.width) else None
    state = struck(state, Shot(state.server, ShotKind.SERVE, spot, (ball,) if ball else ()), ball)
    if not is_good_serve(spot, ranks, state.rules):
        return end_rally(state, other_side(state.server), "serve-fault")
    return after_stroke(state)
