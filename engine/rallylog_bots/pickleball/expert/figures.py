"""The evaluator's worths, as the chances that analysis shows."""

from rallylog_bots.pickleball.expert.lookahead import worth, worths
from rallylog_bots.pickleball.expert.net import fitted_model
from rallylog_bots.pickleball.expert.worth import below, best_of, stakes_of
from rallylog_engine.pickleball.toolkit import Chances, Pickleball, legal_taps, side_of, to_tap


def options(state: Pickleball) -> dict[str, Chances]:
    if not (taps := legal_taps(state)):
        return {}
    model = fitted_model(state.rules.doubles)
    found, side = worths(model, state), side_of(to_tap(state))
    # A certain win of the rally is best, so no tap that keeps better cards is shown above it.
    found = below(found, best_of(found, side), side)
    return dict(zip(taps, map(stakes_of(model, state).chances, found), strict=True))


def chances(state: Pickleball) -> Chances:
    if state.winner:
        return Chances(float(state.winner == "S"), float(state.winner == "S"))
    model = fitted_model(state.rules.doubles)
    return stakes_of(model, state).chances(worth(model, state))
