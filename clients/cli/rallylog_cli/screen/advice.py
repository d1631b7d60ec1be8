"""Hints and reviews in words. Both take a while, so the screen asks off its loop."""

from random import Random
from typing import Any, NamedTuple

from rallylog_cli.screen.games.kit import Kit
from rallylog_cli.screen.games.names import called
from rallylog_cli.screen.sitting import Snapshot
from rallylog_engine import View
from rallylog_engine.bots import choose
from rallylog_engine.game import side_of
from rallylog_replay.analysis.reviewing import judge

_MOST_LESSONS = 12


class Advice(NamedTuple):
    step: int  # that the decision comes after
    tap: str
    text: str


def hint(kit: Kit[Any], view: View) -> Advice:
    assert view.position is not None
    assert view.next is not None
    tap = choose(kit.game, "strong", view.position, Random(view.step))
    options = kit.game.strategy().options(kit.game.seen_by(view.position, (view.next,)))
    chance = options[tap].of(side_of(view.next)).rally
    return Advice(view.step, tap, f"Hint: {kit.advise(tap)}, for {chance:.0%} of the rally.")


def lessons(kit: Kit[Any], known: Snapshot) -> list[Advice]:
    """The player's costliest decisions, worst first. For an onlooker, everyone's."""
    found, rally = [], 1
    for before, view in zip(known.line, known.line[1:], strict=False):
        is_theirs = before.next in known.now.seats or not known.now.seats
        if is_theirs and before.legal and before.position and view.tap:
            made = judge(kit.game, before.position, view.tap)
            if made and made.grade:
                text = (
                    f"Rally {rally}: {called(view.by)} chose to {kit.advise(view.tap)}. Better: "
                    f"{kit.advise(made.best)}. That {made.grade} cost {made.loss.rally:.0%} of "
                    f"the rally and {made.loss.game:.1%} of the game."
                )
                found.append((made.loss.game, Advice(before.step, made.best, text)))
        rally += view.rally is not None
    return [advice for _, advice in sorted(found, reverse=True)[:_MOST_LESSONS]]
