"""After the stroke: a HIT, a stalemate, the moves, the volley and its duel."""

from functools import lru_cache

from msgspec.structs import replace

from rallylog_engine.game import CHANCE, side_of
from rallylog_engine.pickleball.board import KITCHEN, SQUARES, Square, depth, distance, within
from rallylog_engine.pickleball.cards import CARDS, beats
from rallylog_engine.pickleball.rally import end_rally
from rallylog_engine.pickleball.state import (
    NO_SWING,
    Phase,
    Pickleball,
    Shot,
    Swing,
    Volley,
    controller,
    last_shot,
    partner,
    pawn_of,
    pawn_on,
    starter,
    take_from_deck,
    to_tap,
    with_player,
)
from rallylog_engine.pickleball.taps import square_taps

MOVE_RANGE = 2


def struck(state: Pickleball, shot: Shot, ball: Square | None) -> Pickleball:
    """Gives the state once the ball has flown, whether the shot was good or a fault."""
    in_a_row = state.fatigued_shots + 1 if state.swing.fatigued else 0
    return replace(state, shot=shot, ball=ball, shots=state.shots + 1, fatigued_shots=in_a_row)


def after_stroke(state: Pickleball) -> Pickleball:
    shot = last_shot(state)
    if not shot.chances and pawn_on(state, state.ball):
        return _hitter_wins(state)
    if state.fatigued_shots >= state.rules.stall:
        return end_rally(state, None, "stalemate")
    return replace(state, phase=Phase.MOVE, next=shot.hitter, swing=NO_SWING)


def _hitter_wins(state: Pickleball) -> Pickleball:
    return end_rally(state, side_of(last_shot(state).hitter), "hit")


def has_momentum(state: Pickleball) -> bool:
    shot = last_shot(state)
    return shot.volleyed and state.rules.advanced and state.next == shot.hitter


def move_taps(state: Pickleball) -> tuple[str, ...]:
    seat = to_tap(state)
    pawn, taken = pawn_of(state, seat), None
    if state.rules.doubles:
        partners_pawn = pawn_of(state, partner(seat))
        if distance(partners_pawn, pawn) <= MOVE_RANGE:
            taken = partners_pawn
    return _moves(pawn, taken, has_momentum(state), state.rules.width)


@lru_cache(maxsize=8192)
def _moves(pawn: Square, taken: Square | None, momentum: bool, width: int) -> tuple[str, ...]:
    squares = (square for square in within(MOVE_RANGE, pawn, width) if square != taken)
    return square_taps("move", (s for s in squares if not (momentum and depth(s) == KITCHEN)))


def pawn_moves(state: Pickleball, verb: str, square: str) -> Pickleball:
    seat = to_tap(state)
    players = with_player(state, seat, pawn=SQUARES[square])
    if state.rules.doubles and seat == last_shot(state).hitter:
        return replace(state, players=players, next=partner(seat))
    return receivers_decide(replace(state, players=players))


def receivers_decide(state: Pickleball) -> Pickleball:
    if last_shot(state).chances:
        return replace(state, phase=Phase.VOLLEY, next=controller(state))
    return _begin_hit(state)


def _begin_hit(state: Pickleball) -> Pickleball:
    return replace(state, phase=Phase.STARTER, next=starter(state), card_to_beat=None)


def volley_taps(state: Pickleball) -> tuple[str, ...]:
    return (*[f"volley {seat}" for seat, _ in last_shot(state).chances], "let")


def volleys_or_lets(state: Pickleball, verb: str, seat: str) -> Pickleball:
    if verb == "let":
        return _hitter_wins(state) if pawn_on(state, state.ball) else _begin_hit(state)
    shot = last_shot(state)
    state = replace(state, ball=pawn_of(state, seat), swing=Swing(volleyer=seat))
    if state.rules.advanced and (seat, Volley.PLAIN) in shot.chances:
        return replace(state, phase=Phase.DUEL_CALL, next=shot.hitter)
    return _begin_hit(state)


def volleyer(state: Pickleball) -> str:
    assert state.swing.volleyer is not None
    return state.swing.volleyer


def duel_call_taps(state: Pickleball) -> tuple[str, ...]:
    return ("hit", "allow")


def hitter_calls(state: Pickleball, verb: str, _: str) -> Pickleball:
    if verb == "allow":
        return _begin_hit(state)
    return replace(state, phase=Phase.DUEL_ANSWER, next=volleyer(state))


def duel_answer_taps(state: Pickleball) -> tuple[str, ...]:
    return ("flip", "take") if state.players[to_tap(state)].deck else ("take",)


def volleyer_answers(state: Pickleball, verb: str, _: str) -> Pickleball:
    if verb == "take":
        return _hitter_wins(state)
    return replace(state, phase=Phase.ANSWER_FLIP, next=CHANCE)


def volleyer_flips(state: Pickleball, verb: str, card: str) -> Pickleball:
    return replace(
        state,
        phase=Phase.DUEL_REPLY,
        next=last_shot(state).hitter,
        players=take_from_deck(state, volleyer(state), CARDS[card]),
        card_to_beat=CARDS[card],
    )


def duel_reply_taps(state: Pickleball) -> tuple[str, ...]:
    return ("flip", "allow") if state.players[to_tap(state)].deck else ("allow",)


def hitter_replies(state: Pickleball, verb: str, _: str) -> Pickleball:
    if verb == "allow":
        return _begin_hit(state)
    return replace(state, phase=Phase.REPLY_FLIP, next=CHANCE)


def hitter_flips(state: Pickleball, verb: str, card: str) -> Pickleball:
    assert state.card_to_beat is not None
    wins = beats(CARDS[card], state.card_to_beat)
    state = replace(state, players=take_from_deck(state, last_shot(state).hitter, CARDS[card]))
    return _hitter_wins(state) if wins else _begin_hit(state)
