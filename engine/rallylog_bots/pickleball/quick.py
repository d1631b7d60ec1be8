"""A good tap at little cost: the networks' first choice, and one square's look-ahead in a hit."""

from msgspec.structs import replace

from rallylog_bots.pickleball.evaluator import Evaluator, pawns_from
from rallylog_bots.pickleball.features import hand_of
from rallylog_bots.pickleball.hitting import Hit
from rallylog_bots.pickleball.moving import Wait
from rallylog_bots.pickleball.returns import FIXED_BALLS
from rallylog_bots.pickleball.serve_plan import plan_serve
from rallylog_bots.pickleball.standing import usual_stand
from rallylog_engine.pickleball.toolkit import (
    GOOD_SERVE,
    SERVED_ACE,
    Phase,
    Pickleball,
    Square,
    ball_of,
    beats,
    can_bounce,
    cards_total,
    is_good_serve,
    last_shot,
    legal_taps,
    pawn_of,
    starter,
    to_tap,
    with_player,
    within,
)


def quick(evaluator: Evaluator, state: Pickleball) -> str:
    taps = legal_taps(state)
    if len(taps) == 1:
        return taps[0]
    match state.phase:
        case Phase.SERVER_STAND | Phase.STAND:
            return usual_stand(evaluator, state)
        case Phase.SERVE_FINESSE:
            deck = state.players[state.server].deck
            return plan_serve(hand_of(state, state.server), deck, state.wind or 0).tap
        case Phase.SERVE_POWER:
            return "hold" if _stops_drawing(state) else taps[0]
        case Phase.STARTER | Phase.CONTROLLER:
            return _best(Hit(evaluator, state).worths([_square_to_hit_from(evaluator, state)]))
        case Phase.PAWN | Phase.AIM:
            return _best(Hit(evaluator, state).worths())
        case Phase.MOVE:
            return _best(Wait(evaluator, state).moves())
        case Phase.VOLLEY:
            wait, hitters = Wait(evaluator, state), pawns_from(state, last_shot(state).hitter)
            # The balls come in the taps' order. There is none for a `let` that is a HIT.
            return _best(
                {t: wait.chance(b, hitters) for t, b in zip(taps, wait.balls, strict=False)}
            )
        case Phase.DUEL_REPLY:
            assert state.card_to_beat is not None
            deck = state.players[to_tap(state)].deck
            return "flip" if any(beats(card, state.card_to_beat) for card in deck) else "allow"
        case _:
            return taps[0]  # In a duel: `hit`, then `flip`.


def _best(worths: dict[str, float]) -> str:
    return max(worths, key=worths.__getitem__)


def _stops_drawing(state: Pickleball) -> bool:
    """Tells whether the server should hold: the serve is good, or no card can save it."""
    total = cards_total(state.swing)
    ranks = total + (state.wind or 0)
    good = is_good_serve(pawn_of(state, state.server), ranks, state.rules)
    return good or (total > SERVED_ACE and ranks >= GOOD_SERVE[-1])


def _square_to_hit_from(evaluator: Evaluator, state: Pickleball) -> Square:
    if not can_bounce(state) or (state.phase is Phase.CONTROLLER and not state.rules.doubles):
        return ball_of(state)
    if state.swing.finesse:
        # The Controller must come to the square that the Starter chose the card for.
        hand = tuple(sorted((*state.players[starter(state)].hand, state.swing.finesse)))
        state = replace(state, players=with_player(state, starter(state), hand=hand))
    wait, hitters = Wait(evaluator, state), pawns_from(state, last_shot(state).hitter)
    squares = within(1, ball_of(state), state.rules.width)
    chances = wait.chances([FIXED_BALLS[square] for square in squares], hitters)
    return squares[chances.index(max(chances))]
