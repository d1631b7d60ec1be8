import re
import threading

import pytest

from rallylog_bots.pickleball.strategy import PickleballStrategy
from rallylog_cli.connecting import Where
from rallylog_client import Client
from tests.cli.screen.player import at_the_screen
from tests.support.processes import ServerProcess
from tests.support.waiting import eventually

SERVED = ["stand h1", "stand f11", "finesse 3", "draw", "hold", "move g3"]
EVERY_CARD_A_SIX = {"power": "6 6 6 6 6 6"}


async def test_cards_show_the_distance_and_the_odds_and_aims_their_color_in_words(new_match):
    async with at_the_screen(match=new_match("pickleball", EVERY_CARD_A_SIX, SERVED)) as player:
        await player.sees("The ball is 1 away.")
        await player.sees("100% to reach the ball")
        await player.presses("2", "d")
        await player.sees("red: passing")
        await player.sees("gray: fault")


async def test_a_serve_that_can_only_fault_is_warned_of(new_match):
    match = new_match("pickleball", {"serve": "diagonal"})
    async with at_the_screen(match=match) as player:
        await player.presses("h", "1")
        await player.sees("From h1 a serve can only fault")


async def test_a_serve_goes_on_from_a_spot_where_no_total_is_good(new_match):
    match = new_match("pickleball", {"serve": "diagonal"}, ["stand h1", "stand f11"])
    async with at_the_screen(match=match) as player:
        await player.sees("From h1 a serve can only fault")
        await player.presses("2")
        await player.sees("South plays 2.")


async def test_arrows_move_over_the_lit_squares(new_match):
    async with at_the_screen(match=new_match("pickleball", taps=["stand h1"])) as player:
        await player.presses("f", "1", "1", "up", "left", "left", "down", "down", "enter")
        await player.sees("North stands on d10.")


async def test_undo_as_often_as_wanted(new_match):
    async with at_the_screen(match=new_match("pickleball", taps=SERVED[:3])) as player:
        for step in (2, 1, 0):
            await (player.presses("u") if step else player.clicks("undo"))
            await eventually(lambda step=step: player.now.step == step and not player.table.is_busy)
        await player.presses("u")
        await player.sees("You have no tap to take back.")


async def test_a_hint_puts_the_cursor_on_a_tap(new_match):
    async with at_the_screen(match=new_match("pickleball", EVERY_CARD_A_SIX, SERVED[:5])) as player:
        await player.presses("?")
        await player.sees("Hint: move to")
        await player.sees("; then North ")
        square = re.search(r"Hint: move to (\w+)", player.text)[1]
        await player.presses("enter")
        await eventually(lambda: player.now.tap == f"move {square}")


async def test_stepping_back_and_branching_from_there(new_match):
    match = new_match("pickleball", EVERY_CARD_A_SIX, SERVED)
    async with at_the_screen(match=match) as player:
        await player.presses("[", "left", "left", "]")
        await player.sees("Step 5 of 7")
        before = player.table
        await player.clicks("branch")
        await player.sits_down(instead_of=before)
        origin = player.table.known.summary.created.origin
        assert (origin.match, origin.step, player.now.step) == (match, 5, 5)


async def test_a_review_leads_to_each_costly_decision(new_match):
    taps = [*SERVED, "finesse 2", "draw", "aim right"]
    async with at_the_screen(match=new_match("pickleball", EVERY_CARD_A_SIX, taps)) as player:
        await player.presses("x")
        await player.answers("Resign")
        await player.sees("by resignation")
        await player.presses("v")
        await player.sees("North chose to aim right. Better: aim")
        await player.sees("You hit out; better is to hit to")
        listed_before = player.text.partition("North chose to aim right")[0].count("chose to")
        await player.presses(*["down"] * listed_before, "enter")
        await player.sees("Step 10 of 11")
        await player.sees("North chose to aim right.")


async def test_two_people_at_one_terminal_never_see_each_others_dice(new_match):
    def rows_of_dice():
        rows = [re.findall(r"│.([1-6?]).│", line) for line in player.text.splitlines()]
        return ["".join(row) for row in rows if row]

    async with at_the_screen(match=new_match("dice-tennis")) as player:
        await player.sees("Hand over to South.")
        assert rows_of_dice() == ["?" * 8]
        await player.presses("?")
        await player.sees("nothing for you to decide")
        await player.presses("enter")
        await player.sees("Keep")
        assert rows_of_dice()[0].isdigit()
        await player.presses("k")
        await player.sees("Hand over to North.")
        assert rows_of_dice() == ["?" * 8] * 2
        await player.presses("enter")
        await player.sees("Keep")
        assert [row.isdigit() for row in rows_of_dice()] == [True, False]
        await player.presses("[", "[")
        await player.sees("Step 1 of 3")
        assert rows_of_dice() == ["?" * 8]


async def test_an_offer_to_undo_is_answered_at_the_table(server):
    with Client(server) as south, Where(server).connect() as me:
        made = south.create("pickleball", seats=["S"])
        me.join(made.invites["N"])
        south.tap(made.match, "stand h1")
        me.tap(made.match, "stand f11")
        async with at_the_screen(Where(server), made.match) as player:
            for key, step in (("n", 2), ("y", 0)):
                south.undo(made.match)
                await player.sees("South asks to take back 2 steps.")
                await player.presses(key)
                await player.sees("Waiting for South.")
                assert player.now.step == step


async def test_a_thinking_bot_never_freezes_the_screen(monkeypatch):
    asked, may_answer, casual = threading.Event(), threading.Event(), PickleballStrategy.casual

    def slow(*arguments):
        asked.set()
        may_answer.wait()
        return casual(*arguments)

    monkeypatch.setattr(PickleballStrategy, "casual", slow)
    async with at_the_screen() as player:
        await player.starts()
        await player.presses("enter")
        await eventually(asked.is_set)
        await player.sees("North is thinking.")
        await player.presses("r")
        await player.sees("Your cards add up to")
        await player.presses("escape")
        may_answer.set()
        await player.sees("North stands on")


async def test_it_says_when_the_server_is_away_and_carries_on_when_it_is_back(sqlite_url):
    with ServerProcess(sqlite_url) as server:
        async with at_the_screen(Where(server.address)) as player:
            await player.starts()
            server.kill()
            await player.sees("No rallylog server answers")
            await player.presses("enter")
            server.start()
            await player.sees("North stands on")
            assert "No rallylog server" not in player.text
            assert player.now.step == 2


async def test_a_label_is_text(new_match):
    match = new_match("pickleball", labels={"south": "[b]Zoë[/b]\u202e"})
    async with at_the_screen(match=match) as player:
        await player.sees("[b]Zoë[/b]\ufffd")


@pytest.mark.parametrize("game", ["pickleball", "dice-tennis"])
async def test_it_fits_80_by_24_and_uses_more_room(new_match, game):
    settings = {"level": "advanced", "format": "doubles"} if game == "pickleball" else {}
    async with at_the_screen(match=new_match(game, settings)) as player:
        small = player.table.drawing.picture
        assert small.width <= 80
        assert len(small.lines) <= 24
        await player.pilot.resize_terminal(140, 45)
        await eventually(lambda: 30 < len(player.table.drawing.picture.lines) <= 45)
        assert player.table.drawing.picture.width <= 140
        await player.pilot.resize_terminal(60, 20)
        await player.sees("The table needs 80 by 24")


def test_without_a_terminal_it_prints_help(me):
    assert "Usage: rallylog" in me().out
    assert "needs a terminal" in me.refused("play", status=2)
