import pytest

from rallylog_engine import Score, Setup
from rallylog_engine.opening import Opening
from rallylog_present.toolkit import PRESENTERS
from tests.support.desk import Desk

DRAWS_THAT_THE_TEXTS_NAME = {
    "pickleball": ["power 6", "power 4", "power 4", "power A"],
    "dice-tennis": [
        *("roll 1 1 1 1 2 3 4 6", "roll 1 5", "roll 2 2 4 4 4 4 5 6"),
        *("land 4", "land 2", "land 1"),
    ],
}


@pytest.mark.parametrize("game", PRESENTERS)
def test_a_lesson_is_a_rally_that_the_learner_wins_with_words_for_each_own_tap(game):
    lesson = PRESENTERS[game].guide.lesson
    desk = Desk(Opening.new(Setup.of(game, {})), seed=lesson.seed)
    for each in lesson.taps:
        assert desk.state.score == Score(0, 0)
        assert len(desk.steps) == each.step
        assert bool(each.text) == (desk.state.next == "S")
        desk.tap(each.tap)
    assert desk.state.score == Score(1, 0)
    draws = [tap for by, tap in desk.steps if by == "*"]
    assert draws[: len(DRAWS_THAT_THE_TEXTS_NAME[game])] == DRAWS_THAT_THE_TEXTS_NAME[game]
