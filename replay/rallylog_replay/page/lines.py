"""All that a reader can step through: the main line, and the side lines that leave it.

Undone steps, variations and the lines that explain a decision are the same to the script. Each is
a `Line`, which differs from the others only in its `kind` and in how it is found here.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from rallylog_engine import View
from rallylog_replay.page.replays import Replay
from rallylog_replay.sources import onlookers_view
from rallylog_replay.trees import Node, Tree

if TYPE_CHECKING:
    from rallylog_replay.analysis import ReviewedStep

LineKind = Literal["main", "undone", "variation", "better", "punishing"]
MAIN = ""  # the name of the main line


class Line(Struct, frozen=True):
    """A side line's `views` begin with the step that it follows, which is on the line `parent`."""

    kind: LineKind
    name: str  # as its links have it, such as `seq-12`
    parent: str
    views: Sequence[View]
    notes: dict[int, str] = {}  # by step
    is_guess: bool = False  # It was played against a likely hand, and not against the real one.

    @property
    def first(self) -> int:
        return 0 if self.kind == "main" else self.views[1].step


def place_link(step: int, line: str = MAIN, chapter: int | None = None) -> str:
    """Gives the end of an address that opens a page at a step. `scripts/links.js` reads it."""
    parts = [f"chapter-{chapter}" if chapter else "", f"step-{step}", line]
    return "#" + "-".join(filter(None, parts))


def step_link(step: int, seq: int | None = None) -> str:
    """Gives the end of an address that opens a page at a step. `seq` names a side line."""
    return place_link(step, _undone_name(seq) if seq else MAIN)


def lines_of(replay: Replay, reviewed: Sequence["ReviewedStep"] = ()) -> list[Line]:
    """Gives the lines in the order in which they begin, so a parent is before its side lines."""
    nodes = replay.tree.main_line() if replay.tree else []
    side_lines = [*_undone(replay), *_explained(replay, reviewed)]
    if replay.tree:
        side_lines += _variations(replay.tree, nodes)
    side_lines.sort(key=lambda line: line.first)
    return [Line("main", MAIN, MAIN, replay.line, _notes(nodes)), *side_lines]


def _undone_name(seq: int) -> str:
    return f"seq-{seq}"


def _undone(replay: Replay) -> list[Line]:
    """Each hangs from the main line, unless a later undo took back the step that it follows."""
    lines: list[Line] = []
    parents: list[Line] = []  # Each begins after the one before it.
    for side in reversed(replay.side_lines):
        while parents and parents[-1].first >= side.line[1].step:
            parents.pop()
        parent = parents[-1].name if parents else MAIN
        lines.append(Line("undone", _undone_name(side.seq), parent, side.line))
        parents.append(lines[-1])
    return lines[::-1]


def _notes(nodes: Sequence[Node]) -> dict[int, str]:
    return {node.line.number: node.note for node in nodes if node.note}


def _variations(tree: Tree, main: list[Node]) -> Iterator[Line]:
    waiting = [(MAIN, main)]
    while waiting:
        parent, nodes = waiting.pop()
        for replaced in nodes:
            for own in tree.variations_of(replaced.id):
                name, fork = f"variation-{own[0].id}", tree[replaced.parent]
                views = [onlookers_view(tree.setup, node.line) for node in (fork, *own)]
                yield Line("variation", name, parent, views, _notes(own))
                waiting.append((name, own))


def _explained(replay: Replay, reviewed: Sequence["ReviewedStep"]) -> Iterator[Line]:
    """The better line takes the place of a graded tap, and the punishing line follows it."""
    if not reviewed:
        return
    # Imported late: a page with no review does not load the analysis.
    from rallylog_replay.analysis.explaining import views_along
    from rallylog_replay.analysis.seeing import SeenDecision

    setup = replay.setup
    states = [view.position for view in replay.line if view.position]
    taps = [view.tap or "" for view in replay.line[1:]]
    for step in reviewed:
        if not (why := step.decision and step.decision.why):
            continue
        before = step.step - 1
        decision = SeenDecision.after(setup.game, states[: step.step], taps[:before])
        found: dict[LineKind, list[View]] = {
            "better": views_along(setup, decision, before, why.line),
            "punishing": views_along(setup, decision, before, why.reply)[1:],
        }
        for kind, views in found.items():
            if len(views) > 1:
                yield Line(
                    kind, f"{kind}-{step.step}", MAIN, views, is_guess=setup.game.has_secrets
                )
