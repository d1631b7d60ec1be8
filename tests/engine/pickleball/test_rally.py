import pytest

from rallylog_engine import Rally, Score
from rallylog_engine.pickleball.rally import called_score
from tests.support.records import given, mid_rally, refusal, when


def south_misses(server, **fields):
    before = mid_rally("f2", shots=3 if server == "N" else 4, S="f6", N="f12", **fields)
    return when(before, "S pass; S draw; * power A")


def test_the_serving_side_scores_and_serves_again():
    after = south_misses(server="N")
    assert (after.rally, after.score, after.next) == (Rally("N", "missed"), Score(0, 1), "N")


def test_the_receiving_side_wins_only_the_serve():
    after = south_misses(server="S")
    assert (after.rally, after.score, after.next) == (Rally("N", "missed"), Score(0, 0), "N")


def test_only_the_step_that_ends_a_rally_reports_it():
    assert when(south_misses(server="S"), "N stand e14").rally is None


def test_doubles_starts_at_0_0_2_and_then_each_partner_serves_before_a_side_out():
    position = given("game: pickleball\nformat: doubles")
    calls = []
    for _ in range(6):
        server = position.next
        calls.append(f"{server} {called_score(position.state)}")
        for _ in range(4):
            position = when(position, f"{position.next} {min(position.legal)}")
        position = when(position, f"{server} finesse 2; {server} hold")
    assert calls == ["S2 0-0-2", "N1 0-0-1", "N2 0-0-2", "S1 0-0-1", "S2 0-0-2", "N1 0-0-1"]


@pytest.mark.parametrize("server", ["N1", "N2"])
def test_in_doubles_the_same_player_serves_after_a_point(server):
    before = mid_rally("b2", shots=3, server=server, S1="f6", S2="k6", N1="f9", N2="k9")
    after = when(before, "S1 finesse A; S2 hold")
    assert (after.score, after.next) == (Score(0, 1), server)


def test_only_empty_hands_and_decks_are_refilled():
    after = south_misses(
        "S",
        finesse="2 3",
        power="A 6 7",
        hands={"S": "2", "N": ""},
        decks={"S": "A", "N": "6"},
        aces={"N": 1},  # No part of the hand, so it does not hold up the refill.
    )
    assert (after.players["S"].hand, after.players["S"].deck) == ((2,), (1, 6, 7))
    assert (after.players["N"].hand, after.players["N"].deck) == ((2, 3), (6,))


def test_the_wind_deck_carries_over_and_is_refilled_when_empty():
    first = given("""
        game: pickleball
        level: advanced
        wind: -1 +2

        S stand h1; N stand f11; * wind +2; S finesse A; S hold
    """)
    assert first.wind_deck == (-1,)
    second = when(first, "N stand e14; S stand f4; * wind -1; N finesse A; N hold")
    assert second.wind_deck == (-1, 2)


def test_a_stalemate_too_refills_hands_out_aces_and_clears_tokens():
    before = mid_rally(
        "f4", shots=3, S="f5", N="g9", finesse="2 3", hands={"S": ""}, stall=2, fatigued_shots=1
    )
    after = when(before, "S bounce e4; S fatigue; S hold; S aim straight")
    assert (after.rally, after.next) == (Rally(None, "stalemate"), "N")
    assert (after.players["S"].hand, after.players["N"].aces, after.tokens) == ((2, 3), 1, ())
    assert after.fatigued_shots == 0


@pytest.mark.parametrize(
    ("points", "south", "north", "winner"),
    [
        (11, 0, 9, None),
        (11, 9, 10, "N"),
        (11, 10, 10, None),
        (11, 14, 15, "N"),
        (1, 0, 0, None),
        (1, 0, 1, "N"),
    ],
)
def test_a_side_wins_with_the_points_and_a_lead_of_2(points, south, north, winner):
    after = south_misses("N", points=points, score={"S": south, "N": north})
    assert (after.score, after.winner) == (Score(south, north + 1), winner)


def test_nothing_is_played_after_the_game():
    over = south_misses("N", score={"N": 10})
    assert (over.next, over.legal) == (None, set())
    assert refusal(over, "N stand g14") == "It is not the turn of N. The game is over: N wins."
