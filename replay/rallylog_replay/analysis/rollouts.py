"""Playing a rally out from a decision, with only what the seat knew.

How a rollout's luck is taken out: before each draw the evaluator's figure is the mean of its
figures after all the draw's outcomes. So the change that a draw makes to it averages exactly 0,
however wrong the evaluator is. Subtracting those changes from the result leaves its mean as it
was, and removes most of its spread.
"""

from collections.abc import Mapping
from concurrent.futures import Executor
from statistics import fmean
from typing import NamedTuple

from rallylog_engine import CHANCE, Chances, Seed, State
from rallylog_engine.toolkit import side_of
from rallylog_replay.analysis.intervals import Estimate, mean_with_surprise
from rallylog_replay.analysis.jobs import Progress, batches, in_order, no_progress
from rallylog_replay.analysis.plans import Plan
from rallylog_replay.analysis.seeing import SeenDecision
from rallylog_replay.analysis.valuing import (
    best_tap,
    chances_after_step,
    quick_tap,
    rest_of_turn,
)

_MOST_SHOTS = 4
POLICY = (
    "the best taps up to the side's own shot, then `quick` for both sides; "
    f"the evaluator judges a pickleball rally that is still going {_MOST_SHOTS} shots later"
)
SURPRISE = 0.35  # of the rally, as when a bot overlooks a win
# Rollouts tell two taps apart only by this share of a rally. Less may be a quirk of the bots.
_ROLLOUT_GAP = 0.02
_BATCH, _BATCH_WITH_SECRETS = 12, 120  # Dice tennis is played out ten times as fast.


class Rollout(NamedTuple):
    result: Chances
    luck: Chances

    def without_luck(self) -> Chances:
        return Chances(self.result.rally - self.luck.rally, self.result.game - self.luck.game)


class _Player:
    """Plays rollouts that begin with the same taps, for as long as those are legal."""

    def __init__(self, decision: SeenDecision, opening: Plan) -> None:
        self._decision = decision
        self._opening = opening
        self._taps: dict[tuple[str, ...], str] = {}  # by the steps since the decision

    def roll_out(self, name: str) -> Rollout:
        """A name has the same luck and the same hidden dice, whatever the opening."""
        decision, game, side = self._decision, self._decision.game, self._decision.side
        draws = Seed(f"{decision.seed}/luck/{name}", "")
        state = game.apply(decision.guess(name), self._opening[0])
        waiting, steps = list(self._opening[1:]), [self._opening[0]]
        first_shot = 0 if decision.state.rally else game.shots(decision.state)
        is_own_turn, luck = True, Chances(0.0, 0.0)
        while not state.rally:
            shots = game.shots(state) - first_shot
            if state.next == CHANCE:
                draw, before = game.draw(state), chances_after_step(game, state, side)
                step = draws.outcome(draw)
                state = game.apply(state, step)
                after = chances_after_step(game, state, side)
                luck = Chances(*(x + a - b for x, a, b in zip(luck, after, before, strict=True)))
                is_own_turn &= draw.count == 1  # There are too many rolls to search after each.
            else:
                is_own_turn &= shots == 0 and side_of(state.next or "") == side
                if waiting and waiting[0] in game.legal(state):
                    step = waiting.pop(0)
                elif shots >= _MOST_SHOTS and game.aims(state):
                    break
                else:
                    waiting = []
                    step = self._tap(state, tuple(steps), is_own_turn)
                state = game.apply(state, step)
            steps.append(step)
        return Rollout(chances_after_step(game, state, side), luck)

    def _tap(self, state: State, steps: tuple[str, ...], is_own_turn: bool) -> str:
        game = self._decision.game
        if game.has_secrets and not is_own_turn:
            return quick_tap(game, state)  # The same steps can come with other hidden dice.
        if steps not in self._taps:
            self._taps[steps] = best_tap(game, state) if is_own_turn else quick_tap(game, state)
        return self._taps[steps]


def opening_of(job: tuple[SeenDecision, Plan]) -> Plan:
    """Gives the taps that all of a plan's rollouts share, so that they are searched only once."""
    decision, plan = job
    if decision.game.has_secrets:
        return plan
    taps, _ = rest_of_turn(decision.game, decision.state, plan)
    return max(plan, tuple(taps), key=len)


def roll_out(job: tuple[SeenDecision, Plan, str, range]) -> list[Rollout]:
    decision, opening, stage, numbers = job
    player = _Player(decision, opening)
    return [player.roll_out(f"{stage}/{number}") for number in numbers]


class Trials:
    """The rollouts of one stage, without their luck. Every plan's nth has the same draws."""

    def __init__(self, decision: SeenDecision, stage: str, openings: dict[Plan, Plan]) -> None:
        self._decision, self._stage, self._openings = decision, stage, openings
        self._results: dict[Plan, list[Chances]] = {}

    def of(self, plan: Plan) -> list[Chances]:
        return self._results.get(plan, [])

    def roll(
        self, executor: Executor, totals: Mapping[Plan, int], progress: Progress = no_progress
    ) -> None:
        """Adds rollouts until each plan has its total."""
        new = [plan for plan in totals if plan not in self._openings]
        found = in_order(executor, opening_of, [(self._decision, plan) for plan in new])
        self._openings.update(zip(new, found, strict=True))
        size = _BATCH_WITH_SECRETS if self._decision.game.has_secrets else _BATCH
        work = [
            (plan, numbers)
            for plan, total in totals.items()
            for numbers in batches(total - len(self.of(plan)), size, start=len(self.of(plan)))
        ]
        work.sort(key=lambda each: each[1].start)  # so that an interruption finds all taps alike
        jobs = ((self._decision, self._openings[p], self._stage, numbers) for p, numbers in work)
        done = in_order(executor, roll_out, jobs, progress, len(work))
        for batch, (plan, _) in zip(done, work, strict=True):
            self._results.setdefault(plan, []).extend(each.without_luck() for each in batch)


def means(results: list[Chances]) -> Chances:
    return Chances(fmean(each.rally for each in results), fmean(each.game for each in results))


def lead_of(results: list[Chances], others: list[Chances]) -> Estimate:
    """Gives how much more of the rally `results` win, subtracting rollouts of the same luck."""
    gaps = [one.rally - other.rally for one, other in zip(results, others, strict=False)]
    return mean_with_surprise(gaps, SURPRISE)


def is_clear(lead: Estimate) -> bool:
    return lead.low > 0 and lead.p >= _ROLLOUT_GAP
