"""A tree: a line of play with its variations, and a note on any step.

A node's first child continues its line, and each further child begins a variation. The main line
follows first children from the start. A line may have 100,000 steps, so nothing here recurses.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from rallylog_engine import Annotations, Opening, Reason, Refusal, Result, Setup, Step, Variation
from rallylog_engine.toolkit import MAX_EVENTS, START, node_id, quoted, spelled
from rallylog_replay.notes import settle_note
from rallylog_replay.typed_steps import play_typed

MAX_NODES = MAX_EVENTS  # besides the start
MAX_DEPTH = 32  # of variations inside variations


class Node(Struct, frozen=True, eq=False):
    id: str
    parent: str
    step: str  # as export spells it, such as `S hit 4`
    line: Step  # the line that ends here, with its `state` and `number`
    note: str = ""
    children: tuple[str, ...] = ()


class Tree(Struct, frozen=True, eq=False):
    """An edit gives a new tree. A method that is given the id of no node refuses with NO_STEP."""

    setup: Setup
    labels: dict[str, str]
    nodes: Mapping[str, Node]  # by id, in no fixed order
    results: Mapping[str, Result] = {}  # by the node at which the match ended off the board

    @classmethod
    def of(cls, opening: Opening) -> "Tree":
        """Gives the tree of a line of play with its annotations, such as `line_of(match)`."""
        first = opening.line.back_to(0)
        start = Node(START, START, "", first)
        builder = TreeBuilder(cls(opening.setup, opening.labels, {START: start}))
        end = builder.add_line(START, opening.line)
        if opening.annotations:
            _annotate(builder, opening.annotations, end)
        return builder.tree().with_result(opening.result)

    def __len__(self) -> int:
        """Counts the nodes, with the start."""
        return len(self.nodes)

    def __contains__(self, id: str) -> bool:
        return id in self.nodes

    def __getitem__(self, id: str) -> Node:
        return _find(self.nodes, id)

    def __iter__(self) -> Iterator[Node]:
        return self.walk()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self._content() == other._content()

    def _content(self) -> object:
        return self.setup, self.labels, self.result, [(node.id, node.note) for node in self]

    def walk(self, id: str = START) -> Iterator[Node]:
        """Gives a node and all below it: a parent before its children, and those in order."""
        waiting = [self[id]]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += [self.nodes[child] for child in reversed(node.children)]

    def children(self, id: str) -> list[Node]:
        return [self.nodes[child] for child in self[id].children]

    def main_line(self, id: str = START) -> list[Node]:
        """Gives a node and the nodes that continue its line. From the start, step n is at n."""
        line = [self[id]]
        while line[-1].children:
            line.append(self.nodes[line[-1].children[0]])
        return line

    def path(self, id: str) -> list[Node]:
        """Gives the nodes from the start to this one. Step n is at index n."""
        path = [self[id]]
        while path[-1].id != START:
            path.append(self.nodes[path[-1].parent])
        return path[::-1]

    def variations_of(self, id: str) -> list[list[Node]]:
        """Gives the lines that replace a step. A variation's own first step has none."""
        siblings = self[self[id].parent].children
        if id == START or siblings[0] != id:
            return []
        return [self.main_line(sibling) for sibling in siblings[1:]]

    @property
    def has_variations(self) -> bool:
        return any(len(node.children) > 1 for node in self.nodes.values())

    @property
    def result(self) -> Result | None:
        """Tells how the match ended off the board, as long as the main line ends where it did."""
        return self.results.get(self.main_line()[-1].id) if self.results else None

    def opening(self, id: str | None = None) -> Opening:
        """Gives the bare line up to a node, or else the main line with all the annotations."""
        node = self.main_line()[-1] if id is None else self[id]
        luck = node.line.outcomes(self.setup.game)
        line = Opening(self.setup, node.line, self.labels, luck, result=self.results.get(node.id))
        return replace(line, annotations=self.annotations()) if id is None else line

    def annotations(self) -> Annotations | None:
        """Gives all that the tree has besides its main line, or None if there is nothing."""
        notes = {node.id: node.note for node in self.nodes.values() if node.note}
        variations = tuple(
            Variation(node.parent, tuple(each.step for each in self.main_line(node.id)))
            for node in self
            if node.id != START and self.nodes[node.parent].children[0] != node.id
        )
        return Annotations(notes, variations) if notes or variations else None

    def with_steps(self, parent: str, steps: Iterable[str]) -> tuple["Tree", str]:
        """Plays steps such as `S hit 4` from a node, and gives the tree and the last step's id.

        Steps are read as in a record. One that is there already is followed, not added again.
        Raises RefusedStep.
        """
        builder, id = TreeBuilder(self), self[parent].id
        for step in steps:
            id = builder.add_step(id, step)
        return builder.tree(), id

    def with_note(self, id: str, note: str) -> "Tree":
        """Replaces a node's note. An empty one removes it."""
        return self._with(replace(self[id], note=settle_note(note)))

    def with_result(self, result: Result | None) -> "Tree":
        """Says how the match ended off the board, at the end of the main line."""
        return replace(self, results={self.main_line()[-1].id: result} if result else {})

    def without(self, id: str) -> "Tree":
        """Removes a step and all below it. If it had a variation, that continues the line."""
        if id == START:
            raise Refusal(Reason.BAD_REQUEST, "The start is not a step, and cannot be removed.")
        parent = self[self[id].parent]
        nodes = dict(self.nodes)
        for node in self.walk(id):
            del nodes[node.id]
        nodes[parent.id] = replace(parent, children=_all_but(id, parent.children))
        return replace(self, nodes=nodes)

    def promoted(self, id: str) -> "Tree":
        """Makes the main line pass through a node. Each step that gives way is a variation."""
        path = self.path(id)
        tree = self._with(
            *(
                replace(parent, children=(child.id, *_all_but(child.id, parent.children)))
                for parent, child in pairwise(path)
                if parent.children[0] != child.id
            )
        )
        _check_depth(tree.nodes)
        return tree

    def with_order(self, orders: Mapping[str, Sequence[str]]) -> "Tree":
        """Puts some nodes' children in a given order. Those that it does not name come last."""
        changed = []
        for id, order in orders.items():
            children = self[id].children
            ordered = dict.fromkeys([*(child for child in order if child in children), *children])
            changed.append(replace(self[id], children=tuple(ordered)))
        tree = self._with(*changed)
        _check_depth(tree.nodes)
        return tree

    def _with(self, *changed: Node) -> "Tree":
        return replace(self, nodes={**self.nodes, **{node.id: node for node in changed}})


