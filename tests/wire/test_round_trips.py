"""Every engine value comes back from the wire as it went in."""

from random import Random
from typing import get_args

import pytest

from rallylog.v1 import event_pb2, refusal_pb2, view_pb2
from rallylog_cli.words import event_text, game_text
from rallylog_engine import (
    Bank,
    DamagedLog,
    Detail,
    IllegalTap,
    Reason,
    Refusal,
    Unavailable,
    UnknownEvent,
    UnreadableTap,
)
from rallylog_engine.events import Body
from rallylog_engine.opening import Opening
from rallylog_engine.views import Viewer, seen_event, summary_of, view_of
from rallylog_replay import built_in_cards
from rallylog_wire import (
    read_event,
    read_refusal,
    read_summary,
    read_view,
    refusal_message,
    summary_message,
    write_event,
    write_view,
)
from tests.support.desk import MODES, Desk
from tests.support.records import SAMPLES


def sent(message):
    return type(message).FromString(message.SerializeToString())


def check_view(match, viewer, detail=Detail.POSITION, step=None):
    view, message = view_of(match, viewer, detail, step), view_pb2.View()
    write_view(view, message, detail)
    assert read_view(sent(message)) == view


def check_log(log):
    for match in log:
        for viewer in {Viewer.of(match, player) for player in ("ann", "")}:
            for detail in Detail:
                check_view(match, viewer, detail)
            event, message = seen_event(match, viewer), event_pb2.Event()
            write_event(event, message)
            assert read_event(sent(message)) == event
        for summary in (summary_of(match), summary_of(match, imported=True)):
            assert read_summary(sent(summary_message(summary))) == summary


@pytest.mark.parametrize("mode", MODES)
def test_random_play(mode):
    check_log(Desk.of_mode(mode).play(Random(0), undo_rate=0.1).log)


@pytest.mark.parametrize("sample", ["rare-singles", "rare-doubles", "dice-tennis"])
def test_every_position_of_the_samples_with_the_rarest_rules(sample):
    match = Desk.of_record((SAMPLES / f"{sample}.rally").read_text()).now
    for step in match.line.since(0):
        check_view(match, Viewer.of(match, "ann"), step=step)


def test_a_ball_and_a_meeple_are_unset_until_they_are_on_the_court():
    match = Desk.of_record((SAMPLES / "dice-tennis.rally").read_text()).now
    for step in match.line.since(0):
        write_view(view_of(match, Viewer.of(match, "ann"), step=step), message := view_pb2.View())
        assert message.dice_tennis.HasField("ball") == (step.state.ball is not None)
        for player in message.dice_tennis.players:
            assert player.HasField("meeple") == (step.state.players[player.seat].meeple is not None)


def test_every_situation_card():
    for card in built_in_cards().values():
        check_log(Desk(Opening.new(card.setup())).log)


def test_every_kind_of_event():
    parent = Desk.of_record("game: dice-tennis\n* roll 1 1 2 3 4 4 4 5")
    desk = parent.branch("another", undo="fair", holders={"S": "ann", "N": "bob"})
    desk.tap("keep")
    for accept in (False, True):
        desk.do("ann", "undo")
        desk.do("bob", "answer_offer", accept)
    desk.do("bob", "resign")
    timed = Desk.of_mode("dice tennis", holders={"S": "cy", "N": "bob"}, clock=1.5)
    timed.wait(2)
    for command in (("claim",), ("rule", "S", "Too strict."), ("rule", None, "Rain.")):
        timed.do("ann", *command)
    banked = Desk.of_mode("dice tennis", holders={"S": "cy", "N": "bob"}, clock=Bank(90, 2.5))
    banked.wait(5, outage=1.5)
    for command in (("pause",), ("resume",), ("add_time", "S", 0.5), ("move_seat", "S", "di")):
        banked.do("ann", *command)
    assert {type(match.event.body) for match in (*desk.log, *timed.log, *banked.log)} == set(
        get_args(Body)
    )
    check_log(desk.log)
    check_log(timed.log)
    check_log(banked.log)


def test_an_event_of_a_later_release_keeps_its_place_in_the_log():
    event = read_event(event_pb2.Event(seq=7, hash="abc", step=3))
    assert (event.body, event.seq, event.hash, event.step) == (UnknownEvent(), 7, "abc", 3)
    assert "newer rallylog" in event_text(event)


def with_each_enum_from_a_later_release(message):
    """Changes one at a time, and yields its name."""
    for field, value in message.ListFields():
        if field.enum_type:
            setattr(message, field.name, 99)
            yield field.full_name
            setattr(message, field.name, value)
        elif field.message_type and not field.message_type.GetOptions().map_entry:
            for inner in value if field.is_repeated else [value]:
                yield from with_each_enum_from_a_later_release(inner)


@pytest.mark.parametrize(("sample", "enums"), [("rare-doubles", 8), ("dice-tennis", 5)])
def test_a_word_of_a_later_release_leaves_the_rest_readable(sample, enums):
    match, changed = Desk.of_record((SAMPLES / f"{sample}.rally").read_text()).now, set()
    for step in [*match.line.since(0)[:200], match.line]:
        view, message = view_of(match, Viewer.of(match, "ann"), step=step), view_pb2.View()
        write_view(view, message)
        for name in with_each_enum_from_a_later_release(message):
            changed.add(name)
            read = read_view(sent(message))
            assert (read.legal, read.next, read.hash) == (view.legal, view.next, view.hash)
            assert (read.position is None) != ("unknown" in repr(read))
    message = summary_message(summary_of(match))
    for name in with_each_enum_from_a_later_release(message):
        changed.add(name)
        assert "unknown" in repr(read_summary(sent(message)))
    assert len(changed) == enums


@pytest.mark.parametrize("reason", Reason)
def test_every_reason(reason):
    back = read_refusal(sent(refusal_message(Refusal(reason, "Ça ne va pas: 早."))))
    assert (back.reason, back.message) == (reason, "Ça ne va pas: 早.")


@pytest.mark.parametrize(
    "refusal",
    [
        IllegalTap("No.", ["keep", "reroll 1"]),
        UnreadableTap("What?", ["keep"]),
        Unavailable("Later."),
        DamagedLog(12, "Its hash: wrong."),
    ],
    ids=lambda refusal: type(refusal).__name__,
)
def test_a_refusal_keeps_its_type(refusal):
    back = read_refusal(sent(refusal_message(refusal)))
    assert (type(back), vars(back)) == (type(refusal), vars(refusal))


def test_a_reason_of_a_later_release_keeps_its_sentence():
    assert read_refusal(refusal_pb2.Refusal(reason=999, message="No.")).message == "No."


def test_a_game_of_a_later_release_can_be_listed():
    assert game_text("pig", {"target": "20"}) == "pig"
