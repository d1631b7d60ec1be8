"""The worth of every tap and of every state. Results are cached, so never change one."""

from collections import Counter
from functools import reduce

import numpy as np
from msgspec.structs import replace

from rallylog_bots.pickleball.caching import by_state
from rallylog_bots.pickleball.expert.following import search_for, start_of_serve
from rallylog_bots.pickleball.expert.grid import grid_of
from rallylog_bots.pickleball.expert.moving import Moves, Waiting
from rallylog_bots.pickleball.expert.net import Floats, Model
from rallylog_bots.pickleball.expert.resting import ended_worth, resting_worth
from rallylog_bots.pickleball.expert.serving import is_too_long, search_serve, serve_ends
from rallylog_bots.pickleball.expert.standing import stand_estimates
from rallylog_bots.pickleball.expert.worth import RALLY, below, best_of, merits
from rallylog_bots.pickleball.hands import survives_duel
from rallylog_engine.pickleball.toolkit import (
    CHANCE,
    Phase,
    Pickleball,
    apply_step,
    end_rally,
    last_shot,
    legal_taps,
    pawn_of,
    pending_draw,
    serving_side,
    side_of,
    to_tap,
    volleyer,
)

_NEARLY = 1e-4  # An estimate stays this far from a certainty.
_USUAL_MOVES, _MOST_MOVES = 3, 6  # whose replies are searched, to find the best
_DOUBT = 0.04  # A move is searched too if its estimate beats the best one found by this much.


def worth(model: Model, state: Pickleball) -> Floats:
    """Gives the worth of an unfinished game's state: its best tap's, or the mean over its draw."""
    if state.phase is Phase.SERVER_STAND:
        return resting_worth(model, state)
    if state.phase is Phase.STAND:
        return worth_after(model, state, best_stand(model, state))
    if state.phase is Phase.MOVE:
        return worth_after(model, state, best_move(model, state))
    if state.next == CHANCE:
        return _mean_over_draw(model, state)
    return best_of(worths(model, state), side_of(to_tap(state)))


def worth_after(model: Model, state: Pickleball, *steps: str) -> Floats:
    """Gives the worth after these steps, of which only the last may end the rally."""
    after = reduce(apply_step, steps, state)
    return ended_worth(model, state, after) if after.rally else worth(model, after)


@by_state
def _mean_over_draw(model: Model, state: Pickleball) -> Floats:
    if state.phase is Phase.HIT_DRAW:
        search, (square, face, start, _) = search_for(model, state)
        return search.drawn[square, face, start]
    if state.phase is Phase.SERVE_DRAW and not is_too_long(state):
        return worths(model, replace(state, phase=Phase.SERVE_POWER, next=state.server))[0]
    draw = pending_draw(state)
    outcomes = [
        copies * worth_after(model, state, f"{draw.verb} {card}")
        for card, copies in Counter(draw.pool).items()
    ]
    return np.divide(np.sum(outcomes, axis=0), len(draw.pool))


@by_state
def worths(model: Model, state: Pickleball) -> Floats:
    """Gives the worth of each legal tap, in their order."""
    match state.phase:
        case Phase.SERVER_STAND | Phase.STAND:
            return _stand_worths(model, state)
        case Phase.SERVE_FINESSE:
            return _search_serve(model, state).starts[:, :4]
        case Phase.SERVE_POWER:
            return _power_worths(model, state)[:, :4]
        case Phase.STARTER | Phase.CONTROLLER | Phase.PAWN | Phase.AIM:
            search, so_far = search_for(model, state)
            return search.worths(state, so_far)
        case Phase.MOVE:
            return _move_worths(model, state)
        case Phase.VOLLEY:
            return np.array([_volley_worth(model, state, tap) for tap in legal_taps(state)])
        case _:
            return np.array([worth_after(model, state, tap) for tap in legal_taps(state)])


_stand_estimates = by_state(stand_estimates)
_search_serve = by_state(search_serve, kept=64)  # A search is large.


