from collections import Counter
from itertools import combinations
from random import Random

import pytest

from rallylog_arena.tournaments.core.toolkit import Entrant, due
from rallylog_engine import Result
from tests.arena.paper import new_ledger, play, sides_of

# As FIDE publishes them, with white first.
BERGER = {
    4: "1-4 2-3, 4-3 1-2, 2-4 3-1",
    6: "1-6 2-5 3-4, 6-4 5-3 1-2, 2-6 3-1 4-5, 6-5 1-4 2-3, 3-6 4-2 5-1",
    8: "1-8 2-7 3-6 4-5, 8-5 6-4 7-3 1-2, 2-8 3-1 4-7 5-6, 8-6 7-5 1-4 2-3, "
    "3-8 4-2 5-1 6-7, 8-7 1-6 2-5 3-4, 4-8 5-3 6-2 7-1",
}


def meetings(ledger):
    return Counter(frozenset(pairing) for _, _, pairing in ledger.pairings())


@pytest.mark.parametrize("count", range(3, 9))
def test_the_rounds_are_those_of_the_published_tables(count):
    table = [
        [pair for pair in round.split() if str(count + 1) not in pair]
        for round in BERGER[count + count % 2].split(", ")
    ]
    sheets = play(new_ledger(count, "round-robin")).sheets
    assert [[f"{south + 1}-{north + 1}" for south, north in sheet] for sheet in sheets] == table


@pytest.mark.parametrize("games", [1, 2, 3])
def test_nobody_has_a_side_three_times_running_or_twice_more_than_the_other(games):
    for count in range(2, 19):
        ledger = play(new_ledger(count, "round-robin", games))
        assert len(ledger.sheets) == count - 1 + count % 2
        for sides in sides_of(ledger):
            assert len(sides) == games * (count - 1)
            assert "SSS" not in sides
            assert "NNN" not in sides
            assert abs(sides.count("S") - sides.count("N")) <= 1


@pytest.mark.parametrize("count", range(3, 12))
def test_those_who_stay_all_meet_once_whoever_comes_late_or_leaves(count):
    rng, ledger = Random(count), new_ledger(count, "round-robin")
    for _ in range(2):
        play(ledger, rounds=1)
        ledger.withdraw(rng.choice(ledger.field))
        play(ledger, rounds=1)
        ledger.enter(Entrant("Late"))
    ledger.let_back_in(min(ledger.withdrawn))
    met = meetings(play(ledger))
    assert set(met.values()) == {1}
    assert all(frozenset(pair) in met for pair in combinations(ledger.field, 2))


@pytest.mark.parametrize("count", range(4, 12))
def test_an_event_that_the_first_release_began_by_the_circle_method_is_completed(count):
    for drawn in range(1, count - 1):
        ledger = new_ledger(count, "round-robin")
        ring = [*range(count), *[None] * (count % 2)]
        for _ in range(drawn):
            facing = zip(ring[: len(ring) // 2], reversed(ring), strict=False)
            ledger.add_sheet(tuple(pair for pair in facing if None not in pair))
            ring.insert(1, ring.pop())
        for slot in due(ledger):
            ledger.record(slot, "", Result("S", "score"))
        assert meetings(play(ledger)) == Counter(map(frozenset, combinations(range(count), 2)))
        assert len(ledger.sheets) == count - 1 + count % 2
