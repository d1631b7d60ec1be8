"""The study commands that make or change one."""

from collections.abc import Callable
from functools import partial
from itertools import takewhile
from typing import Annotated

import typer
from msgspec.structs import replace

from rallylog_cli import sources, terminal
from rallylog_cli.connecting import Where
from rallylog_cli.failures import WrongUsage
from rallylog_cli.remarks import note_lines
from rallylog_cli.showing import JsonOption
from rallylog_cli.studies import naming, printing
from rallylog_cli.studies.naming import PLACE_HELP, PlaceArgument, StudyArgument, open_study
from rallylog_cli.studies.printing import say_done
from rallylog_client import Chapter, StudyEntry
from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import START, counted, split_seat
from rallylog_replay import Node, Tree
from rallylog_replay.toolkit import play_typed, read_study, spelled

_SOURCE_HELP = "A match id, a record, an archive or a study's text."
TitleOption = Annotated[
    str, typer.Option(metavar="TEXT", help="[default: the file's, or the chapter's name]")
]
NameOption = Annotated[str, typer.Option(metavar="TEXT", help="What the history calls you.")]
ChapterArgument = Annotated[str, typer.Argument(metavar="CHAPTER", help="Its number or name.")]


def new(
    where: Where,
    source: Annotated[str | None, typer.Argument(metavar="[SOURCE]", help=_SOURCE_HELP)] = None,
    title: TitleOption = "",
    name: NameOption = "",
    as_json: JsonOption = False,
) -> None:
    """Begin a study, with a match or a file as its first chapter."""
    _create(None if source is None else _source(source), where, title, name, as_json)


def import_study(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A study's text, or a record.")],
    where: Where,
    title: TitleOption = "",
    name: NameOption = "",
    as_json: JsonOption = False,
) -> None:
    """Make a new study of yours from one that was saved as text."""
    _create(_checked_file(file), where, title, name, as_json)


def _create(source: str | bytes | None, where: Where, title: str, name: str, as_json: bool) -> None:
    with where.connect() as client:
        study = client.create_study(source, title=title, name=name)
    if as_json:
        terminal.say_json(printing.study_json(study))
        return
    terminal.say(
        f"You began “{study.title}”, with {counted(len(study.chapters), 'chapter')}.",
        f"Read it with: {terminal.command_line('study', 'show', study.id, *where.flags())}",
    )


def _source(typed: str) -> str | bytes:
    return _checked_file(typed) if sources.is_file(typed) else sources.match_id(typed)


def _checked_file(name: str) -> bytes:
    """The file is read here first, so that an error names it."""
    file = sources.read_file(name)
    read_study(file)
    return file.data


def add(
    study: StudyArgument,
    source: Annotated[str, typer.Argument(metavar="SOURCE", help=_SOURCE_HELP)],
    where: Where,
    chapter: Annotated[str, typer.Option(metavar="NAME", help="The chapter's name.")] = "",
    as_json: JsonOption = False,
) -> None:
    """Add a chapter, from a match or a file."""
    made_from = _source(source)
    with open_study(study, where) as (client, found):
        entry = client.add_chapter(found, made_from, chapter)
        since = list(takewhile(lambda each: each.seq > found.seq, client.study_history(found)))
    for each in reversed(since):  # A study's text may have brought several chapters.
        if (each.player, each.time) == (entry.player, entry.time):
            say_done(found, each, as_json)


