"""Hints and reviews in words. Both take a while, so the screen asks off its loop."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import rallylog_replay.analysis.toolkit as analysis
from rallylog_arena.toolkit import Snapshot
from rallylog_engine import View
from rallylog_present.toolkit import Presenter, called, some_of

_MOST_LESSONS = 12


class Advice(NamedTuple):
    step: int  # that the decision comes after
    tap: str
    text: str
    why: str


def hint(presenter: Presenter, view: View) -> Advice:
    tap, chance, close, why = analysis.hint(presenter.game, view)
    text = f"Hint: {presenter.advise(tap)}, for {chance.rally:.0%} of the rally."
    if close:
        text += f" About as good: {some_of([presenter.advise(each) for each in close], 2)}."
    return Advice(view.step, tap, text, why.sentence)


def lessons(presenter: Presenter, known: Snapshot) -> list[Advice]:
    """Gives the player's costliest decisions, worst first. An onlooker gets everyone's."""
    with ThreadPoolExecutor(1) as executor:
        graded = analysis.lessons_of_line(presenter.game, known.line, executor, known.now.seats)
    found = []
    for step, rally, by, tap, made in graded[:_MOST_LESSONS]:
        assert made.why
        text = (
            f"Rally {rally}: {called(by)} chose to {presenter.advise(tap)}. Better: "
            f"{presenter.advise(made.best)}. That {made.grade} cost {made.loss.rally:.0%} of "
            f"the rally and {made.loss.game:.1%} of the game."
        )
        found.append(Advice(step - 1, made.best, text, made.why.sentence))
    return found
