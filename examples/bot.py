"""A bot for either game: `python examples/bot.py INVITE` plays a match, or a whole tournament."""

import hmac
import os
import random
import sys

from rallylog_client import Client, Invite, View

WAIT = 600  # seconds, for the next game of a tournament


def choose(view: View) -> str:
    sound = [tap for tap in view.legal if view.colors.get(tap) != "gray"]  # gray is a fault
    return random.choice(sound or view.legal)


invite = Invite.parse(sys.argv[1])
address = invite.address or sys.exit("The invite must end in @HOST:PORT.")
# The key holds the seats. Set BOT_KEY to a long secret, and a restarted bot carries on.
# Each server gets a key of its own, since it could use that key on any other.
secret = os.environ.get("BOT_KEY")
key = hmac.digest(secret.encode(), address.encode(), "sha256").hex() if secret else None
with Client(address, key) as client:
    view = client.next_match(invite, wait=WAIT) if invite.is_for_event else client.join(invite)
    while view:
        final = client.play(view, choose)
        print(f"{final.result}, {final.score}", flush=True)
        view = client.next_match(invite, wait=WAIT) if invite.is_for_event else None
