from itertools import combinations
from math import log, log10
from random import Random
from statistics import fmean

import pytest

from rallylog_arena.tournaments.core.ratings import elos, expected_score, sprt
from rallylog_arena.tournaments.core.terms import Sprt


def games_between(strengths, each, rng):
    return [
        (a, b) if rng.random() < expected_score(strengths[a] - strengths[b]) else (b, a)
        for a, b in combinations(range(len(strengths)), 2)
        for _ in range(each)
    ]


@pytest.mark.parametrize(("wins", "gap"), [(5000, 0), (6400, 100), (7597, 200), (9091, 400)])
def test_the_gaps_that_define_elo(wins, gap):
    found = elos([(0, 1)] * wins + [(1, 0)] * (10_000 - wins))
    assert found[0].rating - found[1].rating == pytest.approx(gap, abs=1)


def test_elo_agrees_with_zermelos_iteration():
    games = games_between([200, 50, 0, -80, -300], 6, Random(1))
    powers = [1.0] * 5
    for _ in range(5000):
        powers = [
            (0.5 + sum(winner == n for winner, _ in games))
            / (
                1 / (powers[n] + 1)
                + sum(1 / (powers[a] + powers[b]) for a, b in games if n in (a, b))
            )
            for n in range(5)
        ]
    ratings = [400 * log10(power) for power in powers]
    assert [elo.rating for elo in elos(games).values()] == [
        round(r - fmean(ratings)) for r in ratings
    ]


def test_the_intervals_hold_the_truth_19_times_in_20():
    strengths, rng = [120, 30, -50, -100], Random(2)
    fits = [elos(games_between(strengths, 20, rng)) for _ in range(500)]
    held = [fit[n].low <= true <= fit[n].high for fit in fits for n, true in enumerate(strengths)]
    assert 0.935 < fmean(held) < 0.97


def test_a_clean_sweep_is_finite():
    assert 0 < elos([(0, 1)] * 1000)[0].rating < 1000


def test_with_no_split_pairs_the_test_is_walds():
    test, results = Sprt(0, 30), [2, 0, 2, 2, 0] * 10
    p0, p1 = expected_score(0), expected_score(30)
    state = sprt(test, results)
    assert state.llr == pytest.approx(30 * log(p1 / p0) + 20 * log((1 - p1) / (1 - p0)), abs=1e-3)
    assert (state.lower, state.upper) == pytest.approx((-2.944, 2.944), abs=1e-3)


@pytest.mark.parametrize(("true_elo", "wrong"), [(0, "elo1"), (80, "elo0")])
def test_it_errs_about_as_often_as_it_is_allowed_to(true_elo, wrong):
    rng, p = Random(true_elo), expected_score(true_elo)
    runs = [[(rng.random() < p) + (rng.random() < p) for _ in range(600)] for _ in range(600)]
    verdicts = [sprt(Sprt(0, 80), run).accepted for run in runs]
    assert None not in verdicts
    assert 0.02 < verdicts.count(wrong) / len(verdicts) < 0.07
