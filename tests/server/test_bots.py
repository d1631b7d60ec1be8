"""Seats that the server plays, and seats that anyone may take."""

import pytest

from rallylog.v1 import match_service_pb2 as pb
from rallylog_bots.toolkit import BotQuestion
from rallylog_client import Client, Reason, Refusal
from rallylog_host import hosting_in_background
from rallylog_replay import Archive, audit
from rallylog_server import serving_in_background
from rallylog_server.bots import turns
from rallylog_server.bots.reminders import Reminders
from tests.support.raw import Raw, refused, request
from tests.support.stores import on_store
from tests.support.waiting import until

SHORT = {"points": 1}


def first_legal(view):
    return view.legal[0]


def no_reminders_are_left(store_url):
    return not on_store(store_url, lambda store: Reminders(store).after("", 1))


@pytest.mark.parametrize(
    ("game", "settings", "bots"),
    [
        ("dice-tennis", SHORT, {"S": "strong"}),
        ("pickleball", SHORT | {"format": "doubles"}, {"S2": "casual", "n": "Random"}),
    ],
)
def test_bots_answer_by_themselves_until_the_match_is_over(
    address, store_url, game, settings, bots
):
    with Client(address) as ann:
        made = ann.create(game, settings, bots=bots, seed="1")
        assert (len(made.view.seats), made.invites) == (1, {})
        assert ann.play(made.view, first_legal).result.by == "score"
        summary = ann.summary(made.match)
        assert set(summary.bots.values()) == {level.lower() for level in bots.values()}
        assert summary.created.undo == "free"
        assert audit(Archive(ann.export(made.match), "it")).ok
    until(lambda: no_reminders_are_left(store_url))


def test_a_host_s_bots_think_in_a_process_and_choose_the_same(sqlite_url, tmp_path):
    records = []
    for serve, url in (
        (hosting_in_background, sqlite_url),
        (serving_in_background, f"sqlite:///{tmp_path / 'other.db'}"),
    ):
        with serve(url) as address, Client(address) as ann:
            made = ann.create("dice-tennis", SHORT, bots={"N": "strong"}, seed="2")
            records.append(ann.export(ann.play(made.view, first_legal), "record"))
    assert records[0] == records[1]


def test_a_bot_is_shown_none_of_the_other_seat_s_dice(sqlite_url, monkeypatch):
    asked, answer = [], BotQuestion.answer
    monkeypatch.setattr(BotQuestion, "answer", lambda self: asked.append(self) or answer(self))
    with serving_in_background(sqlite_url) as address, Client(address) as ann:
        ann.play(ann.create("dice-tennis", SHORT, bots={"N": "casual"}).view, first_legal)
    assert asked
    assert {die for each in asked for die in each.seen.players["S"].dice} == {0}


def test_a_repeated_create_gets_the_same_answer_after_the_bot_has_tapped(ann):
    create = request("CreateMatch", game="pickleball", seating=pb.Seating(bots={"S": "random"}))
    first = ann.send("CreateMatch", create)
    until(lambda: ann.view(first.view).step == 1)
    assert ann.send("CreateMatch", create) == first


def test_two_other_servers_play_a_dead_one_s_turn_once(store_url, monkeypatch):
    with monkeypatch.context() as dying:
        dying.setattr(turns._Bots, "_wake", lambda *_: None)
        with serving_in_background(store_url) as address, Raw(address, "ann") as ann:
            view = ann.tap(ann.create(seating=pb.Seating(bots={"N": "casual"})), "stand h1")
    monkeypatch.setattr(turns, "_OVERDUE", turns._OVERDUE / 100)
    with (
        serving_in_background(store_url) as address,
        serving_in_background(store_url),
        Raw(address, "ann") as ann,
    ):
        until(lambda: no_reminders_are_left(store_url))
        assert [event.player for event in ann.events(view)[view.seq :]] == ["bot:casual:N"]


@pytest.mark.parametrize(("clock", "step"), [(None, 0), (600, 2)])
def test_a_bot_accepts_an_undo_unless_there_is_a_clock(sqlite_url, clock, step):
    with serving_in_background(sqlite_url) as address, Client(address) as ann:
        match = ann.create("pickleball", bots={"N": "casual"}, undo="fair", clock=clock).match
        ann.tap(match, "stand h1")
        until(lambda: ann.view(match).step == 2)
        assert ann.undo(match).offer
        until(lambda: not ann.view(match).offer)
        assert ann.view(match).step == step


def test_one_player_against_bots_may_have_hints(sqlite_url):
    with hosting_in_background(sqlite_url) as address, Client(address) as ann:
        view = ann.create("dice-tennis", SHORT, bots={"N": "random"}).view
        assert ann.options(view).options


@pytest.mark.parametrize(
    ("seating", "cause"),
    [
        ({"bots": {"N": "grandmaster"}}, "casual"),
        ({"bots": {"N2": "casual"}}, "no seat"),
        ({"bots": {"N": "casual"}, "seats": ["N"]}, "both taken"),
        ({"bots": {"N": "casual"}, "open_seats": ["N"]}, "not two"),
    ],
)
def test_a_seating_that_makes_no_sense_is_refused(sqlite_url, seating, cause):
    with serving_in_background(sqlite_url) as address, Raw(address, "ann") as ann:
        refusal = refused("INVALID_ARGUMENT", "BAD_REQUEST", ann.create, seating=seating)
    assert cause in refusal.message


def test_anyone_finds_and_takes_an_open_seat_but_no_invited_one(address):
    with Client(address) as ann, Client(address) as bob, Client(address) as cy:
        ann.create("pickleball", seats=["S"])
        made = ann.create("pickleball", {"format": "doubles"}, seats=["S1"], open_seats=["N"])
        assert list(made.invites) == ["S2"]
        assert [m.open_seats for m in bob.matches(open=True)] == [("N1", "N2")]
        assert bob.take_open_seat(made.match).seats == ("N1",)
        assert bob.take_open_seat(made.match).seats == ("N1",)
        for seat, reason in (("N1", Reason.SEAT_TAKEN), ("S2", Reason.BAD_INVITE)):
            with pytest.raises(Refusal) as refusal:
                cy.take_open_seat(made.match, seat)
            assert refusal.value.reason is reason
        assert cy.take_open_seat(made.match, "N").seats == ("N2",)
        assert list(bob.matches(open=True)) == []
