"""A whole line judged by look-ahead: what each decision lost, and what each draw gave."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from rallylog_engine import CHANCE, Chances, Game, State, Step
from rallylog_engine.toolkit import SIDES, side_of
from rallylog_replay.analysis.figures import Figures, figures_of
from rallylog_replay.analysis.jobs import Progress, batches, in_order, no_progress, part_of
from rallylog_replay.analysis.judging import GRADES, Decision, Grade, checked_and_explained, judge
from rallylog_replay.analysis.valuing import (
    Worth,
    bounded,
    chances_after_step,
    is_certain,
    rally_share,
)

REVIEW_VERSION = 3  # It goes up when the same line and evaluator would get another review.
_TURNING_POINTS = 3
_BATCH = 10
_SOUTH = SIDES[0]


class Luck(Struct, frozen=True):
    """What a draw gave to the seat that it was drawn for."""

    seat: str
    gain: Worth


class ReviewedStep(Struct, frozen=True):
    """`south` is South's chance after the step.

    `luck` is a draw's. `hidden_luck` is a tap's: how it happened to suit the other side's secrets.
    """

    step: int
    rally: int
    by: str | None
    tap: str | None
    south: Worth
    decision: Decision | None = None
    luck: Luck | None = None
    hidden_luck: Luck | None = None


class SeatReview(Struct, frozen=True):
    decisions: int
    loss_per_decision: Worth
    loss: Worth
    grades: dict[Grade, int]
    draws: int
    luck: Worth


class TurningPoint(Struct, frozen=True):
    """A rally that moved South's chance of the game the most, and the step that did most of it."""

    rally: int
    before: float
    after: float
    step: int


class Account(Struct, frozen=True):
    """South's chance of the game: `start`, `luck`, `skill` and `remainder` add up to `result`."""

    start: float
    luck: float
    skill: float
    remainder: float  # what the evaluator did not foresee
    result: float  # the chance after the last step, if the game is not over


class Review(Struct, frozen=True):
    steps: list[ReviewedStep]
    seats: dict[str, SeatReview]
    turning_points: list[TurningPoint]
    figures: Figures

    def luck_of(self, side: str) -> float:
        """Gives how much of the game the side gained by luck, less what the other side did."""
        return sum(s.luck.game * (1 if seat[0] == side else -1) for seat, s in self.seats.items())

    def skill_of(self, side: str) -> float:
        """Gives how much more of the game the other side's decisions lost than this side's."""
        return sum(s.loss.game * (-1 if seat[0] == side else 1) for seat, s in self.seats.items())

    def account(self) -> Account:
        """Tells how South's chance of the game came from the first step to the last."""
        start, result = self.steps[0].south.game, self.steps[-1].south.game
        luck, skill = self.luck_of("S"), self.skill_of("S")
        return Account(start, luck, skill, result - start - luck - skill, result)


class _Job(NamedTuple):
    game: Game[Any]
    states: list[State]
    taps: list[str]  # what came after each, or nothing after the last


class _Look(NamedTuple):
    """What the evaluator makes of a state, and of the tap that came after it."""

    south: Chances
    decision: Decision | None
    after_best: Chances | None  # South's chances, if there are secrets that the seat did not know


def _look_at(job: _Job) -> list[_Look]:
    game, looks = job.game, []
    for state, tap in zip(job.states, job.taps, strict=True):
        decision = judge(game, state, tap) if tap else None
        after_best = None
        if decision and game.has_secrets:
            after_best = chances_after_step(game, game.apply(state, decision.best), _SOUTH)
        looks.append(_Look(game.strategy().chances(state), decision, after_best))
    return looks


def review(
    game: Game[Any], line: Step, executor: Executor, *, progress: Progress = no_progress
) -> Review:
    """`review(record.setup.game, record.line, executor)`. The line must hide nothing."""
    steps = line.since(0)
    states, taps = [step.state for step in steps], [step.tap or "" for step in steps[1:]]
    groups = batches(len(steps), _BATCH)
    jobs = (_Job(game, states[g.start : g.stop], [*taps, ""][g.start : g.stop]) for g in groups)
    done = in_order(executor, _look_at, jobs, part_of(progress, 0, 0.6), len(groups))
    looks = [look for batch in done for look in batch]
    judged = {number: look.decision for number, look in enumerate(looks, 1) if look.decision}
    rest = part_of(progress, 0.6, 0.4)
    decisions = checked_and_explained(game, states, taps, judged, executor, rest)
    reviewed = _with_hindsight(game, steps, list(_reviewed(game, steps, looks, decisions)))
    seats = {seat: _seat_review(seat, reviewed) for seat in game.seats(line.state)}
    return Review(reviewed, seats, _turning_points(reviewed), figures_of(game, line))


