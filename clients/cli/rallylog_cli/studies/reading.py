"""The study commands that only read."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from rallylog_cli import terminal
from rallylog_cli.connecting import Where
from rallylog_cli.remarks import note_lines
from rallylog_cli.saving import is_stdout, save
from rallylog_cli.showing import JsonOption, view_json
from rallylog_cli.studies import naming, printing
from rallylog_cli.studies.naming import PLACE_HELP, SeqOption, StudyArgument, open_study
from rallylog_client import Study, StudyEntry
from rallylog_client.toolkit import StudyFormat
from rallylog_replay.toolkit import onlookers_view

_FOLLOW_PATIENCE_SECONDS = 600
_HEADINGS = terminal.faint(f"{'entry':>6}  {'time (UTC)':<19}  what was done")


def list_studies(where: Where, as_json: JsonOption = False) -> None:
    """List the studies that you own or edit, newest first."""
    with where.connect() as client:
        studies = naming.own_studies(client, where)
    if as_json:
        terminal.say_json(*map(printing.study_json, studies))
    elif not studies:
        terminal.tell("You have no study yet. `rallylog study new MATCH` makes one.")
    else:
        headings = ("study", "changed (UTC)", "chapters", "you are", "title")
        rows: list[list[terminal.Line]] = [[*map(terminal.faint, headings)], *map(_row, studies)]
        terminal.say(*terminal.columns(rows, right=[2]))


def _row(study: Study) -> list[terminal.Line]:
    title = f"{study.title} (withdrawn)" if study.withdrawn else study.title
    return [study.id, f"{study.time:%Y-%m-%d %H:%M}", str(len(study.chapters)), study.role, title]


def show(
    study: StudyArgument,
    where: Where,
    place: Annotated[
        str | None, typer.Argument(metavar="[PLACE]", help=f"{PLACE_HELP} All of it is 2:")
    ] = None,
    seq: SeqOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print a study or one chapter, or draw the board at a step."""
    with open_study(study, where, trees=True, seq=seq) as opened:
        found = opened.study
    if place is None:
        if as_json:
            terminal.say_json(printing.study_json(found))
            return
        terminal.say(*printing.heading_text(found))
        for chapter in found.chapters:
            terminal.say("", *printing.chapter_text(found, chapter))
        return
    chapter, node = naming.find_place(found, place)
    tree = naming.tree_of(chapter)
    if not as_json and node:
        terminal.say(*printing.place_text(found, chapter, node))
    elif not as_json:
        terminal.say(*printing.chapter_text(found, chapter))
    elif node:
        view = view_json(onlookers_view(tree.setup, node.line))
        terminal.say_json(view | printing.node_json(node, naming.StepNames(tree)))
    else:
        terminal.say_json(printing.chapter_json(found, chapter))


def history(study: StudyArgument, where: Where, as_json: JsonOption = False) -> None:
    """Print who did what and when, oldest first."""
    with open_study(study, where) as (client, found):
        entries = list(client.study_history(found))[::-1]
    if as_json:
        terminal.say_json(*(printing.entry_json(found, entry) for entry in entries))
    else:
        terminal.say(_HEADINGS, *map(printing.entry_text, entries))


def follow(study: StudyArgument, where: Where, as_json: JsonOption = False) -> None:
    """Print each edit as it is made, until Ctrl-C."""
    with open_study(study, where) as (client, found):
        patient = client.with_patience(_FOLLOW_PATIENCE_SECONDS)
        with closing(patient.follow_study(found)) as updates:
            before = next(updates).study
            terminal.tell(f"Following “{before.title}”. Ctrl-C stops.")
            for update in updates:
                for entry in update.entries:
                    note = _note_at(update.study, entry)
                    if as_json:
                        terminal.say_json(printing.entry_json(found, entry) | {"note": note})
                    else:
                        new_note = "" if note == _note_at(before, entry) else note
                        terminal.say(printing.entry_text(entry), *note_lines(new_note, " " * 8))
                before = update.study


def _note_at(study: Study, entry: StudyEntry) -> str:
    for chapter in study.chapters:
        if chapter.id == entry.chapter and entry.node in (tree := naming.tree_of(chapter)):
            return tree[entry.node].note
    return ""


def export(
    study: StudyArgument,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="FILE.study is text, FILE.html a page, and - is stdout.",
        ),
    ],
    where: Where,
    format: Annotated[
        StudyFormat | None, typer.Option(help="[default: by the file's name]")
    ] = None,
    seq: SeqOption = None,
    as_json: JsonOption = False,
) -> None:
    """Save a study as text that imports again, or as a page."""
    format = format or ("page" if output.suffix.lower() in (".html", ".htm") else "text")
    with open_study(study, where) as (client, found):
        save(output, client.export_study(found, format, seq=seq))
    if is_stdout(output):
        return
    if as_json:
        terminal.say_json({"study": found.id, "file": str(output), "format": format})
    else:
        terminal.say(f"Saved the {format} of “{found.title}” as {output}.")
