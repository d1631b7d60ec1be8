"""A study and its history, for people and as JSON."""

from collections.abc import Iterator
from typing import Any

import msgspec
from rich.text import Text

from rallylog_cli import boards, terminal, words
from rallylog_cli.commands.reading import line_text
from rallylog_cli.remarks import Remarks, note_lines
from rallylog_cli.studies.naming import StepNames, number_of, place_name, tree_of
from rallylog_client import Chapter, Study, StudyEntry
from rallylog_engine import Detail
from rallylog_engine.toolkit import START
from rallylog_replay import Node
from rallylog_replay.toolkit import RecordSource, onlookers_view

_ROLES = {"owner": "you own it", "editor": "you edit it", "reader": "you can read it"}


def study_json(study: Study) -> dict[str, Any]:
    return {
        "study": study.id,
        "seq": study.seq,
        "time": study.time,
        "title": study.title,
        "role": study.role,
        "withdrawn": study.withdrawn,
        "editors": [{"player": player, "name": name} for player, name in study.editors.items()],
        "invites": [{"seq": seq, "name": name} for seq, name in study.invites.items()],
        "chapters": [chapter_json(study, chapter) for chapter in study.chapters],
    }


def chapter_json(study: Study, chapter: Chapter) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "number": number_of(study, chapter),
        "id": chapter.id,
        "name": chapter.name,
        "match": chapter.match or None,
        "game": chapter.game,
        "steps": chapter.steps,
    }
    if chapter.tree is not None:
        names = StepNames(chapter.tree)
        fields["nodes"] = [node_json(node, names) for node in chapter.tree]
    return fields


def node_json(node: Node, names: StepNames) -> dict[str, Any]:
    return {
        "place": names.of(node),
        "id": node.id,
        "parent": None if node.id == START else node.parent,
        "step": node.line.number,
        "by": node.line.by,
        "tap": node.line.tap,
        "note": node.note,
    }


def entry_json(study: Study, entry: StudyEntry) -> dict[str, Any]:
    return {"study": study.id, **msgspec.to_builtins(entry)}


def entry_text(entry: StudyEntry) -> Text:
    when = f"{entry.seq:>6}  {entry.time:%Y-%m-%d %H:%M:%S}  "
    if entry.undone:
        return Text.assemble(when, (f"{entry.name} {entry.words}", "strike"), "  (undone)")
    return Text.assemble((when, "dim"), (entry.name, "bold"), f" {entry.words}")


def say_done(study: Study, entry: StudyEntry, as_json: bool) -> None:
    if as_json:
        terminal.say_json(entry_json(study, entry))
    else:
        terminal.say(f"You {entry.words}.")


def heading_text(study: Study) -> Iterator[terminal.Line]:
    facts = [study.id, f"entry {study.seq}", _ROLES[study.role]]
    if study.withdrawn:
        facts.append("withdrawn")
    yield terminal.heading(study.title)
    yield terminal.faint(" · ".join(facts))
    yield terminal.faint(f"Editors: {', '.join(study.editors.values())}")
    for seq, name in study.invites.items():
        yield terminal.faint(f"Invite {seq}{f', for {name},' if name else ''} is unused.")


def chapter_text(study: Study, chapter: Chapter) -> Iterator[terminal.Line]:
    tree = tree_of(chapter)
    line = RecordSource(chapter.name, tree.opening()).line(Detail.POSITION)
    origin = f" · from match {chapter.match}" if chapter.match else ""
    yield terminal.heading(f"Chapter {number_of(study, chapter)}: {chapter.name}")
    yield terminal.faint(words.title_text(tree.setup, tree.labels) + origin)
    yield from line_text(line, Remarks(tree, line, StepNames(tree).of))


def place_text(study: Study, chapter: Chapter, node: Node) -> Iterator[terminal.Line]:
    tree = tree_of(chapter)
    yield terminal.heading(f"{study.title} · {chapter.name}")
    yield terminal.faint(f"At {place_name(study, chapter, node)}, {node.step or 'the start'}")
    yield ""
    yield from boards.draw(tree.setup, onlookers_view(tree.setup, node.line))
    if node.note:
        yield ""
        yield from note_lines(node.note)
    if children := tree.children(node.id):
        steps = (f"{place_name(study, chapter, child)} ({child.step})" for child in children)
        yield ""
        yield f"The study goes on with {', or '.join(steps)}."
