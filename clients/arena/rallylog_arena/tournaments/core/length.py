"""How many rounds an event has, and about how long people take over them.

A round's pairings are played side by side, and a pairing's games one after another. So a round
lasts as long as its slowest pairing, which is the slower the more pairings there are.
"""

from math import ceil, comb, log2, sqrt
from statistics import NormalDist

from rallylog_arena.tournaments.core.terms import Terms
from rallylog_present.toolkit import PRESENTERS, round_minutes

# With so many games a decider hardly adds to the time, and its chance is slow to work out.
_TOO_MANY_TO_TIE = 1_000


def planned_rounds(format: str, swiss_rounds: int | None, entrants: int) -> int:
    entrants = max(entrants, 2)
    if format == "round-robin":
        return entrants - 1 + entrants % 2
    if format == "swiss" and swiss_rounds:
        return swiss_rounds
    return ceil(log2(entrants))


def planned_minutes(terms: Terms, entrants: int, rounds: int | None = None) -> int:
    """Gives the time of play, without breaks. `rounds` overrules the number in the terms."""
    entrants = max(entrants, 2)
    if rounds is None:
        rounds = planned_rounds(terms.format, terms.rounds, entrants)
    pairings = (_pairings(terms, entrants, round) for round in range(1, rounds + 1))
    return round_minutes(sum(_seconds_of_a_round(terms, count) for count in pairings))


def _pairings(terms: Terms, entrants: int, round: int) -> int:
    if terms.format != "knockout":
        return entrants // 2
    places = 1 << max(ceil(log2(entrants)) - round, 0)  # in the next round
    return entrants - places if round == 1 else places


def _seconds_of_a_round(terms: Terms, pairings: int) -> float:
    presenter = PRESENTERS[terms.game]
    # This is Blom's estimate of the largest of so many values, in standard deviations.
    slowest = NormalDist().inv_cdf((pairings - 0.375) / (pairings + 0.25))
    stretch = 1 + slowest * presenter.spread_of_taps / sqrt(terms.games)
    games = terms.games + _chance_of_a_decider(terms, pairings)
    return games * presenter.seconds(terms.settings, terms.clock, stretch)


def _chance_of_a_decider(terms: Terms, pairings: int) -> float:
    """Gives the chance that any of a knockout round's pairings is tied, between equal players."""
    if terms.format != "knockout" or terms.games % 2 or terms.games >= _TOO_MANY_TO_TIE:
        return 0
    tie = comb(terms.games, terms.games // 2) / (1 << terms.games)
    return 1 - (1 - tie) ** pairings
