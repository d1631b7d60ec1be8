"""Words for what is wanted now, and for the rule that a refused tap breaks.

Nothing here decides what is legal: it explains taps that the rules have already left out.
"""

from collections.abc import Callable

from rallylog_engine.errors import listed
from rallylog_engine.game import CHANCE, other_side, side_of
from rallylog_engine.pickleball.board import (
    BEHIND_BASELINE,
    KITCHEN,
    Square,
    depth,
    distance,
    half_of,
    kitchen_court,
    on_board,
    rank_at,
    read_square,
)
from rallylog_engine.pickleball.cards import CARD_NAMES, pile_text
from rallylog_engine.pickleball.chance import pending_draw, whose_deck
from rallylog_engine.pickleball.hit import pawns_allowed
from rallylog_engine.pickleball.serve import serves_from_right, serving_spots
from rallylog_engine.pickleball.shots import FIRST_OPEN_SHOT, MAX_DINK, is_atp
from rallylog_engine.pickleball.state import (
    Phase,
    Pickleball,
    ShotKind,
    ball_of,
    cards_total,
    hit_total,
    is_lob,
    last_shot,
    pawn_of,
    pawn_on,
    to_tap,
)
from rallylog_engine.pickleball.stroke import MOVE_RANGE

_WANTED = {
    Phase.SERVER_STAND: "stand behind the baseline to serve",
    Phase.STAND: "stand on a square of their half",
    Phase.SERVE_FINESSE: "play a Finesse card for the serve, or pass",
    Phase.SERVE_POWER: "draw a Power card for the serve, or hold",
    Phase.STARTER: "play a Finesse card or pass",
    Phase.CONTROLLER: "draw a Power card or hold",
    Phase.PAWN: "pick the pawn that hits",
    Phase.AIM: "aim the shot",
    Phase.MOVE: f"move up to {MOVE_RANGE} squares",
    Phase.VOLLEY: "volley the ball or let it go by",
    Phase.DUEL_CALL: "call HIT on the volley, or allow it",
    Phase.DUEL_ANSWER: "flip a card against the HIT, or take it",
}


def wanted(state: Pickleball) -> str:
    if state.winner:
        return f"The game is over: {state.winner} wins."
    if state.phase is Phase.WIND:
        return "A Wind card is drawn next."
    if state.next == CHANCE:
        return f"A card is drawn next from {whose_deck(state)}'s deck."
    if state.card_to_beat:
        card = CARD_NAMES[state.card_to_beat]
        return f"{state.next} is to flip a card to beat {card}, or allow the volley."
    return f"{state.next} is to {_narrowed_choice(state) or _WANTED[state.phase]}."


def _narrowed_choice(state: Pickleball) -> str | None:
    """Words the choice anew if the phase's usual words would offer a tap that is not legal."""
    player = state.players[to_tap(state)]
    if state.phase is Phase.STARTER and not player.hand:
        return "tap `fatigue` or pass, with an empty hand"
    if state.phase not in _POWER_PHASES:
        return None
    if state.swing.fatigued:
        return "hold, after the Starter's `fatigue`"
    has_card = cards_total(state.swing) > 0
    if not player.deck:
        return f"tap `fatigue`{' or hold' if has_card else ''}, with an empty deck"
    return None if has_card else "draw a Power card, since no Finesse card was played"


def why_illegal(state: Pickleball, step: str) -> str:
    verb, _, argument = step.partition(" ")
    phases, explain = _EXPLANATIONS.get(verb, ((), None))
    try:
        if explain and state.phase in phases and (reason := explain(state, argument)):
            return reason
    except ValueError:
        pass  # Not in canonical notation: only a forged log has such a step.
    return f"That cannot be played now. {wanted(state)}"


def _off_own_half(state: Pickleball, square: Square) -> str | None:
    side, width = side_of(to_tap(state)), state.rules.width
    if not on_board(square, width):
        return f"{square} is off the board, which runs from a1 to {Square(width + 1, 14)}."
    if half_of(square) != side:
        return f"{square} is not in {side}'s half, ranks {'1 to 7' if side == 'S' else '8 to 14'}."
    return None