def _reviewed(
    game: Game[Any], steps: list[Step], looks: list[_Look], decisions: dict[int, Decision]
) -> Iterator[ReviewedStep]:
    yield ReviewedStep(0, 1, None, None, Worth(*looks[0].south))
    rally = 1
    for step, before, (after, _, _) in zip(steps[1:], looks, looks[1:], strict=False):
        if step.state.rally:
            after = Chances(rally_share(step.state, _SOUTH), after.game)
        decision, luck, hidden_luck = decisions.get(step.number), None, None
        if step.by == CHANCE and step.previous:
            luck = _luck(game.draw(step.previous.state).seat, before.south, after)
        elif step.by and decision and before.after_best and decision.best != step.tap:
            # The seat could expect to lose this much. The rest was not its doing.
            expected = _plus(before.after_best, side_of(step.by), decision.loss, -1)
            hidden_luck = _luck(step.by, expected, after)
        yield ReviewedStep(
            step.number, rally, step.by, step.tap, Worth(*after), decision, luck, hidden_luck
        )
        rally += bool(step.state.rally)


def _luck(seat: str, before: Chances, after: Chances) -> Luck:
    gains = zip(after.of(side_of(seat)), before.of(side_of(seat)), strict=True)
    return Luck(seat, Worth(*(new - old for new, old in gains)))


def _plus(south: Chances, side: str, change: Worth, times: int = 1) -> Chances:
    """Gives South's chances after a change to those of either side."""
    sign = times if side == _SOUTH else -times
    return Chances(south.rally + sign * change.rally, south.game + sign * change.game)


def _with_hindsight(
    game: Game[Any], steps: list[Step], reviewed: list[ReviewedStep]
) -> list[ReviewedStep]:
    """Makes the chance before each tap the one after it, plus what the tap lost.

    The evaluator sees further after some taps than before them. What it finds then was true all
    along, so it is carried back to the last draw, and no tap raises its own side's chance.
    """
    found = list(reviewed)
    for number in range(len(found) - 1, 0, -1):
        earlier, step = found[number - 1], found[number]
        if step.by is None or step.by == CHANCE:
            continue
        side, south = side_of(step.by), Chances(step.south.rally, step.south.game)
        if step.decision:
            south = _plus(south, side, step.decision.loss)
        if step.hidden_luck:
            south = _plus(south, side, step.hidden_luck.gain, -1)
        rally, chance = bounded(south)
        own = Chances(earlier.south.rally, earlier.south.game).of(side)
        is_won = is_certain(game, own) and own.rally == 1
        if steps[number - 1].state.rally or is_won:
            rally = earlier.south.rally  # That is a result, and no estimate.
        found[number - 1] = replace(earlier, south=Worth(rally, chance))
    return found


def _total(parts: Sequence[Worth], divisor: int = 1) -> Worth:
    return Worth(sum(p.rally for p in parts) / divisor, sum(p.game for p in parts) / divisor)


def _seat_review(seat: str, steps: list[ReviewedStep]) -> SeatReview:
    decisions = [step.decision for step in steps if step.decision and step.by == seat]
    gains = [step.luck.gain for step in steps if step.luck and step.luck.seat == seat]
    hidden = [step.hidden_luck.gain for step in steps if step.hidden_luck and step.by == seat]
    losses, grades = [each.loss for each in decisions], Counter(each.grade for each in decisions)
    return SeatReview(
        decisions=len(decisions),
        loss_per_decision=_total(losses, len(losses) or 1),
        loss=_total(losses),
        grades={grade: grades[grade] for grade in reversed(GRADES)},
        draws=len(gains),
        luck=_total([*gains, *hidden]),
    )


def _turning_points(steps: list[ReviewedStep]) -> list[TurningPoint]:
    rallies: dict[int, list[int]] = {}
    for step in steps[1:]:
        rallies.setdefault(step.rally, []).append(step.step)
    chance = [step.south.game for step in steps]
    points = []
    for rally, numbers in rallies.items():
        before, after = chance[numbers[0] - 1], chance[numbers[-1]]
        swings = {n: (chance[n] - chance[n - 1]) * (after - before) for n in numbers}
        points.append(TurningPoint(rally, before, after, max(swings, key=swings.__getitem__)))
    points.sort(key=lambda point: abs(point.after - point.before), reverse=True)
    return sorted(points[:_TURNING_POINTS], key=lambda point: point.rally)