class TreeBuilder:
    """Makes many additions to a tree for the cost of one copy."""

    def __init__(self, tree: Tree) -> None:
        self._before = tree
        self._nodes = dict(tree.nodes)
        self._has_forked = False

    def __getitem__(self, id: str) -> Node:
        return _find(self._nodes, id)

    def __contains__(self, id: str) -> bool:
        return id in self._nodes

    def add_step(self, parent: str, text: str) -> str:
        """Plays a typed step from a node, and gives its id. Raises RefusedStep."""
        return self.add_line(parent, play_typed(self._before.setup.game, self[parent].line, text))

    def add_line(self, parent: str, line: Step) -> str:
        """Adds the steps by which `line` goes on from a node, and gives the last one's id."""
        node = self[parent]
        for step in line.since(node.line.number + 1):
            node = self._child(node, step)
        return node.id

    def set_note(self, id: str, note: str) -> None:
        self._nodes[id] = replace(self[id], note=settle_note(note))

    def tree(self) -> Tree:
        if self._has_forked:
            _check_depth(self._nodes)
        return replace(self._before, nodes=dict(self._nodes))

    def _child(self, parent: Node, line: Step) -> Node:
        step = spelled(line)
        id = node_id(parent.id, step)
        if known := self._nodes.get(id):
            if (known.parent, known.step) != (parent.id, step):
                raise Refusal(Reason.ID_IN_USE, f"Another step of this tree has the id {id}.")
            return known
        if len(self._nodes) > MAX_NODES:
            raise too_many_nodes()
        if parent.children:
            self._has_forked = True
        self._nodes[parent.id] = replace(parent, children=(*parent.children, id))
        child = self._nodes[id] = Node(id, parent.id, step, line)
        return child


def _annotate(builder: TreeBuilder, annotations: Annotations, end: str) -> None:
    """Leaves out what hangs on an undone step, and what would play on from the line's `end`."""
    for variation in annotations.variations:
        id = variation.after
        for step in variation.steps:
            if id == end or id not in builder:
                break
            id = builder.add_step(id, step)
    for id, note in annotations.notes.items():
        if id in builder:
            builder.set_note(id, note)


def _find(nodes: Mapping[str, Node], id: str) -> Node:
    if (node := nodes.get(id)) is None:
        raise Refusal(Reason.NO_STEP, f"There is no step {quoted(id)}. It may have been removed.")
    return node


def _all_but(id: str, ids: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(other for other in ids if other != id)


def too_many_nodes() -> Refusal:
    return Refusal(Reason.LIMIT, f"A line and its variations have at most {MAX_NODES:,} steps.")


def too_deep() -> Refusal:
    return Refusal(Reason.LIMIT, f"Variations lie at most {MAX_DEPTH} deep inside each other.")


def _check_depth(nodes: Mapping[str, Node]) -> None:
    waiting = [(START, 0)]
    while waiting:
        id, depth = waiting.pop()
        if depth > MAX_DEPTH:
            raise too_deep()
        while children := nodes[id].children:
            id = children[0]
            if len(children) > 1:
                waiting += [(child, depth + 1) for child in children[1:]]
