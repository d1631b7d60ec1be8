"""The built-in bots. Each is a function of what its seat sees, so it cannot peek."""

from random import Random
from typing import Any

from rallylog_engine import Game, Reason, Refusal, State
from rallylog_engine.toolkit import listed, quoted

LEVELS = ("random", "casual", "strong")


def read_level(text: str) -> str:
    if (level := text.strip().lower()) not in LEVELS:
        raise Refusal(
            Reason.BAD_REQUEST, f"There is no bot {quoted(text)}. Choose {listed(LEVELS)}."
        )
    return level


def choose(game: Game[Any], level: str, state: State, rng: Random) -> str:
    """The tap of the seat that is next. Whatever else `state` shows is hidden from it first."""
    legal = game.legal(state)
    if len(legal) == 1:
        return legal[0]
    if level == "random":
        return rng.choice(legal)
    strategy = game.strategy()
    bot = {"casual": strategy.casual, "strong": strategy.strong}[level]
    return bot(game.seen_by(state, (state.next or "",)), rng)