def _taken(state: Pickleball, square: Square) -> str | None:
    seat = pawn_on(state, square)
    return f"{seat} is standing on {square}." if seat else None


def _stand(state: Pickleball, name: str) -> str | None:
    square, side = read_square(name), side_of(to_tap(state))
    if state.phase is Phase.STAND:
        return _off_own_half(state, square) or _taken(state, square)
    right = serves_from_right(state)
    spots = serving_spots(side, right, state.rules.width)
    if square.rank != rank_at(side, BEHIND_BASELINE):
        return f"The server stands behind the baseline, on {spots[0]} to {spots[-1]}."
    return (
        f"{side}'s score is {'even' if right else 'odd'}, so the server stands on their "
        f"{'right' if right else 'left'}: {spots[0]} to {spots[-1]}."
    )


def _move(state: Pickleball, name: str) -> str | None:
    square, seat = read_square(name), to_tap(state)
    pawn = pawn_of(state, seat)
    if reason := _off_own_half(state, square):
        return reason
    if (steps := distance(pawn, square)) > MOVE_RANGE:
        return (
            f"{square} is {steps} squares from {seat} on {pawn}. "
            f"Move at most {MOVE_RANGE}, or tap `move {pawn}` to stay."
        )
    return _taken(state, square) or f"Momentum: {seat} volleyed, so cannot move into the kitchen."


def _finesse(state: Pickleball, card: str) -> str:
    seat = to_tap(state)
    player = state.players[seat]
    if state.phase in _POWER_PHASES:
        return f"A shot takes at most one Finesse card, before any Power card. {wanted(state)}"
    earned = " An earned Ace is played with `ace`." if card == "A" and player.aces else ""
    if player.hand:
        return f"{seat} has no {card} in hand, only {pile_text(player.hand)}.{earned}"
    return f"{seat}'s hand is empty: tap `fatigue` or `pass`.{earned}"


def _ace(state: Pickleball, _: str) -> str:
    if state.phase in _POWER_PHASES:
        return _finesse(state, "A")
    if state.players[to_tap(state)].aces_due:
        return "An Ace earned from a BOUNCE is handed out only when the rally ends."
    return f"{state.next} has no earned Ace. An A in hand is `finesse A`."


def _shot(state: Pickleball, face: str) -> str:
    if not state.rules.advanced:
        return "Shot cards are used only in the Advanced game."
    if state.phase is not Phase.STARTER:
        return "Only the Starter turns the shot card, before their Finesse card, and not to serve."
    if state.swing.turned:
        return "The shot card can be turned only once a hit."
    return f"{state.next}'s shot card already shows {face}."


def _bounce(state: Pickleball, name: str) -> str | None:
    square, ball = read_square(name), ball_of(state)
    if state.shots < FIRST_OPEN_SHOT:
        return f"BOUNCE cannot be called on the {'serve' if state.shots == 1 else 'return'}."
    if state.swing.volleyer:
        return "BOUNCE cannot be called in a volley."
    if ball in state.tokens:
        return f"BOUNCE cannot be called on a ball that lies on a token, as it does on {ball}."
    # Timing comes after the bans, so that nobody is told to wait for a call that never comes.
    if state.rules.doubles and state.phase is Phase.STARTER:
        return "In doubles the Controller calls BOUNCE, after the Starter's card."
    if not state.rules.doubles and state.phase is Phase.CONTROLLER:
        return "In singles BOUNCE is called before the Finesse card."
    return _off_own_half(state, square) or f"BOUNCE moves the ball exactly one square from {ball}."


_ONLY_HOLD = "After the Starter's `fatigue` the total is 5: tap `hold`."


def _draw(state: Pickleball, _: str) -> str | None:
    if state.phase not in _POWER_PHASES:
        return f"A hit takes at most one Power card. {wanted(state)}" if state.swing.power else None
    if state.swing.fatigued:
        return _ONLY_HOLD
    return f"{state.next}'s deck is empty: `fatigue` replaces `draw`."


def _fatigue(state: Pickleball, _: str) -> str:
    if state.swing.fatigued:
        return _ONLY_HOLD
    pile = "hand" if state.phase in _FINESSE_PHASES else "deck"
    return f"Fatigue needs an empty {pile}, and {state.next}'s still has cards."


