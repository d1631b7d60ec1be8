"""The entrants that the runner seats itself: built-in bots, and Python callables."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import reduce
from importlib import import_module
from multiprocessing import get_context
from multiprocessing.process import BaseProcess
from typing import Any, NamedTuple

from rallylog_arena.bots import Bot
from rallylog_client import Client, Invite, Reason, Refusal, View
from rallylog_client.connection import OVERTAKEN
from rallylog_engine.game import side_of
from rallylog_replay.analysis.jobs import serve_only_the_parent

Connect = Callable[[str], Client]  # given a player key. It goes to other processes.


class Seat(NamedTuple):
    """All that is needed to play one side of one game, and nothing of the organiser's."""

    player: str
    key: str
    invite: Invite
    seed: str


def play_bots(connect: Connect, seats: dict[str, Seat]) -> None:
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


def play_bot(client: Client, seat: Seat) -> None:
    view = client.join(seat.invite)
    client.play(view, Bot(client.summary(view), seat.player, seat.seed))


def load_callable(target: str, folder: str) -> Callable[[View], str]:
    """`module:name`, looked for first in the folder of the tournament's file."""
    module, _, name = target.partition(":")
    with ExitStack() as stack:
        sys.path.insert(0, folder)
        stack.callback(sys.path.remove, folder)
        try:
            found: Any = reduce(getattr, name.split("."), import_module(module))
        except (Exception, SystemExit) as failure:
            cause = f"{target} cannot be loaded: {type(failure).__name__}: {failure}"
            raise Refusal(Reason.BAD_SETTING, cause) from None
    if not callable(found):
        raise Refusal(Reason.BAD_SETTING, f"{target} is not a function from a view to a tap.")
    choose: Callable[[View], str] = found
    return choose


def start_callable(connect: Connect, seat: Seat, folder: str) -> BaseProcess:
    """In a process of its own, where it can hang or crash alone."""
    process = get_context("spawn").Process(
        target=_play_callable, args=(connect, seat, folder), daemon=True
    )
    process.start()
    return process


def _play_callable(connect: Connect, seat: Seat, folder: str) -> None:
    serve_only_the_parent()
    sys.stdout = sys.stderr  # The runner's stdout is for results.
    sys.path.insert(0, folder)
    try:
        choose = load_callable(seat.player, folder)
        with connect(seat.key).with_patience(None) as client:
            client.play(client.join(seat.invite), choose)
    except Exception as failure:
        said = ascii(str(failure)[:300])
        sys.exit(
            f"{seat.player} failed in match {seat.invite.match}: {type(failure).__name__}: {said}"
        )
