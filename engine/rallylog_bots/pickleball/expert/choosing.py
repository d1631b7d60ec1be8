"""The taps that `expert` and `quick` play. They differ in how hard they look for a move."""

from rallylog_bots.pickleball.expert.lookahead import best_stand, ranked_moves, worth_after, worths
from rallylog_bots.pickleball.expert.moving import Moves
from rallylog_bots.pickleball.expert.net import Floats, fitted_model
from rallylog_bots.pickleball.expert.worth import RALLY, merits
from rallylog_engine.pickleball.toolkit import Phase, Pickleball, beats, legal_taps, side_of, to_tap

_EXPERT_MOVES = 3
_MOST_MOVES = 6
_DOUBT = 0.04  # A move is searched too if its estimate beats the best one found by this much.


def expert(state: Pickleball) -> str:
    taps, model = legal_taps(state), fitted_model(state.rules.doubles)
    if len(taps) == 1:
        return taps[0]
    if state.phase in (Phase.SERVER_STAND, Phase.STAND):
        return best_stand(model, state)
    if state.phase is Phase.MOVE:
        return _best_move(state, _EXPERT_MOVES)
    return taps[merits(worths(model, state), side_of(to_tap(state))).argmax()]


def quick(state: Pickleball) -> str:
    match state.phase:
        case Phase.MOVE:
            return _best_move(state, 1)
        case Phase.DUEL_CALL | Phase.DUEL_ANSWER:
            return legal_taps(state)[0]  # That is `hit`, and then `flip`.
        case Phase.DUEL_REPLY:
            assert state.card_to_beat is not None
            deck = state.players[to_tap(state)].deck
            return "flip" if any(beats(card, state.card_to_beat) for card in deck) else "allow"
        case _:
            return expert(state)


def _best_move(state: Pickleball, at_least: int) -> str:
    """Searches the reply to the likeliest moves, and to more while those turn out badly."""
    side, model = side_of(to_tap(state)), fitted_model(state.rules.doubles)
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
