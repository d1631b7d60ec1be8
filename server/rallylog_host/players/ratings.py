"""One ladder's ratings, as a function of its results in the order in which they ended. No I/O."""

from bisect import bisect_left
from collections.abc import Mapping
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from rallylog_server.toolkit import RatedResult

if TYPE_CHECKING:
    from openskill.models import PlackettLuce

FIRST_RATING, FIRST_UNCERTAINTY = 1500.0, 250.0
ESTABLISHED_AFTER = 10  # games

_Place = tuple[datetime, str]  # when a match ended, and its id


@cache
def _model() -> "PlackettLuce":
    """It has OpenSkill's usual proportions, on a scale that is close to Elo's."""
    from openskill.models import PlackettLuce  # It is slow to load, so that is left to a thread.

    sigma = FIRST_UNCERTAINTY
    return PlackettLuce(mu=FIRST_RATING, sigma=sigma, beta=sigma / 2, tau=sigma / 100)


class Rated(NamedTuple):
    """A player just after one of their games."""

    rating: float = FIRST_RATING
    uncertainty: float = FIRST_UNCERTAINTY
    games: int = 0
    wins: int = 0
    match: str = ""
    ended: datetime | None = None
    won: bool = False
    label: str = ""  # of their side in that game

    @property
    def is_provisional(self) -> bool:
        return self.games < ESTABLISHED_AFTER


class Ladder:
    def __init__(self) -> None:
        self.histories: dict[str, list[Rated]] = {}
        self.ranks: dict[str, int] = {}  # in order, from 1
        self.results: dict[str, RatedResult] = {}  # by match
        self._order: list[_Place] = []

    def now(self, player: str) -> Rated:
        history = self.histories.get(player)
        return history[-1] if history else Rated()

    def change(self, results: Mapping[str, RatedResult | None]) -> None:
        """Adds, replaces or with None removes results, and rates every game from there on again."""
        old = [(self.results[match].ended, match) for match in results if match in self.results]
        new = [(result.ended, match) for match, result in results.items() if result]
        if not (old or new):
            return
        kept = bisect_left(self._order, min(old + new))
        later = self._order[kept:]
        for _, match in later:
            self._take_back(self.results[match])
        for _, match in old:
            del self.results[match]
        self.results |= {match: result for match, result in results.items() if result}
        self._order[kept:] = sorted(new + [place for place in later if place[1] not in results])
        for _, match in self._order[kept:]:
            self._rate(match, self.results[match])
        ranked = sorted(self.histories, key=self._standing)
        self.ranks = {player: rank for rank, player in enumerate(ranked, 1)}

    def _standing(self, player: str) -> tuple[bool, float, str]:
        now = self.now(player)
        return now.is_provisional, -now.rating, player

    def _take_back(self, result: RatedResult) -> None:
        for player in (*result.winners, *result.losers):
            self.histories[player].pop()
            if not self.histories[player]:
                del self.histories[player]

    def _rate(self, match: str, result: RatedResult) -> None:
        model, sides = _model(), (result.winners, result.losers)
        # Someone who plays both seats against two people stands for two.
        size = max(map(len, sides))
        before = [[self.now(player) for player in side] * (size // len(side)) for side in sides]
        after = model.rate(
            [[model.rating(each.rating, each.uncertainty) for each in side] for side in before]
        )
        for side, ratings, won in zip(sides, after, (True, False), strict=True):
            label = result.winners_label if won else result.losers_label
            for player, new in zip(side, ratings, strict=False):
                old = self.now(player)
                counts = old.games + 1, old.wins + won
                rated = Rated(new.mu, new.sigma, *counts, match, result.ended, won, label)
                self.histories.setdefault(player, []).append(rated)
