"""The house rule `scoring: rally`."""

import pytest

from rallylog_engine import Rally, Refusal, Score, Setup
from rallylog_engine.pickleball.rally import called_score
from rallylog_replay import read_card
from rallylog_replay.cards import card_from_position
from tests.support.records import given, mid_rally, when


def south_misses_its_own_rally(**fields):
    before = mid_rally("f2", S="f6", N="f12", scoring="rally", **fields)
    return when(before, "S pass; S draw; * power A")


def test_the_receiver_wins_a_point_and_the_serve_from_the_side_of_its_new_score():
    after = south_misses_its_own_rally()
    assert (after.score, after.next, called_score(after.state)) == (Score(0, 1), "N", "1-0")
    assert "l14" in after.options("stand")


@pytest.mark.parametrize(("south", "winner"), [(9, "N"), (10, None)])
def test_the_receiver_can_win_the_game_but_needs_a_lead_of_2(south, winner):
    assert south_misses_its_own_rally(score={"S": south, "N": 10}).winner == winner


def test_a_stalemate_scores_nothing():
    before = mid_rally(
        "f4", S="f3", N="b13", stall=2, fatigued_shots=1, hands={"S": ""}, scoring="rally"
    )
    after = when(before, "S fatigue; S hold; S aim straight")
    assert (after.rally, after.score, after.next) == (Rally(None, "stalemate"), Score(), "S")


def test_doubles_has_no_second_server_and_the_score_picks_who_serves_after_a_side_out():
    position = given("game: pickleball\nformat: doubles\nscoring: rally")
    fault, ace = "{0} finesse {1}; {0} hold", "{0} finesse 2; {0} draw; * power 10"
    calls = []
    for number, serve in enumerate((fault, ace, fault, fault, fault, fault)):
        server = position.next
        calls.append(f"{server} {called_score(position.state)}")
        for _ in range(4):
            position = when(position, f"{position.next} {min(position.legal)}")
        position = when(position, serve.format(server, 3 + number % 3))
    assert calls == ["S1 0-0", "N2 1-0", "N2 2-0", "S2 1-2", "N2 3-1", "S1 2-3"]


def test_a_match_names_its_scoring_only_if_that_is_rally():
    usual = Setup.of("pickleball").settings
    assert "scoring" not in usual
    assert Setup.of("pickleball", {"scoring": "Side-out"}).settings == usual
    assert Setup.of("pickleball", {"scoring": "RALLY"}).settings == usual | {"scoring": "rally"}
    with pytest.raises(Refusal, match=r"side-out.*rally"):
        Setup.of("pickleball", {"scoring": "tennis"})


def test_a_saved_position_keeps_the_rule():
    setup, position = Setup.of("pickleball", {"scoring": "rally"}), south_misses_its_own_rally()
    text, _ = card_from_position(setup, position.line, "Title", "Advice.")
    state = read_card(text, "card.toml", "card").setup().start().state
    assert (state.rules.rally_scoring, state.score, state.server) == (True, Score(0, 1), "N")
