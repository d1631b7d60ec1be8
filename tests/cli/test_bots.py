"""--bot, and `rallylog bot`."""

import pytest

from rallylog_client import Client
from rallylog_engine import games
from tests.support.command import finish
from tests.support.processes import ServerProcess


def test_a_bot_answers_each_tap_and_undo_goes_back_to_your_own(me):
    match = me.new("pickleball", "--bot", "N=casual")
    view = me.json("tap", match, "stand h1")
    assert (view["step"], view["by"], view["next"], view["seats"]) == (2, "N", "S", ["S"])
    assert me.json("tap", match, "finesse 4")["step"] == 3
    assert me.json("undo", match, "--taps", 2)["step"] == 0


def test_a_bot_keeps_its_dice_to_itself_and_may_go_first(me):
    view = me.json("new", "dice-tennis", "--bot", "S=strong")
    assert (view["next"], view["seats"], view["invites"]) == ("N", ["N"], {})
    assert view["position"]["players"]["S"]["dice"] == ["?"] * 8
    assert "secret" in me.refused("export", view["match"], "-o", "peek.rally")


def test_two_bots_have_a_key_each_and_play_to_the_end(me):
    view = me.json("new", "dice-tennis", "points=2", "--bot", "S=casual", "--bot", "N=casual")
    assert view["winner"]
    assert len(set(me.json("list")["holders"].values())) == 2
    assert me.json("audit", view["match"])["ok"]


def test_a_side_stands_for_both_its_seats_and_a_bot_can_partner_you(me):
    made = me.json("new", "pickleball", "format=doubles", "--bot", "N=random", "--bot", "s2=casual")
    assert (made["seats"], made["next"], made["by"]) == (["S1"], "S1", "S2")


def test_a_bot_accepts_an_offer_to_undo(me):
    match = me.new("pickleball", "--bot", "N=random", "--undo", "fair")
    me("tap", match, "stand h1")
    view = me.json("undo", match)
    assert (view["step"], view["offer"]) == (0, None)


def test_a_branch_seats_bots_too(me):
    parent = me.new("pickleball")
    me("tap", parent, "stand h1")
    assert me.json("branch", parent, "--at", 1, "--bot", "N=casual")["next"] == "S"


def test_an_invited_bot_plays_on_through_a_restart_of_the_server(me, sqlite_url):
    with ServerProcess(sqlite_url) as server, Client(server.address) as client:
        made = client.create("dice-tennis", {"points": 2}, seats=["S"])
        bot = me.start("bot", made.invites["N"], "--level", "casual", "--json")
        assert "holds N" in bot.stderr.readline()
        restarts = []

        def choose(view):
            if view.step > 4 and not restarts:
                restarts.append(server.restart())
            return view.legal[0]

        end = client.play(made.match, choose)
        played = finish(bot)
    assert restarts
    assert (played.status, played.lines[0]["winner"]) == (0, end.result.winner)
    assert me.json("audit", made.match, "--store", sqlite_url)["receipts_checked"] == 1


@pytest.mark.parametrize("command", ["bot", "join"])
def test_an_invite_is_not_spent_on_a_match_that_only_a_later_release_can_play(
    me, server, monkeypatch, command
):
    made = me.json("new", "dice-tennis", "--seat", "S", "--server", server)
    monkeypatch.setattr(games, "GAMES", games.GAMES[:1])
    assert "upgrade rallylog" in me.refused(command, made["invites"]["N"])
    assert me.json("list", "--server", server)["status"] == "waiting"
