"""What a decision lost: first by the evaluator, and for the costliest by rollouts."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from rallylog_engine import Chances, Game, State
from rallylog_replay.analysis.comparing import Method
from rallylog_replay.analysis.counting import counted_chances
from rallylog_replay.analysis.explaining import Explanation, explained
from rallylog_replay.analysis.jobs import Progress, in_order, no_progress, part_of
from rallylog_replay.analysis.rollouts import Trials, is_clear, lead_of, means
from rallylog_replay.analysis.seeing import SeenDecision
from rallylog_replay.analysis.valuing import EVALUATOR_GAP, Worth, best_and_played, bounded
from rallylog_replay.analysis.whatif import usual_rollouts

Grade = Literal["inaccuracy", "mistake", "blunder"]

# By the chance of the rally that was lost, so that a grade means the same at any score.
GRADES: dict[Grade, float] = {"blunder": 0.20, "mistake": 0.10, "inaccuracy": EVALUATOR_GAP}
_CHECKED, _MOST_CHECKS = 3, 8
_SHARE_OF_A_WHAT_IF = 1 / 4  # of its rollouts, that a check plays


class Decision(Struct, frozen=True):
    """A tap that was not forced, judged on what its seat knew.

    `method` says where the loss comes from, and a graded decision has a `why`.
    """

    best: str
    loss: Worth
    grade: Grade | None
    choices: int
    close: bool = False  # The tap is not the best, but cannot be told from it.
    method: Method = "evaluator"
    why: Explanation | None = None


def judge(game: Game[Any], state: State, tap: str) -> Decision | None:
    """Compares a tap with the evaluator's best. It gives None for a forced tap and for a draw."""
    if (choices := len(game.legal(state))) < 2:
        return None
    best, better, played = best_and_played(game, state, tap)
    if played == better:
        return Decision(tap, Worth(0.0, 0.0), None, choices)
    return _graded(best, better, played, choices, "evaluator")


def _graded(
    best: str, better: Chances, played: Chances, choices: int, method: Method, is_sure: bool = True
) -> Decision:
    loss = Worth(*(max(0.0, a - b) for a, b in zip(better, played, strict=True)))
    grades = (grade for grade, least in GRADES.items() if is_sure and loss.rally >= least)
    grade = next(grades, None)
    close = grade is None if method == "evaluator" else not (is_sure and loss.rally)
    return Decision(best, loss, grade, choices, close, method)


def cost_of(decision: Decision) -> tuple[float, float]:
    """Orders decisions: the chance of the game counts first, and then that of the rally."""
    return decision.loss.game, decision.loss.rally


def checked_and_explained(
    game: Game[Any],
    states: Sequence[State],
    taps: Sequence[str],
    decisions: Mapping[int, Decision],
    executor: Executor,
    progress: Progress = no_progress,
) -> dict[int, Decision]:
    """Checks the costliest decisions, and explains all that are graded then.

    `taps[n]` leads from `states[n]` to the next state, and is step n + 1 among the `decisions`.
    """

    def seen_at(step: int) -> tuple[SeenDecision, str]:
        return SeenDecision.after(game, states[:step], taps[: step - 1]), taps[step - 1]

    found = dict(decisions)
    for done in range(_MOST_CHECKS):
        graded = [step for step, decision in found.items() if decision.grade]
        graded.sort(key=lambda step: cost_of(found[step]), reverse=True)
        # A check may find a decision cheaper, so that another joins the costliest.
        if not (steps := [s for s in graded[:_CHECKED] if found[s].method == "evaluator"]):
            break
        found[steps[0]] = _checked(found[steps[0]], *seen_at(steps[0]), executor)
        progress(0.5 * (done + 1) / _MOST_CHECKS)
    graded = [step for step, decision in found.items() if decision.grade]
    jobs = ((*seen_at(step), found[step].best) for step in graded)
    whys = in_order(executor, _explain, jobs, part_of(progress, 0.5, 0.5), len(graded))
    for why, step in zip(whys, graded, strict=True):
        found[step] = replace(found[step], why=why)
    return found


def _checked(judged: Decision, seen: SeenDecision, tap: str, executor: Executor) -> Decision:
    """Counts or rolls out both taps, on the first of the rollouts that a what-if would play."""
    plans = [(judged.best,), (tap,)]
    counts = list(in_order(executor, _count, [(seen, plan) for plan in plans]))
    if counts[0] and counts[1]:
        return _graded(judged.best, counts[0], counts[1], judged.choices, "exact")
    total, trials = int(usual_rollouts(seen) * _SHARE_OF_A_WHAT_IF), Trials(seen, "fresh", {})
    pairs = list(zip(plans, counts, strict=True))
    trials.roll(executor, {plan: total for plan, exact in pairs if not exact})
    better, played = ([exact] * total if exact else trials.of(plan) for plan, exact in pairs)
    is_sure = is_clear(lead_of(better, played))
    figures = bounded(means(better)), bounded(means(played))
    return _graded(judged.best, *figures, judged.choices, "rollouts", is_sure)


def _count(job: tuple[SeenDecision, tuple[str, ...]]) -> Chances | None:
    seen, plan = job
    return counted_chances(seen.game, seen.guess("count"), plan)


def _explain(job: tuple[SeenDecision, str, str]) -> Explanation:
    seen, played, best = job
    return explained(seen, (best,), (played,))
