from rallylog_client import Client, new_key
from tests.arena.events import write
from tests.cli.screen.player import at_the_screen
from tests.support.club import invite_for
from tests.support.command import finish


async def test_an_entrant_sees_the_next_pairing_and_the_clock_and_gets_no_hints(me, server):
    at = ("--server", server)
    write(me, {"Ann": {}, "Bo": "casual"}, clock=600)
    invite = me.json("tournament", "invites", "open.toml", *at)["invites"]["Ann"]
    async with at_the_screen() as player:
        await player.presses("j")
        await player.types_in(invite)
        await player.sees("Waiting for your next game.")
        runner = me.start("tournament", "run", "open.toml", "--workers", 1, *at)
        try:
            for pairing, onward in (("Ann (S) v Bo (N)", "n"), ("Bo (S) v Ann (N)", "q")):
                await player.sees(pairing)
                await player.sees("600 s a tap")
                before = player.table
                await player.answers("Sit down")
                await player.sits_down(instead_of=before)
                await player.sees(" 9:5")
                assert [tool.name for tool in player.table.tools] == [
                    "step_back",
                    "rules",
                    "resign",
                    "leave",
                ]
                await player.presses("x")
                await player.answers("Resign")
                await player.sees("Next game")
                await player.presses(onward)
            await player.sees("e Tournament")
            assert finish(runner).status == 0
        finally:
            runner.kill()


async def test_an_entrant_signs_up_for_a_servers_tournament_and_learns_that_it_is_over(me, server):
    with Client(server) as organiser:
        event = organiser.create_tournament("Friday", "dice-tennis", entrants=["Bo"])
        organiser.with_key(new_key()).sign_up(invite_for(event, 1))
        async with at_the_screen() as player:
            await player.presses("j")
            await player.types_in(f"{event.tournament_id}@{server}")
            await player.sees("Type your name.")
            await player.types_in("Ann")
            await player.sees("Wait for the organiser")
            organiser.direct(event, start=True)
            await player.sees("you play Bo")
            before = player.table
            await player.answers("Sit down")
            await player.sits_down(instead_of=before)
            await player.presses("x")
            await player.answers("Resign")
            await player.sees("Next game")
            await player.presses("n")
            await player.sees("Friday is over. You are in place 2 of 2.")
