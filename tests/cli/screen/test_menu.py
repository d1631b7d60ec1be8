import asyncio

from rallylog_cli import home
from rallylog_cli.connecting import Where
from rallylog_client import Client, Invite
from tests.cli.relay import Relay
from tests.cli.screen.player import at_the_screen
from tests.support.waiting import eventually


async def test_the_menu_starts_the_match_that_was_chosen():
    async with at_the_screen() as player:
        await player.sets("points", "3")
        await player.starts(
            "level=advanced", "format=doubles", "south-paddle=pink", "S2=strong", "N2=random"
        )
        known = player.table.known
        chosen = {"level": "advanced", "format": "doubles", "south-paddle": "pink", "points": "3"}
        assert chosen.items() <= known.summary.created.settings.items()
        assert known.now.seats == ("S1",)
        assert known.bots == {"S2": "strong", "N1": "casual", "N2": "random"}
        await player.sees("0-0-2")


async def test_rally_scoring_is_among_the_further_settings():
    async with at_the_screen() as player:
        await player.clicks("more", "scoring=rally")
        assert player.app.menu.form.setup().settings["scoring"] == "rally"
        await player.clicks("scoring=side-out")
        assert "scoring" not in player.app.menu.form.setup().settings


async def test_the_arrows_choose_too_and_as_written_is_the_diagonal_serve():
    async with at_the_screen() as player:
        await player.presses("up", "right", "up", "right", "p")
        await player.sits_down()
        assert player.table.known.summary.created.settings["serve"] == "diagonal"
        assert player.table.known.bots == {"N": "strong"}


async def test_a_bad_setting_is_explained_and_changes_nothing():
    async with at_the_screen() as player:
        await player.clicks("more", "points=")
        await player.types_in("many")
        await player.sees("'many'")
        assert player.app.menu.form.settings == {}


async def test_the_rules_of_the_chosen_game():
    async with at_the_screen() as player:
        await player.clicks("game=dice-tennis", "rules")
        await player.sees("hidden stock of dice")


async def test_quitting_loses_nothing_and_the_match_is_listed():
    async with at_the_screen() as player:
        await player.starts("N=you")
        await player.presses("enter")
        await player.sees("South stands on")
        left = player.now
        await player.presses("ctrl+c")
    assert player.app.parting_words == [f"Saved. To play on: rallylog play {left.match}"]
    async with at_the_screen() as player:
        await player.presses("m")
        await player.sees("basic singles to 11")
        await player.presses("enter")
        await player.sits_down()
        assert player.now == left


async def test_host_asks_before_it_listens_and_shows_the_invite():
    async with at_the_screen() as player:
        await player.clicks("N=guest", "play")
        await player.sees("Listen for guests?")
        await player.answers("No")
        assert player.app.venue.guests_address is None
        assert player.app.venue.earlier() == []

        await eventually(lambda: not player.is_asked)
        await player.clicks("play")
        await player.answers("This machine only")
        await player.sits_down()
        invite = Invite.parse(player.table.ticket.invites["N"])
        await player.sees(str(invite))
        await player.answers("Back")
        with Client(invite.address) as guest:
            await asyncio.to_thread(guest.join, invite)
            await player.sees("North is seated.")
            await player.presses("enter")
            await player.sees("Waiting for North.")
            guest.tap(invite.match, "stand f11")
            await player.sees("North stands on f11.")


async def test_join_takes_an_invite_to_another_server(server):
    with Client(server) as host:
        made = host.create("pickleball", seats=["N"])
        async with at_the_screen() as player:
            await player.presses("j")
            await player.types_in("nonsense")
            await player.sees("An invite looks like")
            await player.answers("Back")
            await eventually(lambda: not player.is_asked)
            await player.presses("j")
            await player.types_in(str(made.invites["S"]))
            await player.sits_down()
            assert player.now.seats == ("S",)
        assert player.app.parting_words[0].endswith(f"play {made.match} --server {server}")


async def test_on_a_shared_server_only_your_own_matches_are_listed(server):
    with Client(server) as stranger:
        stranger.create("pickleball")
    async with at_the_screen(Where(server)) as player:
        await player.presses("m")
        await player.sees("You have played none yet.")


async def test_the_buttons_have_one_line_to_themselves():
    async with at_the_screen() as player:
        await player.sees("Start a match")
        [line] = [line for line in player.text.splitlines() if "Play" in line]
        assert line.split() == [
            "▸p",
            "Play",
            "o",
            "More",
            "s",
            "Situations",
            "m",
            "Matches",
            "j",
            "Join",
            "r",
            "Rules",
            "q",
            "Quit",
        ]


async def test_join_shows_another_server_neither_your_key_nor_your_access_key(server):
    with Client(server) as host, Relay(server) as far, Relay(server) as own:
        made = host.create("pickleball", seats=["N"])
        async with at_the_screen(Where(own.address, access_key="sesame")) as player:
            await player.presses("j")
            await player.types_in(far.invite(made.invites["S"]))
            await player.sits_down()
            assert player.now.seats == ("S",)
        assert "--access-key" not in player.app.parting_words[0]
        assert len(far.secrets) == 1
        assert home.player_key() not in far.secrets
