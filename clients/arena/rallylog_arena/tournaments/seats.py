"""The seats that the runner takes itself, and the built-in bots in them."""

from collections.abc import Callable
from typing import NamedTuple

from rallylog_arena.bots import Bot, SeatedBot, take_turns
from rallylog_client import Client, Invite
from rallylog_engine.toolkit import side_of

Connect = Callable[[str], Client]  # It is given a player key, and is sent to other processes.


class SeatPass(NamedTuple):
    """All that is needed to play one side of one game, and nothing of the organiser's."""

    player: str
    key: str
    invite: Invite
    seed: str


def play_bots(connect: Connect, seats: dict[str, SeatPass]) -> None:
    """Plays a game between two built-in bots, by side, from wherever it stands, in a worker."""
    with connect(seats["S"].key) as south:
        clients = {"S": south, "N": south.with_key(seats["N"].key)}
        for side, seat in seats.items():
            view = clients[side].join(seat.invite)
        match = south.summary(view)
        bots = {
            side: SeatedBot(clients[side], Bot(match, seat.player, seat.seed))
            for side, seat in seats.items()
        }
        for _ in take_turns(view, {seat: bots[side_of(seat)] for seat in match.holders}):
            pass


def play_bot(client: Client, seat: SeatPass) -> None:
    view = client.join(seat.invite)
    client.play(view, Bot(client.summary(view), seat.player, seat.seed))
