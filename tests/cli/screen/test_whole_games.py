from random import Random

import pytest

from rallylog_arena.house import HouseBots
from rallylog_cli.connecting import Where
from rallylog_replay import Archive, audit
from tests.cli.screen.player import at_the_screen


def against_a_bot(game, settings, seats, **options):
    """Made with a seed, which the menu does not offer, so that a failure comes back."""
    with Where().connect() as client:
        made = client.create(game, settings, seats=seats, undo="free", seed="whole", **options)
        HouseBots(client).seat(made, dict.fromkeys(made.invites, "casual"))
        return made.match


@pytest.mark.parametrize("by", ["clicks", "keys"])
@pytest.mark.parametrize(
    ("game", "settings", "seats"),
    [
        ("pickleball", {"points": 1}, ["S"]),
        ("pickleball", {"points": 1, "level": "advanced", "format": "doubles"}, ["N1", "N2"]),
        ("dice-tennis", {"points": 2}, ["S"]),
    ],
    ids=["basic singles", "advanced doubles", "dice tennis"],
)
async def test_a_whole_game(game, settings, seats, by):
    async with at_the_screen(match=against_a_bot(game, settings, seats)) as player:
        await player.plays(Random(by), by, until="again")
        await player.sees("wins the match")
        assert player.now.result.by == "score"
        assert audit(Archive(player.app.venue.client.export(player.now))).ok


@pytest.mark.parametrize("by", ["clicks", "keys"])
async def test_a_situation_can_be_replayed_followed_by_the_next_card_or_played_on(by):
    rng = Random(by)
    async with at_the_screen() as player:
        await (player.clicks("situations") if by == "clicks" else player.presses("s"))
        await player.sees("third-shot drop")
        await player.presses("enter")
        await player.sits_down()

        for action, card in (("again", "third-shot-drop"), ("onward", "dink-rally")):
            await player.plays(rng, by, until="play_on")
            assert player.now.rally
            before = player.table
            await player.takes(before.prompt.named(action), by)
            await player.sits_down(instead_of=before)
            assert player.table.known.summary.created.situation["name"] == card
            assert player.table.known.bots == {"N1": "casual", "N2": "casual"}

        await player.plays(rng, by, until="play_on")
        await player.takes(player.table.prompt.named("play_on"), by)
        await player.sees("to stand")
