"""The seats that the runner takes itself, and the built-in bots in them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from time import monotonic
from typing import NamedTuple, TypeVar

from rallylog_arena.bots import Bot
from rallylog_client import Client, Invite, Refusal, Summary, View
from rallylog_client.toolkit import (
    Action,
    SeatedPlayer,
    all_together,
    call_for,
    calls,
    send_together,
)
from rallylog_engine.toolkit import SIDES, side_of

T = TypeVar("T")

Connect = Callable[[str], Client]  # It is given a player key, and is sent to other processes.

_JOB_SECONDS = 4.0  # Results are reported, and Ctrl-C takes effect, when a job ends.


class SeatPass(NamedTuple):
    """All that is needed to play one side of one game, and nothing of the organiser's."""

    player: str
    key: str
    invite: Invite
    seed: str


class BotsGame(NamedTuple):
    match: Summary
    passes: dict[str, SeatPass]  # by side


class _GameInPlay:
    def __init__(self, game: BotsGame, view: View) -> None:
        self._passes = game.passes
        self._bots = {
            side: Bot(game.match, seat.player, seat.seed) for side, seat in game.passes.items()
        }
        self.player = SeatedPlayer(view, (*game.match.holders, *game.match.free_seats))

    @property
    def key(self) -> str:
        return self._passes[side_of(self.player.seat)].key

    def next_call(self) -> calls.Call[View]:
        player = self.player
        tap = self._bots[side_of(player.seat)](player.view) if player.action is Action.TAP else ""
        return call_for(player, calls, tap)


def play_bots(connect: Connect, games: Sequence[BotsGame]) -> None:
    """Plays games between built-in bots for a few seconds, from wherever they stand, in a worker.

    The games go in step: one tap of each is sent together, and all share one synced commit.
    """
    with connect(games[0].passes["S"].key) as client:
        in_play, end = _seated(client, games), monotonic() + _JOB_SECONDS
        while in_play := [game for game in in_play if game.player.action is not Action.STOP]:
            for key, own in _by_key((game.key, game) for game in in_play).items():
                _play_a_step(client.with_key(key), own)
            if monotonic() > end:
                return


def _seated(client: Client, games: Sequence[BotsGame]) -> list[_GameInPlay]:
    views: dict[str, View] = {}
    for side in SIDES:
        passes = [game.passes[side] for game in games]
        for key, joins in _by_key((each.key, calls.join(each.invite)) for each in passes).items():
            views |= {view.match: view for view in all_together(client.with_key(key), joins)}
    return [_GameInPlay(game, views[game.match.match]) for game in games]


def _play_a_step(client: Client, games: Sequence[_GameInPlay]) -> None:
    answers = send_together(client, [game.next_call() for game in games])
    for game, answer in zip(games, answers, strict=True):
        if isinstance(answer, Refusal):
            game.player.recover(answer)
        else:
            game.player.see(answer)


def _by_key(items: Iterable[tuple[str, T]]) -> dict[str, list[T]]:
    """Sorts items by player key, since calls that are sent together have one."""
    groups = defaultdict(list)
    for key, item in items:
        groups[key].append(item)
    return groups


def play_bot(client: Client, seat: SeatPass) -> None:
    view = client.join(seat.invite)
    client.play(view, Bot(client.summary(view), seat.player, seat.seed))
