"""What a seated player does next, decided with no server."""

import pytest

from rallylog_client import Reason, Refusal, Update, View
from rallylog_client.policy import Action, SeatedPlayer
from rallylog_engine.match import Offer, Result

TAP, ACCEPT_OFFER, WAIT, LOOK_AGAIN, STOP = Action
OFFER_BY_NORTH = Offer("N", 0)


def view(seq=5, seats=("S",), **fields):
    return View("abcdefgh2345", seq, "hash", seats=seats, **fields)


def about_to(action):
    player = SeatedPlayer(view(next="N"))
    player.action = action
    return player


@pytest.mark.parametrize(
    ("seen", "options", "action", "seat"),
    [
        (view(next="S"), {}, TAP, "S"),
        (view(next="N"), {}, WAIT, "S"),
        (view(next="N", seats=()), {}, WAIT, ""),
        (view(next="S2", seats=("S1", "S2")), {}, TAP, "S2"),
        (view(result=Result("N", "score"), offer=OFFER_BY_NORTH), {"accepts_for": "S"}, STOP, ""),
        (view(next="S", offer=OFFER_BY_NORTH), {}, TAP, "S"),
        (view(next="N", offer=OFFER_BY_NORTH), {}, WAIT, "S"),
        (view(next="S", offer=OFFER_BY_NORTH), {"accepts_for": "S"}, ACCEPT_OFFER, "S"),
        (view(next="N", offer=OFFER_BY_NORTH), {"accepts_for": "N"}, WAIT, "S"),
        (view(next="N", offer=Offer("S", 0)), {"accepts_for": ("S", "N")}, WAIT, "S"),
        (view(next="N", legal=("pass",)), {"seats": ["N"]}, TAP, "N"),
        (view(next="N"), {"seats": ["N"]}, LOOK_AGAIN, "N"),
        (view(next="S"), {"seats": ["N"]}, WAIT, "N"),
    ],
)
def test_a_view_decides_the_action(seen, options, action, seat):
    player = SeatedPlayer(seen, **options)
    assert (player.action, player.seat) == (action, seat)


def test_every_refusal_is_raised_but_these():
    out_of_date = {Reason.LOG_GONE, Reason.STALE, Reason.MATCH_OVER}
    looks_again = {
        TAP: out_of_date,
        ACCEPT_OFFER: {*out_of_date, Reason.NO_UNDO},
        WAIT: {Reason.LOG_GONE},
        LOOK_AGAIN: {Reason.LOG_GONE},
        STOP: set(),
    }
    for action, reasons in looks_again.items():
        for reason in Reason:
            player, refusal = about_to(action), Refusal(reason, "No.")
            if reason in reasons:
                player.recover(refusal)
                assert player.action is LOOK_AGAIN
            else:
                with pytest.raises(Refusal) as raised:
                    player.recover(refusal)
                assert raised.value is refusal


@pytest.mark.parametrize(
    ("seq", "latest", "action"), [(6, True, TAP), (6, False, WAIT), (5, True, WAIT)]
)
def test_only_the_latest_update_counts_and_only_if_it_is_new(seq, latest, action):
    player = about_to(WAIT)
    player.hear(Update(view(seq, next="S"), (), latest))
    assert player.action is action


def test_a_second_look_may_show_a_shorter_log_but_not_a_lost_seat():
    player = about_to(LOOK_AGAIN)
    player.see(view(seq=3, next="S"))
    assert player.action is TAP
    player = about_to(LOOK_AGAIN)
    with pytest.raises(Refusal, match="lost your seat"):
        player.see(view(seq=2, seats=(), next="S"))
    assert player.action is STOP
