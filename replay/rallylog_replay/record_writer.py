"""Writing a `.rally` record that reads the same in any later release."""

from collections.abc import Iterator, Mapping

from rallylog_engine import Match, Opening, Rally, Result, Score, Setup
from rallylog_engine.toolkit import START, spelled, written_name
from rallylog_replay.header import VERSION_WITH_VARIATIONS, reads_as_step
from rallylog_replay.record_marks import as_comment
from rallylog_replay.trees import Node, Tree

_INDENT = "  "


def rally_text(rally: Rally, score: Score) -> str:
    return f"{rally.winner or 'nobody'} wins, {rally.reason}, {score}"


def line_of(match: Match) -> Opening:
    """Gives the part of a match that a record keeps."""
    return Opening(
        match.setup,
        match.line,
        match.created.labels,
        result=match.ended_off_board,
        annotations=match.annotations,
    )


def write_record(opening: Opening) -> str:
    return "".join(record_lines(opening))


def write_tree(tree: Tree) -> str:
    """Gives a tree as a record, with its notes and variations."""
    return "".join(_lines(tree.opening(tree.main_line()[-1].id), tree))


def record_lines(opening: Opening) -> Iterator[str]:
    """Gives the record a line at a time, so that a server can write a long one in slices.

    If it has notes or variations, this call first builds their whole tree.
    """
    return _lines(opening, Tree.of(opening) if opening.annotations else None)


def header_lines(setup: Setup, labels: Mapping[str, str], result: Result | None) -> Iterator[str]:
    header = {"game": setup.game.name, "rules": str(setup.game.rules_version), **setup.settings}
    if setup.situation:
        header["situation"] = setup.situation["name"]
        fields = sorted(setup.situation.items())
        header |= {f"situation.{name}": text for name, text in fields if name != "name"}
    header |= {_label_field(name, text): text for name, text in labels.items()}
    if result:
        header["result"] = str(result)
    for name, text in header.items():
        yield f"{name}: {text}".rstrip() + "\n"


def _label_field(name: str, text: str) -> str:
    return f"label.{name}" if reads_as_step(name, text) else written_name(name)


def _lines(opening: Opening, tree: Tree | None) -> Iterator[str]:
    if tree and tree.has_variations:
        yield f"version: {VERSION_WITH_VARIATIONS}\n"
    yield from header_lines(opening.setup, opening.labels, opening.result)
    if tree and tree[START].note:
        yield "\n"
        yield from (f"{as_comment(line)}\n" for line in tree[START].note.split("\n"))
    nodes = tree.main_line() if tree else []
    rallies, gap = 0, "\n"
    for step in opening.line.since(1):
        yield gap + (_step_text(nodes[step.number], "") if tree else f"{spelled(step)}\n")
        gap = ""
        if step.state.rally:
            rallies, gap = rallies + 1, "\n"
            yield f"# rally {rallies}: {rally_text(step.state.rally, step.state.score)}\n"
        if tree:
            yield from _variation_lines(tree, nodes[step.number], "")


def _step_text(node: Node, indent: str) -> str:
    """A note starts beside its step, and its further lines stand below its first."""
    step = indent + node.step
    if not node.note:
        return f"{step}\n"
    first, *further = map(as_comment, node.note.split("\n"))
    return f"{step}  {first}\n" + "".join(f"{' ' * len(step)}  {line}\n" for line in further)


def _variation_lines(tree: Tree, node: Node, indent: str) -> Iterator[str]:
    """This recurses only as deep as variations may lie inside each other."""
    for variation in tree.variations_of(node.id):
        yield f"{indent}(\n"
        for each in variation:
            yield _step_text(each, indent + _INDENT)
            yield from _variation_lines(tree, each, indent + _INDENT)
        yield f"{indent})\n"
