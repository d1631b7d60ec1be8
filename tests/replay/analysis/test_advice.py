"""Hints and the costliest decisions, which every front end takes from one place."""

from concurrent.futures import ThreadPoolExecutor

from rallylog_engine import Detail
from rallylog_replay import read_record
from rallylog_replay.analysis import review
from rallylog_replay.analysis.toolkit import costliest_of_line, costliest_of_review, hint
from rallylog_replay.toolkit import RecordSource
from tests.support.records import SAMPLES

SOURCE = RecordSource("sample", read_record((SAMPLES / "dice-tennis.rally").read_bytes()).opening)
GAME, LINE = SOURCE.setup.game, SOURCE.line(Detail.POSITION)


def test_a_line_and_its_review_agree_on_the_costliest_decisions():
    with ThreadPoolExecutor(1) as executor:
        graded = costliest_of_review(review(GAME, SOURCE.steps(), executor).steps)
    losses = [tap.decision.loss.game for tap in graded]
    assert len(losses) > 1
    assert losses == sorted(losses, reverse=True)
    assert [tap for tap in costliest_of_line(GAME, LINE) if tap.decision.grade] == graded


def test_the_costliest_decisions_of_one_seat_in_one_rally():
    found = costliest_of_line(GAME, LINE, seats=["N"], rally=2)
    assert {(tap.by, tap.rally) for tap in found} == {("N", 2)}


def test_a_hint_is_a_legal_tap_and_stays_the_same():
    view = next(view for view in LINE if len(view.legal) > 1)
    assert hint(GAME, view).tap in view.legal
    assert hint(GAME, view) == hint(GAME, view)
