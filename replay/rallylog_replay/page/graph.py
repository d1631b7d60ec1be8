"""The win-chance graph: South's chance of the game, step by step."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from rallylog_replay.analysis import ReviewedStep

HEIGHT = 1000


class Graph(NamedTuple):
    """x is the step, and y runs from 0, where South has won, to `height`."""

    width: int
    height: int
    points: str
    last: int
    rally_ends: list[int]
    graded: list[tuple[str, int, int]]


def graph_of(steps: Sequence["ReviewedStep"], last_step: int) -> Graph:
    heights = [round(HEIGHT * (1 - step.south.game)) for step in steps]
    return Graph(
        width=max(last_step, 1),
        height=HEIGHT,
        points=" ".join(f"{x},{y}" for x, y in enumerate(heights)),
        last=len(steps) - 1,
        rally_ends=[step.step for step, after in pairwise(steps) if after.rally > step.rally],
        graded=[
            (step.decision.grade, step.step, y)
            for step, y in zip(steps, heights, strict=True)
            if step.decision and step.decision.grade
        ],
    )
