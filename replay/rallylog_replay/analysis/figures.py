"""The usual match figures, counted from a line."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from rallylog_engine import CHANCE, Game, Step
from rallylog_engine.toolkit import SIDES, other_side, rallies_along, side_of


class PlayedRally(Struct, frozen=True):
    first_step: int
    last_step: int
    server: str
    shots: int
    winner: str | None
    reason: str


class SideFigures(Struct, frozen=True):
    rallies_won: int
    served: int
    won_on_serve: int
    aces: int
    faults: int
    shots_by_color: dict[str, int]


class Figures(Struct, frozen=True):
    rallies: list[PlayedRally]
    endings: dict[str, int]
    sides: dict[str, SideFigures]


def played_rallies(game: Game[Any], steps: Sequence[Step]) -> Iterator[PlayedRally]:
    """Lists the finished rallies of a line, given all its steps from 0."""
    first = 1
    for rally in rallies_along(game, steps):
        last = rally.last_step
        yield PlayedRally(first, last, rally.server, rally.shots, rally.winner, rally.ended)
        first = last + 1


def figures_of(game: Game[Any], line: Step) -> Figures:
    steps = line.since(0)
    rallies = list(played_rallies(game, steps))
    colors: dict[str, Counter[str]] = {side: Counter() for side in SIDES}
    for step in steps:
        if step.previous and step.by and step.by != CHANCE:
            aims = game.aims(step.previous.state)
            colors[side_of(step.by)].update(aim.color for aim in aims if aim.tap == step.tap)

    def of_side(side: str) -> SideFigures:
        won = [rally for rally in rallies if rally.winner == side]
        return SideFigures(
            rallies_won=len(won),
            served=sum(rally.server == side for rally in rallies),
            won_on_serve=sum(rally.server == side for rally in won),
            aces=sum(rally.reason == "ace" for rally in won),
            faults=sum(r.winner == other_side(side) and r.reason in game.faults for r in rallies),
            shots_by_color=dict(colors[side].most_common()),
        )

    endings = Counter(rally.reason for rally in rallies)
    return Figures(rallies, dict(endings.most_common()), {side: of_side(side) for side in SIDES})
