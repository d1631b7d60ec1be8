"""A study as text: its title, and then each chapter as a record under a line that names it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import MATCH_ID, MAX_PLACE_FILE_BYTES, check_size, one_line, quoted
from rallylog_present.toolkit import game_text
from rallylog_replay.notes import MAX_NOTE
from rallylog_replay.record_writer import write_tree
from rallylog_replay.records import read_record
from rallylog_replay.sources import ArchiveSource, File
from rallylog_replay.studies import limits
from rallylog_replay.studies.events import ChapterAdded, RecordPiece
from rallylog_replay.studies.state import StudyState
from rallylog_replay.text import BadFile, filled_lines, read_text, with_plain_breaks
from rallylog_replay.trees import Tree

_OWN_LINE = re.compile(
    r"(?i)(?:[0-9]+\s*[.):]?\s*)?(study|chapter|from(?=\s+match))(?:\s+match)?\s*[0-9]*\s*:(.*)"
)
_GAME_LINE = re.compile(r"(?im)^[\W0-9]*game\s*:")
_PIECE = 50_000  # characters, which fit one event in any script


class NewChapter(NamedTuple):
    tree: Tree
    name: str = ""
    match: str = ""

    @property
    def name_or_usual(self) -> str:
        labels, setup = self.tree.labels, self.tree.setup
        if self.name.strip():
            return self.name
        if labels.get("south") and labels.get("north"):
            return f"{labels['south'][:90]} against {labels['north'][:90]}"
        about = game_text(setup.game.name, setup.settings)
        return about[0].upper() + about[1:]

    def events(self) -> Iterator[RecordPiece | ChapterAdded]:
        limits.check_chapter_steps(len(self.tree) - 1)
        record = write_tree(self.tree)
        *pieces, last = (record[at : at + _PIECE] for at in range(0, len(record), _PIECE))
        yield from map(RecordPiece, pieces)
        yield ChapterAdded(self.name_or_usual, last, self.match)


class StudyFile(NamedTuple):
    title: str
    chapters: list[NewChapter]


class _OwnLine(NamedTuple):
    number: int
    field: str
    value: str


def write_study(study: StudyState) -> str:
    parts = [f"study: {study.title}\n"]
    for chapter in study.chapters:
        origin = f"from match: {chapter.match}\n" if chapter.match else ""
        parts.append(f"chapter: {chapter.name}\n{origin}{write_tree(chapter.tree)}")
    return "\n\n".join(parts)


def read_study(file: File) -> StudyFile:
    """A plain record or an archive gives one chapter, and no title. Raises BadFile."""
    check_size(file.name, len(file.data), MAX_PLACE_FILE_BYTES)
    if file.format == "archive":
        return StudyFile("", [NewChapter(ArchiveSource(file).tree())])
    text = with_plain_breaks(read_text(file.data, file.name))
    own, lines = list(_own_lines(text, file.name)), text.split("\n")
    for line in own:
        lines[line.number - 1] = ""
    titles = [line for line in own if line.field == "study"]
    if len(titles) > 1:
        raise BadFile(file.name, titles[1].number, "A file holds one study, with one title.")
    starts = [line.number for line in own if line.field == "chapter"]
    above = "\n".join(lines[: starts[0] if starts else None])
    if starts and not _GAME_LINE.search(above):
        starts = starts[1:]  # Whatever is above the first chapter's name belongs to that chapter.
    elif titles and len(own) == 1 and not any(filled_lines(above)):
        return StudyFile(titles[0].value, [])
    limits.check_chapter_count(len(starts) + 1)
    chapters: list[NewChapter] = []
    for first, end in pairwise([1, *starts, len(lines) + 1]):
        # Blank lines stand in for the earlier chapters, so that an error names the file's line.
        record = "\n" * (first - 1) + "\n".join(lines[first - 1 : end - 1])
        fields = [line for line in own if first <= line.number < end]
        chapters.append(_chapter(record, fields, file.name))
        limits.check_study_steps(sum(len(chapter.tree) - 1 for chapter in chapters))
    return StudyFile(titles[0].value if titles else "", chapters)


def _own_lines(text: str, source: str) -> Iterator[_OwnLine]:
    for number, line in filled_lines(text):
        if found := _OWN_LINE.fullmatch(line):
            try:
                yield _OwnLine(number, found[1].lower(), one_line("This line", found[2]))
            except Refusal as refusal:
                raise BadFile.from_refusal(source, number, refusal) from None


def _chapter(record: str, own: list[_OwnLine], source: str) -> NewChapter:
    fields = {line.field: line for line in own}
    name, origin = fields.get("chapter"), fields.get("from")
    if name and not _GAME_LINE.search(record):
        cause = "This chapter needs a record, with `game: pickleball` or `game: dice-tennis`."
        raise BadFile(source, name.number, cause)
    match = origin.value.lower() if origin else ""
    if origin and not MATCH_ID.fullmatch(match):
        raise BadFile(source, origin.number, f"{quoted(origin.value)} is not a match's id.")
    try:
        read = read_record(record, source)
    except BadFile as bad:
        if bad.line and _GAME_LINE.match(record.split("\n")[bad.line - 1]) and "above" in bad.cause:
            cause = "Another record begins here. Put a line `chapter: NAME` above it."
            raise BadFile(source, bad.line, cause) from None
        raise
    if read.warnings:  # Something was left out, and a study must lose nothing.
        if read.warnings[0].reason is not Reason.LIMIT:
            raise read.warnings[0]
        cause = f"A note has at most {MAX_NOTE:,} characters. Shorten this one."
        raise BadFile(source, read.warnings[0].line, cause)
    return NewChapter(read.tree, name.value if name else "", match)
