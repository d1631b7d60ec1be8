"""The arena's play loops, when a tap is overtaken or the store loses the end of a log."""

from functools import partial
from math import inf

import pytest

from rallylog_arena import Bot, play_out
from rallylog_arena.house import HouseBots
from rallylog_arena.tournaments import seats
from rallylog_client import Client
from rallylog_replay import Archive, audit
from tests.support.tampering import cut_log


@pytest.fixture(params=["lost log", "stale tap"])
def mishaps(request, monkeypatch, store_url, ann):
    """Just before the third tap of the test, the second is lost or is taken back."""
    tap, send_together, taps, mishaps = Client.tap, seats.send_together, [], []

    def before_a_tap(client, match):
        taps.append((client, ann.view(match)))
        if len(taps) == 3:
            tapper, before = taps[1]
            if request.param == "lost log":
                cut_log(store_url, match, keep=before.seq)
            else:
                tapper.undo(match)
            mishaps.append(request.param)

    def unlucky_tap(client, view, *arguments, **options):
        before_a_tap(client, view.match)
        return tap(client, view, *arguments, **options)

    def unlucky_frame(client, calls):
        [call] = calls
        if hasattr(call.request, "tap"):
            before_a_tap(client, call.request.match_id)
        return send_together(client, calls)

    monkeypatch.setattr(seats, "send_together", unlucky_frame)
    monkeypatch.setattr(seats, "_JOB_SECONDS", inf)
    monkeypatch.setattr(Client, "tap", unlucky_tap)
    return mishaps


def with_play_out(ann, new):
    for invite in new.invites.values():
        ann.join(invite)
    play_out(ann, new.match, Bot(ann.summary(new.match), "random", "1"))


def with_house_bots(ann, new):
    bots = HouseBots(ann)
    bots.seat(new, {"S": "random", "N": "random"})
    *_, last = bots.answer(ann.summary(new.match), ann.view(new.match))
    assert last.result


def with_a_tournaments_bots(ann, new):
    passes = {s: seats.SeatPass("random", s * 20, invite, "1") for s, invite in new.invites.items()}
    seats.play_bots(partial(Client, ann.address), [seats.BotsGame(ann.summary(new.match), passes)])


@pytest.mark.parametrize("game", ["pickleball", "dice-tennis"])
@pytest.mark.parametrize("play", [with_play_out, with_house_bots, with_a_tournaments_bots])
def test_bots_play_on_to_the_end(ann, mishaps, game, play):
    new = ann.create(game, {"points": 1}, seats=[], undo="free", seed="1")
    play(ann, new)
    assert mishaps
    assert ann.view(new.match).result.by == "score"
    assert audit(Archive(ann.export(new.match))).ok


@pytest.mark.parametrize(("partner", "is_accepted"), [("random", True), ("guest", False)])
def test_house_bots_leave_an_offer_to_a_person_on_their_side(ann, partner, is_accepted):
    settings, bots = {"format": "doubles"}, HouseBots(ann)
    new = ann.create("pickleball", settings, seats=["S1", "S2"], undo="fair", clock=600)
    bots.seat(new, {"N1": "random", "N2": partner})
    offered = ann.undo(ann.tap(new.match, new.view.legal[0]))
    assert offered.offer
    list(bots.answer(ann.summary(offered), offered))
    assert (ann.view(offered).step < offered.step) == is_accepted
