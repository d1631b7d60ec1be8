from random import Random

import pytest

from rallylog_replay.analysis.intervals import mean_of, mean_with_surprise, ratio_terms, share_of


@pytest.mark.parametrize(("wins", "tries"), [(0, 10), (3, 10), (81, 263), (400, 400)])
def test_wilsons_bounds_are_where_the_score_test_just_fails(wins, tries):
    share = share_of(wins, tries)
    for bound in {share.low, share.high} - {0, 1}:
        error = (bound * (1 - bound) / tries) ** 0.5
        assert abs(wins / tries - bound) / error == pytest.approx(1.959964)
    assert share.low < share.high


@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (6, 2.571), (11, 2.228), (31, 2.042)])
def test_a_mean_uses_students_t(count, t):
    values = [0.0] * (count - 1) + [float(count)]  # a mean of 1, with a standard error of 1
    assert mean_of(values).high - 1 == pytest.approx(t, abs=0.002)


@pytest.mark.parametrize("p", [0.02, 0.5, 0.9])
def test_a_game_interval_holds_the_truth_19_times_in_20(p):
    rng, held = Random(p), 0
    for _ in range(1000):
        found = mean_with_surprise([0.6 if rng.random() < p else 0.5 for _ in range(40)], 0.1)
        held += found.low <= 0.5 + p / 10 <= found.high
    assert held >= 930


def test_a_ratios_interval_allows_for_rallies_that_go_together():
    rng, held = Random(1), 0
    for _ in range(500):
        rallies = [rng.randint(5, 40) for _ in range(60)]
        won = [count * (rng.random() < 0.3) for count in rallies]
        found = mean_of(ratio_terms(won, rallies))
        assert found.p == pytest.approx(sum(won) / sum(rallies))
        held += found.low <= 0.3 <= found.high
    assert 455 <= held <= 490
