"""A built-in bot as a player."""

import hmac
from collections.abc import Callable
from contextlib import closing
from random import Random

from rallylog_bots.toolkit import choose, read_level
from rallylog_client import Client, Reason, Refusal, Summary, View
from rallylog_client.connection import OVERTAKEN
from rallylog_engine.fold import setup_of

# Another player got there first, and the next update will say how.
BOT_OVERTAKEN = (*OVERTAKEN, Reason.NO_UNDO)


def derived_key(owner_key: str, purpose: str) -> str:
    """A player key that its owner can make again, so that nothing more has to be stored."""
    return hmac.digest(owner_key.encode(), purpose.encode(), "sha256").hex()


class Bot:
    """`client.play(view, Bot(client.summary(view), "strong", seed))`.

    Its choice depends only on the seed and the view, so a bot that restarts plays the same.
    """

    def __init__(self, match: Summary, level: str, seed: str) -> None:
        self.level = read_level(level)
        self._game = setup_of(match.created).game
        self._seed = seed

    def __call__(self, view: View) -> str:
        assert view.position is not None
        return choose(self._game, self.level, view.position, Random(f"{self._seed}/{view.step}"))


def play_out(client: Client, match: View | str, bot: Callable[[View], str]) -> View:
    """Like `Client.play`, for a friendly game: it also accepts every offer to undo."""
    while True:
        try:
            return _play_from(client, client.view(match), bot)
        except Refusal as refusal:
            if refusal.reason is not Reason.LOG_GONE:
                raise


def _play_from(client: Client, view: View, bot: Callable[[View], str]) -> View:
    with closing(client.watch(view, after=view)) as updates:
        while not view.result:
            try:
                if view.is_asked_to_undo:
                    view = client.answer_offer(view, accept=True)
                    continue
                if view.my_turn:
                    view = client.tap(view, bot(view))
                    continue
            except Refusal as refusal:
                if refusal.reason not in BOT_OVERTAKEN:
                    raise
            view = next(u.view for u in updates if u.latest and u.view.seq > view.seq)
    return view
