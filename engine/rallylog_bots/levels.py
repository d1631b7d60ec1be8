"""The built-in bots. Each is a function of what its seat sees, so it cannot peek."""

from random import Random
from typing import Any, NamedTuple

from rallylog_engine import Game, Reason, Refusal, State
from rallylog_engine.toolkit import listed, quoted, seat_to_tap

LEVELS = ("random", "casual", "strong", "expert")


def read_level(text: str) -> str:
    if (level := text.strip().lower()) not in LEVELS:
        raise Refusal(
            Reason.BAD_REQUEST, f"There is no bot {quoted(text)}. Choose {listed(LEVELS)}."
        )
    return level


def choose(game: Game[Any], level: str, state: State, rng: Random) -> str:
    """Gives the bot's tap for the seat that is next. The other seats' secrets are hidden first.

    Call it as in `choose(view.game, "strong", view.state, Random(1))`. It raises Refusal for an
    unknown level, if no seat is to tap, or if the bot needs secrets of its own that are hidden.
    """
    if level not in LEVELS:
        level = read_level(level)
    seat, legal = seat_to_tap(state), game.legal(state)
    if len(legal) == 1:
        return legal[0]
    if level == "random":
        return rng.choice(legal)
    strategy, seen = game.strategy(), game.seen_by(state, (seat,))
    bots = {"casual": strategy.casual, "strong": strategy.strong, "expert": strategy.expert}
    return bots[level](seen, rng)


class BotQuestion(NamedTuple):
    """Asks for a bot's tap. `seen` has only what its seat may see."""

    game: Game[Any]
    level: str
    seen: State
    seed: str

    def answer(self) -> str:
        return choose(self.game, self.level, self.seen, Random(self.seed))
