"""The three undo policies. Ann is South and Bob is North."""

from random import Random

import pytest

from rallylog_engine import Offer, Reason, Refusal
from rallylog_engine.events import SeedRevealed, UndoDeclined, Undone, UndoOffered
from tests.support.desk import Desk

OPPONENTS = {"S": "ann", "N": "bob"}


def after(undo, *taps):
    desk = Desk.of_mode("basic singles", undo=undo, holders=OPPONENTS)
    for tap in taps:
        desk.tap(tap)
    return desk


def refused(desk, player, *command, reason=Reason.NO_UNDO):
    with pytest.raises(Refusal) as refusal:
        desk.do(player, *command)
    assert refusal.value.reason is reason
    return refusal.value.message


def on_offer():
    desk = after("fair", "stand h1", "stand f11")
    assert desk.do("ann", "undo") == [UndoOffered(0)]
    return desk


def test_free_takes_back_the_callers_last_tap_and_everything_after_it():
    desk = after("free", "stand h1", "stand f11", "pass", "draw")
    assert desk.do("bob", "undo") == [Undone(1)]
    assert desk.steps == [("S", "stand h1")]


def test_free_undoes_the_last_point_and_the_seed_is_revealed_only_once():
    desk = after("free").play(Random(1))
    by, tap = next(step for step in reversed(desk.steps) if step[0] != "*")
    desk.do(OPPONENTS[by], "undo")
    assert (desk.now.result, desk.now.status) == (None, "playing")
    desk.tap(tap)
    assert desk.now.result
    assert sum(type(match.event.body) is SeedRevealed for match in desk.log) == 1


def test_off_never_undoes():
    assert "without undo" in refused(after("off", "stand h1"), "ann", "undo")


@pytest.mark.parametrize("policy", ["free", "fair"])
def test_only_a_player_with_taps_to_take_back_can_undo(policy):
    desk = after(policy, "stand h1")
    assert "no tap" in refused(desk, "bob", "undo")
    assert "you have made 1" in refused(desk, "ann", "undo", 2)
    refused(desk, "eve", "undo", reason=Reason.NO_SEAT)


@pytest.mark.parametrize("policy", ["free", "fair"])
def test_a_resignation_is_never_undone(policy):
    desk = after(policy, "stand h1")
    desk.do("ann", "resign")
    assert "resignation cannot be undone" in refused(desk, "ann", "undo")


def test_fair_is_at_once_if_the_tap_is_the_last_step():
    assert after("fair", "stand h1", "stand f11").do("bob", "undo") == [Undone(1)]


def test_fair_is_an_offer_once_the_other_side_has_tapped():
    desk = on_offer()
    assert (desk.now.offer, len(desk.steps)) == (Offer("S", 0), 2)


def test_fair_is_an_offer_once_a_card_has_been_seen():
    desk = after("fair", "stand h1", "stand f11", "pass", "draw")
    assert desk.do("ann", "undo") == [UndoOffered(3)]


def test_fair_is_an_offer_to_the_other_side_once_a_partner_has_tapped():
    holders = {"S1": "cat", "S2": "ann", "N1": "bob", "N2": "dan"}
    desk = Desk.of_mode("basic doubles", undo="fair", holders=holders)
    desk.tap(desk.legal[0])
    assert desk.state.next == "S1"
    desk.tap(desk.legal[0])
    assert desk.do("ann", "undo") == [UndoOffered(0)]
    assert "Only side N" in refused(desk, "cat", "answer_offer", True)
    assert desk.do("dan", "answer_offer", True) == [Undone(0)]


def test_an_accepted_offer_shortens_the_line():
    desk = on_offer()
    assert desk.do("bob", "answer_offer", True) == [Undone(0)]
    assert (desk.steps, desk.now.offer) == ([], None)


def test_a_declined_offer_leaves_the_line_and_cannot_be_accepted_later():
    desk = on_offer()
    assert desk.do("bob", "answer_offer", False) == [UndoDeclined()]
    assert (len(desk.steps), desk.now.offer) == (2, None)
    assert "No undo is on offer" in refused(desk, "bob", "answer_offer", True)


@pytest.mark.parametrize(
    "command", [("ann", "tap", "pass"), ("bob", "undo"), ("bob", "resign")], ids=lambda c: c[1]
)
def test_an_offer_lapses_when_the_line_changes_or_the_match_ends(command):
    desk = on_offer()
    desk.do(*command)
    assert desk.now.offer is None
    refused(desk, "bob", "answer_offer", True)


def test_nobody_accepts_their_own_offer_not_even_by_asking_twice():
    desk = on_offer()
    assert "Only side N" in refused(desk, "ann", "answer_offer", True)
    assert "already on offer" in refused(desk, "ann", "undo")
    refused(desk, "eve", "answer_offer", True, reason=Reason.NO_SEAT)


def test_fair_never_undoes_once_the_match_is_over():
    desk = after("fair").play(Random(1))
    for player in OPPONENTS.values():
        assert "stays finished" in refused(desk, player, "undo")