def _pawn(state: Pickleball, seat: str) -> str:
    side, ball = side_of(to_tap(state)), ball_of(state)
    if seat not in (seats := state.rules.seats_of(side)):
        return f"The pawn must be {listed(seats)}."
    if seat not in (allowed := pawns_allowed(state)):
        return f"{allowed[0]} stands on the ball, so only {allowed[0]} can hit it."
    steps = distance(pawn_of(state, seat), ball)
    return f"{seat} is {steps} from the ball and the total is {hit_total(state)}."


def _dink(state: Pickleball, name: str) -> str:
    square, total = read_square(name), hit_total(state)
    targets = kitchen_court(other_side(to_tap(state)), state.rules.width)
    if is_lob(state):
        return "A lob is never a dink."
    if total > MAX_DINK:
        return f"A dink needs a total of {MAX_DINK} or less, and the total is {total}."
    if square not in targets:
        return f"A dink is placed in the other kitchen, on {targets[0]} to {targets[-1]}."
    steps = distance(ball_of(state), square)
    return f"With `dink: in-range`, {square} is {steps} from the ball and the total is {total}."


def _volley(state: Pickleball, seat: str) -> str:
    shot = last_shot(state)
    if state.phase is Phase.VOLLEY:
        able = listed((seat for seat, _ in shot.chances), "and")
        return f"{seat} has no volley chance on this shot, only {able}."
    if state.shots < FIRST_OPEN_SHOT:
        return "The serve and the return cannot be volleyed."
    if shot.kind is ShotKind.LOB:
        return "A lob cannot be volleyed."
    if shot.start and is_atp(shot.start, shot.path[-1], state.rules):
        return "An ATP goes around the post and cannot be volleyed."
    if shot.chances:
        return f"The choice to volley or let has been made. {wanted(state)}"
    receivers = state.rules.seats_of(other_side(shot.hitter))
    if seat in receivers and depth(pawn_of(state, seat)) == KITCHEN:
        return f"{seat} is in the kitchen, where no pawn can volley."
    return f"There is no volley chance to take. {wanted(state)}"


def _outcome(state: Pickleball, card: str) -> str:
    deck = "the Wind deck" if state.phase is Phase.WIND else f"{whose_deck(state)}'s deck"
    return f"There is no {card} left in {deck}, only {' '.join(pending_draw(state).pool)}."


_FINESSE_PHASES = (Phase.SERVE_FINESSE, Phase.STARTER)
_POWER_PHASES = (Phase.SERVE_POWER, Phase.CONTROLLER)

# verb: the phases in which it is nearly right, and what is then wrong with it
_EXPLANATIONS: dict[str, tuple[tuple[Phase, ...], Callable[[Pickleball, str], str | None]]] = {
    "stand": ((Phase.SERVER_STAND, Phase.STAND), _stand),
    "move": ((Phase.MOVE,), _move),
    "finesse": (_FINESSE_PHASES + _POWER_PHASES, _finesse),
    "ace": (_FINESSE_PHASES + _POWER_PHASES, _ace),
    "shot": (_FINESSE_PHASES + _POWER_PHASES, _shot),
    "bounce": ((Phase.STARTER, Phase.CONTROLLER), _bounce),
    "draw": ((*_POWER_PHASES, Phase.PAWN, Phase.AIM), _draw),
    "hold": (_POWER_PHASES, lambda *_: "A shot needs at least one card, and none was played."),
    "fatigue": (_FINESSE_PHASES + _POWER_PHASES, _fatigue),
    "pawn": ((Phase.PAWN,), _pawn),
    "dink": ((Phase.AIM,), _dink),
    "volley": ((Phase.VOLLEY, Phase.STARTER), _volley),
    "flip": (
        (Phase.DUEL_ANSWER, Phase.DUEL_REPLY),
        lambda state, _: f"A flip needs a card, and {state.next}'s deck is empty.",
    ),
    "wind": ((Phase.WIND,), _outcome),
    "power": ((Phase.SERVE_DRAW, Phase.HIT_DRAW, Phase.ANSWER_FLIP, Phase.REPLY_FLIP), _outcome),
}
