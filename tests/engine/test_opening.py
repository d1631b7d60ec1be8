"""How imported records and branches begin, and how a full match ends."""

import pytest
from msgspec.structs import replace

from rallylog_engine import Reason, Refusal, Result
from rallylog_engine.commands import Cause, Draft
from rallylog_engine.events import Resigned, SeedRevealed
from rallylog_engine.views import Viewer, view_of
from rallylog_replay import Archive, audit, line_of, write_archive, write_record
from tests.support.desk import START, Desk

# The deck has only tens, so the draw makes a second served Ace, which wins the game.
ABOUT_TO_WIN = """game: pickleball
points: 1
power: 10 10
S stand h1; N stand f11; S finesse 2; S draw; * power 10
S stand f1; N stand f11; S finesse 2; S draw
"""


def test_an_imported_record_completes_a_pending_draw():
    desk = Desk.of_record(ABOUT_TO_WIN)
    assert desk.steps[-1] == ("*", "power 10")
    assert desk.now.result == Result("S", "score")


@pytest.mark.parametrize("winner", "SN")
def test_a_record_resigned_before_a_draw_keeps_its_result_and_draws_nothing(winner):
    desk = Desk.of_record(f"{ABOUT_TO_WIN}result: {winner} wins by resignation")
    assert desk.now.result == Result(winner, "resignation")
    assert desk.steps[-1] == ("S", "draw")
    assert view_of(desk.now, Viewer.of(desk.now, "ann")).next is None
    assert desk.now.seats_of("ann") == ("S", "N")

    verdict = audit(Archive(write_archive(desk.log)))
    assert verdict.ok
    assert any("resignation was copied" in caveat for caveat in verdict.caveats)
    again = Desk.of_record(write_record(line_of(desk.now)))
    assert (again.steps, again.now.result) == (desk.steps, desk.now.result)


def test_a_branch_of_such_a_record_makes_the_draw():
    desk = Desk.of_record(f"{ABOUT_TO_WIN}result: N wins by resignation")
    assert desk.branch("another").now.result == Result("S", "score")


def test_dice_tennis_resigned_before_the_first_roll_has_no_steps():
    desk = Desk.of_record("game: dice-tennis\nresult: N wins by resignation")
    assert (desk.steps, desk.now.result) == ([], Result("N", "resignation"))


def test_a_branch_inherits_no_labels_seats_or_undo_policy():
    record = "game: pickleball\nsouth: Ann\nS stand h1"
    branch = Desk.of_record(record, undo="off", holders={"S": "ann", "N": "bob"}).branch("another")
    assert (branch.now.created.labels, branch.now.created.undo) == ({}, "free")
    assert branch.now.holders == {"S": "ann", "N": "ann"}


def test_a_match_takes_100_000_events_and_then_only_its_end():
    desk = Desk.of_mode("basic singles")
    nearly_full = replace(desk.now, event=replace(desk.now.event, seq=99_999))
    draft = Draft(nearly_full, Cause("ann", "late", START), desk.seed, {})
    draft.tap("stand h1")
    for command in (lambda: draft.tap("stand f11"), draft.undo):
        with pytest.raises(Refusal, match="at most 100,000 events") as refusal:
            command()
        assert refusal.value.reason is Reason.LIMIT
    draft.resign()
    assert [type(match.event.body) for match in draft.folded[1:]] == [Resigned, SeedRevealed]


def test_time_never_runs_backward_when_the_stores_clock_does():
    desk = Desk.of_mode("basic singles")
    draft = Draft(desk.now, Cause("ann", "early", START.replace(year=2001)), desk.seed, {})
    draft.tap("stand h1")
    assert draft.match.event.time == desk.now.event.time
