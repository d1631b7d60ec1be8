from datetime import timedelta

import pytest
from msgspec.structs import replace

from rallylog_engine import Reason, Refusal, Result
from rallylog_engine.events import Ruled, TimedOut, UndoOffered
from rallylog_replay import Archive, audit, write_archive
from tests.support.desk import Desk, rehashed

RIVALS = {"S": "ann", "N": "bo"}
ARBITRATED = {"S": "cy", "N": "bo"}  # Ann creates it


def timed(holders, undo="fair"):
    return Desk.of_mode("basic singles", holders=holders, undo=undo, clock=10)


def refusal(desk, *command):
    with pytest.raises(Refusal) as refused:
        desk.do(*command)
    return refused.value


def test_the_clock_runs_from_the_last_seat_taken_and_then_from_each_change_of_the_line():
    desk = timed({"S": "ann", "N": None}, "free")
    desk.wait(60)
    assert desk.now.deadline is None
    for command in (("bo", "sit", ["N"]), ("ann", "tap", "stand h1"), ("ann", "undo")):
        desk.wait(5)
        desk.do(*command)
        assert desk.now.deadline == desk.now.event.time + timedelta(seconds=10)


def test_with_no_arbiter_the_other_side_claims_once_the_time_is_up():
    desk = timed(RIVALS)
    assert refusal(desk, "bo", "claim").reason is Reason.NO_TIMEOUT
    desk.wait(10)
    assert refusal(desk, "ann", "claim").reason is Reason.NO_SEAT
    assert refusal(desk, "stranger", "claim").reason is Reason.NO_SEAT
    assert desk.do("bo", "claim")[0] == TimedOut("S")
    assert desk.now.result == Result("N", "timeout")
    assert desk.now.revealed
    assert audit(Archive(write_archive(desk.log))).ok


def test_a_late_tap_stands_unless_it_was_claimed():
    desk = timed(RIVALS)
    desk.wait(60)
    desk.tap("stand h1")
    assert refusal(desk, "ann", "claim").reason is Reason.NO_TIMEOUT


def test_with_an_arbiter_only_the_arbiter_claims():
    desk = timed(ARBITRATED, "free")
    desk.tap("stand h1")
    desk.wait(11)
    assert refusal(desk, "cy", "claim").reason is Reason.NOT_ARBITER
    desk.do("ann", "claim")
    assert desk.now.result == Result("S", "timeout")
    assert "timeout cannot be undone" in refusal(desk, "cy", "undo").message


def test_with_a_clock_every_fair_undo_is_an_offer_and_it_does_not_stop_the_clock():
    desk = timed(RIVALS)
    desk.tap("stand h1")
    deadline = desk.now.deadline
    assert desk.do("ann", "undo") == [UndoOffered(0)]
    assert desk.now.deadline == deadline


def test_the_arbiter_rules_at_any_time_and_the_last_ruling_counts():
    desk = timed(ARBITRATED, "free")
    desk.tap("stand h1")
    desk.do("bo", "resign")
    desk.do("ann", "rule", "north", " Misheard. ")
    desk.do("ann", "rule", None, "Both agree.")
    assert desk.now.result == Result(None, "ruling", "Both agree.")
    assert "ruling cannot be undone" in refusal(desk, "cy", "undo").message
    assert audit(Archive(write_archive(desk.log))).rulings == (
        "Event 7: N wins by ruling, in place of `S wins by resignation`. Misheard.",
        "Event 8: void, in place of `N wins by ruling`. Both agree.",
    )


@pytest.mark.parametrize(("holders", "who"), [(RIVALS, "ann"), (ARBITRATED, "bo")])
def test_nobody_else_rules(holders, who):
    assert refusal(timed(holders), who, "rule", "S", "Mine.").reason is Reason.NOT_ARBITER


@pytest.mark.parametrize("reason", ["", " ", "two\nlines", "x" * 201])
def test_a_ruling_needs_one_line_of_reason(reason):
    assert "reason" in refusal(timed(ARBITRATED), "ann", "rule", "S", reason).message


@pytest.mark.parametrize(
    "forgery",
    [
        lambda event, start: replace(event, time=start),
        lambda event, start: replace(event, body=TimedOut("N")),
        lambda event, start: replace(event, player="bo"),
        lambda event, start: replace(event, player="bo", body=Ruled("N", "I say so.")),
    ],
    ids=["too early", "the wrong side", "not the arbiter", "a player's ruling"],
)
def test_the_audit_finds_a_forged_ending(forgery):
    desk = timed(ARBITRATED)
    desk.wait(11)
    desk.do("ann", "claim")
    *before, claim, reveal = (match.event for match in desk.log)
    verdict = audit(Archive(rehashed([*before, forgery(claim, before[-1].time), reveal])))
    assert (verdict.ok, verdict.seq) == (False, claim.seq)
