"""Hints and reviews in words. Both take a while, so the screen asks off its loop."""

from typing import NamedTuple

import rallylog_replay.analysis.toolkit as analysis
from rallylog_arena.toolkit import Snapshot
from rallylog_engine import View
from rallylog_present.toolkit import Presenter, called

_MOST_LESSONS = 12


class Advice(NamedTuple):
    step: int  # that the decision comes after
    tap: str
    text: str


def hint(presenter: Presenter, view: View) -> Advice:
    tap, chance, *_ = analysis.hint(presenter.game, view)
    return Advice(
        view.step, tap, f"Hint: {presenter.advise(tap)}, for {chance.rally:.0%} of the rally."
    )


def lessons(presenter: Presenter, known: Snapshot) -> list[Advice]:
    """Gives the player's costliest decisions, worst first. An onlooker gets everyone's."""
    found = []
    for step, rally, by, tap, made in analysis.costliest_of_line(
        presenter.game, known.line, known.now.seats
    ):
        if made.grade:
            text = (
                f"Rally {rally}: {called(by)} chose to {presenter.advise(tap)}. Better: "
                f"{presenter.advise(made.best)}. That {made.grade} cost {made.loss.rally:.0%} of "
                f"the rally and {made.loss.game:.1%} of the game."
            )
            found.append(Advice(step - 1, made.best, text))
    return found[:_MOST_LESSONS]
