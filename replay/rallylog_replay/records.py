"""Reading a `.rally` record: forgiving in spelling, strict in meaning."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from rallylog_engine import (
    Opening,
    Reason,
    Refusal,
    Setup,
    Step,
)
from rallylog_engine.toolkit import (
    MAX_EVENTS,
    MAX_RECORD_BYTES,
    quoted,
    split_seat,
)
from rallylog_replay.archive_lines import has_archive_lines
from rallylog_replay.first_words import is_tap
from rallylog_replay.header import Field, Header, read_field
from rallylog_replay.text import BadFile, check_file_size, filled_lines, read_text
from rallylog_replay.titles import check_for_missing_colon, check_title
from rallylog_replay.trees import Tree
from rallylog_replay.typed_steps import TOO_LONG, RefusedStep, play_typed

_NUMBERING = re.compile(r"(?:\(?[0-9]{1,7}\s*[.):]?\s*)?")
_BETWEEN_SEMICOLONS = re.compile(r"[^;\s][^;]*")
_RULED_LINE = re.compile(r"[-=_]{3,}")
# A word processor's line breaks. No label has one, and a comment must not run on past one.
_SOFT_BREAKS = re.compile("[\v\f\x85\u2028\u2029]")
_MAX_TITLE_LINES = 100
_MAX_HEADER_LINES = 1_000
_MAX_LINES = 5 * MAX_EVENTS  # blank ones aside


class BadStep(BadFile):
    """A step of a record cannot be played from `position`."""

    def __init__(
        self, source: str, line: int, cause: str, reason: Reason, *, setup: Setup, position: Step
    ) -> None:
        super().__init__(source, line, cause, reason)
        self.legal = setup.game.legal(position.state)
        self.setup = setup
        self.position = position


class Record(Struct, frozen=True):
    opening: Opening
    stopped: BadStep | None = None  # why a partial reading ended early

    @property
    def tree(self) -> Tree:
        return Tree.of(self.opening)


class _Written(NamedTuple):
    text: str
    line: int
    fault: str | None = None  # why the line cannot be a step in any position


def read_record(data: bytes | str, source: str = "record", *, partial: bool = False) -> Record:
    """`read_record("game: pickleball\\nS stand h1").opening.line` is the line after one step.

    Raises BadFile, which names the line. With `partial` a bad step ends the reading instead.
    """
    if has_archive_lines(data):
        raise BadFile(source, None, "This is an archive (JSON), not a record.")
    check_file_size(data, source, MAX_RECORD_BYTES)
    header = Header(source)
    text = _SOFT_BREAKS.sub("\n", read_text(data, source))
    written_steps = _sort_lines(text, header, source)
    setup, labels = header.setup(), header.labels()
    line, stopped = setup.start(), None
    try:
        for written in written_steps:
            line = _play(source, setup, line, written)
    except BadStep as bad_step:
        if not partial:
            raise
        stopped = bad_step
    result = None if stopped else header.result(line.state.winner)
    return Record(Opening(setup, line, labels, line.outcomes(setup.game), result=result), stopped)


def _unnumbered(text: str) -> str:
    numbering = _NUMBERING.match(text)
    return text[numbering.end() if numbering else 0 :].strip()


def _content(text: str, source: str) -> Iterator[tuple[int, str]]:
    """Gives the lines that say something, without their numbering."""
    is_numbered = False
    for count, (number, raw) in enumerate(filled_lines(text), 1):
        if count > _MAX_LINES:
            cause = f"A record has at most {_MAX_LINES:,} lines that are not blank."
            raise BadFile(source, number, cause, Reason.LIMIT)
        if raw[0] == "#":
            continue
        line = _unnumbered(raw)
        if line and line[0] != "#":
            is_numbered = line != raw
            if not _RULED_LINE.fullmatch(line):
                yield number, line
        elif not is_numbered and (bare := raw.partition("#")[0].rstrip()).isdigit():
            # Not a numbered blank line, so perhaps the last card or die of the line before.
            yield number, bare


def _sort_lines(text: str, header: Header, source: str) -> list[_Written]:
    """Gives the header its fields, passes over a title, and returns the steps."""
    steps: list[_Written] = []
    title_lines = header_lines = 0
    for number, line in _content(text, source):
        names_a_seat = split_seat(line[:8])[0] is not None
        field = None if names_a_seat else read_field(line, number)
        if not header and not (field and field.may_begin_a_header):
            check_title(line, number, source)
            if (title_lines := title_lines + 1) > _MAX_TITLE_LINES:
                cause = f"There is no header, such as `game: pickleball`, in {number} lines."
                raise BadFile(source, number, cause)
        elif field and steps and (fault := _out_of_place(field)):
            # What follows may be another match, whose labels are not this one's.
            return [*steps, _Written(line, number, fault)]
        elif field and (field.is_known or not steps):
            header.add(field)
            if (header_lines := header_lines + 1) > _MAX_HEADER_LINES:
                cause = f"A header has at most {_MAX_HEADER_LINES:,} lines."
                raise BadFile(source, number, cause, Reason.LIMIT)
        else:
            if not steps:
                check_for_missing_colon(line, number, source)
            for step in _steps_in(line):
                steps.append(_Written(step, number))
                if len(steps) > MAX_EVENTS:
                    raise _too_long(source, number)
    return steps


def _out_of_place(field: Field) -> str | None:
    """Says why a `name: value` line cannot follow a step."""
    if field.is_known and not field.may_follow_steps:
        return "It belongs above the first step. A file holds one match."
    first_step = field.value.partition("#")[0].partition(";")[0]
    if field.name in ("south", "north") and is_tap(first_step):
        return "A step starts with a seat, such as S or N1. A team's name goes in the header."
    return None


def _steps_in(line: str) -> Iterator[str]:
    for found in _BETWEEN_SEMICOLONS.finditer(line.partition("#")[0]):
        # A number alone is no numbering: `reroll 1; 3` must not lose its 3.
        yield _unnumbered(found[0]) or found[0].rstrip()


def _too_long(source: str, line: int) -> BadFile:
    return BadFile(source, line, TOO_LONG, Reason.LIMIT)


def _play(source: str, setup: Setup, line: Step, written: _Written) -> Step:
    if written.fault:
        cause = f"{quoted(written.text, 80)} is refused. {written.fault}"
        raise BadStep(source, written.line, cause, Reason.BAD_FILE, setup=setup, position=line)
    try:
        return play_typed(setup.game, line, written.text)
    except RefusedStep as refused:
        reason = Reason.LIMIT if refused.reason is Reason.LIMIT else Reason.BAD_FILE
        raise BadStep(
            source, written.line, refused.message, reason, setup=setup, position=refused.position
        ) from None
    except Refusal as refusal:
        raise BadFile.from_refusal(source, written.line, refusal) from None
