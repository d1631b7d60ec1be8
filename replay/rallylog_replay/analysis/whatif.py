"""What each open tap was worth. `docs/analysis.md` explains the stages."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from math import ceil
from typing import Any, NamedTuple

from rallylog_engine import CHANCE, Chances, Game, Reason, Refusal, State
from rallylog_replay.analysis.comparing import Comparison, Findings, Option, comparison_of
from rallylog_replay.analysis.counting import counted_chances
from rallylog_replay.analysis.explaining import Explanation, explained
from rallylog_replay.analysis.jobs import Progress, batches, in_order, no_progress, part_of
from rallylog_replay.analysis.lines import follow_up
from rallylog_replay.analysis.plans import Plan, read_plan
from rallylog_replay.analysis.rollouts import Trials, lead_of, means
from rallylog_replay.analysis.seeing import SeenDecision
from rallylog_replay.analysis.valuing import game_first, steady_taps

_ROLLOUTS_BY_SEATS = {2: 192, 4: 120}  # A doubles shot takes more work.
_ROLLOUTS_WITH_SECRETS = 1440  # Taking the luck out does nothing for the guess at hidden dice.

_SHORTLIST = 8
# Each heat: the most taps in it, and their rollouts by its end as a share of a finalist's.
_HEATS = ((_SHORTLIST, 1 / 10), (5, 2 / 10), (3, 4 / 10))
_MEASURING_ROUNDS = 3
_FIRST_FOLLOW_UPS, _FOLLOW_UPS = 3, 16  # how many of the evaluator's best taps get a `then`
_PLANS_A_JOB = 2

_Contrast = tuple[Plan, Plan | None]  # the best plan, and a worse one that was played


class _FirstLook(NamedTuple):
    findings: Findings
    whys: dict[_Contrast, Explanation]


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
        if taps and len(taps) != len(states) - 1:
            cause = f"{len(states)} states have {len(states) - 1} taps between them"
            raise Refusal(Reason.BAD_REQUEST, f"{cause}, not {len(taps)}.")
        state = states[-1]
        if state.next in (None, CHANCE):
            raise Refusal(Reason.NO_STEP, f"Nobody has a choice here. {game.wanted(state)}")
        self._decision = decision = SeenDecision.after(game, states, taps, seed)
        self._rollouts = rollouts or usual_rollouts(decision)
        self._played = (played,) if played else None
        self._asked = [read_plan(game, decision.guess("asked"), text) for text in asked]
        self._look: _FirstLook | None = None
        openings: dict[Plan, Plan] = {}
        self._heats = Trials(decision, "heats", openings)
        self._fresh = Trials(decision, "fresh", openings)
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
        [self._look] = in_order(executor, _first_look, [self._question()])
        yield self.comparison()
        findings = self._look.findings
        self._count(executor, findings, part_of(progress, 0, 0.1))
        yield self._explained(executor)

        uncounted = [plan for plan in findings.valued if plan not in findings.exact]
        hinted = next(iter(findings.valued))
        named = [plan for plan in uncounted if plan in (hinted, self._played, *self._asked)]
        shortlist = close = list(dict.fromkeys([*uncounted[:_SHORTLIST], *named]))
        for heat, (most, share) in enumerate(_HEATS):
            if heat > 0:  # The first heat also has room for the taps played or asked for.
                close = close[:most]
            if len(close) > 1:
                totals = dict.fromkeys(close, max(4, int(self._rollouts * share)))
                self._heats.roll(executor, totals, part_of(progress, 0.1 + heat / 10, 0.1))
                close = self._still_close(close)
                yield self._explained(executor)
        findings.chosen = close[0] if close else None

        totals = dict.fromkeys(shortlist, max(1, self._rollouts // 4))
        totals |= dict.fromkeys([*close, *named], self._rollouts)
        rounds = _MEASURING_ROUNDS if totals else 1
        for done in range(rounds):
            so_far = {plan: ceil(total * (done + 1) / rounds) for plan, total in totals.items()}
            share = 0.6 / rounds
            self._fresh.roll(executor, so_far, part_of(progress, 0.4 + done * share, share))
            self._finished = done + 1 == rounds
            yield self._explained(executor)

    def comparison(self) -> Comparison:
        """Before a run it gives the evaluator's options, which it works out in this process."""
        self._look = self._look or _first_look(self._question())
        options = self._ranked(self._look.findings)
        why = self._look.whys.get(_contrast(options))
        return comparison_of(self._decision.seat, [*options.values()], why, self._finished)

    def _question(self) -> tuple[SeenDecision, Plan | None, list[Plan]]:
        return self._decision, self._played, self._asked

    def _count(self, executor: Executor, findings: Findings, progress: Progress) -> None:
        plans = list(findings.valued)
        wanted = {*plans[:_FOLLOW_UPS], self._played, *self._asked} - findings.then.keys()
        jobs = [
            (self._decision, {plans[n]: plans[n] in wanted for n in numbers})
            for numbers in batches(len(plans), _PLANS_A_JOB)
        ]
        for exact, then in in_order(executor, _second_look, jobs, progress):
            findings.exact |= exact
            findings.then |= then

    def _still_close(self, plans: list[Plan]) -> list[Plan]:
        """Gives the leader of the heats, and then the plans that are not surely behind it."""
        heats = self._heats.of
        plans = sorted(plans, key=lambda plan: game_first(means(heats(plan))), reverse=True)
        return [plan for plan in plans if lead_of(heats(plans[0]), heats(plan)).low <= 0]

    def _ranked(self, findings: Findings) -> dict[Plan, Option]:
        for plan in findings.valued:
            fresh, heats = self._fresh.of(plan), self._heats.of(plan)
            if results := fresh if self._finished else max(fresh, heats, key=len):
                findings.rolled[plan] = results
        return findings.ranked()

    def _explained(self, executor: Executor) -> Comparison:
        """Gives the comparison, once its best tap has been explained."""
        assert self._look
        whys, contrast = self._look.whys, _contrast(self._ranked(self._look.findings))
        if contrast not in whys:
            [whys[contrast]] = in_order(executor, _explain, [(self._decision, *contrast)])
        return self.comparison()


