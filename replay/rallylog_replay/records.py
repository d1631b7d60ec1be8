"""Reading a `.rally` record: forgiving in spelling, strict in meaning."""

import re
from bisect import insort
from collections.abc import Iterator

from msgspec import Struct

from rallylog_engine import Opening, Reason
from rallylog_engine.toolkit import MAX_EVENTS, MAX_RECORD_BYTES, split_seat
from rallylog_replay.archive_lines import has_archive_lines
from rallylog_replay.first_words import is_tap
from rallylog_replay.header import Field, Header, read_field
from rallylog_replay.record_marks import (
    NUMBERING,
    NUMBERING_AMONG_VARIATIONS,
    UNCLOSED_NUMBER,
    Kind,
    Mark,
    comment_in,
    marks_in,
    unnumbered,
)
from rallylog_replay.record_playing import BadStep, RecordPlayer
from rallylog_replay.text import (
    BadFile,
    check_file_size,
    filled_lines,
    read_text,
    with_plain_breaks,
)
from rallylog_replay.titles import check_for_missing_colon, check_title
from rallylog_replay.trees import Tree
from rallylog_replay.typed_steps import TOO_LONG

_RULED_LINE = re.compile(r"[-=_]{3,}")
_MAX_TITLE_LINES = 100
_MAX_HEADER_LINES = 1_000
_MAX_LINES = 5 * MAX_EVENTS  # blank ones aside


class Record(Struct, frozen=True):
    opening: Opening
    stopped: BadStep | None = None  # why a partial reading ended early
    warnings: tuple[BadFile, ...] = ()  # what else was left out: of a variation, a note, a title

    @property
    def tree(self) -> Tree:
        return Tree.of(self.opening)


def read_record(data: bytes | str, source: str = "record", *, partial: bool = False) -> Record:
    """`read_record("game: pickleball\\nS stand h1").opening.line` is the line after one step.

    Raises BadFile, which names the line. With `partial` a bad step ends the reading instead.
    """
    try:
        return _read(data, source, partial)
    except BadFile:
        if has_archive_lines(data):  # This is asked last, since a title may look like JSON.
            raise BadFile(source, None, "This is an archive (JSON), not a record.") from None
        raise


def _read(data: bytes | str, source: str, partial: bool) -> Record:
    check_file_size(data, source, MAX_RECORD_BYTES)
    text = with_plain_breaks(read_text(data, source))
    header, marks = _sort_lines(text, source, NUMBERING)
    if any(mark.kind is Kind.CLOSE for mark in marks) and UNCLOSED_NUMBER.search(text):
        header, marks = _sort_lines(text, source, NUMBERING_AMONG_VARIATIONS)
    setup, labels = header.setup(), header.labels()
    player = RecordPlayer(source, setup, partial)
    player.play(marks)
    line = player.line
    result = None if player.stopped else header.result(line.state.winner)
    opening = player.annotated(
        Opening(setup, line, labels, line.outcomes(setup.game), result=result)
    )
    return Record(opening, player.stopped, (*header.warnings, *player.warnings))


def _content(text: str, source: str, numbering: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """Gives the lines that say something, without their numbering."""
    is_numbered = False
    for count, (number, raw) in enumerate(filled_lines(text), 1):
        if count > _MAX_LINES:
            cause = f"A record has at most {_MAX_LINES:,} lines that are not blank."
            raise BadFile(source, number, cause, Reason.LIMIT)
        line = unnumbered(raw, numbering)
        if line and line[0] != "#":
            is_numbered = line != raw
            if not _RULED_LINE.fullmatch(line):
                yield number, line
        elif not is_numbered and raw.partition("#")[0].rstrip().isdigit():
            # Not a numbered blank line, so perhaps the last card or die of the line before.
            yield number, raw
        elif line:
            yield number, line


def _sort_lines(text: str, source: str, numbering: re.Pattern[str]) -> tuple[Header, list[Mark]]:
    """Passes over a title, and gives the header and all the rest."""
    header = Header(source)
    marks: list[Mark] = []
    title_lines = header_lines = steps = parentheses = 0
    for number, line in _content(text, source, numbering):
        if line[0] == "#":
            marks += comment_in(line, number)
            continue
        names_a_seat = split_seat(line[:8])[0] is not None
        field = None if names_a_seat else read_field(line, number)
        if not header and not (field and field.may_begin_a_header):
            check_title(line, number, source)
            if field and field.is_known:
                header.pass_over(field)
            if (title_lines := title_lines + 1) > _MAX_TITLE_LINES:
                cause = f"There is no header, such as `game: pickleball`, in {number} lines."
                raise BadFile(source, number, cause)
        elif field and steps and (fault := _out_of_place(field)):
            # What follows may be another match, whose labels are not this one's.
            marks.append(Mark(Kind.STEP, line, number, fault))
            break
        elif field and (field.is_known or not steps):
            header.add(field)
            if not field.is_free_text:
                marks += comment_in(line, number)
            if (header_lines := header_lines + 1) > _MAX_HEADER_LINES:
                cause = f"A header has at most {_MAX_HEADER_LINES:,} lines."
                raise BadFile(source, number, cause, Reason.LIMIT)
        else:
            if not steps:
                check_for_missing_colon(line, number, source)
            for mark in marks_in(line, number, numbering):
                marks.append(mark)
                if mark.kind is Kind.STEP:
                    steps += 1
                elif mark.kind is not Kind.COMMENT:
                    parentheses += 1
                if steps > MAX_EVENTS or parentheses > 2 * MAX_EVENTS:
                    raise BadFile(source, number, TOO_LONG, Reason.LIMIT)
    if named := header.built_in_situation():
        for comment in comment_in(named.value, named.line):
            insort(marks, comment, key=lambda mark: mark.line)
    return header, marks


def _out_of_place(field: Field) -> str | None:
    """Says why a `name: value` line cannot follow a step."""
    if field.is_known and not field.may_follow_steps:
        return "It belongs above the first step. A file holds one match."
    first_step = field.value.partition("#")[0].partition(";")[0]
    if field.name in ("south", "north") and is_tap(first_step):
        return "A step starts with a seat, such as S or N1. A team's name goes in the header."
    return None
