"""95% intervals."""

from collections.abc import Sequence
from math import inf, sqrt
from statistics import NormalDist, fmean, stdev

from msgspec import Struct
from msgspec.structs import astuple

Z = NormalDist().inv_cdf(0.975)


class Estimate(Struct, frozen=True):
    """A figure `p`, and its 95% interval."""

    p: float
    low: float
    high: float


def exactly(p: float) -> Estimate:
    return Estimate(p, p, p)


def moved_to(estimate: Estimate, p: float) -> Estimate:
    """Gives the estimate another figure, and widens its interval to hold that."""
    return Estimate(p, min(estimate.low, p), max(estimate.high, p))


def within(estimate: Estimate, low: float, high: float) -> Estimate:
    return Estimate(*(min(max(x, low), high) for x in astuple(estimate)))


def _t(samples: int) -> float:
    """Gives Student's t: from a table for a few samples, and by Cornish-Fisher for more."""
    free = samples - 1
    if free < 8:
        return (inf, 12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365)[free]
    return (
        Z
        + (Z**3 + Z) / (4 * free)
        + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * free**2)
        + (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / (384 * free**3)
    )


def mean_of(values: Sequence[float]) -> Estimate:
    mean, count = fmean(values), len(values)
    margin = _t(count) * stdev(values) / sqrt(count) if count > 1 else inf
    return Estimate(mean, mean - margin, mean + margin)


def share_of(wins: float, tries: int) -> Estimate:
    """Gives Wilson's interval, which stays honest when nearly all tries go one way."""
    p, pull = wins / tries, Z * Z / tries
    centre = (p + pull / 2) / (1 + pull)
    margin = Z * sqrt((p * (1 - p) + pull / 4) / tries) / (1 + pull)
    return Estimate(p, min(p, max(0.0, centre - margin)), max(p, min(1.0, centre + margin)))


def mean_with_surprise(values: Sequence[float], surprise: float) -> Estimate:
    """Gives an interval that allows for two more values, each `surprise` away from the rest.

    Rollouts mostly agree and now and then differ widely, so a short run can miss all the spread.
    """
    mean, count = fmean(values), len(values)
    squares = sum((value - mean) ** 2 for value in values) + 2 * surprise**2
    margin = _t(count + 1) * sqrt(squares) / count
    return Estimate(mean, mean - margin, mean + margin)


def ratio_terms(tops: Sequence[float], bottoms: Sequence[float]) -> list[float]:
    """Gives a value a game. Their mean is the ratio of the sums, and their spread its error.

    The rallies of one game are not independent, so games are the samples.
    """
    scale = fmean(bottoms) or 1.0
    ratio = fmean(tops) / scale
    return [
        ratio + (top - ratio * bottom) / scale for top, bottom in zip(tops, bottoms, strict=True)
    ]
