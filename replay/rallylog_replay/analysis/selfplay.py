"""A game between bots, in memory."""

from collections.abc import Callable, Iterator, Mapping
from random import Random
from typing import Any

from rallylog_engine import CHANCE, Seed, Setup, Step
from rallylog_engine.toolkit import side_of

Player = Callable[[Any, Random], str]  # what the seat sees, to its tap


def play(setup: Setup, bots: Mapping[str, Player], seed: str) -> Iterator[Step]:
    """Yields every step of a game between the bots of sides `S` and `N`, from step 0 to the end.

    A seed gives each seat the same cards or dice whoever sits there, so playing it again with
    the sides swapped pairs the luck.
    """
    game, step, luck = setup.game, setup.start(), Seed(seed, "")
    rngs = {seat: Random(f"{seed}/{seat}") for seat in game.seats(step.state)}
    yield step
    while by := step.state.next:
        if by == CHANCE:
            tap = luck.outcome(game.draw(step.state))
        else:
            tap = bots[side_of(by)](game.seen_by(step.state, (by,)), rngs[by])
        step = step.then(game, by, tap)
        yield step
