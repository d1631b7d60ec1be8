"""Playing a record's marks, which gives its line, its notes and its variations.

A variation stands in parentheses after the step that it replaces, so it starts from the position
before that step. A comment belongs to the last step before it at its own depth, with two
exceptions. One that opens a variation waits for that variation's first step. One on a line whose
steps are all in parentheses belongs to the last of those.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from msgspec.structs import replace

from rallylog_engine import Annotations, Opening, Reason, Refusal, Setup, Step, Variation
from rallylog_engine.toolkit import START, node_id, quoted, spelled
from rallylog_replay.notes import MAX_NOTE, note_from_comments
from rallylog_replay.record_marks import Kind, Mark
from rallylog_replay.text import BadFile
from rallylog_replay.trees import MAX_DEPTH, MAX_NODES, Tree, too_deep, too_many_nodes
from rallylog_replay.typed_steps import RefusedStep, play_typed

_HOW_TO_VARY = "A variation stands in parentheses after the step that it replaces."


class BadStep(BadFile):
    """A step of a record cannot be played from `position`."""

    def __init__(
        self, source: str, line: int, cause: str, reason: Reason, *, setup: Setup, position: Step
    ) -> None:
        super().__init__(source, line, cause, reason)
        self.legal = setup.game.legal(position.state)
        self.setup = setup
        self.position = position


@dataclass
class _Line:
    """The main line or a variation, as far as it has been read."""

    start: Step
    end: Step
    opened_on: int = 0  # The numbers here are those of the file's lines.
    last_step_on: int = 0
    before_last_step: Step | None = None
    early_comments: list[Mark] = field(default_factory=list)
    is_broken: bool = False  # A partial reading passes over the rest of it.


class RecordPlayer:
    def __init__(self, source: str, setup: Setup, partial: bool) -> None:
        self.stopped: BadStep | None = None
        self.warnings: list[BadFile] = []
        self._source, self._setup, self._is_partial = source, setup, partial
        start = setup.start()
        self._main = self._last_played = _Line(start, start)
        self._open = [self._main]
        self._variations: list[_Line] = []
        self._comments: dict[Step, list[Mark]] = defaultdict(list)
        self._ids = {start: START}
        self._steps = 0

    @property
    def line(self) -> Step:
        return self._main.end

    def play(self, marks: list[Mark]) -> None:
        """Raises BadStep, unless the reading is partial."""
        try:
            for mark in marks:
                self._take(mark)
            if len(self._open) > 1:
                raise self._bad(self._open[-1].opened_on, "This ( is never closed by a ).")
        except BadStep as bad_step:
            if not self._is_partial:
                raise
            self.stopped = bad_step

    def _take(self, mark: Mark) -> None:
        line = self._open[-1]
        if mark.fault:
            raise self._bad(mark.line, f"{quoted(mark.text, 80)} is refused. {mark.fault}")
        match mark.kind:
            case Kind.STEP if not line.is_broken:
                self._step(line, mark)
            case Kind.COMMENT if not line.is_broken:
                self._comment(line, mark)
            case Kind.OPEN:
                self._begin_variation(line, mark)
            case Kind.CLOSE:
                self._end_variation(line, mark)

    def _step(self, line: _Line, mark: Mark) -> None:
        try:
            end = play_typed(self._setup.game, line.end, mark.text)
        except RefusedStep as refused:
            cause = refused.message
            if line is not self._main:
                cause += f" This is in the variation that opens on line {line.opened_on}."
                if line.end is line.start:
                    cause += f" {_HOW_TO_VARY} A note starts with #."
            reason = Reason.LIMIT if refused.reason is Reason.LIMIT else Reason.BAD_FILE
            self._break_off(line, self._bad(mark.line, cause, reason, refused.position))
            return
        except Refusal as refusal:
            raise BadFile.from_refusal(self._source, mark.line, refusal) from None
        self._steps += end.number - line.end.number
        if self._steps > MAX_NODES:
            raise BadFile.from_refusal(self._source, mark.line, too_many_nodes())
        line.before_last_step, line.end, line.last_step_on = line.end, end, mark.line
        self._last_played = line
        if line.early_comments:
            self._comments[end], line.early_comments = line.early_comments, []

    def _comment(self, line: _Line, mark: Mark) -> None:
        if line is not self._main and line.end is line.start:
            line.early_comments.append(mark)
            return
        if line.last_step_on != mark.line and self._last_played.last_step_on == mark.line:
            line = self._last_played
        self._comments[line.end].append(mark)

    def _begin_variation(self, outer: _Line, mark: Mark) -> None:
        if len(self._open) > MAX_DEPTH:
            raise BadFile.from_refusal(self._source, mark.line, too_deep())
        if outer.before_last_step is None and not outer.is_broken:
            self._break_off(outer, self._bad(mark.line, f"This ( follows no step. {_HOW_TO_VARY}"))
        start = outer.before_last_step or outer.start
        variation = _Line(start, start, opened_on=mark.line, is_broken=outer.is_broken)
        self._open.append(variation)
        self._variations.append(variation)

    def _end_variation(self, line: _Line, mark: Mark) -> None:
        if line is self._main:
            raise self._bad(mark.line, "This ) closes no variation.")
        if line.end is line.start and not line.is_broken:
            self._break_off(line, self._bad(mark.line, "This variation has no steps."))
        self._open.pop()

    def _break_off(self, line: _Line, fault: BadStep) -> None:
        """A partial reading loses only the rest of a variation by a fault in it."""
        if line is self._main or not self._is_partial:
            raise fault from None
        line.is_broken = True
        self._leave_out(fault.line, f"{fault.cause} The rest of this variation is left out.")

    def _leave_out(self, line: int | None, cause: str, reason: Reason = Reason.BAD_FILE) -> None:
        self.warnings.append(BadFile(self._source, line, cause, reason))

    def _bad(
        self, line: int, cause: str, reason: Reason = Reason.BAD_FILE, position: Step | None = None
    ) -> BadStep:
        position = position or self._open[-1].end
        return BadStep(self._source, line, cause, reason, setup=self._setup, position=position)

    def annotated(self, opening: Opening) -> Opening:
        """Gives the record's line with the notes and variations that were read."""
        notes = self._notes()
        variations = tuple(
            Variation(self._id(line.start), tuple(map(spelled, line.end.since(first))))
            for line in self._variations
            if line.end.number >= (first := line.start.number + 1)
        )
        if not variations:
            return replace(opening, annotations=Annotations(notes) if notes else None)
        # The tree merges variations that begin alike, and puts them in order.
        try:
            tree = Tree.of(replace(opening, annotations=Annotations(notes, variations)))
        except Refusal as refusal:
            raise BadFile.from_refusal(self._source, None, refusal) from None
        for line in self._variations:
            if self._id(line.end) not in tree:
                cause = "This variation repeats the record's last step and goes on from there."
                self._break_off(line, self._bad(line.opened_on, cause))
        return replace(opening, annotations=tree.annotations())

    def _notes(self) -> dict[str, str]:
        by_id: dict[str, list[Mark]] = defaultdict(list)
        for step, comments in self._comments.items():
            by_id[self._id(step)] += comments
        notes = {}
        for id, comments in by_id.items():
            note, is_cut = note_from_comments(comment.text for comment in comments)
            if is_cut:
                cause = f"A note has at most {MAX_NOTE:,} characters. The rest of this is left out."
                self._leave_out(comments[0].line, cause, Reason.LIMIT)
            if note:
                notes[id] = note
        return notes

    def _id(self, step: Step) -> str:
        """Only a record with notes or variations pays for ids."""
        unknown, known = [], step
        while known not in self._ids and known.previous:
            unknown.append(known)
            known = known.previous
        id = self._ids[known]
        for each in reversed(unknown):
            id = self._ids[each] = node_id(id, spelled(each))
        return id
