"""Studies, chapters and steps as a person types them.

A place is `CHAPTER:STEP`. A step of the main line goes by its number. Any other also has letters
made from its id, as in `7.bef`, so that it keeps its name whatever other editors do meanwhile.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, NamedTuple

import typer

from rallylog_cli.connecting import Where
from rallylog_cli.failures import WrongUsage
from rallylog_client import Chapter, Client, Study
from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import START, counted, listed, quoted
from rallylog_replay import Node, Tree

StudyArgument = Annotated[
    str, typer.Argument(metavar="STUDY", help="Its id, its link, or the title of one of yours.")
]
PLACE_HELP = "7 on the main line, 7.bef as `show` names it, start or end. In chapter 2, 2:7."
PlaceArgument = Annotated[str, typer.Argument(metavar="PLACE", help=PLACE_HELP)]
SeqOption = Annotated[
    int | None,
    typer.Option(min=0, max=2**31 - 1, metavar="N", help="As it stood after this entry."),
]

_STUDY_ID = re.compile(r"\bstudy-[0-9a-z]{12}\b")
_STEP = re.compile(r"([0-9]{1,6})(?:\.([a-z]{1,16}))?")
_FEWEST_LETTERS = 3
_AS_LETTERS = str.maketrans("0123456789", "ghjkmnpqrs")  # 10.578 would look like a number.


class Opened(NamedTuple):
    client: Client
    study: Study


@contextmanager
def open_study(
    name: str, where: Where, trees: bool = False, seq: int | None = None
) -> Iterator[Opened]:
    """Gives the client with whichever of the user's keys edits the study, if one does."""
    with where.connect() as usual:
        study = usual.study(_study_id(name, usual, where), seq=seq, trees=trees)
        editors = (each for each in own_clients(usual, where) if each.player in study.editors)
        if (client := next(editors, usual)).player != usual.player:
            study = client.study(study, seq=seq, trees=trees)
        yield Opened(client, study)


def own_clients(client: Client, where: Where) -> list[Client]:
    return [client.with_key(key) for key in where.keyring().keys]


def own_studies(client: Client, where: Where) -> list[Study]:
    found = {study.id: study for each in own_clients(client, where) for study in each.studies()}
    return list(found.values())


def _study_id(name: str, client: Client, where: Where) -> str:
    if found := _STUDY_ID.search(name.lower()):
        return found[0]
    ids = [each.id for each in own_studies(client, where) if _is_named(each.title, name)]
    if len(ids) == 1:
        return ids[0]
    cause = f"{len(ids)} of your studies have" if ids else "None of your studies has"
    advice = "Give its id, which `rallylog study list` shows."
    raise Refusal(Reason.NO_STUDY, f"{cause} the title {quoted(name)}. {advice}")


def _is_named(name: str, typed: str) -> bool:
    return name.casefold() == typed.strip().casefold()


def find_chapter(study: Study, typed: str) -> Chapter:
    """Finds it by its number or its name. The only chapter needs neither."""
    chapters, typed = study.chapters, typed.strip()
    if not chapters:
        raise Refusal(Reason.NO_STEP, "This study has no chapter. `rallylog study add` adds one.")
    has = f"This study has {counted(len(chapters), 'chapter')}"
    if not typed and len(chapters) > 1:
        raise WrongUsage(f"{has}, so say which: 2:7 is step 7 of chapter 2.")
    by_number = {str(number): chapter for number, chapter in enumerate(chapters, 1)}
    if chapter := by_number.get(typed or "1"):
        return chapter
    named = [chapter for chapter in chapters if _is_named(chapter.name, typed)]
    if len(named) == 1:
        return named[0]
    found = f"{len(named)} are" if named else "none is"
    raise Refusal(Reason.NO_STEP, f"{has}, and {found} {quoted(typed)}. Give one's number.")


def tree_of(chapter: Chapter) -> Tree:
    assert chapter.tree is not None
    return chapter.tree


def find_place(study: Study, typed: str) -> tuple[Chapter, Node | None]:
    """Gives no node for a whole chapter, which is written `2:`."""
    chapter_name, has_colon, step = typed.rpartition(":")
    chapter = find_chapter(study, chapter_name)
    if has_colon and not step.strip():
        return chapter, None
    return chapter, _find_node(tree_of(chapter), step.strip().lower())


def find_step(study: Study, typed: str) -> tuple[Chapter, Node]:
    chapter, node = find_place(study, typed)
    if node is None:
        raise WrongUsage(f"{quoted(typed)} is a whole chapter. Name a step: {PLACE_HELP}")
    return chapter, node


def _find_node(tree: Tree, step: str) -> Node:
    main_line = tree.main_line()
    if step in ("start", "end"):
        return main_line[0 if step == "start" else -1]
    if step != START and step in tree:
        return tree[step]
    if not (found := _STEP.fullmatch(step)):
        raise WrongUsage(f"{quoted(step)} names no step. Write {PLACE_HELP}")
    number, letters = int(found[1]), found[2]
    if not letters and number < len(main_line):
        return main_line[number]
    level = [node for node in tree if node.line.number == number]
    fitting = [node for node in level if letters and _letters(node).endswith(letters)]
    if len(fitting) == 1:
        return fitting[0]
    names = StepNames(tree)
    others = listed([f"{names.of(node)} ({node.step})" for node in level[:8]]) if level else ""
    advice = f"Did you mean {others}?" if level else f"The main line ends at {len(main_line) - 1}."
    raise Refusal(Reason.NO_STEP, f"{quoted(step)} is not one step of this chapter. {advice}")


def _letters(node: Node) -> str:
    return node.id.translate(_AS_LETTERS)


class StepNames:
    def __init__(self, tree: Tree) -> None:
        self._main_line = {node.id for node in tree.main_line()}
        self._letters_at: dict[int, list[str]] = defaultdict(list)
        for node in tree:
            self._letters_at[node.line.number].append(_letters(node))

    def of(self, node: Node) -> str:
        number, letters, length = node.line.number, _letters(node), _FEWEST_LETTERS
        if node.id in self._main_line:
            return str(number)
        while sum(each.endswith(letters[-length:]) for each in self._letters_at[number]) > 1:
            length += 1
        return f"{number}.{letters[-length:]}"


def place_name(study: Study, chapter: Chapter, node: Node) -> str:
    step = StepNames(tree_of(chapter)).of(node)
    return f"{number_of(study, chapter)}:{step}" if len(study.chapters) > 1 else step


def number_of(study: Study, chapter: Chapter) -> int:
    return [each.id for each in study.chapters].index(chapter.id) + 1
