"""The taps that `expert` and `quick` play. They differ in how hard they look for a move."""

from rallylog_bots.pickleball.expert.lookahead import best_move, best_stand, worths
from rallylog_bots.pickleball.expert.net import fitted_model
from rallylog_bots.pickleball.expert.worth import merits
from rallylog_engine.pickleball.toolkit import Phase, Pickleball, beats, legal_taps, side_of, to_tap


def expert(state: Pickleball) -> str:
    taps, model = legal_taps(state), fitted_model(state.rules.doubles)
    if len(taps) == 1:
        return taps[0]
    if state.phase in (Phase.SERVER_STAND, Phase.STAND):
        return best_stand(model, state)
    if state.phase is Phase.MOVE:
        return best_move(model, state)
    return taps[merits(worths(model, state), side_of(to_tap(state))).argmax()]


def quick(state: Pickleball) -> str:
    match state.phase:
        case Phase.MOVE:
            return best_move(fitted_model(state.rules.doubles), state, at_least=1)
        case Phase.DUEL_CALL | Phase.DUEL_ANSWER:
            return legal_taps(state)[0]  # That is `hit`, and then `flip`.
        case Phase.DUEL_REPLY:
            assert state.card_to_beat is not None
            deck = state.players[to_tap(state)].deck
            return "flip" if any(beats(card, state.card_to_beat) for card in deck) else "allow"
        case _:
            return expert(state)
