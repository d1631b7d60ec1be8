"""A game between bots, in memory."""

from collections.abc import Callable, Iterator, Mapping
from random import Random
from typing import Any

from rallylog_engine import CHANCE, Seed, Setup, Step
from rallylog_engine.toolkit import side_of

Player = Callable[[Any, Random], str]  # what the seat sees, to its tap
Chooser = Callable[[Step, str, Random], str]  # the whole line and the seat to tap, to its tap


def play(setup: Setup, bots: Mapping[str, Player], seed: str) -> Iterator[Step]:
    """Yields every step of a game between the bots of sides `S` and `N`, from step 0 to the end.

    A seed gives each seat the same cards or dice whoever sits there, so playing it again with
    the sides swapped pairs the luck.
    """
    seen_by = setup.game.seen_by

    def tap_after(step: Step, seat: str, rng: Random) -> str:
        return bots[side_of(seat)](seen_by(step.state, (seat,)), rng)

    return play_by_seat(setup, dict.fromkeys(setup.seats, tap_after), seed)


def play_by_seat(setup: Setup, choosers: Mapping[str, Chooser], seed: str) -> Iterator[Step]:
    """Is like `play`, but leaves it to each seat's chooser to hide what its bot may not see."""
    game, step, luck = setup.game, setup.start(), Seed(seed, "")
    rngs = {seat: Random(f"{seed}/{seat}") for seat in choosers}
    yield step
    while by := step.state.next:
        if by == CHANCE:
            tap = luck.outcome(game.draw(step.state))
        else:
            tap = choosers[by](step, by, rngs[by])
        step = step.then(game, by, tap)
        yield step
