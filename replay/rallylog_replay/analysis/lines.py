"""The line that follows a tap: both sides' best taps, with one way that each draw may come."""

from collections.abc import Iterator
from typing import Any

from rallylog_engine import CHANCE, Game, State, Step
from rallylog_engine.toolkit import side_of
from rallylog_replay.analysis.counting import outcomes_of
from rallylog_replay.analysis.plans import Plan
from rallylog_replay.analysis.seeing import SeenDecision
from rallylog_replay.analysis.valuing import (
    best_tap,
    chances_after_step,
    is_certain,
    quick_tap,
    ranked_taps,
)

_MOST_STEPS = 40


def line_after(decision: SeenDecision, plan: Plan) -> list[Step]:
    """Gives the decision and the steps up to the other side's shot, or to an end that is forced.

    If a draw follows that shot, as where the ball lands, the line has it too.
    """
    game, line = decision.game, []
    is_answered = False
    for step in _steps(decision, plan):
        if (
            is_answered
            and step.by != CHANCE
            and not (step.state.rally and step.by == decision.seat)
        ):
            break
        line.append(step)
        if step.previous and _is_shot(game, step) and side_of(step.by or "") != decision.side:
            worth = ranked_taps(game, step.previous.state)[step.tap or ""]
            is_answered = not is_certain(game, worth)
    return line


def follow_up(decision: SeenDecision, plan: Plan) -> tuple[str, ...]:
    """Gives the side's own steps from the plan's end to its shot, as `* power 6` and `aim left`."""
    game, steps = decision.game, []
    for step in _steps(decision, plan):
        if step.tap:
            steps.append(f"{CHANCE} {step.tap}" if step.by == CHANCE else step.tap)
        turn = step.state.next or ""
        if _is_shot(game, step) or (turn != CHANCE and turn[:1] != decision.side):
            break
    for tap in plan:
        steps = steps[steps.index(tap) + 1 :] if tap in steps else []
    while steps and steps[-1].startswith(CHANCE):
        steps.pop()
    return tuple(steps)


def _is_shot(game: Game[Any], step: Step) -> bool:
    return step.previous is not None and game.shots(step.state) > game.shots(step.previous.state)


def _steps(decision: SeenDecision, plan: Plan) -> Iterator[Step]:
    """Yields the decision, and then plays on for as long as the caller reads."""
    game, waiting = decision.game, list(plan)
    step, shot_by = Step(0, None, None, decision.guess("line"), None), ""
    yield step
    while (by := step.state.next) and step.number < _MOST_STEPS:
        state = step.state
        if by == CHANCE and game.draw(state).count > 1:
            return  # One roll of many says nothing.
        if by == CHANCE:
            # The landing of the other side's shot shows where the tap has left a gap.
            is_answer = _is_shot(game, step) and side_of(step.by or "") != decision.side
            tap = _telling_outcome(game, state, waiting[0] if waiting else None, is_answer)
        elif waiting and waiting[0] in game.legal(state):
            tap = waiting.pop(0)
        else:
            # The best move after a shot takes long to find, and is seldom the point of a line.
            is_move = side_of(by) == shot_by and not game.has_secrets
            tap = quick_tap(game, state) if is_move else best_tap(game, state)
            waiting, shot_by = [], shot_by if is_move else ""
        step = step.then(game, by, tap)
        if _is_shot(game, step):
            shot_by = side_of(by)
        yield step
        if step.state.rally:
            return


def _telling_outcome(game: Game[Any], state: State, wanted: str | None, at_best: bool) -> str:
    """Picks the middle one of the outcomes that leave the rally open and let `wanted` follow.

    With `at_best` it picks the one that is best for the seat that draws.
    """
    draw = game.draw(state)
    after = {outcome: game.apply(state, outcome) for outcome in outcomes_of(draw)}
    side = side_of(draw.seat)
    worth = {each: chances_after_step(game, end, side).rally for each, end in after.items()}
    outcomes = sorted(map(draw.outcome, range(draw.size)), key=worth.__getitem__)
    if at_best:
        return outcomes[-1]
    outcomes = [each for each in outcomes if wanted in game.legal(after[each])] or outcomes
    outcomes = [each for each in outcomes if worth[each] > 0] or outcomes
    outcomes = [each for each in outcomes if worth[each] < 1] or outcomes
    return outcomes[len(outcomes) // 2]
