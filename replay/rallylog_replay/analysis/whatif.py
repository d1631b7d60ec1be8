"""What each open tap was worth. `docs/analysis.md` explains the stages."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from statistics import fmean
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from rallylog_engine import CHANCE, Chances, Game, Reason, Refusal, State
from rallylog_replay.analysis.explaining import Explanation
from rallylog_replay.analysis.intervals import (
    Estimate,
    exactly,
    mean_between,
    mean_of,
    moved_to,
    share_of,
)
from rallylog_replay.analysis.jobs import Progress, batches, in_order, no_progress
from rallylog_replay.analysis.plans import Plan, plan_text, read_plan
from rallylog_replay.analysis.rollouts import POLICY, Choice, FirstLook, first_look, roll_out

_ROLLOUTS_BY_SEATS = {2: 400, 4: 160}  # A doubles shot takes three times the work.

_SHORTLIST = 8
# Each heat: the most taps in it, and their rollouts as a share of a finalist's.
_HEATS = ((_SHORTLIST, 1 / 8), (5, 1 / 8), (3, 1 / 4))
_BATCH = 40
_ANYTHING = Estimate(0.5, 0.0, 1.0)


class Option(Struct, frozen=True):
    """Chances are those of the side to tap. `method` says where each `p` comes from."""

    tap: str
    rally: Estimate
    game: Estimate
    method: Literal["exact", "rollouts", "evaluator"]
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


class WhatIf:
    """`WhatIf(game, states).run(executor)`, where the last of the line's states is a decision.

    `taps[n]` is the step from `states[n]` to the next state. In dice tennis they are a clue to the
    other side's dice. If `run` is interrupted, `comparison()` gives what is known so far.
    """

    def __init__(
        self,
        game: Game[Any],
        states: Sequence[State],
        *,
        taps: Sequence[str] = (),
        played: str | None = None,
        asked: Sequence[str] = (),
        rollouts: int | None = None,
        seed: str = "0",
    ) -> None:
        if not states or (rollouts is not None and rollouts < 1):
            raise Refusal(Reason.BAD_REQUEST, "A what-if needs a state, and at least 1 rollout.")
        state = states[-1]
        if state.next in (None, CHANCE):
            raise Refusal(Reason.NO_STEP, f"Nobody has a choice here. {game.wanted(state)}")
        began = max((n for n, each in enumerate(states) if each.rally), default=0)
        seen = tuple(game.seen_by(each, (state.next or "",)) for each in states[began:])
        self._choice = choice = Choice(game, seen, seed)
        self._rollouts = rollouts or _ROLLOUTS_BY_SEATS[len(game.seats(state))]
        self._played = (played,) if played else None
        self._asked = [read_plan(game, choice.guess("asked"), text) for text in asked]
        self._plans = list(dict.fromkeys([*((tap,) for tap in game.legal(seen[-1])), *self._asked]))
        self._valued = {t: c.of(choice.side) for t, c in game.strategy().options(seen[-1]).items()}
        self._looks: dict[Plan, FirstLook] = {}
        self._shortlist: list[Plan] = []
        self._chosen: Plan | None = None
        self._heats: dict[Plan, list[Chances]] = {plan: [] for plan in self._plans}
        self._fresh: dict[Plan, list[Chances]] = {plan: [] for plan in self._plans}
        self._finished = False

    def run(self, executor: Executor, *, progress: Progress = no_progress) -> Comparison:
        *_, last = self.sharpen(executor, progress=progress)
        return last

    def sharpen(
        self, executor: Executor, *, progress: Progress = no_progress
    ) -> Iterator[Comparison]:
        """Yields ever sharper answers, of which the last is `finished`.

        No job is left with the executor between two answers, so a caller may stop at any of them.
        """
        yield self.comparison()

        def stage(start: float, end: float) -> Progress:
            return lambda share: progress(start + share * (end - start))

        groups = [[self._plans[n] for n in numbers] for numbers in batches(len(self._plans), 8)]
        looks = in_order(executor, first_look, [(self._choice, g) for g in groups], stage(0, 0.1))
        for found, group in zip(looks, groups, strict=True):
            self._looks.update(zip(group, found, strict=True))

        uncounted = [plan for plan in self._plans if not self._looks[plan].exact]
        uncounted.sort(key=lambda plan: _game_first(self._valued[plan[0]]), reverse=True)
        named = [plan for plan in uncounted if plan == self._played or plan in self._asked]
        self._shortlist = close = list(dict.fromkeys([*uncounted[:_SHORTLIST], *named]))
        for heat, (most, share) in enumerate(_HEATS):
            if heat > 0:  # The first heat also has room for the taps played or asked for.
                close = close[:most]
            if len(close) > 1:
                counts = dict.fromkeys(close, max(4, int(self._rollouts * share)))
                self._roll(executor, "heats", counts, stage(0.1 + heat / 10, 0.2 + heat / 10))
                close = self._still_close(close)
                yield self.comparison()
        self._chosen = close[0] if close else None

        others = len(uncounted) - len(self._shortlist)
        counts = dict.fromkeys(uncounted, max(1, self._rollouts // max(4, others)))
        counts |= dict.fromkeys(self._shortlist, max(1, self._rollouts // 4))
        counts |= dict.fromkeys([*close, *named], self._rollouts)
        self._roll(executor, "fresh", counts, stage(0.4, 1))
        self._finished = True
        yield self.comparison()

    def _roll(
        self, executor: Executor, stage: str, counts: dict[Plan, int], progress: Progress
    ) -> None:
        results = self._fresh if stage == "fresh" else self._heats
        jobs = [
            (self._choice, plan, stage, numbers)
            for plan, count in counts.items()
            for numbers in batches(count, _BATCH, start=len(results[plan]))
        ]
        jobs.sort(key=lambda job: job[3].start)  # so that an interruption finds all taps alike
        for batch, job in zip(in_order(executor, roll_out, jobs, progress), jobs, strict=True):
            results[job[1]] += batch

    def _still_close(self, plans: list[Plan]) -> list[Plan]:
        """Gives the leader of the heats, and then the plans that are not clearly behind it."""
        heats = self._heats
        plans = sorted(plans, key=lambda plan: _game_first(_means(heats[plan])), reverse=True)
        return [plan for plan in plans if not _is_ahead(heats[plans[0]], heats[plan])]

    def comparison(self) -> Comparison:
        state = self._choice.seen[-1]
        colors = {aim.tap: aim.color for aim in self._choice.game.aims(state)}
        results = [result for plan in self._plans for result in self._results(plan)]
        worst = min((r.game for r in results if r.rally == 0), default=0.0)
        best = max((r.game for r in results if r.rally == 1), default=1.0)
        options = {plan: self._option(plan, colors, worst, best) for plan in self._plans}
        self._put_the_chosen_first(options)
        # Where all else is equal, as it is once the game is as good as decided.
        order = sorted(
            options,
            key=lambda plan: (
                options[plan].game.p,
                options[plan].rally.p,
                options[plan].method == "exact",
                plan == self._chosen,
            ),
            reverse=True,
        )
        ranked = [
            replace(options[plan], close=self._is_close(plan, order[0], options)) for plan in order
        ]
        return Comparison(self._choice.seat, ranked, self._finished, POLICY)

    def _results(self, plan: Plan) -> list[Chances]:
        return (
            self._fresh[plan]
            if self._finished
            else max(self._fresh[plan], self._heats[plan], key=len)
        )

    def _option(self, plan: Plan, colors: dict[str, str], worst: float, best: float) -> Option:
        exact, then = self._looks.get(plan, FirstLook(None, ()))
        results, rally, game = self._results(plan), _ANYTHING, _ANYTHING
        method: Literal["exact", "rollouts", "evaluator"] = "rollouts"
        if results:
            rally = share_of(sum(result.rally for result in results), len(results))
            game = mean_between([result.game for result in results], worst, best)
        if exact:
            method, rally, game = "exact", *map(exactly, exact)
        elif not results or plan not in self._shortlist:
            guess = self._by_evaluator(plan)
            method, rally, game = (
                "evaluator",
                moved_to(rally, guess.rally),
                moved_to(game, guess.game),
            )
        marks = colors.get(plan[0]), plan == self._played, plan in self._asked
        return Option(plan_text(plan), rally, game, method, len(results), then, *marks)

    def _by_evaluator(self, plan: Plan) -> Chances:
        """Gives the evaluator's figure, corrected by its mean error on the shortlist."""
        known = [each for each in self._shortlist[:_SHORTLIST] if self._results(each)]
        value = self._valued[plan[0]]
        if not known:
            return value
        rolled = _means([_means(self._results(each)) for each in known])
        valued = _means([self._valued[each[0]] for each in known])
        return Chances(
            *(min(max(v + r - e, 0), 1) for v, r, e in zip(value, rolled, valued, strict=True))
        )

    def _put_the_chosen_first(self, options: dict[Plan, Option]) -> None:
        """Picking the best by the fresh rollouts too would flatter its figures.

        So the winner of the heats stays first unless they clearly refute it, and it shares one
        figure with those that came out ahead of it by no more than chance.
        """
        if not (self._finished and (chosen := self._chosen)):
            return
        ahead = [plan for plan in self._shortlist if options[plan].game.p > options[chosen].game.p]
        if not ahead or any(_is_ahead(self._fresh[plan], self._fresh[chosen]) for plan in ahead):
            return
        level = [chosen, *ahead]
        rally, game = _means([result for plan in level for result in self._fresh[plan]])
        for plan in level:
            old = options[plan]
            options[plan] = replace(
                old, rally=moved_to(old.rally, rally), game=moved_to(old.game, game)
            )

    def _is_close(self, plan: Plan, best: Plan, options: dict[Plan, Option]) -> bool:
        if plan == best:
            return False
        if options[plan].method == options[best].method == "rollouts":
            return not _is_ahead(self._results(best), self._results(plan))
        return (
            options[plan].method != "evaluator"
            and options[plan].game.high >= options[best].game.low
        )


def _game_first(chances: Chances) -> tuple[float, float]:
    return chances.game, chances.rally


def _means(results: Sequence[Chances]) -> Chances:
    return Chances(fmean(r.rally for r in results), fmean(r.game for r in results))


def _is_ahead(results: Sequence[Chances], others: Sequence[Chances]) -> bool:
    """Says whether `results` beat `others` by more than chance, in rollouts of the same luck."""
    return mean_of([a.game - b.game for a, b in zip(results, others, strict=False)]).low > 0
