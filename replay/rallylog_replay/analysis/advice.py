"""Hints and the costliest decisions, as plain data that every front end shows in its own way."""

from collections.abc import Collection, Iterable, Sequence
from random import Random
from typing import Any, NamedTuple

from rallylog_bots.toolkit import choose
from rallylog_engine import Game, View
from rallylog_engine.toolkit import side_of
from rallylog_replay.analysis.reviewing import Decision, ReviewedStep, Worth, judge
from rallylog_replay.analysis.whatif import WhatIf
from rallylog_replay.rallies import rallies_of, rally_of


class Hint(NamedTuple):
    """The `strong` bot's tap, and the chances that it leaves its side."""

    tap: str
    chance: Worth


class JudgedTap(NamedTuple):
    """A tap that was not forced. It is step `step`, so it was chosen after step `step - 1`."""

    step: int
    rally: int
    by: str
    tap: str
    decision: Decision


def hint(game: Game[Any], view: View) -> Hint:
    """Gives the same hint whenever it is asked. The view must have a position and legal taps."""
    assert view.position is not None
    assert view.next is not None
    tap = choose(game, "strong", view.position, Random(view.step))
    options = game.strategy().options(game.seen_by(view.position, (view.next,)))
    return Hint(tap, Worth(*options[tap].of(side_of(view.next))))


def costliest_of_line(
    game: Game[Any], line: Sequence[View], seats: Collection[str] = (), rally: int | None = None
) -> list[JudgedTap]:
    """Lists the decisions that the viewer can judge, graded or not, costliest first.

    `line` has a position for every step from 0. With no `seats`, every seat's decisions count.
    """
    rallies = [(rally, rally_of(line, rally))] if rally else enumerate(rallies_of(line), 1)
    judged = []
    for number, steps in rallies:
        for step in steps:
            before, seat, tap = line[step - 1], line[step].by, line[step].tap
            if not (before.legal and before.position and seat and tap):
                continue  # It was a draw, or what the seat knew is secret.
            if (not seats or seat in seats) and (decision := judge(game, before.position, tap)):
                judged.append(JudgedTap(step, number, seat, tap, decision))
    return _costliest_first(judged)


def costliest_of_review(steps: Iterable[ReviewedStep]) -> list[JudgedTap]:
    """Lists the graded decisions among a review's steps, costliest first."""
    return _costliest_first(
        JudgedTap(step.step, step.rally, step.by, step.tap, step.decision)
        for step in steps
        if step.by and step.tap and step.decision and step.decision.grade
    )


def _costliest_first(taps: Iterable[JudgedTap]) -> list[JudgedTap]:
    """The chance of the game counts first, then that of the rally, and then the earlier step."""
    return sorted(taps, key=lambda tap: (-tap.decision.loss.game, -tap.decision.loss.rally))


def what_if_after(game: Game[Any], line: Sequence[View], step: int, **options: Any) -> WhatIf:
    """Prepares the what-if for the decision after `step`. `options` are those of `WhatIf`."""
    played = line[step + 1].tap if step + 1 < len(line) else None
    states = [view.position for view in line[: step + 1] if view.position]
    return WhatIf(game, states, played=played, **options)
