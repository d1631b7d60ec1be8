"""Steps as the nodes of a tree, each with its caption, as one caller may see them.

A long line is listed on the server's loop, so all of this is `Work`, which can pause.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import to_builtins

from rallylog.v1 import analysis_service_pb2 as pb
from rallylog.v1 import tree_pb2
from rallylog_engine import Reason, Refusal, Step, View
from rallylog_engine.toolkit import seen_step, view_of_step
from rallylog_host.analysis.place_sources import PlaceSource
from rallylog_host.analysis.questions import Work
from rallylog_present.toolkit import game_text, presenter_of, result_text, side_names
from rallylog_replay.toolkit import START, has_cards, header_lines, node_id, record_lines

MOST_NODES = 20_000  # With their captions they fit in one gRPC message.


class _Listed(NamedTuple):
    id: str
    parent: str
    step: str
    line: Step
    note: str = ""


class _Passed(NamedTuple):
    """What the caption of a node's child needs to know of that node."""

    view: View
    rallies_ended: int


def whole_tree(source: PlaceSource, with_record: bool) -> Work[pb.GetTreeResponse]:
    opening, setup = source.opening, source.opening.setup
    if (len(source.tree) - 1 if source.tree else opening.line.number) > MOST_NODES:
        raise Refusal(Reason.LIMIT, f"A server lists at most {MOST_NODES:,} steps of a tree.")
    names = side_names(opening.labels)
    result = view_of_step(setup, opening.line, source.viewer, off_board=opening.result).result
    response = pb.GetTreeResponse(
        tree=tree_pb2.Tree(
            header="".join(header_lines(setup, opening.labels, None)),
            result=str(opening.result or ""),
        ),
        game=setup.game.name,
        about=game_text(setup.game.name, setup.settings),
        names=names,
        result=result_text(result, names) if result else "",
        record="".join(record_lines(opening)) if with_record else "",
        seq=source.seq,
        has_secrets=source.has_secrets,
        has_cards=has_cards(setup.game),
    )
    nodes: Iterable[_Listed] = _along(source, opening.line)
    if source.tree:
        nodes = (_Listed(n.id, n.parent, n.step, n.line, n.note) for n in source.tree)
    passed: dict[str, _Passed] = {}
    for node in nodes:
        response.tree.nodes.append(_message(node))
        response.captions.append(_caption(source, node, passed))
        yield
    return response


def add_tried(
    source: PlaceSource, start: Step, end: Step, response: pb.TryStepsResponse
) -> Work[None]:
    """Adds the steps from `start` to `end`. An id depends on every step since the first."""
    passed: dict[str, _Passed] = {}
    rallies_ended = 0
    for node in _along(source, end):
        if node.line.number > start.number:
            response.nodes.append(_message(node))
            response.captions.append(_caption(source, node, passed))
        else:
            rallies_ended += bool(node.line.state.rally)
            if node.line is start:
                passed[node.id] = _Passed(_view(source, start), rallies_ended)
        yield


def _along(source: PlaceSource, end: Step) -> Iterator[_Listed]:
    first, *steps = end.since(0)
    node = _Listed(START, START, "", first)
    yield node
    for step in steps:
        seen = f"{step.by} {seen_step(source.opening.setup, step, source.viewer)}"
        node = _Listed(node_id(node.id, seen), node.id, seen, step)
        yield node


def _message(node: _Listed) -> tree_pb2.Node:
    return tree_pb2.Node(id=node.id, parent=node.parent, step=node.step, note=node.note)


def _view(source: PlaceSource, step: Step) -> View:
    return view_of_step(source.opening.setup, step, source.viewer)


def _caption(source: PlaceSource, node: _Listed, passed: dict[str, _Passed]) -> pb.Caption:
    view = _view(source, node.line)
    if node.id == START:
        passed[START] = _Passed(view, 0)
        return pb.Caption()
    before, rallies_ended = passed[node.parent]
    passed[node.id] = _Passed(view, rallies_ended + bool(view.rally))
    told = presenter_of(view).tell(before, view)
    caption = pb.Caption(told=to_builtins(told), rally=rallies_ended + 1)
    if view.rally:
        caption.ended.winner, caption.ended.reason = view.rally.winner or "", view.rally.reason
        caption.score.south, caption.score.north = view.score.south, view.score.north
    return caption
