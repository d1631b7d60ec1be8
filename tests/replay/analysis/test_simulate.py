import pytest

from rallylog_engine import Refusal, Setup
from rallylog_replay.analysis import simulate


def measures(executor, *settings, game="dice-tennis", games=60):
    found = simulate([Setup.of(game, each) for each in settings], games, executor)
    return {measure.key: measure for measure in found.measures}


def test_more_dice_make_longer_rallies(executor):
    shots = measures(executor, {"dice": "2"}, {"dice": "8"})["shots"]
    few, many = shots.values
    assert few.high < many.low
    assert 0 < shots.difference.low < shots.difference.p == pytest.approx(many.p - few.p)


def test_the_same_setting_twice_differs_in_nothing_because_the_luck_is_paired(executor):
    for measure in measures(executor, {}, {}, games=10).values():
        assert (measure.difference.low, measure.difference.high) == (0, 0)


def test_in_a_game_of_one_rally_the_servers_edge_is_the_first_servers(executor):
    found = measures(executor, {"points": "1"})
    assert found["rallies"].values[0].p == 1
    assert found["server_wins"].values == found["first_server_wins"].values


def test_the_ways_that_rallies_end_add_up(executor):
    found = measures(executor, {"points": "3"}, game="pickleball", games=4)
    shares = [m.values[0] for name, m in found.items() if name.startswith("ended")]
    assert len(shares) > 1
    assert sum(share.p for share in shares) == pytest.approx(1)
    assert all(0 <= share.low <= share.p <= share.high <= 1 for share in shares)


def test_a_difference_of_shares_lies_within_what_is_possible(executor):
    found = measures(executor, {"points": "1"}, {"points": "1", "dice": "2"}, games=2)
    gaps = [measure.difference for measure in found.values() if measure.is_share]
    assert (min(gap.low for gap in gaps), max(gap.high for gap in gaps)) == (-1, 1)


@pytest.mark.parametrize(
    ("setups", "games", "level"),
    [(0, 9, "casual"), (3, 9, "casual"), (1, 1, "casual"), (1, 9, "x")],
)
def test_what_cannot_be_simulated_is_refused(executor, setups, games, level):
    with pytest.raises(Refusal):
        simulate([Setup.of("dice-tennis")] * setups, games, executor, level=level)
