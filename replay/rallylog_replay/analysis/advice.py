"""Hints and the costliest decisions, as plain data that every front end shows in its own way."""

from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import Executor
from typing import Any, NamedTuple

from rallylog_engine import Game, State, View
from rallylog_replay.analysis.comparing import Comparison
from rallylog_replay.analysis.explaining import Explanation
from rallylog_replay.analysis.judging import Decision, checked_and_explained, cost_of, judge
from rallylog_replay.analysis.reviewing import ReviewedStep
from rallylog_replay.analysis.valuing import Worth
from rallylog_replay.analysis.whatif import WhatIf
from rallylog_replay.rallies import rallies_of, rally_of


class Hint(NamedTuple):
    """The evaluator's best tap, and the chances that it leaves its side."""

    tap: str
    chance: Worth
    close: tuple[str, ...]  # the taps that cannot be told from it
    why: Explanation  # Its `reply` is the answer to this tap.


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
    answer = first_answer(game, view.position)
    best, close = answer.options[0], [option.tap for option in answer.options if option.close]
    assert answer.why
    return Hint(best.tap, Worth(best.rally.p, best.game.p), tuple(close), answer.why)


def first_answer(game: Game[Any], state: State) -> Comparison:
    """Gives the evaluator's options at once, with no rollouts. It is short enough for one job."""
    return WhatIf(game, [state]).comparison()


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


def lessons_of_line(
    game: Game[Any], line: Sequence[View], executor: Executor, seats: Collection[str] = ()
) -> list[JudgedTap]:
    """Lists the graded decisions of `costliest_of_line`, checked and explained as in a review."""
    judged = {each.step: each for each in sorted(costliest_of_line(game, line, seats))}
    states = [view.position for view in line if view.position]
    taps = [view.tap or "" for view in line[1:]]
    decisions = {step: each.decision for step, each in judged.items()}
    decisions = checked_and_explained(game, states, taps, decisions, executor)
    return _costliest_first(
        judged[step]._replace(decision=made) for step, made in decisions.items() if made.grade
    )


def costliest_of_review(steps: Iterable[ReviewedStep]) -> list[JudgedTap]:
    """Lists the graded decisions among a review's steps, costliest first."""
    return _costliest_first(
        JudgedTap(step.step, step.rally, step.by, step.tap, step.decision)
        for step in steps
        if step.by and step.tap and step.decision and step.decision.grade
    )


def _costliest_first(taps: Iterable[JudgedTap]) -> list[JudgedTap]:
    return sorted(taps, key=lambda tap: cost_of(tap.decision), reverse=True)


def what_if_after(game: Game[Any], line: Sequence[View], step: int, **options: Any) -> WhatIf:
    """Prepares the what-if for the decision after `step`. `options` are those of `WhatIf`."""
    played = line[step + 1].tap if step + 1 < len(line) else None
    states = [view.position for view in line[: step + 1] if view.position]
    taps = [view.tap or "" for view in line[1 : step + 1]]
    return WhatIf(game, states, taps=taps, played=played, **options)
