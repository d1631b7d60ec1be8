"""Writing a `.rally` record that reads the same in any later release."""

from collections.abc import Iterator, Mapping

from rallylog_engine import Match, Opening, Rally, Result, Score, Setup
from rallylog_engine.toolkit import written_name
from rallylog_replay.header import reads_as_step
from rallylog_replay.trees import Tree


def rally_text(rally: Rally, score: Score) -> str:
    return f"{rally.winner or 'nobody'} wins, {rally.reason}, {score}"


def line_of(match: Match) -> Opening:
    """Gives the part of a match that a record keeps."""
    return Opening(match.setup, match.line, match.created.labels, result=match.ended_off_board)


def write_tree(tree: Tree) -> str:
    """Gives a tree as a record."""
    return write_record(tree.opening())


def _label_field(name: str, text: str) -> str:
    return f"label.{name}" if reads_as_step(name, text) else written_name(name)


def write_record(opening: Opening) -> str:
    return "".join(record_lines(opening))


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


def record_lines(opening: Opening) -> Iterator[str]:
    """Gives the record a line at a time, so that a server can write a long one in slices."""
    yield from header_lines(opening.setup, opening.labels, opening.result)
    rallies, gap = 0, "\n"
    for step in opening.line.since(1):
        yield f"{gap}{step.by} {step.tap}\n"
        gap = ""
        if step.state.rally:
            rallies, gap = rallies + 1, "\n"
            yield f"# rally {rallies}: {rally_text(step.state.rally, step.state.score)}\n"
