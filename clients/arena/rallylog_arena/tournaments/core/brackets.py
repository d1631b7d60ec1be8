"""Pairing one bracket of a Swiss.

How this works. FIDE lists a bracket's possible pairings in a fixed order, and takes the first that
does best by a list of criteria. Here each criterion is a digit of a large number, and the place in
that order makes up the last digits. Every pair that may meet weighs what it saves against leaving
both to float down, so the heaviest matching is the pairing that FIDE's search would end on.
"""

from collections.abc import Callable
from enum import IntEnum, auto
from itertools import combinations
from typing import Literal, NamedTuple

from rallylog_arena.tournaments.core.matching import (
    Pair,
    heaviest_matching,
    quick_matching,
    unpaired,
)
from rallylog_arena.tournaments.core.sides import Strength, Wish

Drift = Literal["up", "down"]  # towards an opponent with more points, or fewer


class Contender(NamedTuple):
    points: int
    wish: Wish
    drifts: tuple[Drift | None, Drift | None]  # in the last round, and the one before


class _Flaw(IntEnum):
    """What is to be avoided, with the worst first. The comments have FIDE's numbers."""

    INCOMPLETE_ROUND = auto()  # C.4
    FLOATER = auto()  # C.5
    GAP = auto()  # C.6
    FLOATER_IN_NEXT = auto()  # C.7
    GAP_IN_NEXT = auto()
    WRONG_SIDE = auto()  # C.10
    STRONGLY_WRONG_SIDE = auto()  # C.11
    DOWN_AS_LAST = auto()  # C.12 to C.15
    UP_AS_LAST = auto()
    DOWN_AS_BEFORE = auto()
    UP_AS_BEFORE = auto()
    GAP_DOWN_AS_LAST = auto()  # C.16 to C.19
    GAP_UP_AS_LAST = auto()
    GAP_DOWN_AS_BEFORE = auto()
    GAP_UP_AS_BEFORE = auto()


_SAME_DRIFT = {
    (0, "down"): (_Flaw.DOWN_AS_LAST, _Flaw.GAP_DOWN_AS_LAST),
    (0, "up"): (_Flaw.UP_AS_LAST, _Flaw.GAP_UP_AS_LAST),
    (1, "down"): (_Flaw.DOWN_AS_BEFORE, _Flaw.GAP_DOWN_AS_BEFORE),
    (1, "up"): (_Flaw.UP_AS_BEFORE, _Flaw.GAP_UP_AS_BEFORE),
}


