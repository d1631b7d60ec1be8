"""Hints and the costliest decisions, which every front end takes from one place."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from rallylog_engine import Detail
from rallylog_replay import read_record
from rallylog_replay.analysis import review
from rallylog_replay.analysis.toolkit import (
    costliest_of_line,
    costliest_of_review,
    hint,
    lessons_of_line,
    what_if_after,
)
from rallylog_replay.sources import onlookers_view
from rallylog_replay.toolkit import RecordSource
from tests.support.records import SAMPLES

SOURCE = RecordSource("sample", read_record((SAMPLES / "dice-tennis.rally").read_bytes()).opening)
GAME, LINE = SOURCE.setup.game, SOURCE.line(Detail.POSITION)


def test_a_line_and_its_review_agree_on_the_costliest_decisions():
    with ThreadPoolExecutor(1) as executor:
        graded = costliest_of_review(review(GAME, SOURCE.steps(), executor).steps)
        lessons = lessons_of_line(GAME, LINE, executor)
    losses = [tap.decision.loss.game for tap in graded]
    assert len(losses) > 1
    assert losses == sorted(losses, reverse=True)
    assert lessons == graded


def test_the_costliest_decisions_of_one_seat_in_one_rally():
    found = costliest_of_line(GAME, LINE, seats=["N"], rally=2)
    assert {(tap.by, tap.rally) for tap in found} == {("N", 2)}


def test_a_hint_is_a_legal_tap_and_stays_the_same():
    view = next(view for view in LINE if len(view.legal) > 1)
    assert hint(GAME, view).tap in view.legal
    assert hint(GAME, view) == hint(GAME, view)


@pytest.mark.parametrize("sample", ["basic-singles", "advanced-doubles"])
def test_a_hint_that_is_followed_keeps_its_figure_through_the_turn(sample):
    record = read_record((SAMPLES / f"{sample}.rally").read_bytes()).opening
    setup, game, followed = record.setup, record.setup.game, 0
    for step in [step for step in record.line.since(0) if game.aims(step.state)][:5]:
        chances, side = [], step.state.next[0]
        while step.state.next[0] == side and not step.state.rally:
            given = hint(game, onlookers_view(setup, step))
            chances.append(given.chance.rally)
            step = step.then(game, step.state.next, given.tap)
        assert chances == pytest.approx([chances[0]] * len(chances))
        followed += len(chances) - 1
    assert followed >= 3


def test_a_hint_a_review_and_a_what_if_name_the_same_best_tap():
    for judged in costliest_of_line(GAME, LINE)[:5]:
        given = hint(GAME, LINE[judged.step - 1])
        first = what_if_after(GAME, LINE, judged.step - 1).comparison().options[0]
        assert given.tap == judged.decision.best == first.tap
        assert given.chance.rally == first.rally.p
        assert given.why.line[0] == f"{judged.by} {given.tap}"
        assert judged.tap not in given.close
