"""A short tree search for either game. Try it: `rallylog duel search:choose random dice-tennis`.

It guesses the hidden dice a few times, and looks ahead from each guess. A side takes its best tap,
a draw counts as the mean of its outcomes, and the built-in evaluator values the leaves.
"""

from collections.abc import Hashable
from random import Random
from typing import Any

from rallylog_engine import CHANCE, Game, State, View

DEPTH = 2  # steps, counting the tap that is being chosen
GUESSES = 4
WIDEST = 30  # A step with more ways than this is left to the evaluator.


class Search:
    def __init__(self, game: Game[Any], side: str) -> None:
        self.game, self.side = game, side
        self.known: dict[tuple[Hashable, int], float] = {}

    def value(self, state: State, depth: int) -> float:
        """Gives our side's chance to win the game. A state that is met again costs nothing."""
        key = (self.game.key(state), depth)
        if key not in self.known:
            self.known[key] = self.look_ahead(state, depth)
        return self.known[key]

    def look_ahead(self, state: State, depth: int) -> float:
        game = self.game
        if depth == 0 or state.next is None or state.rally:
            return self.estimate(state)
        if state.next == CHANCE:
            outcomes = game.draw(state).outcomes()
            if len(outcomes) > WIDEST:
                return self.estimate(state)
            return sum(
                probability * self.value(game.apply(state, outcome), depth - 1)
                for outcome, probability in outcomes.items()
            )
        taps = game.legal(state)
        if len(taps) > WIDEST:
            return self.estimate(state)
        best = max if state.next.startswith(self.side) else min
        return best(self.value(game.apply(state, tap), depth - 1) for tap in taps)

    def estimate(self, state: State) -> float:
        return self.game.strategy().chances(state).of(self.side).game


def choose(view: View) -> str:
    if len(view.legal) == 1:
        return view.legal[0]
    game, rng = view.game, Random(view.step)
    search = Search(game, side=str(view.next)[0])  # The seat N2 is of the side N.
    guesses = [game.strategy().guess([view.state], rng) for _ in range(GUESSES)]
    depth = DEPTH - 1 if len(view.legal) <= WIDEST else 0

    def worth(tap: str) -> float:
        return sum(search.value(game.apply(state, tap), depth) for state in guesses)

    return max(view.legal, key=worth)