def _power_worths(model: Model, state: Pickleball) -> Floats:
    taps = legal_taps(state)
    if is_too_long(state) or not (start := start_of_serve(state)):
        return search_serve(model, state).power_worths(taps)
    first, place = start
    return _search_serve(model, first).power_worths(taps, place, state.swing.power)


def best_stand(model: Model, state: Pickleball) -> str:
    best, _ = _stand_estimates(model, state)
    return legal_taps(state)[best]


def _stand_worths(model: Model, state: Pickleball) -> Floats:
    """Searches the best square and those that a serve may HIT, and estimates the others from it."""
    (best, gains), side = _stand_estimates(model, state), side_of(to_tap(state))
    taps, top = legal_taps(state), worth(model, state)
    found = top + gains
    if gains.any():
        found[:, RALLY] = found[:, RALLY].clip(_NEARLY, 1 - _NEARLY)
    if side != serving_side(state):
        ends = serve_ends(state.rules, pawn_of(state, state.server))
        for end in ends[ends >= 0].tolist():
            if (tap := f"stand {grid_of(state.rules.width).square(end, side)}") in taps:
                found[taps.index(tap)] = worth_after(model, state, tap)
    found[best] = top
    found[merits(found, side) > merits(top, side)] = top
    return found


@by_state
def ranked_moves(model: Model, state: Pickleball) -> list[tuple[Moves, Floats]]:
    return Waiting(model, state).ranked()


def best_move(model: Model, state: Pickleball, at_least: int = _USUAL_MOVES) -> str:
    """Searches the reply to the likeliest moves, and to more while those turn out badly."""
    side = side_of(to_tap(state))
    found: dict[Moves, Floats] = {}

    def best() -> Moves:
        return max(found, key=lambda moves: float(merits(found[moves], side)))

    for moves, estimate in ranked_moves(model, state):
        if len(found) >= at_least:
            so_far = found[best()]
            lost = so_far[RALLY] == (side != "S")
            doubtful = merits(estimate, side) > merits(so_far, side) + _DOUBT
            if not lost and (not doubtful or len(found) >= _MOST_MOVES):
                break
        found[moves] = worth_after(model, state, *moves)
    return best()[0]


def _move_worths(model: Model, state: Pickleball) -> Floats:
    """Searches the reply to every move, and puts none above `best_move`.

    A first move of two is followed by the partner's likeliest. More of the partner's are searched
    after the best first move, and after one that would else seem to lose for certain.
    """
    side, taps = side_of(to_tap(state)), legal_taps(state)
    likeliest = {moves[0]: moves for moves, _ in reversed(ranked_moves(model, state))}
    found = np.array([worth_after(model, state, *likeliest[tap]) for tap in taps])
    if len(likeliest[taps[0]]) > 1:
        lost = np.flatnonzero(found[:, RALLY] == (side != "S"))
        for at in lost if len(lost) < len(taps) else ():
            found[at] = _first_escape(model, apply_step(state, taps[at]))
    found[taps.index(best_move(model, state))] = top = worth(model, state)
    return below(found, top, side)


def _first_escape(model: Model, state: Pickleball) -> Floats:
    """Gives the worth of the likeliest move that does not lose for certain, if there is one."""
    lost = float(side_of(to_tap(state)) != "S")
    for moves, _ in ranked_moves(model, state)[:3]:
        if (found := worth_after(model, state, *moves))[RALLY] != lost:
            break
    return found


def _volley_worth(model: Model, state: Pickleball, tap: str) -> Floats:
    """Gives the worth of a `volley` or a `let`.

    It counts a duel's odds but not the cards that it uses up, which would mean searching 100 hits.
    """
    after = apply_step(state, tap)
    if after.phase is not Phase.DUEL_CALL:
        return worth_after(model, state, tap)
    hitter = last_shot(state).hitter
    goes_on = survives_duel(state.players[volleyer(after)].deck, state.players[hitter].deck)
    lost = ended_worth(model, state, end_rally(after, side_of(hitter), "hit"))
    return lost + goes_on * (worth_after(model, after, "allow") - lost)
