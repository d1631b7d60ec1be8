"""Games for the tests of ratings and insights."""

import random

from rallylog_client import Bank
from tests.support.club import SHORT, first_legal

CLOCK = Bank(600, 5)


def rated_match(south, north, **options):
    """Gives the id of a rated game of dice tennis with both seats taken."""
    made = south.create("dice-tennis", SHORT, seats=["S"], clock=CLOCK, rated=True, **options)
    north.join(made.invites["N"])
    return made.match


def tap_until_all_have(clients, match):
    waiting = list(clients)
    while waiting:
        client, view = next((c, seen) for c in clients if (seen := c.view(match)).my_turn)
        client.tap(view, "keep" if "keep" in view.legal else first_legal(view))
        waiting = [each for each in waiting if each is not client]


def beats(winner, loser, **options):
    match = rated_match(winner, loser, **options)
    tap_until_all_have([winner, loser], match)
    loser.resign(match)
    return match


def played_badly(client, seed, seat="N", **options):
    generator, bot = random.Random(seed), "S" if seat == "N" else "N"
    made = client.create("dice-tennis", SHORT, bots={bot: "random"}, seed=str(seed), **options)
    client.play(made.view, lambda view: generator.choice(view.legal))
    return made.match
