"""Exact chances, where every way that a rally can go on is short enough to be counted."""

from typing import Any

from rallylog_engine import CHANCE, Chances, Draw, Game, State
from rallylog_engine.toolkit import side_of
from rallylog_replay.analysis.valuing import (
    best_tap,
    chances_after_step,
    is_certain,
    quick_tap,
)

_MOST_SHOTS_AHEAD = 2  # the deciding side's, and the answer to it
_MOST_POSITIONS = 6_000  # after one tap
_POSITIONS_FOR_ALL_TAPS = 15_000  # which those with no end in sight share
_MOST_TICKETS = 6**4

# While one seat draws card after card, as for a serve, the cards left tell the position. So each
# deck of such a run is counted once, whatever the order in which it came about.
_Run = dict[Draw, Chances]


class TooManyWays(Exception):
    pass


def outcomes_of(draw: Draw) -> dict[str, float]:
    if draw.size > _MOST_TICKETS:
        raise TooManyWays
    return draw.outcomes()


def counted_chances(game: Game[Any], state: State, plan: tuple[str, ...]) -> Chances | None:
    """Gives the exact chances of the side that plays these taps, or None if a line runs on."""
    # The best tap takes longer to find than a quick one, which pays where the end is in sight.
    is_in_sight = not game.has_secrets and is_certain(game, game.strategy().options(state)[plan[0]])
    try:
        return _Count(game, state, is_in_sight).after(state, plan[0], plan[1:])
    except TooManyWays:
        return None


class _Count:
    """Follows every way that a rally can end under best play."""

    def __init__(self, game: Game[Any], start: State, is_careful: bool) -> None:
        self._is_careful = is_careful
        self._game = game
        self._seat = start.next or ""
        self._side = side_of(self._seat)
        # Before a rally's first tap, the state still has the last rally's shots.
        self._last_shot = (0 if start.rally else game.shots(start)) + _MOST_SHOTS_AHEAD
        self._positions = 0
        share = _POSITIONS_FOR_ALL_TAPS // len(game.legal(start))
        self._most_positions = _MOST_POSITIONS if is_careful else min(share, _MOST_POSITIONS)

    def after(
        self, state: State, step: str, plan: tuple[str, ...] = (), run: _Run | None = None
    ) -> Chances:
        game = self._game
        state = game.apply(state, step)
        self._positions += 1
        if state.rally:
            return chances_after_step(game, state, self._side)
        if game.shots(state) > self._last_shot or self._positions > self._most_positions:
            raise TooManyWays
        if state.next == CHANCE:
            return self._drawn(state, plan, {} if run is None or plan else run)
        if state.next != self._seat and game.seen_by(state, (self._seat,)) != state:
            raise TooManyWays  # What the other side can do depends on its secrets.
        if plan and plan[0] in game.legal(state):
            return self.after(state, plan[0], plan[1:])
        if plan:
            raise TooManyWays
        return self._best(state, run)

    def _drawn(self, state: State, plan: tuple[str, ...], run: _Run) -> Chances:
        game, draw = self._game, self._game.draw(state)
        if draw in run:
            return run[draw]
        if not (plan or game.has_secrets):
            # This spares counting every way in which a lost serve can draw the deck dry.
            chances = chances_after_step(game, state, self._side)
            if is_certain(game, chances):
                return chances
        odds, ends = outcomes_of(draw), []
        for outcome in odds:
            draws_on = not game.has_secrets and game.apply(state, outcome).next == draw.seat
            ends.append(self.after(state, outcome, plan, run if draws_on else None))
        run[draw] = Chances(*(_mean(each, [*odds.values()]) for each in zip(*ends, strict=True)))
        return run[draw]

    def _best(self, state: State, run: _Run | None) -> Chances:
        game, is_own = self._game, side_of(state.next or "") == self._side
        legal = game.legal(state)
        # A good tap goes first: if it wins for certain, the others need not be countable.
        likely = best_tap(game, state) if self._is_careful else quick_tap(game, state)
        ends = []
        for tap in (likely, *(tap for tap in legal if tap != likely)):
            draws_again = run is not None and game.apply(state, tap).next == CHANCE
            ends.append(self.after(state, tap, run=run if draws_again else None))
            if ends[-1].rally == float(is_own):
                break
        return max(ends) if is_own else min(ends)


def _mean(values: tuple[float, ...], weights: list[float]) -> float:
    mean = sum(value * weight for value, weight in zip(values, weights, strict=True))
    # Summing probabilities could turn a certainty into 0.9999999.
    return min(max(mean, min(values)), max(values))
