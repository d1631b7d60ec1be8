"""The seats that the runner takes itself, and the built-in bots in them."""

from collections.abc import Callable
from typing import NamedTuple

from rallylog_arena.bots import Bot
from rallylog_client import Client, Invite, Refusal
from rallylog_client.connection import OVERTAKEN
from rallylog_engine.game import side_of

Connect = Callable[[str], Client]  # given a player key. It goes to other processes.


class SeatPass(NamedTuple):
    """All that is needed to play one side of one game, and nothing of the organiser's."""

    player: str
    key: str
    invite: Invite
    seed: str


def play_bots(connect: Connect, seats: dict[str, SeatPass]) -> None:
    """A game between two built-in bots, by side, from wherever it stands. It runs in a worker."""
    with connect(seats["S"].key) as south:
        clients = {"S": south, "N": south.with_key(seats["N"].key)}
        for side, seat in seats.items():
            view = clients[side].join(seat.invite)
        match = south.summary(view)
        bots = {side: Bot(match, seat.player, seat.seed) for side, seat in seats.items()}
        while view.next:
            client, bot = clients[side_of(view.next)], bots[side_of(view.next)]
            if not view.legal:  # The other side's view has none of this one's secrets.
                view = client.view(view)
                continue
            try:
                view = client.tap(view, bot(view))
            except Refusal as refusal:
                if refusal.reason not in OVERTAKEN:
                    raise
                view = client.view(view)


def play_bot(client: Client, seat: SeatPass) -> None:
    view = client.join(seat.invite)
    client.play(view, Bot(client.summary(view), seat.player, seat.seed))
