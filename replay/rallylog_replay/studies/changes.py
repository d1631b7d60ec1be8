"""How a chapter's tree has changed, so that a follower is not sent all of it for each edit."""

from rallylog.v1 import study_service_pb2 as pb
from rallylog.v1 import tree_pb2
from rallylog_engine.toolkit import START
from rallylog_replay.trees import Tree


def tree_change(chapter: str, before: Tree, after: Tree) -> pb.TreeChange | None:
    if before is after:
        return None
    removed = [id for id in before.nodes if id not in after.nodes]
    result = after.result
    change = pb.TreeChange(chapter=chapter, removed=removed, result=str(result) if result else "")
    for node in after:
        old = before.nodes.get(node.id)
        if old is node:
            continue
        if old is None or old.note != node.note:
            change.nodes.add(id=node.id, parent=node.parent, step=node.step, note=node.note)
        kept = tuple(id for id in old.children if id in after.nodes) if old else ()
        if node.children[: len(kept)] != kept:
            change.forks.add(parent=node.id, children=node.children)
    return change


def changed_tree(tree: tree_pb2.Tree, change: pb.TreeChange) -> tree_pb2.Tree:
    removed = set(change.removed)
    nodes = {node.id: node for node in tree.nodes if node.id not in removed}
    nodes |= {node.id: node for node in change.nodes}
    children: dict[str, list[str]] = {id: [] for id in nodes}
    for node in nodes.values():
        if node.id != START:
            children[node.parent].append(node.id)
    children |= {fork.parent: list(fork.children) for fork in change.forks}
    changed, waiting = tree_pb2.Tree(header=tree.header, result=change.result), [START]
    while waiting:
        id = waiting.pop()
        changed.nodes.append(nodes[id])
        waiting += reversed(children[id])
    return changed
