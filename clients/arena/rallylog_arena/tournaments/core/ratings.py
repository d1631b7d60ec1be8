"""Elo ratings, and the sequential test between two bots."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import log
from statistics import NormalDist
from typing import Literal

from msgspec import Struct

from rallylog_arena.tournaments.core.terms import Sprt

_Z = NormalDist().inv_cdf(0.975)
_ELO_A_LOGIT = 400 / log(10)
_WIDEST_MARGIN = 1500
_PAIR_SCORES = (0.0, 0.5, 1.0)
_UNSEEN = 1e-3  # A score that no pair has had yet counts as this many pairs.


class Elo(Struct, frozen=True):
    rating: int
    low: int
    high: int


class SprtState(Struct, frozen=True):
    """Where the test stands. `accepted` is set once the log-likelihood ratio is out of bounds."""

    pairs: int
    llr: float
    lower: float
    upper: float
    accepted: Literal["elo0", "elo1"] | None
    model: Literal["logistic"] = "logistic"  # of Elo: see `expected_score`


def expected_score(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


def elos(games: Iterable[tuple[int, int]]) -> dict[int, Elo]:
    """Fits Bradley-Terry ratings to (winner, loser) pairs, with a mean of 0 and 95% intervals.

    Everyone also gets one drawn game against a rating of 0, which keeps a clean sweep finite.
    """
    import numpy as np

    games = list(games)
    places = {each: n for n, each in enumerate(sorted({each for game in games for each in game}))}
    if not (count := len(places)):
        return {}
    wins, logits = np.zeros((count, count)), np.zeros(count)
    for winner, loser in games:
        wins[places[winner], places[loser]] += 1
    played = wins + wins.T
    for _ in range(200):  # Newton's method
        beats, beats_zero = 1 / (1 + np.exp(logits - logits[:, None])), 1 / (1 + np.exp(-logits))
        slope = (wins - played * beats).sum(axis=1) + 0.5 - beats_zero
        spread = played * beats * (1 - beats)
        information = np.diag(spread.sum(axis=1) + beats_zero * (1 - beats_zero)) - spread
        step = np.linalg.solve(information, slope)
        logits += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-9:
            break
    centring = np.eye(count) - 1 / count
    margins = _Z * np.sqrt(np.diag(centring @ np.linalg.inv(information) @ centring))
    ratings = centring @ logits
    return {
        each: Elo(*(round(_ELO_A_LOGIT * (ratings[n] + k * margins[n])) for k in (0, -1, 1)))
        for each, n in places.items()
    }


def sprt(test: Sprt, pair_wins: Sequence[int]) -> SprtState:
    """Runs the test. `pair_wins` has the first entrant's wins in each pair of games: 0, 1 or 2.

    Pairs are the samples, because two games on the same luck are not independent.
    """
    counts = [0, 0, 0]
    state = sprt_after(test, counts)
    for wins in pair_wins:
        counts[wins] += 1
        if (state := sprt_after(test, counts)).accepted:
            break
    return state


def sprt_after(test: Sprt, counts: Sequence[int]) -> SprtState:
    """`counts` has the number of pairs in which the first entrant won no game, one and both."""
    lower, upper = log(test.beta / (1 - test.alpha)), log((1 - test.beta) / test.alpha)
    llr = _fit(tuple(counts), test.elo1) - _fit(tuple(counts), test.elo0) if any(counts) else 0.0
    if lower < llr < upper:
        return SprtState(sum(counts), llr, lower, upper, None)
    return SprtState(sum(counts), llr, lower, upper, "elo1" if llr > 0 else "elo0")


def elo_of_pairs(counts: Sequence[int]) -> Elo:
    """Gives the first entrant's lead, from counts like those of `sprt_after`.

    The 95% interval has every lead that the pairs' likelihood does not rule out. One drawn game
    is added, which keeps a clean sweep finite.
    """
    lost, split, won = padded = (counts[0], counts[1] + 0.5, counts[2])
    lead = _ELO_A_LOGIT * log((won + split / 2) / (lost + split / 2))
    least = _fit(padded, lead) - _Z**2 / 2

    def edge(outside: float) -> int:
        inside = lead
        while abs(outside - inside) > 0.1:
            middle = (inside + outside) / 2
            if _fit(padded, middle) > least:
                inside = middle
            else:
                outside = middle
        return round(inside)

    return Elo(round(lead), edge(lead - _WIDEST_MARGIN), edge(lead + _WIDEST_MARGIN))


@lru_cache(maxsize=1 << 17)
def _fit(counts: tuple[float, ...], elo: float) -> float:
    """Gives the best log-likelihood of the counts, less a constant, if the true Elo is `elo`.

    A score's best chance is count / (1 + pull * gap). Bisection finds the pull that gives the mean.
    """
    mean = expected_score(elo)
    terms = [(n or _UNSEEN, score - mean) for n, score in zip(counts, _PAIR_SCORES, strict=True)]
    low, high = -1 / (1 - mean), 1 / mean
    for _ in range(45):
        pull = (low + high) / 2
        if sum(count * gap / (1 + pull * gap) for count, gap in terms) > 0:
            low = pull
        else:
            high = pull
    return -sum(count * log(1 + pull * gap) for count, gap in terms)
