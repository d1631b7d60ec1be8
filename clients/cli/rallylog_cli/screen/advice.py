"""Hints and reviews in words. Both take a while, so the screen asks off its loop."""

from typing import Any, NamedTuple

from rallylog_arena.toolkit import Snapshot
from rallylog_cli.screen.games.kit import Kit
from rallylog_cli.screen.games.names import called
from rallylog_engine import View
from rallylog_replay.analysis import toolkit as analysis

_MOST_LESSONS = 12


class Advice(NamedTuple):
    step: int  # that the decision comes after
    tap: str
    text: str


def hint(kit: Kit[Any], view: View) -> Advice:
    tap, chance = analysis.hint(kit.game, view)
    return Advice(view.step, tap, f"Hint: {kit.advise(tap)}, for {chance.rally:.0%} of the rally.")


def lessons(kit: Kit[Any], known: Snapshot) -> list[Advice]:
    """Gives the player's costliest decisions, worst first. An onlooker gets everyone's."""
    found = []
    for step, rally, by, tap, made in analysis.costliest_of_line(
        kit.game, known.line, known.now.seats
    ):
        if made.grade:
            text = (
                f"Rally {rally}: {called(by)} chose to {kit.advise(tap)}. Better: "
                f"{kit.advise(made.best)}. That {made.grade} cost {made.loss.rally:.0%} of "
                f"the rally and {made.loss.game:.1%} of the game."
            )
            found.append(Advice(step - 1, made.best, text))
    return found[:_MOST_LESSONS]
