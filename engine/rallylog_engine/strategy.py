"""What bots and analysis need from a game, beyond its rules."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple, Protocol, TypeVar

S = TypeVar("S")  # a game's state


class Chances(NamedTuple):
    """Holds South's chance to win the rally and the game. A stalemate counts as half a rally."""

    rally: float
    game: float

    def of(self, side: str) -> "Chances":
        return self if side == "S" else Chances(1 - self.rally, 1 - self.game)


class Strategy(Protocol[S]):
    """A game's bots and evaluator are these pure functions.

    Where a method takes `seen`, it is the state as the seat to tap sees it.
    """

    @property
    def evaluator_version(self) -> int:
        """Rises whenever `options`, `chances`, `quick` or `expert` would give something else."""

    def casual(self, seen: S, rng: Random) -> str:
        """Gives a careful beginner's tap, with no look-ahead."""

    def strong(self, seen: S, rng: Random) -> str:
        """Gives a good tap by look-ahead over chance. Its choices never change."""

    def expert(self, seen: S, rng: Random) -> str:
        """Gives the best of `options`, which it may find without valuing them all."""

    def quick(self, seen: S, rng: Random) -> str:
        """Gives a good tap, cheaply enough to play out thousands of rallies."""

    def options(self, seen: S) -> dict[str, Chances]:
        """Gives what each legal tap is worth, by look-ahead with exact chance.

        The best tap has the highest `game`, and among equals the highest `rally`. Where cards carry
        over to the next rally, a tap that spends a good one may have a higher `rally` and be worse.
        """

    def chances(self, state: S) -> Chances:
        """Gives what any state is worth to someone who sees all of it.

        Before a draw it is the mean over the draw's outcomes. After the step that ends a rally,
        `rally` is about the rally to come.
        """

    def guess(self, seen: Sequence[S], rng: Random, taps: Sequence[str] = ()) -> S:
        """Gives the last of a seat's states of this rally, with what is hidden filled in.

        `taps[n]` is the step from `seen[n]` to the next state, as that seat saw it.
        """
