"""The worth of every tap and of every state, as South's chance to win the rally."""

from collections import Counter
from functools import partial, reduce

from rallylog_bots.pickleball.caching import by_state
from rallylog_bots.pickleball.hands import survives_duel
from rallylog_bots.pickleball.strong.evaluator import Evaluator
from rallylog_bots.pickleball.strong.hitting import STALEMATE, Hit
from rallylog_bots.pickleball.strong.moving import Wait
from rallylog_bots.pickleball.strong.serving import Serve
from rallylog_bots.pickleball.strong.standing import stand_worths
from rallylog_engine.pickleball.toolkit import (
    CHANCE,
    Phase,
    Pickleball,
    Rally,
    apply_step,
    last_shot,
    legal_taps,
    pending_draw,
    receiving_side,
    serving_side,
    side_of,
    to_tap,
    volleyer,
)


def worth(evaluator: Evaluator, state: Pickleball) -> float:
    """Gives the worth of an unfinished game's state: its best tap's, or the mean over its draw."""
    if state.next != CHANCE:
        choose = max if side_of(to_tap(state)) == "S" else min
        return choose(worths(evaluator, state).values())
    draw = pending_draw(state)
    return sum(
        copies * worth_after(evaluator, state, f"{draw.verb} {card}")
        for card, copies in Counter(draw.pool).items()
    ) / len(draw.pool)


def worth_after(evaluator: Evaluator, state: Pickleball, *steps: str) -> float:
    """Gives the worth after these steps, of which only the last may end the rally."""
    after = reduce(apply_step, steps, state)
    return result_of(after.rally) if after.rally else worth(evaluator, after)


def result_of(rally: Rally) -> float:
    return STALEMATE if rally.winner is None else float(rally.winner == "S")


@partial(by_state, kept=512)
def worths(evaluator: Evaluator, state: Pickleball) -> dict[str, float]:
    """Gives the worth of each legal tap. The result is cached for reviews, so do not change it."""
    match state.phase:
        case Phase.SERVER_STAND | Phase.STAND:
            return _for_south(stand_worths(evaluator, state), serving_side(state))
        case Phase.SERVE_FINESSE | Phase.SERVE_POWER:
            return _for_south(Serve(evaluator, state).worths(), serving_side(state))
        case Phase.STARTER | Phase.CONTROLLER | Phase.PAWN | Phase.AIM:
            return _for_south(Hit(evaluator, state).worths(), receiving_side(state))
        case Phase.MOVE:
            plans = Wait(evaluator, state).plans()
            return {plan[0]: worth_after(evaluator, state, *plan) for plan in plans}
        case Phase.VOLLEY:
            return {tap: _volley_worth(evaluator, state, tap) for tap in legal_taps(state)}
        case _:
            return {tap: worth_after(evaluator, state, tap) for tap in legal_taps(state)}


def _for_south(worths: dict[str, float], side: str) -> dict[str, float]:
    return worths if side == "S" else {tap: 1 - each for tap, each in worths.items()}


def _volley_worth(evaluator: Evaluator, state: Pickleball, tap: str) -> float:
    """Gives the worth of a `volley` or a `let`.

    It counts a duel's odds but not the cards that it uses up, which would mean searching 100 hits.
    """
    after = apply_step(state, tap)
    if after.phase is not Phase.DUEL_CALL:
        return worth_after(evaluator, state, tap)
    hitter = last_shot(state).hitter
    goes_on = survives_duel(state.players[volleyer(after)].deck, state.players[hitter].deck)
    lost = float(side_of(hitter) == "S")
    return lost + goes_on * (worth_after(evaluator, after, "allow") - lost)
