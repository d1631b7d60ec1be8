"""Words for what is wanted now, and for the rule that a refused tap breaks.

A reason may name the dice of the seat that is next, so only that seat may be told it.
"""

from collections import Counter

from rallylog_engine.dice_tennis.rules import REACH, pending_draw
from rallylog_engine.dice_tennis.state import DiceTennis, Faces, Phase
from rallylog_engine.dice_tennis.taps import Hit, faces_in, faces_text, hit_in


def _dice(count: int) -> str:
    return "1 die" if count == 1 else f"{count} dice"


def wanted(state: DiceTennis) -> str:
    seat = state.turn
    match state.phase:
        case Phase.ROLL:
            return f"A roll of {_dice(pending_draw(state).count)} for {seat} is next."
        case Phase.KEEP:
            return f"{seat} is to keep the dice or reroll some."
        case Phase.STAND:
            return f"{seat} is to stand on a square from 1 to 6."
        case Phase.HIT if state.ball is None:
            return f"{seat} is to hit first, with any die."
        case Phase.HIT:
            return f"{seat} is to hit the ball on {state.ball}."
        case Phase.LAND:
            return "The ball lands next."
        case Phase.OVER:
            return f"The game is over: {state.winner} wins."


def why_illegal(state: DiceTennis, step: str) -> str:
    verb, _, rest = step.partition(" ")
    reason = None
    match state.phase, verb:
        case Phase.ROLL, "roll":
            count = pending_draw(state).count
            reason = f"{state.turn} rolls {_dice(count)} here, not {len(faces_in(rest))}."
        case Phase.KEEP, "reroll":
            reason = _not_held(state, faces_in(rest))
        case Phase.STAND, "reroll":
            reason = f"Rolling ends with `keep` or the second reroll. {wanted(state)}"
        case Phase.HIT, "miss":
            reason = f"`miss` is only for a player with no legal hit, and {state.turn} has one."
        case Phase.HIT, "hit":
            try:
                reason = _bad_hit(state, hit_in(rest))
            except ValueError:
                reason = None  # Not in canonical notation: only a forged log has such a step.
    return reason or f"That cannot be played now. {wanted(state)}"


def _not_held(state: DiceTennis, faces: Faces) -> str | None:
    dice = state.players[state.turn].dice
    if Counter(faces) <= Counter(dice):
        return None
    needed = faces_text(tuple(sorted(faces)))
    return f"That needs {needed}, and {state.turn} holds {faces_text(dice) or 'no dice'}."


def _bad_hit(state: DiceTennis, hit: Hit) -> str | None:
    face, square, paid = hit
    meeple = state.players[state.turn].meeple or 0
    if state.ball not in (None, face):
        return f"The ball is on {state.ball}, so only a {state.ball} can hit it."
    if reason := _not_held(state, (face, *paid)):
        return reason
    if abs(meeple - face) <= REACH:
        return f"The meeple on {meeple} reaches {face} and does not move: tap `hit {face}`."
    if square is None:
        return (
            f"The meeple on {meeple} must first move to within one square of {face}: "
            f"`hit {face} from SQUARE pay FACES`."
        )
    if abs(square - face) > REACH:
        return f"Square {square} is not within one of the ball on {face}."
    cost = abs(square - meeple)
    return f"Moving from {meeple} to {square} costs {_dice(cost)}, not {len(paid)}."
