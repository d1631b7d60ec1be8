"""A bot for either game: `python examples/bot.py INVITE` takes the seat and plays to the end."""

import random
import sys

from rallylog_client import Client, Invite, View


def choose(view: View) -> str:
    sound = [tap for tap in view.legal if view.colors.get(tap) != "gray"]  # gray is a fault
    return random.choice(sound or view.legal)


invite = Invite.parse(sys.argv[1])
with Client(invite.address or sys.exit("The invite must end in @HOST:PORT.")) as client:
    final = client.play(client.join(invite), choose)
print(f"{final.result}, {final.score}")
