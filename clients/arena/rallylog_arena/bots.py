"""Built-in bots as players: one with a client of its own, or several that take turns."""

import hmac
from collections.abc import Callable, Collection, Iterator, Mapping
from random import Random
from typing import NamedTuple

from rallylog_bots.toolkit import choose, read_level
from rallylog_client import Client, Detail, Reason, Refusal, Summary, View
from rallylog_client.toolkit import Action, SeatedPlayer, carry_out
from rallylog_engine.toolkit import seat_to_tap, setup_of


def derived_key(owner_key: str, purpose: str) -> str:
    """Gives a player key that its owner can make again, so that nothing more has to be stored."""
    return hmac.digest(owner_key.encode(), purpose.encode(), "sha256").hex()


class Bot:
    """Chooses taps, as in `client.play(view, Bot(client.summary(view), "strong", seed))`.

    Its choice depends only on the seed and the view, so a bot that restarts plays the same.
    """

    def __init__(self, match: Summary, level: str, seed: str) -> None:
        self.level = read_level(level)
        self._game = setup_of(match.created).game
        self._seed = seed

    def __call__(self, view: View) -> str:
        seat = seat_to_tap(view.state)
        if not view.legal:
            raise Refusal(
                Reason.NOT_YOUR_TURN,
                f"{seat} is to tap, and this view does not show that seat's taps. "
                "Call a bot where `view.my_turn` is true.",
            )
        return choose(self._game, self.level, view.state, Random(f"{self._seed}/{view.step}"))


def play_out(client: Client, match: View | str, bot: Callable[[View], str]) -> View:
    """Plays a friendly game to its end: like `Client.play`, but it accepts every offer to undo."""
    return client.play(match, bot, accept_offers=True)


class SeatedBot(NamedTuple):
    client: Client
    choose: Callable[[View], str]


def take_turns(
    view: View, bots: Mapping[str, SeatedBot], accepts_for: Collection[str] = ()
) -> Iterator[View]:
    """Plays the bots, by seat, until they would have to wait or the match ends.

    It yields a bot's view after each command, or the match as it stands if one was overtaken.
    """
    player = SeatedPlayer(view, bots.keys(), accepts_for)
    is_news = False
    while player.action not in (Action.WAIT, Action.STOP):
        client, choose = bots[player.seat]
        is_news = is_news or player.action is not Action.LOOK_AGAIN
        try:
            player.see(carry_out(client, player, choose, Detail.POSITION))
        except Refusal as refusal:
            player.recover(refusal)
        else:
            if is_news:
                yield player.view
            is_news = False