def usual_rollouts(decision: SeenDecision) -> int:
    """Gives the number of rollouts that a finalist gets by default."""
    game = decision.game
    if game.has_secrets:
        return _ROLLOUTS_WITH_SECRETS
    return _ROLLOUTS_BY_SEATS[len(game.seats(decision.state))]


def _contrast(options: dict[Plan, Option]) -> _Contrast:
    best, *others = options
    worse = (plan for plan in others if options[plan].played and not options[plan].close)
    return best, next(worse, None)


def _first_look(job: tuple[SeenDecision, Plan | None, list[Plan]]) -> _FirstLook:
    decision, played, asked = job
    taps = steady_taps(decision.game, decision.state, played[0] if played else None)
    valued: dict[Plan, Chances] = {(tap,): worth for tap, worth in taps.items()}
    then = {plan: follow_up(decision, plan) for plan in list(valued)[:_FIRST_FOLLOW_UPS]}
    valued |= {plan: taps[plan[0]] for plan in asked}
    findings = Findings(decision, valued, played, asked, then)
    contrast = _contrast(findings.ranked())
    return _FirstLook(findings, {contrast: explained(decision, *contrast)})


def _second_look(
    job: tuple[SeenDecision, dict[Plan, bool]],
) -> tuple[dict[Plan, Chances], dict[Plan, tuple[str, ...]]]:
    """Counts the plans that can be counted, and follows up those that are marked."""
    decision, plans = job
    state = decision.guess("count")
    counts = {plan: counted_chances(decision.game, state, plan) for plan in plans}
    return (
        {plan: chances for plan, chances in counts.items() if chances},
        {plan: follow_up(decision, plan) for plan, is_wanted in plans.items() if is_wanted},
    )


def _explain(job: tuple[SeenDecision, Plan, Plan | None]) -> Explanation:
    return explained(*job)
