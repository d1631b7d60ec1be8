"""Reading a `.rally` record: forgiving in spelling, strict in meaning."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import Struct

from rallylog_engine import CHANCE, Game, IllegalTap, Reason, Refusal, Setup, Step, UnreadableTap
from rallylog_engine.errors import listed, quoted
from rallylog_engine.games import GAMES
from rallylog_engine.limits import MAX_EVENTS, MAX_RECORD_BYTES, check_length, check_size
from rallylog_engine.notation import legal_hint, split_seat
from rallylog_engine.opening import Opening
from rallylog_replay.header import Header, read_field
from rallylog_replay.text import BadFile, read_lines

_NUMBERING = re.compile(r"\s*(?:[0-9]{1,7}\s*[.):]?\s*)?")


class BadStep(BadFile):
    """A step of a record cannot be played from `position`."""

    def __init__(
        self, source: str, written: "_Written", refusal: Refusal, setup: Setup, position: Step
    ) -> None:
        legal = setup.game.legal(position.state)
        cause = f"{quoted(written.text, 80)} is refused. {refusal.message}"
        if legal:
            cause += " " + legal_hint(split_seat(written.text[:400])[1], legal)
        reason = Reason.LIMIT if refusal.reason is Reason.LIMIT else Reason.BAD_FILE
        super().__init__(source, written.line, cause, reason)
        self.legal = legal
        self.setup = setup
        self.position = position


class Record(Struct, frozen=True):
    opening: Opening
    stopped: BadStep | None = None  # why a partial reading ended early


class _Written(NamedTuple):
    text: str
    line: int


def read_record(data: bytes | str, source: str = "record", *, partial: bool = False) -> Record:
    """`read_record("game: pickleball\\nS stand h1").opening.line` is the line after one step.

    Raises BadFile, which names the line. With `partial` a bad step ends the reading instead.
    """
    check_size(source, len(data), MAX_RECORD_BYTES)
    header = Header(source)
    written_steps = _sort_lines(read_lines(data, source), header, source)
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


def _sort_lines(lines: list[str], header: Header, source: str) -> list[_Written]:
    """Gives the header its fields, passes over a title, and returns the steps."""
    steps: list[_Written] = []
    for number, raw in enumerate(lines, 1):
        if not (text := _unnumbered(raw.lstrip("\ufeff\u200b"))) or text.startswith("#"):
            continue
        names_a_seat = split_seat(text[:8])[0] is not None
        field = None if names_a_seat else read_field(text, number)
        if not header and not (field and (field.is_known or field.looks_misspelt)):
            _check_title(text, number, source)
        elif field and steps and field.is_known and not field.may_follow_steps:
            cause = f"`{field.name[:40]}` belongs above the first step. A file holds one match."
            raise BadFile(source, number, cause)
        elif field and (field.is_known or not steps):
            header.add(field)
        else:
            if not steps:
                _check_for_missing_colon(text, number, source)
            pieces = map(_unnumbered, text.partition("#")[0].split(";"))
            steps += [_Written(piece, number) for piece in pieces if piece]
            if len(steps) > MAX_EVENTS:
                raise _too_long(source, number)
    return steps


def _too_long(source: str, line: int) -> BadFile:
    return BadFile(source, line, f"A match has at most {MAX_EVENTS:,} steps.", Reason.LIMIT)


def _check_title(text: str, number: int, source: str) -> None:
    """Nothing that means something may be dropped as a title."""
    head = text[:200].partition("#")[0].partition(";")[0]
    seat, tap = split_seat(head)
    if seat and any(_is_readable(game, tap) for game in GAMES):
        cause = "A record starts with its header, such as `game: pickleball`, before any step."
        raise BadFile(source, number, cause)
    _check_for_missing_colon(head, number, source)


def _check_for_missing_colon(text: str, number: int, source: str) -> None:
    if (field := read_field(text.replace("=", ":", 1), number)) and field.is_known:
        raise BadFile(source, number, "A header line is written `name: value`, with a colon.")


def _is_readable(game: Game[Any], tap: str) -> bool:
    try:
        game.read(tap)
    except Refusal:
        return False
    return True


def _play(source: str, setup: Setup, line: Step, written: _Written) -> Step:
    game = setup.game
    try:
        check_length("A step", written.text)
        by, text = split_seat(written.text)
        if by not in (*(seats := game.seats(line.state)), CHANCE):
            raise UnreadableTap(f"A step starts with its seat, {listed(seats)}, or * for chance.")
        tap = game.read(text)
    except Refusal as refusal:
        raise BadStep(source, written, refusal, setup, line) from None

    failures: list[tuple[Step, Refusal]] = []
    for position in _with_deduced_taps(game, line, by):
        if position.number >= MAX_EVENTS:
            raise _too_long(source, written.line)
        try:
            return position.then(game, by, tap)
        except IllegalTap as illegal:
            failures.append((position, illegal))
    position, why = max(failures, key=lambda failure: _fit(game, failure[0], by, tap))
    raise BadStep(source, written, why, setup, position)


def _with_deduced_taps(game: Game[Any], line: Step, by: str) -> Iterator[Step]:
    """The line, then the line with each further tap that a record may leave out before `by`."""
    while True:
        yield line
        taps = game.legal(line.state)
        if len(taps) > 1 and by == CHANCE:
            taps = tuple(tap for tap in taps if game.apply(line.state, tap).next == CHANCE)
        if len(taps) != 1 or line.state.next is None:
            return
        line = line.then(game, line.state.next, taps[0])


def _fit(game: Game[Any], position: Step, by: str, tap: str) -> tuple[bool, bool]:
    """How likely it is that the writer meant the step for this position."""
    verb = tap.partition(" ")[0]
    same_verb = any(legal.startswith(verb) for legal in game.legal(position.state))
    return same_verb, position.state.next == by
