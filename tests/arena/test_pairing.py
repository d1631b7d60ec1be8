from collections import Counter
from itertools import combinations
from random import Random
from string import ascii_uppercase

import pytest
from msgspec.structs import replace

from rallylog_engine import Refusal, Result
from tests.arena.events import Paper


def meetings(paper):
    return Counter(frozenset(meeting.entrants) for meeting in paper.standings.pairings)


def by_chance(seed):
    rng = Random(seed)
    return lambda south, north, slot: rng.choice((south, north))


@pytest.mark.parametrize("count", range(2, 12))
def test_in_a_round_robin_everyone_meets_once_in_the_fewest_rounds(count):
    names = ascii_uppercase[:count]
    paper = Paper(names, games=1).play()
    assert meetings(paper) == Counter(map(frozenset, combinations(names, 2)))
    assert paper.standings.rounds == count - 1 + count % 2
    assert [(row.name, row.points) for row in paper.standings.standings] == [
        (name, count - 1 - number) for number, name in enumerate(names)
    ]
    souths = Counter(game.south for game in paper.standings.games)
    assert all(abs(2 * souths[name] - (count - 1)) <= 1 for name in names)


def test_sides_swap_with_each_game():
    games = Paper("AB", games=3).play().standings.games
    assert [game.south for game in games] == ["A", "B", "A"]


def test_newcomers_and_withdrawals_count_from_the_next_round():
    paper = Paper("ABCD").play(1)
    paper.entrants = {"Z": "casual", **paper.entrants, "D": {"bot": "casual", "withdrawn": True}}
    assert not paper.standings.finished
    paper.play()
    assert paper.standings.finished
    assert meetings(paper) == Counter(map(frozenset, [*combinations("ABCZ", 2), "AD"]))


def test_a_knockout_is_seeded_with_byes_for_the_top():
    paper = Paper("ABCDEF", format="knockout").play()
    assert paper.pairs(1) == [("A",), ("D", "E"), ("B",), ("C", "F")]
    assert paper.pairs(2) == [("A", "D"), ("B", "C")]
    assert paper.pairs(3) == [("A", "B")]
    assert "".join(row.name for row in paper.standings.standings) == "ABCDEF"


def test_a_tied_knockout_pairing_plays_a_decider():
    paper = Paper("AB", lambda south, north, slot: north, format="knockout").play()
    assert [game.winner for game in paper.standings.games] == ["B", "A", "B"]
    assert paper.standings.standings[0].name == "B"


def test_if_neither_comes_neither_goes_on():
    def winner(south, north, slot):
        return None if {south, north} == {"A", "H"} else min(south, north)

    paper = Paper("ABCDEFGH", winner, format="knockout").play()
    assert paper.pairs(2) == [("D",), ("B", "C")]
    assert paper.standings.finished


def test_a_round_that_is_drawn_stands_when_an_earlier_result_is_overruled():
    paper = Paper("ABCD", format="knockout", games=1).play(2)
    paper.matches[0] = replace(paper.matches[0], result=Result("N", "ruling", "Misdeal."))
    assert paper.play().pairs(2) == [("B", "A")]
    assert paper.standings.outdated_round == 2
    assert {row.name: row.points for row in paper.standings.standings}["D"] == 1
    assert paper.standings.standings[0].name == "A"


def test_a_swiss_pairs_top_half_against_bottom_half_and_then_by_points():
    paper = Paper("ABCDEFGH", format="swiss").play()
    assert paper.standings.rounds == 3
    assert paper.pairs(1) == [("A", "E"), ("F", "B"), ("C", "G"), ("H", "D")]
    assert [*map(sorted, paper.pairs(2))] == [*map(list, ["AC", "BD", "EG", "FH"])]
    assert sorted(paper.pairs(3)[0]) == ["A", "B"]


@pytest.mark.parametrize("seed", range(12))
def test_a_swiss_repeats_no_pairing_and_no_bye(seed):
    names = ascii_uppercase[: 8 + seed]
    paper = Paper(names, by_chance(seed), format="swiss", rounds=4).play()
    assert set(meetings(paper).values()) == {1}
    for round in range(1, 5):
        assert sorted(name for pair in paper.pairs(round) for name in pair) == list(names)
    assert sum(row.points for row in paper.standings.standings) == 4 * 2 * ((len(names) + 1) // 2)


def test_tie_breaks_by_hand():
    beats = {"AB", "AD", "BC", "BD", "CA", "DC"}

    def winner(south, north, slot):
        return south if south + north in beats else north

    rows = Paper("DCBA", winner, games=1).play().standings.standings
    assert [(row.name, row.points, *row.tiebreaks.values()) for row in rows] == [
        ("A", 2, 1, 3, 1),
        ("B", 2, 0, 2, 1),
        ("D", 1, 1, 1, -1),
        ("C", 1, 0, 2, -1),
    ]


def test_a_large_field_fits_the_sheet_and_a_vast_one_is_refused():
    names = [f"Ёж |  {number:03}" for number in range(300)]
    assert len(Paper(names, format="knockout", games=1).play(1).standings.standings) == 300
    with pytest.raises(Refusal, match="The limit is"):
        Paper([f"{name} of the long name" for name in names], format="knockout").play(1)
