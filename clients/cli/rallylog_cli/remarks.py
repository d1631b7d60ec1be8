"""A line's notes and variations, as `rallylog replay` prints them."""

from collections.abc import Callable, Iterator
from typing import Any

from rich.text import Text

from rallylog_cli import terminal
from rallylog_engine import View
from rallylog_replay.toolkit import START, Node, Tree, node_id

_MARGIN = " " * 8  # as wide as a step's number
_BAR = "| "


Label = Callable[[Node], str]


def _number(node: Node) -> str:
    return str(node.line.number)


class Remarks:
    """`label` gives what stands before a variation's step."""

    def __init__(self, tree: Tree | None, line: list[View], label: Label = _number) -> None:
        self._tree = tree
        self._label = label
        # The match may have changed between the two readings, so steps are paired by their ids.
        self._ids = [START]
        if tree:
            for view in line[1:]:
                self._ids.append(node_id(self._ids[-1], f"{view.by} {view.tap}"))

    def json(self, step: int) -> dict[str, Any]:
        if self._tree and self._ids[step] in self._tree:
            return _json(self._tree, self._tree[self._ids[step]])
        return {}

    def lines(self, step: int) -> Iterator[Text]:
        if self._tree and self._ids[step] in self._tree:
            node = self._tree[self._ids[step]]
            yield from _lines(self._tree, node, _MARGIN if step else "", self._label)


def _json(tree: Tree, node: Node) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if node.note:
        found["note"] = node.note
    if variations := tree.variations_of(node.id):
        found["variations"] = [[_step_json(tree, each) for each in line] for line in variations]
    return found


def _step_json(tree: Tree, node: Node) -> dict[str, Any]:
    return {"step": node.line.number, "by": node.line.by, "tap": node.line.tap} | _json(tree, node)


def note_lines(note: str, margin: str = "") -> Iterator[Text]:
    for line in note.splitlines():
        yield Text.assemble((margin, "dim"), (f"# {line}".rstrip(), "cyan"))


def _lines(tree: Tree, node: Node, margin: str, label: Label) -> Iterator[Text]:
    yield from note_lines(node.note, margin)
    for variation in tree.variations_of(node.id):
        yield terminal.faint(f"{margin}Instead of {node.step}:")
        for each in variation:
            number = f"{label(each)}  "
            yield Text.assemble(
                (margin + _BAR + number, "dim"), f"{each.line.by:<2} {each.line.tap}"
            )
            yield from _lines(tree, each, margin + _BAR + " " * len(number), label)