def line(
    study: StudyArgument,
    place: PlaceArgument,
    steps: Annotated[
        list[str],
        typer.Argument(metavar="STEP...", help="Such as 'hit 2' '* land 3', or 'hit 2; * land 3'."),
    ],
    where: Where,
    instead: Annotated[
        bool, typer.Option("--instead", help="Play them in place of that step, not after it.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Add steps after a place. Where the line goes on already, they are a variation."""
    with open_study(study, where, trees=True) as (client, found):
        chapter, node = naming.find_step(found, place)
        tree = naming.tree_of(chapter)
        if instead and node.id == START:
            raise WrongUsage("The start is not a step, so nothing can be played instead of it.")
        parent = tree[node.parent] if instead else node
        played = _played(tree, parent, steps)
        entry = client.add_steps(chapter, parent.id, played)
    tree = tree.with_steps(parent.id, played)[0]
    end = naming.place_name(found, replace(chapter, tree=tree), tree[entry.node])
    if as_json:
        terminal.say_json(printing.entry_json(found, entry) | {"place": end})
    else:
        terminal.say(f"You {entry.words}. It ends at {end}.")


def _played(tree: Tree, parent: Node, typed: list[str]) -> list[str]:
    """Spells the steps in full. One that names no seat is by whoever is next."""
    end = parent.line
    for text in filter(None, map(str.strip, ";".join(typed).split(";"))):
        if end.state.next is None:
            raise Refusal(Reason.ILLEGAL_TAP, f"The game is over after step {end.number}.")
        seat = "" if split_seat(text)[0] else f"{end.state.next} "
        end = play_typed(tree.setup.game, end, seat + text)
    return [spelled(step) for step in end.since(parent.line.number + 1)]


def note(
    study: StudyArgument,
    place: PlaceArgument,
    text: Annotated[str, typer.Argument(metavar="TEXT")],
    where: Where,
    replaces: Annotated[
        bool, typer.Option("--replace", help="Replace its note. An empty TEXT removes it.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Write a note on a step, or add to the one that it has."""
    if not (text.strip() or replaces):
        raise WrongUsage("The note is empty. To remove a step's note, add --replace.")
    with open_study(study, where, trees=True) as (client, found):
        chapter, node = naming.find_step(found, place)
        replaced = node.note if replaces else ""
        entry = client.set_note(chapter, node.id, text, replaces=replaced)
    if as_json:
        terminal.say_json(printing.entry_json(found, entry) | {"replaced": replaced})
    else:
        terminal.say(f"You {entry.words}.{' It said:' if replaced else ''}", *note_lines(replaced))


def remove(
    study: StudyArgument,
    place: Annotated[str, typer.Argument(metavar="PLACE", help=f"{PLACE_HELP} All of it is 2:")],
    where: Where,
    force: Annotated[
        bool, typer.Option("--force", help="Even if another editor has worked on it.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Remove a step and all after it, or a chapter."""
    with open_study(study, where, trees=True) as (client, found):
        chapter, node = naming.find_place(found, place)
        removal: Callable[[Chapter], StudyEntry] = client.remove_chapter
        if node:
            removal = partial(client.remove_variation, node=node.id)
        try:
            # A command cannot know what its user has seen, so without --force that is nothing.
            entry = removal(chapter if force else replace(chapter, seq=0))
        except Refusal as refusal:
            if refusal.reason is Reason.STALE and not force:
                refusal.message = (
                    "Another editor has worked on this, so it was not removed. "
                    "Look at it with `rallylog study show`, and add --force to remove it anyway."
                )
            raise
    say_done(found, entry, as_json)


def promote(
    study: StudyArgument, place: PlaceArgument, where: Where, as_json: JsonOption = False
) -> None:
    """Make the main line pass through a step."""
    with open_study(study, where, trees=True) as (client, found):
        chapter, node = naming.find_step(found, place)
        say_done(found, client.promote_variation(chapter, node.id), as_json)


def rename(
    study: StudyArgument,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="The new title or name.")],
    where: Where,
    chapter: Annotated[
        str | None, typer.Option(metavar="N", help="Rename this chapter, not the study.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Give a study another title, or a chapter another name."""
    with open_study(study, where) as (client, found):
        if chapter is None:
            entry = client.retitle_study(found, text)
        else:
            entry = client.rename_chapter(naming.find_chapter(found, chapter), text)
    say_done(found, entry, as_json)


def move(
    study: StudyArgument,
    chapter: ChapterArgument,
    number: Annotated[int, typer.Argument(min=1, max=2**31 - 1, metavar="N", help="From 1.")],
    where: Where,
    as_json: JsonOption = False,
) -> None:
    """Move a chapter, so that it is number N."""
    with open_study(study, where) as (client, found):
        say_done(found, client.move_chapter(naming.find_chapter(found, chapter), number), as_json)


def undo(study: StudyArgument, where: Where, as_json: JsonOption = False) -> None:
    """Take back your last edit. What others have built on it stays."""
    with open_study(study, where) as (client, found):
        say_done(found, client.undo_edit(found), as_json)
