"""Why a tap is better: its line, the reply to the tap played, and a sentence made from them."""

from collections.abc import Sequence

from msgspec import Struct

from rallylog_engine import IllegalTap, Setup, Step, View
from rallylog_engine.toolkit import Viewer, view_of_step
from rallylog_present.toolkit import PRESENTERS
from rallylog_replay.analysis.lines import line_after
from rallylog_replay.analysis.plans import Plan
from rallylog_replay.analysis.seeing import SeenDecision, as_seen_by


class Explanation(Struct, frozen=True):
    """Steps are written as in a record, as `S move m5`. `* power 6` is one way a draw may come.

    Both lines start at the decision, and go by what its seat knew: where the other side has secret
    dice, its taps are those of a likely hand. If no worse tap was played, the two are the same.
    """

    line: tuple[str, ...]  # the best tap, and what follows it
    reply: tuple[str, ...]  # the tap played, and what follows it up to the other side's answer
    sentence: str


def explained(decision: SeenDecision, best: Plan, played: Plan | None = None) -> Explanation:
    """Explains the best tap against one that was played, or with none against the answer to it."""
    line = _views(decision, line_after(decision, best))
    reply = _views(decision, line_after(decision, played)) if played else None
    sentence = PRESENTERS[decision.game.name].explain(line, reply)
    return Explanation(_written(line), _written(reply or line), sentence)


def views_along(
    setup: Setup, decision: SeenDecision, number: int, written: Sequence[str]
) -> list[View]:
    """Gives the decision, which is after step `number`, and each step of an explanation's line.

    The views are those of the seat that decided. They end before a step that hides its dice.
    """
    line = Step(number, None, None, decision.guess("line"), None)
    for text in written:
        by, _, tap = text.partition(" ")
        try:
            line = line.then(setup.game, by, tap)
        except IllegalTap:
            break
    sees = (decision.seat,) if setup.game.has_secrets else setup.game.seats(line.state)
    return [view_of_step(setup, step, Viewer((), sees)) for step in line.since(number)]


def _views(decision: SeenDecision, line: list[Step]) -> list[View]:
    """Hides again what was guessed in order to play the line."""
    game, seat, views = decision.game, decision.seat, []
    for step in line:
        tap = step.tap
        if tap and step.previous:
            tap = as_seen_by(game, seat, step.previous.state, tap)
        seen = game.seen_by(step.state, (seat,))
        views.append(View("", 0, "", by=step.by, tap=tap, rally=seen.rally, position=seen))
    return views


def _written(line: list[View]) -> tuple[str, ...]:
    return tuple(f"{view.by} {view.tap}" for view in line[1:])
