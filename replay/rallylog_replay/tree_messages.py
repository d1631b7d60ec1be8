"""A tree as a `rallylog.v1.Tree` message, and back."""

from rallylog.v1 import tree_pb2
from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import START, quoted
from rallylog_replay.header import Field, Header
from rallylog_replay.record_writer import header_lines
from rallylog_replay.records import read_record
from rallylog_replay.trees import MAX_NODES, Tree, TreeBuilder

_SOURCE = "The tree's header"


def tree_message(tree: Tree) -> tree_pb2.Tree:
    result = tree.result
    message = tree_pb2.Tree(
        header="".join(header_lines(tree.setup, tree.labels, None)),
        result=str(result) if result else "",
    )
    for node in tree:
        message.nodes.add(id=node.id, parent=node.parent, step=node.step, note=node.note)
    return message


def tree_from_message(message: tree_pb2.Tree) -> Tree:
    """Plays every step, so it refuses a tree that no game could have.

    The sender's ids only have to link its nodes. The tree that is returned has the true ones.
    """
    if len(message.nodes) > MAX_NODES + 1:
        raise Refusal(Reason.LIMIT, f"A tree has at most {MAX_NODES:,} steps.")
    start = read_record(message.header, _SOURCE).opening
    if start.line.number:
        raise Refusal(Reason.BAD_REQUEST, f"{_SOURCE} has steps. They belong in its nodes.")
    builder = TreeBuilder(Tree.of(start))
    true_ids = {START: START}
    for node in message.nodes:
        if node.id != START or node.step:
            if node.id in true_ids or node.parent not in true_ids:
                cause = f"The node {quoted(node.id)} needs its own id, and a parent before it."
                raise Refusal(Reason.BAD_REQUEST, cause)
            true_ids[node.id] = builder.add_step(true_ids[node.parent], node.step)
        if node.note:
            builder.set_note(true_ids[node.id], node.note)
    tree = builder.tree()
    if not message.result:
        return tree
    header = Header("The tree's result")
    header.add(Field("result", message.result, 0))
    return tree.with_result(header.result(tree.main_line()[-1].line.state.winner))
