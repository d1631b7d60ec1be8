"""Endings that explain themselves, and the two meanings of purple."""

import pytest

from rallylog_engine import Setup
from rallylog_engine.views import Viewer, view_of_step
from rallylog_present.toolkit import PRESENTERS, Selection
from tests.support.records import given, mid_rally, when

DICE = "game: dice-tennis\ndice: {}\n* roll {}; S keep; * roll {}; N keep; S stand 1; N stand 1\n"
SERVE = "game: pickleball\nS stand h1; N stand f11; S finesse 2; S draw; "


def view(position, step=None, sees=None):
    step = step or position.line
    viewer = Viewer((), position.game.seats(step.state) if sees is None else sees)
    return view_of_step(Setup(position.game, {}), step, viewer)


def why(position, sees=None):
    before, last = view(position, position.line.previous, sees), view(position, sees=sees)
    return PRESENTERS[position.game.name].tell(before, last).why


def test_a_ball_out_of_reach_gives_the_distance_and_the_total():
    position = when(mid_rally("b3", S="h3", N="b8"), "S finesse 2; S hold")
    assert why(position) == "The ball on b3 is 6 squares from South, and the cards make only 2."


def test_a_lob_out_of_reach_says_what_the_lob_cost():
    rally = mid_rally("b3", S="f3", N="b8", level="advanced")
    assert why(when(rally, "S shot lob; S finesse 5; S hold")).endswith("5, less 3 for the lob.")


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        ("N flip; * power 4; S flip; * power A", "South flips an Ace, which beats North's 4."),
        ("N take", "North does not flip a card."),
    ],
)
def test_a_duel_names_the_cards_that_decided_it(steps, said):
    rally = mid_rally("f6", S="f5", N="f10", level="advanced")
    called = when(rally, "S finesse 5; S hold; S aim straight; S move f6; N volley N; S hit")
    assert why(when(called, steps)) == f"In the duel {said}"


def test_a_line_says_how_likely_its_shot_is_to_come_back():
    # North is 6 squares from the serve, and has only an Ace, so it needs the 7 of its four cards.
    start = given("game: pickleball\nfinesse: A\npower: 2 3 4 7\nS stand h1; N stand k11")
    served = when(start, "S finesse A; S draw; * power 7; S hold")
    line = [view(served, step) for step in served.line.since(5)]
    assert PRESENTERS["pickleball"].explain(line) == (
        "Hold and serve to e9 (6 squares from North, 25% to get it back)."
    )


def test_a_line_counts_its_cards_when_they_are_too_many_to_name():
    draws = "; S draw; ".join(f"* power {card}" for card in (9, 9, 8, 8, 7))
    served = given(f"{SERVE}{draws}; S hold")
    line = [view(served, step) for step in served.line.since(3)]
    assert PRESENTERS["pickleball"].explain(line).endswith("with 5 cards drawn serve a fault.")


def test_a_hit_and_a_serve_explain_themselves():
    hit = when(mid_rally("b3", S="c3", N="b8"), "S finesse 5; S hold; S aim straight")
    assert why(hit) == "The ball lands on b8, where North stands."
    assert why(given(SERVE + "* power 10")) == "The cards make exactly 12."
    fault = given(SERVE + "* power 3; S hold")
    assert why(fault) == "The cards make 5, and a good serve needs 8 to 12."


@pytest.mark.parametrize(
    ("count", "south", "north", "ball", "said"),
    [
        (2, "1 1", "5 5", 5, "North needs 3 dice to run, and has 1 to spare."),
        (2, "1 1", "5 5", 2, "North has no 2 to hit it with."),
        (1, "1", "3", 3, "North needs 1 die to run, and has none to spare."),
    ],
)
def test_a_dice_tennis_miss_is_explained_alike_to_everyone(count, south, north, ball, said):
    position = given(DICE.format(count, south, north) + f"S hit 1; * land {ball}; N miss")
    assert why(position) == why(position, sees=()) == said


@pytest.mark.parametrize(
    ("north", "level", "brief", "meaning"),
    [
        ("b8", "basic", "purple: your HIT", "your HIT, which wins the rally"),
        ("c9", "advanced", "purple: put-away", "their put-away"),
    ],
)
def test_purple_says_whose_point_it_is(north, level, brief, meaning):
    ball = "b3" if level == "basic" else "c5"
    position = when(mid_rally(ball, S="c3", N=north, level=level), "S finesse 5; S hold")
    presenter, seen = PRESENTERS["pickleball"], view(position)
    assert presenter.prompt(seen, Selection()).with_tap("aim straight").brief == brief
    lines = {line.text: line for line in presenter.tap_lines(seen)}
    assert lines["aim straight"].meaning == meaning
    assert presenter.mark(seen, "aim straight").word == f"purple: {meaning}"
