"""Exact chances, where every way that a rally can go on is short enough to be counted."""

from collections import Counter
from random import Random
from typing import Any

from rallylog_engine import CHANCE, Draw, Game, State
from rallylog_engine.toolkit import side_of

Endings = list[tuple[float, State]]  # each with its probability

_MOST_STEPS_AHEAD = 16
_MOST_POSITIONS = 20_000
_MOST_TICKETS = 6**4


class TooManyWays(Exception):
    pass


def rally_share(end: State, side: str) -> float:
    """Gives 1 if the side won the rally, 0 if it lost, and a half for a stalemate."""
    assert end.rally
    return 0.5 if end.rally.winner is None else float(end.rally.winner == side)


def outcomes_of(draw: Draw) -> dict[str, float]:
    if draw.size > _MOST_TICKETS:
        raise TooManyWays
    counts = Counter(map(draw.outcome, range(draw.size)))
    return {outcome: count / draw.size for outcome, count in counts.items()}


def chance_of(endings: Endings, side: str) -> float:
    shares = {rally_share(end, side) for _, end in endings}
    # Summing probabilities could turn a certainty into 0.9999999.
    return shares.pop() if len(shares) == 1 else sum(p * rally_share(e, side) for p, e in endings)


class Count:
    """Counts every way that a rally can end under best play, and gives up if a line runs on."""

    def __init__(self, game: Game[Any], seat: str) -> None:
        self._game = game
        self._seat = seat
        self._positions = 0

    def after(self, state: State, step: str, plan: tuple[str, ...] = (), depth: int = 0) -> Endings:
        """Lists how the rally can end after `step` and `plan`, or raises TooManyWays."""
        game = self._game
        state = game.apply(state, step)
        self._positions += 1
        if state.rally:
            return [(1.0, state)]
        if depth == _MOST_STEPS_AHEAD or self._positions > _MOST_POSITIONS:
            raise TooManyWays
        if state.next == CHANCE:
            return [
                (likelihood * p, end)
                for outcome, likelihood in outcomes_of(game.draw(state)).items()
                for p, end in self.after(state, outcome, plan, depth + 1)
            ]
        if state.next != self._seat and game.seen_by(state, (self._seat,)) != state:
            raise TooManyWays  # What the other side can do depends on its secrets.
        if plan and plan[0] in game.legal(state):
            return self.after(state, plan[0], plan[1:], depth + 1)
        if plan:
            raise TooManyWays
        return self._best(state, depth + 1)

    def _best(self, state: State, depth: int) -> Endings:
        game, seat = self._game, state.next or ""
        legal, side = game.legal(state), side_of(seat)
        # A good tap first: if it wins for certain, the others need not be countable.
        likely = game.strategy().quick(game.seen_by(state, (seat,)), Random(0))
        best: Endings = []
        for tap in (likely, *(tap for tap in legal if tap != likely)):
            endings = self.after(state, tap, depth=depth)
            if not best or chance_of(endings, side) > chance_of(best, side):
                best = endings
            if chance_of(best, side) == 1:
                break
        return best
