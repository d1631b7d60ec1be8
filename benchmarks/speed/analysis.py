"""The analysis against its targets, on bots' games that no fit has seen."""

import time
from collections import defaultdict
from concurrent.futures import Executor, Future
from functools import partial
from itertools import cycle, islice
from random import Random
from statistics import variance

from benchmarks.speed.report import Row
from rallylog_bots.toolkit import choose
from rallylog_engine import Setup
from rallylog_host.toolkit import collect_rarely
from rallylog_replay.analysis import WhatIf, review
from rallylog_replay.analysis.comparing import EVALUATOR_MARGIN
from rallylog_replay.analysis.intervals import mean_of, mean_with_surprise
from rallylog_replay.analysis.rollouts import SURPRISE, opening_of, roll_out
from rallylog_replay.analysis.seeing import SeenDecision
from rallylog_replay.analysis.selfplay import play
from rallylog_replay.analysis.valuing import steady_taps
from rallylog_replay.analysis.whatif import usual_rollouts

SETUPS = [
    *(
        Setup.of("pickleball", {"level": level, "format": format})
        for level in ("basic", "advanced")
        for format in ("singles", "doubles")
    ),
    Setup.of("dice-tennis"),
]
LONGER = 10  # times the rollouts, in the run that an interval should hold


class Inline(Executor):
    """Runs each job at once, so that this process's CPU time is all the work."""

    def __init__(self):
        self.seconds = []

    def submit(self, work, /, *job):
        future, began = Future(), time.process_time()
        future.set_result(work(*job))
        self.seconds.append(time.process_time() - began)
        return future


def game_of(setup, seed):
    """Gives the last step of a game of `strong` against `casual`."""
    levels = Random(seed).sample(["strong", "casual"], 2)
    bots = {side: partial(choose, setup.game, bot) for side, bot in zip("SN", levels, strict=True)}
    *_, line = play(setup, bots, seed)
    return line


def decisions(name, each):
    """Yields (game, states, taps) up to `each` open decisions, from a game of every setup."""
    collect_rarely()
    for number, setup in enumerate(SETUPS):
        game, steps = setup.game, game_of(setup, f"{name}/{number}").since(0)
        choices = [step.number for step in steps if len(game.legal(step.state)) > 1]
        for at in Random(name).sample(choices, each):
            line = steps[: at + 1]
            yield game, [step.state for step in line], [step.tap for step in line[1:]]


def against(measure, ours, target, **bound):
    return Row(measure, ours, [target] * len(ours), **bound)


def what_if(each=4):
    margins, firsts, totals, hints_stand, executor = [], [], [], [], Inline()
    for game, states, taps in decisions("what-if", each):
        began = time.process_time()
        answers = WhatIf(game, states, taps=taps).sharpen(executor)
        next(answers)
        firsts.append(time.process_time() - began)
        *_, last = answers
        totals.append(time.process_time() - began)
        best = last.options[0]
        margins.append(50 * (best.rally.high - best.rally.low))
        hints_stand.append(best.hinted or any(o.hinted and o.close for o in last.options))
    yield against("the best tap's interval, ± points of the rally", margins, 1.5, at_most=1)
    yield against("a what-if, s of CPU", totals, 6, at_most=1)
    yield against("its first answer, s of CPU", firsts, 0.3, at_most=1)
    yield against("one of its jobs, ms of CPU", [1000 * s for s in executor.seconds], 100)
    share = 100 * sum(hints_stand) / len(hints_stand)
    yield against("what-ifs in which the hint's tap is first or as good, %", [share], 100)


def intervals(each=2):
    """Splits a long run into runs of the usual length, and holds each against all the others."""
    held, lucks, savings, near = [], [], [], []
    for game, states, taps in decisions("intervals", each):
        decision = SeenDecision.after(game, states, taps)
        tap, valued = next(iter(steady_taps(game, decision.state).items()))
        usual, opening = usual_rollouts(decision), opening_of((decision, (tap,)))
        rollouts = roll_out((decision, opening, "long", range(usual * (LONGER + 1))))
        values = [rollout.without_luck().rally for rollout in rollouts]
        for start in range(0, len(values), usual):
            found = mean_with_surprise(values[start : start + usual], SURPRISE)
            others = mean_of(values[:start] + values[start + usual :])
            held.append(found.low <= others.p <= found.high)
        lucks += [100 * rollout.luck.rally for rollout in rollouts[: 100 * LONGER]]
        near.append(abs(mean_of(values).p - valued.rally) <= EVALUATOR_MARGIN)
        if variance(values) > 1e-12:
            savings.append(variance(r.result.rally for r in rollouts) / variance(values))
    share, bias = 100 * sum(held) / len(held), mean_of(lucks)
    yield against(f"of {len(held)} intervals, % that hold a longer run's", [share], 90, at_least=1)
    measure = f"the mean luck taken out of {len(lucks):,} rollouts, against its 95% margin, points"
    yield against(measure, [abs(bias.p)], bias.high - bias.p, at_most=1)
    yield against("how many times less variance that leaves", savings, 1)
    share = 100 * sum(near) / len(near)
    yield against(f"of {len(near)} intervals of the evaluator, % that do", [share], 90, at_least=1)


def remainder(games=10):
    collect_rarely()
    points, seconds = defaultdict(list), defaultdict(list)
    for number, setup in enumerate(islice(cycle(SETUPS), games)):
        line, began = game_of(setup, f"remainder/{number}"), time.process_time()
        account = review(setup.game, line, Inline()).account()
        kind = "dice tennis"
        if setup.game.name == "pickleball":
            kind = "doubles" if line.state.rules.doubles else "singles"
        seconds[kind].append(time.process_time() - began)
        points[kind].append(100 * abs(account.remainder))
    points["pickleball"] = points["singles"] + points["doubles"]
    for kind, each in points.items():
        yield against(f"a review's remainder in {kind}, points of the game", each, 5, at_most=1)
    for kind, each in seconds.items():
        yield against(f"a review of {kind}, s of CPU", each, 20, at_most=1)
