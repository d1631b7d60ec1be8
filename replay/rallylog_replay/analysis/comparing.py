"""A what-if's answer, made from whatever is known so far."""

from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rallylog_engine import Chances
from rallylog_present.toolkit import verdict_text
from rallylog_replay.analysis.explaining import Explanation
from rallylog_replay.analysis.intervals import (
    Estimate,
    exactly,
    mean_with_surprise,
    moved_to,
    within,
)
from rallylog_replay.analysis.plans import Plan, plan_text
from rallylog_replay.analysis.rollouts import POLICY, SURPRISE, is_clear, lead_of, means
from rallylog_replay.analysis.seeing import SeenDecision
from rallylog_replay.analysis.valuing import EVALUATOR_GAP, bounded, game_first, moved

Method = Literal["exact", "rollouts", "evaluator"]

# How far rollouts may end from the evaluator's figure, as a share of the rally.
EVALUATOR_MARGIN = 0.25


class Option(Struct, frozen=True):
    """Chances are those of the side to tap. `method` says where each `p` comes from."""

    tap: str
    rally: Estimate
    game: Estimate
    method: Method
    rollouts: int  # behind the intervals
    then: tuple[str, ...]
    color: str | None
    played: bool
    asked: bool
    close: bool = False  # it cannot be told from the best
    hinted: bool = False  # It is the evaluator's best tap, which a hint gives.


class Comparison(Struct, frozen=True):
    seat: str
    options: list[Option]  # best first
    finished: bool
    policy: str  # who plays the rollouts, in words
    why: Explanation | None = None  # the best tap, against the tap played if that is worse
    verdict: str = ""  # which tap is best and which cannot be told from it, in words


@dataclass
class Findings:
    """What a what-if has learned of its plans. `valued` has all of them, best first."""

    decision: SeenDecision
    valued: dict[Plan, Chances]
    played: Plan | None
    asked: list[Plan]
    then: dict[Plan, tuple[str, ...]] = field(default_factory=dict)
    exact: dict[Plan, Chances] = field(default_factory=dict)
    rolled: dict[Plan, list[Chances]] = field(default_factory=dict)
    chosen: Plan | None = None  # the winner of the heats

    def ranked(self) -> dict[Plan, Option]:
        hinted, stake = next(iter(self.valued)), self._stake()
        colors = {aim.tap: aim.color for aim in self.decision.game.aims(self.decision.state)}
        options = {
            plan: Option(
                plan_text(plan),
                *self._figures(plan, stake),
                rollouts=len(self.rolled.get(plan, ())),
                then=self.then.get(plan, ()),
                color=colors.get(plan[0]),
                played=plan == self.played,
                asked=plan in self.asked,
                hinted=plan == hinted,
            )
            for plan in self.valued
        }
        self._level_with_the_chosen(options)

        def merit(plan: Plan) -> tuple[float | bool, ...]:
            option = options[plan]
            # The last three count where the figures are equal, as they are after levelling.
            marks = option.method == "exact", plan == self.chosen, option.method == "rollouts"
            return option.game.p, option.rally.p, *marks

        order = sorted(options, key=merit, reverse=True)
        best = order[0]
        return {
            plan: replace(options[plan], close=plan != best and self._is_close(plan, best, options))
            for plan in order
        }

    def _stake(self) -> float:
        """Gives how much of the game a whole rally is worth, as far as the figures show."""
        known = [*self.valued.values(), *(r for each in self.rolled.values() for r in each)]
        worst, best = min(known), max(known)
        span = best.rally - worst.rally
        return min(abs(best.game - worst.game) / span, 1.0) if span > 1e-6 else 1.0

    def _figures(self, plan: Plan, stake: float) -> tuple[Estimate, Estimate, Method]:
        if exact := self.exact.get(plan):
            return exactly(exact.rally), exactly(exact.game), "exact"
        if results := self.rolled.get(plan):
            rally = mean_with_surprise([each.rally for each in results], SURPRISE)
            game = mean_with_surprise([each.game for each in results], SURPRISE * stake)
            return within(rally, 0, 1), within(game, 0, 1), "rollouts"
        margins = EVALUATOR_MARGIN, EVALUATOR_MARGIN * stake
        rally, game = (
            within(Estimate(p, p - margin, p + margin), 0, 1)
            for p, margin in zip(self._by_evaluator(plan), margins, strict=True)
        )
        return rally, game, "evaluator"

    def _by_evaluator(self, plan: Plan) -> Chances:
        """Gives the evaluator's figure, corrected by its mean error on the taps rolled out.

        It never passes the best of those, since the evaluator itself put it behind them.
        """
        if not self.rolled:
            return self.valued[plan]
        found = [means(results) for results in self.rolled.values()]
        valued = means([self.valued[each] for each in self.rolled])
        corrected = moved(self.valued[plan], valued, means(found))
        most = means(self.rolled[self.chosen]) if self.chosen in self.rolled else max(found)
        return min(corrected, bounded(most), key=game_first)

    def _level_with_the_chosen(self, options: dict[Plan, Option]) -> None:
        """Picking the best by the fresh rollouts too would flatter its figures.

        So the winner of the heats stays first unless they clearly refute it, and it shares one
        figure with those that came out ahead of it by no more than chance.
        """
        if (chosen := self.chosen) not in self.rolled or chosen is None:
            return
        ahead = [plan for plan in self.rolled if options[plan].game.p > options[chosen].game.p]
        leads = [lead_of(self.rolled[plan], self.rolled[chosen]) for plan in ahead]
        if not ahead or any(lead.low > 0 for lead in leads):
            return
        level = [chosen, *ahead]
        shared = means([result for plan in level for result in self.rolled[plan]])
        rally, game = bounded(shared)
        for plan in level:
            old = options[plan]
            options[plan] = replace(
                old, rally=moved_to(old.rally, rally), game=moved_to(old.game, game)
            )

    def _is_close(self, plan: Plan, best: Plan, options: dict[Plan, Option]) -> bool:
        first, option = options[best], options[plan]
        gap = first.rally.p - option.rally.p
        if "evaluator" in (first.method, option.method):
            return gap < EVALUATOR_GAP
        if first.method == option.method == "exact":
            return gap <= 0
        if first.method == option.method:
            return not is_clear(lead_of(self.rolled[best], self.rolled[plan]))
        low, high = first.rally.low - option.rally.high, first.rally.high - option.rally.low
        return not is_clear(Estimate(gap, low, high))


def comparison_of(
    seat: str, options: list[Option], why: Explanation | None, finished: bool
) -> Comparison:
    best, *others = options
    behind = {
        option.tap: (best.rally.p - option.rally.p, best.game.p - option.game.p)
        for option in others
        if (option.played or option.asked or option.hinted) and not option.close
    }
    close = [option.tap for option in others if option.close]
    hinted = next(option.tap for option in options if option.hinted)
    verdict = verdict_text(best.tap, close, behind, hinted, is_forced=not others)
    return Comparison(seat, options, finished, POLICY, why, verdict)
