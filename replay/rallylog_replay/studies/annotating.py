"""Edits of a chapter's tree, each with the way to take it back.

Where two editors meet, adding wins. Steps and notes bring back the steps that lead to them, a note
joins one that its writer had not seen, and an undo leaves whatever another has since built on.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise

from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import START, counted
from rallylog_replay.notes import MAX_NOTE, settle_note
from rallylog_replay.studies.events import (
    EditUndone,
    NoteSet,
    StepsAdded,
    VariationPromoted,
    VariationRemoved,
)
from rallylog_replay.studies.limits import MAX_ADDED_STEPS
from rallylog_replay.studies.state import (
    ChapterState,
    Deed,
    Edited,
    StudyState,
    TakenBack,
    check_nothing_is_unseen,
)
from rallylog_replay.trees import Node, Tree, TreeBuilder


def add_steps(study: StudyState, body: StepsAdded) -> Edited:
    if not 1 <= len(body.steps) <= MAX_ADDED_STEPS:
        reason = Reason.LIMIT if body.steps else Reason.BAD_REQUEST
        raise Refusal(reason, f"One edit adds from 1 to {MAX_ADDED_STEPS:,} steps.")
    chapter = study.chapter(body.chapter)
    tree, last = _leading_to(chapter, body.node).with_steps(body.node, body.steps)
    new = _new_on_the_way(chapter.tree, tree, last)
    if new:
        more = f" and {counted(len(new) - 1, 'more step')}" if len(new) > 1 else ""
        words = f"added {_named(tree[new[0]])}{more} to “{chapter.name}”"
    else:
        words = f"added {_named(tree[last])} to “{chapter.name}”, which had it already"
    study = study.with_chapter(chapter.with_tree(tree))
    return Edited(study, words, chapter.id, last, partial(_drop_steps, chapter.id, new))


def _drop_steps(
    chapter_id: str, added: Sequence[str], study: StudyState, later: Sequence[Deed]
) -> TakenBack:
    """Takes steps off the end of those that were added, as far as nobody else has used them."""
    chapter = study.every_chapter[chapter_id]
    used = {deed.node for deed in later if deed.chapter == chapter_id}
    there = [chapter.tree[id] for id in added if id in chapter.tree]
    dropped: list[Node] = []
    for node in reversed(there):
        own_next = (dropped[-1].id,) if dropped else ()
        if node.id in used or node.note or node.children != own_next:
            break
        dropped.append(node)
    if dropped:
        study = study.with_chapter(chapter.with_tree(chapter.tree.without(dropped[-1].id), dropped))
    return TakenBack(study, is_whole=len(dropped) == len(there))


def set_note(study: StudyState, body: NoteSet) -> Edited:
    chapter, note = study.chapter(body.chapter), settle_note(body.note)
    tree = _leading_to(chapter, body.node)
    node, seen = tree[body.node], settle_note(body.replaces)
    if node.note in (seen, note, ""):
        did = "wrote a note on" if not node.note else "rewrote the note on"
        did = did if note else "removed the note on"
    else:
        did, note = "added to the note on", _beside_unseen(node.note, seen, note)
    tree = tree.with_note(node.id, note)
    new = _new_on_the_way(chapter.tree, tree, node.id)
    return Edited(
        study.with_chapter(chapter.with_tree(tree)),
        f"{did} {_named(node)} of “{chapter.name}”",
        chapter.id,
        node.id,
        partial(_restore_note, chapter.id, node.id, node.note, note, new),
    )


def _beside_unseen(unseen: str, seen: str, written: str) -> str:
    """Keeps both texts. If both writers went on from the same note, that is not repeated."""
    if seen and all(text.startswith((f"{seen} ", f"{seen}\n")) for text in (unseen, written)):
        written = written.removeprefix(seen).strip()
    if not written:
        cause = "This note has changed since you saw it, so it was not removed."
        raise Refusal(Reason.STALE, f"{cause} It now says: {unseen}")
    return _both(unseen, written)


def _both(first: str, second: str) -> str:
    both = first if first == second else f"{first}\n\n{second}".strip()
    if len(both) > MAX_NOTE:
        raise Refusal(
            Reason.STALE,
            f"This step has another note by now, and both would be over {MAX_NOTE:,} characters. "
            f"Nothing was changed. The other says: {first}",
        )
    return both


def _restore_note(
    chapter_id: str,
    id: str,
    before: str,
    written: str,
    added: Sequence[str],
    study: StudyState,
    later: Sequence[Deed],
) -> TakenBack:
    chapter = study.every_chapter[chapter_id]
    is_rewritten = any(d.kind is NoteSet and (d.chapter, d.node) == (chapter_id, id) for d in later)
    if is_rewritten or id not in chapter.tree or chapter.tree[id].note != written:
        return TakenBack(study, is_whole=False)
    study = study.with_chapter(chapter.with_tree(chapter.tree.with_note(id, before)))
    return TakenBack(_drop_steps(chapter_id, added, study, later).study)


def remove_variation(study: StudyState, player: str, body: VariationRemoved) -> Edited:
    chapter = study.chapter(body.chapter)
    tree, nodes = chapter.tree.without(body.node), list(chapter.tree.walk(body.node))
    unseen = [d for d in study.by_others_since(player, body.seen) if d.chapter == chapter.id]
    check_nothing_is_unseen(_work_among(nodes, chapter, unseen), "variation")
    more = f" and the {counted(len(nodes) - 1, 'step')} after it" if len(nodes) > 1 else ""
    siblings = chapter.tree[nodes[0].parent].children
    return Edited(
        study.with_chapter(chapter.with_tree(tree, nodes)),
        f"removed {_named(nodes[0])}{more} from “{chapter.name}”",
        chapter.id,
        body.node,
        partial(_restore_nodes, chapter.id, nodes, siblings),
    )


def _work_among(nodes: Sequence[Node], chapter: ChapterState, deeds: Sequence[Deed]) -> list[Deed]:
    """An undo further up counts too, since it may have brought notes back to these nodes."""
    inside = {node.id for node in nodes}
    above = {node.id for node in chapter.tree.path(nodes[0].id)}
    standing = {id: _last_standing(chapter, id) for id in {deed.node for deed in deeds}}
    return [
        deed
        for deed in deeds
        if (deed.kind is not VariationRemoved and standing[deed.node] in inside)
        or (deed.kind is EditUndone and deed.node in above)
    ]


def _restore_nodes(
    chapter_id: str,
    nodes: Sequence[Node],
    siblings: Sequence[str],
    study: StudyState,
    later: Sequence[Deed],
) -> TakenBack:
    chapter, parent = study.every_chapter[chapter_id], nodes[0].parent
    builder = TreeBuilder(_leading_to(chapter, parent))
    for node in nodes:
        builder.add_line(node.parent, node.line)
        if node.note:
            builder.set_note(node.id, _both(builder[node.id].note, node.note))
    tree = builder.tree()
    if not _has_a_promotion(chapter_id, later):
        forks = {node.id: node.children for node in nodes if node.children}
        tree = tree.with_order({parent: siblings, **forks})
    return TakenBack(study.with_chapter(chapter.with_tree(tree)))


def promote_variation(study: StudyState, body: VariationPromoted) -> Edited:
    chapter = study.chapter(body.chapter)
    path = chapter.tree.path(body.node)
    forks = {up.id: up.children for up, down in pairwise(path) if up.children[0] != down.id}
    return Edited(
        study.with_chapter(chapter.with_tree(chapter.tree.promoted(body.node))),
        f"led the main line of “{chapter.name}” through {_named(path[-1])}",
        chapter.id,
        body.node,
        partial(_restore_forks, chapter.id, forks),
    )


def _restore_forks(
    chapter_id: str, forks: Mapping[str, Sequence[str]], study: StudyState, later: Sequence[Deed]
) -> TakenBack:
    if _has_a_promotion(chapter_id, later):
        return TakenBack(study, is_whole=False)
    chapter = study.every_chapter[chapter_id]
    there = {id: children for id, children in forks.items() if id in chapter.tree}
    return TakenBack(study.with_chapter(chapter.with_tree(chapter.tree.with_order(there))))


def _has_a_promotion(chapter_id: str, deeds: Sequence[Deed]) -> bool:
    return any(deed.kind is VariationPromoted and deed.chapter == chapter_id for deed in deeds)


def _leading_to(chapter: ChapterState, id: str) -> Tree:
    """Gives the chapter's tree, with the steps back in it that lead to a node that was removed."""
    if id in chapter.tree or id not in chapter.removed:
        return chapter.tree
    builder = TreeBuilder(chapter.tree)
    builder.add_line(_last_standing(chapter, id), chapter.removed[id].line)
    return builder.tree()


def _last_standing(chapter: ChapterState, id: str) -> str:
    """Gives the node itself, or if it has been removed the last one on the way to it."""
    while id not in chapter.tree:
        id = chapter.removed[id].parent
    return id


def _new_on_the_way(before: Tree, after: Tree, id: str) -> list[str]:
    new = []
    while id not in before:
        new.append(id)
        id = after[id].parent
    return new[::-1]


def _named(node: Node) -> str:
    return "the start" if node.id == START else f"step {node.line.number} ({node.step})"
