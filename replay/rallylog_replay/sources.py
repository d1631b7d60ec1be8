"""A source: a record, an archive or a match on a server, behind one way to read it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import Literal, NamedTuple, Protocol

from rallylog_engine import (
    Bank,
    Detail,
    Log,
    Opening,
    Origin,
    Reason,
    Refusal,
    SeenEvent,
    Setup,
    Step,
    Summary,
    View,
)
from rallylog_engine.toolkit import Viewer, seen_event, setup_of, view_of, view_of_step
from rallylog_replay.archive_lines import has_archive_lines
from rallylog_replay.archives import read_archive
from rallylog_replay.record_writer import line_of
from rallylog_replay.trees import Tree

FileFormat = Literal["record", "archive"]
FORMATS: dict[str, FileFormat] = {".rally": "record", ".jsonl": "archive"}


class File(NamedTuple):
    name: str
    data: bytes

    @property
    def format(self) -> FileFormat:
        """What a file holds counts for more than its name."""
        head = self.data[:4096].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")
        is_json = head.startswith(b"{") and not head.startswith(b"{\\rtf")
        if is_json or has_archive_lines(self.data):
            return "archive"
        if b"game" in head.lower():
            return "record"
        return FORMATS.get(PurePath(self.name).suffix.lower(), "record")


class MatchReader(Protocol):
    """The calls that read a match as one player sees it. The SDK's `Client` has them."""

    def summary(self, match: str) -> Summary: ...
    def view(self, match: str, at: int | None = None) -> View: ...
    def line(self, match: str, *, detail: Detail) -> Iterable[View]: ...
    def events(self, match: str) -> Iterable[SeenEvent]: ...
    def export(self, match: str) -> bytes: ...


def onlookers_view(setup: Setup, step: Step) -> View:
    """Gives the position to someone who holds no seat and sees every secret."""
    return view_of_step(setup, step, _onlooker(setup, step))


def _onlooker(setup: Setup, step: Step) -> Viewer:
    return Viewer((), setup.game.seats(step.state))


class Source(ABC):
    name: str
    setup: Setup
    labels: dict[str, str]
    clock: float | Bank | None = None
    origin: Origin | None = None  # where a branch left its parent
    flags: Sequence[str] = ()  # what a next command needs, besides the name, to read the same

    @abstractmethod
    def view(self, at: int | None = None) -> View: ...

    @abstractmethod
    def line(self, detail: Detail = Detail.TURN) -> list[View]: ...

    def events(self) -> list[SeenEvent] | None:
        """Gives None for a record, which has a line and no log."""
        return None

    def archive(self) -> bytes | None:
        return None

    @abstractmethod
    def opening(self) -> Opening:
        """Gives all that a record of it would have, which a live match with secrets refuses."""

    def steps(self) -> Step:
        """Gives the line with nothing hidden. It is refused where `opening` is."""
        return self.opening().line

    def tree(self) -> Tree:
        """Gives the line with its notes and variations. It is refused where `opening` is."""
        return Tree.of(self.opening())

    def annotated_tree(self) -> Tree | None:
        """Gives the tree only if there are notes or variations, and the reader may see them."""
        opening = self.opening()
        return Tree.of(opening) if opening.annotations else None

    def sees_all(self) -> bool:
        return True


class RecordSource(Source):
    def __init__(self, name: str, record: Opening) -> None:
        self.name, self.setup, self.labels = name, record.setup, record.labels
        self._record = record

    def view(self, at: int | None = None) -> View:
        line = self._record.line
        return self._view(line if at is None else line.back_to(at), Detail.POSITION)

    def line(self, detail: Detail = Detail.TURN) -> list[View]:
        return [self._view(step, detail) for step in self._record.line.since(0)]

    def opening(self) -> Opening:
        return self._record

    def _view(self, step: Step, detail: Detail) -> View:
        result = self._record.result if step is self._record.line else None
        return view_of_step(self.setup, step, _onlooker(self.setup, step), detail, off_board=result)


class ArchiveSource(Source):
    def __init__(self, file: File) -> None:
        self._data = file.data
        self._log: Log = read_archive(file.data, file.name)
        self._match = self._log.now
        self._viewer = Viewer.of(self._match, "", imported=True)
        self.name, self.setup = file.name, self._match.setup
        self.labels, self.origin = self._match.created.labels, self._match.created.origin

    def view(self, at: int | None = None) -> View:
        step = None if at is None else self._match.line.back_to(at)
        return view_of(self._match, self._viewer, step=step)

    def line(self, detail: Detail = Detail.TURN) -> list[View]:
        return [view_of(self._match, self._viewer, detail, s) for s in self._match.line.since(0)]

    def events(self) -> list[SeenEvent]:
        return [seen_event(match, self._viewer) for match in self._log]

    def archive(self) -> bytes:
        return self._data

    def opening(self) -> Opening:
        return line_of(self._match)


class MatchSource(Source):
    def __init__(self, reader: MatchReader, match: str) -> None:
        self._reader = reader
        self.summary: Summary = reader.summary(match)
        created = self.summary.created
        self.name, self.labels, self.clock = match, created.labels, created.time_control
        self.setup, self.origin = setup_of(created), created.origin

    def view(self, at: int | None = None) -> View:
        return self._reader.view(self.name, at)

    def line(self, detail: Detail = Detail.TURN) -> list[View]:
        return list(self._reader.line(self.name, detail=detail))

    def events(self) -> list[SeenEvent]:
        return list(self._reader.events(self.name))

    def archive(self) -> bytes:
        return self._reader.export(self.name)

    def opening(self) -> Opening:
        return line_of(read_archive(self.archive(), self.name).now)

    def annotated_tree(self) -> Tree | None:
        if self.summary.created.format == 1:  # It has none, so its log need not be fetched.
            return None
        try:
            return super().annotated_tree()
        except Refusal as refusal:
            if refusal.reason not in (Reason.SECRET, Reason.NEWER_FORMAT):
                raise
            return None

    def sees_all(self) -> bool:
        """Asks the server, unless the game has no secrets."""
        try:
            return not self.setup.game.has_secrets or bool(self.archive())
        except Refusal as refusal:
            if refusal.reason is not Reason.SECRET:
                raise
            return False
