"""A whole line judged by look-ahead: what each decision lost, and what each draw gave."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from rallylog_engine import CHANCE, Chances, Game, State, Step
from rallylog_engine.toolkit import SIDES, side_of
from rallylog_replay.analysis.counting import rally_share
from rallylog_replay.analysis.explaining import Explanation
from rallylog_replay.analysis.figures import Figures, figures_of
from rallylog_replay.analysis.jobs import Progress, batches, in_order, no_progress

Grade = Literal["inaccuracy", "mistake", "blunder"]

# By the chance of the rally that was lost, so that a grade means the same at any score.
GRADES: dict[Grade, float] = {"blunder": 0.20, "mistake": 0.10, "inaccuracy": 0.05}
REVIEW_VERSION = 2  # It goes up when the same line and evaluator would get another review.
_TURNING_POINTS = 3
_BATCH = 40


class Worth(Struct, frozen=True):
    """A chance, or a change in one, to win the rally and the game."""

    rally: float
    game: float


class Decision(Struct, frozen=True):
    """A tap that was not forced, judged on what its seat knew.

    `method` says where the loss comes from, and a graded decision has a `why`.
    """

    best: str
    loss: Worth
    grade: Grade | None
    choices: int
    close: bool = False  # The tap is not the best, but cannot be told from it.
    method: Literal["exact", "rollouts", "evaluator"] = "evaluator"
    why: Explanation | None = None


class Luck(Struct, frozen=True):
    """What a draw gave to the seat that it was drawn for."""

    seat: str
    gain: Worth


class ReviewedStep(Struct, frozen=True):
    """`south` is South's chance after the step."""

    step: int
    rally: int
    by: str | None
    tap: str | None
    south: Worth
    decision: Decision | None = None
    luck: Luck | None = None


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
    taps: list[str | None]  # what came after each


def judge(game: Game[Any], state: State, tap: str) -> Decision | None:
    """Compares a tap with the best one. It gives None for a forced tap and for a draw."""
    seat = state.next or CHANCE
    if len(game.legal(state)) < 2:
        return None
    options = game.strategy().options(game.seen_by(state, (seat,)))
    worth = {each: chances.of(side_of(seat)) for each, chances in options.items()}
    best = max(worth, key=lambda each: (worth[each].game, worth[each].rally, each == tap))
    rally, lost_game = (max(0.0, a - b) for a, b in zip(worth[best], worth[tap], strict=True))
    grade = next((grade for grade, least in GRADES.items() if rally >= least), None)
    return Decision(best, Worth(rally, lost_game), grade, len(options))


def _look_at(job: _Job) -> list[tuple[Chances, Decision | None]]:
    game, chances = job.game, job.game.strategy().chances
    return [
        (chances(state), judge(game, state, tap) if tap else None)
        for state, tap in zip(job.states, job.taps, strict=True)
    ]


def review(
    game: Game[Any], line: Step, executor: Executor, *, progress: Progress = no_progress
) -> Review:
    """`review(record.setup.game, record.line, executor)`. The line must hide nothing."""
    steps = line.since(0)
    taps = [*(step.tap for step in steps[1:]), None]
    jobs = [
        _Job(game, [steps[n].state for n in numbers], [taps[n] for n in numbers])
        for numbers in batches(len(steps), _BATCH)
    ]
    looks = [look for batch in in_order(executor, _look_at, jobs, progress) for look in batch]
    reviewed = list(_reviewed(game, steps, looks))
    seats = {seat: _seat_review(seat, reviewed) for seat in game.seats(line.state)}
    return Review(reviewed, seats, _turning_points(reviewed), figures_of(game, line))


def _reviewed(
    game: Game[Any], steps: list[Step], looks: list[tuple[Chances, Decision | None]]
) -> Iterator[ReviewedStep]:
    yield ReviewedStep(0, 1, None, None, Worth(*looks[0][0]))
    rally = 1
    for step, (before, decision), (after, _) in zip(steps[1:], looks, looks[1:], strict=False):
        if step.state.rally:
            after = Chances(rally_share(step.state, SIDES[0]), after.game)
        luck = None
        if step.by == CHANCE and step.previous:
            seat = game.draw(step.previous.state).seat
            gains = zip(after.of(side_of(seat)), before.of(side_of(seat)), strict=True)
            luck = Luck(seat, Worth(*(new - old for new, old in gains)))
        yield ReviewedStep(step.number, rally, step.by, step.tap, Worth(*after), decision, luck)
        rally += bool(step.state.rally)


def _total(parts: Sequence[Worth], divisor: int = 1) -> Worth:
    return Worth(sum(p.rally for p in parts) / divisor, sum(p.game for p in parts) / divisor)


def _seat_review(seat: str, steps: list[ReviewedStep]) -> SeatReview:
    decisions = [step.decision for step in steps if step.decision and step.by == seat]
    gains = [step.luck.gain for step in steps if step.luck and step.luck.seat == seat]
    losses, grades = [each.loss for each in decisions], Counter(each.grade for each in decisions)
    return SeatReview(
        decisions=len(decisions),
        loss_per_decision=_total(losses, len(losses) or 1),
        loss=_total(losses),
        grades={grade: grades[grade] for grade in reversed(GRADES)},
        draws=len(gains),
        luck=_total(gains),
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