class Bracket:
    """Entrants are known by their rank, and the higher ranked comes first in a pair."""

    def __init__(
        self, contenders: list[Contender], allowed: set[Pair], floaters: list[int], group: list[int]
    ) -> None:
        self._contenders, self._allowed = contenders, allowed
        self._floaters, self._group, self._last = floaters, group, group[-1]
        self._base = 2 * len(contenders) + 2  # No digit can reach this.
        # A floater counts as meeting someone who has a point less than the bracket's lowest.
        self._floor = contenders[self._last].points - 1
        scores = {self._floor, *(contenders[rank].points for rank in floaters + group)}
        gaps = sorted({abs(a - b) for a in scores for b in scores})
        digits = [(flaw, gap) for flaw in reversed(_Flaw) for gap in gaps]
        self._cost: dict[tuple[_Flaw, int], int] = {
            digit: self._base**place for place, digit in enumerate(digits)
        }
        self._floating = {rank: self._cost_of_floating(rank) for rank in floaters + group}

    def pair_before(self, next_group: list[int]) -> list[Pair]:
        """Leaves over those with whom the next group can be paired best."""
        # Most brackets do best without a look at the next group, which is much quicker.
        alone = self._first_of_the_best({pair: self._saving(*pair) for pair in self._possible([])})
        left = unpaired(self._floaters + self._group, alone)
        if not left or self._pair_well(left, next_group):
            return alone
        weights = {}
        for a, b in self._possible(next_group):
            if b <= self._last:
                weights[a, b] = self._saving(a, b)
            elif a <= self._last:
                gap = self._cost[_Flaw.GAP_IN_NEXT, self._contenders[a].points - self._floor]
                weights[a, b] = self._cost[_Flaw.FLOATER_IN_NEXT, 0] + gap
            else:
                weights[a, b] = self._cost[_Flaw.FLOATER_IN_NEXT, 0]
        return self._first_of_the_best(weights)

    def pair_leaving_room(self, below: list[int]) -> list[Pair]:
        """Leaves over those with whom the whole round can be completed."""
        weights = dict.fromkeys(self._possible(below), self._cost[_Flaw.INCOMPLETE_ROUND, 0])
        for a, b in weights:
            if b <= self._last:
                weights[a, b] += self._saving(a, b)
        return self._first_of_the_best(weights)

    def _pair_well(self, left: list[int], next_group: list[int]) -> bool:
        pairs = combinations(left + next_group, 2)
        possible = [(a, b) for a, b in pairs if (a, b) in self._allowed and b > self._last]
        waiting = unpaired(left + next_group, quick_matching(possible))
        return len(waiting) < 2 and set(waiting).isdisjoint(left)

    def _possible(self, below: list[int]) -> list[Pair]:
        pairs = combinations(self._floaters + self._group + below, 2)
        return [(a, b) for a, b in pairs if (a, b) in self._allowed and b >= self._group[0]]

    def _cost_of_floating(self, rank: int) -> int:
        gap = self._contenders[rank].points - self._floor
        cost = self._cost[_Flaw.FLOATER, 0] + self._cost[_Flaw.GAP, gap]
        return cost + self._cost_of_drifting(rank, "down", gap)

    def _cost_of_drifting(self, rank: int, drift: Drift, gap: int) -> int:
        cost = 0
        for ago, earlier in enumerate(self._contenders[rank].drifts):
            if earlier == drift:
                again, by_gap = _SAME_DRIFT[ago, drift]
                cost += self._cost[again, 0] + self._cost[by_gap, gap]
        return cost

    def _saving(self, a: int, b: int) -> int:
        first, second = self._contenders[a], self._contenders[b]
        gap = first.points - second.points
        cost = self._cost[_Flaw.GAP, gap]
        if first.wish.clashes_with(second.wish):
            cost += self._cost[_Flaw.WRONG_SIDE, 0]
        if first.wish.clashes_with(second.wish, Strength.STRONG):
            cost += self._cost[_Flaw.STRONGLY_WRONG_SIDE, 0]
        if gap:
            cost += self._cost_of_drifting(a, "down", gap) + self._cost_of_drifting(b, "up", gap)
        return self._floating[a] + self._floating[b] - cost

    def _first_of_the_best(self, weights: dict[Pair, int]) -> list[Pair]:
        """Settles the floaters' opponents first, and then the rest of the group."""
        settled, most = [], len(self._group) // 2
        if self._floaters:
            found = self._best(weights, self._order_of_floaters)
            settled = [pair for pair in found if pair[0] in self._floaters]
            most = len(found) - len(settled)
        taken = {rank for pair in settled for rank in pair}
        weights = {pair: weight for pair, weight in weights.items() if taken.isdisjoint(pair)}
        rest = [rank for rank in self._group if rank not in taken]
        found = self._best(weights, self._order_within(rest, most))
        if len(found) < most:  # The top half is as large as the number of pairs that can be made.
            found = self._best(weights, self._order_within(rest, len(found)))
        return settled + found

    def _best(self, weights: dict[Pair, int], order: Callable[[int, int], int]) -> list[Pair]:
        """Gives the bracket's pairs. Of equally heavy matchings, the lowest in `order` wins."""
        costs = {(a, b): order(a, b) for a, b in weights if b <= self._last}
        scale = self._base * (1 + max(map(abs, costs.values()), default=0))
        finer = {pair: weight * scale - costs.get(pair, 0) for pair, weight in weights.items()}
        return [pair for pair in heaviest_matching(finer) if pair in costs]

    def _order_of_floaters(self, a: int, b: int) -> int:
        """The highest floaters are paired, and each in turn with the highest that is left."""
        if a not in self._floaters:
            return 0
        count: int = len(self._floaters)
        later = count - self._floaters.index(a)
        return int((b - self._base ** (count + 1)) * self._base**later)

    def _order_within(self, ranks: list[int], half: int) -> Callable[[int, int], int]:
        """The top half meets the bottom half in order, after the least exchange between them."""
        count, places = len(ranks), {rank: place for place, rank in enumerate(ranks)}
        opponent_digit, exchange = {}, {}
        for rank, place in places.items():
            # What it costs to have this entrant in the top half, as the higher of their pair.
            is_raised = place >= half
            cost = is_raised * self._base**2 + place
            cost = (cost << count + 1) + (0 if is_raised else 1 << place)
            cost = (cost << count + 1) - (1 << count - place if is_raised else 0)
            exchange[rank] = cost * self._base ** (count + 1)
            opponent_digit[rank] = self._base ** (count - place)
        return lambda a, b: exchange[a] + places[b] * opponent_digit[a] if a in places else 0
