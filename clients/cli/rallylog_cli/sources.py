"""A SOURCE: a match id, a record or an archive, behind one way to read it."""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO, Literal, NamedTuple

import typer

from rallylog_cli import boards, receipts, terminal
from rallylog_cli.connecting import Where
from rallylog_cli.paths import user_path
from rallylog_engine import Detail, Log, Reason, Refusal, SeenEvent, Setup, Step, Summary, View
from rallylog_engine.errors import quoted
from rallylog_engine.fold import MATCH_ID, setup_of
from rallylog_engine.limits import MAX_ARCHIVE_BYTES
from rallylog_engine.opening import Opening
from rallylog_engine.views import Viewer, seen_event, view_of, view_of_step
from rallylog_replay import Archive, BadStep, read_archive, read_record, write_record
from rallylog_replay.archive_lines import has_archive_lines
from rallylog_replay.auditing import audited_log

if TYPE_CHECKING:
    from rallylog_client import Client

FileFormat = Literal["record", "archive"]
FORMATS: dict[str, FileFormat] = {".rally": "record", ".jsonl": "archive"}

SourceArgument = Annotated[
    str, typer.Argument(metavar="SOURCE", help="A match id, a .rally record or a .jsonl archive.")
]
MatchArgument = Annotated[str, typer.Argument(metavar="MATCH", help="A match id.")]
PartialOption = Annotated[
    bool, typer.Option("--partial", help="Keep a record's steps up to the first bad one.")
]


class File(NamedTuple):
    name: str
    data: bytes
    format: FileFormat


def read_bytes(name: str, limit: int) -> bytes:
    """One byte past the limit at most, which is enough for a reader to refuse it."""
    if name == "-":
        return _read_up_to(sys.stdin.buffer, limit + 1)
    try:
        with user_path(name).open("rb") as file:
            return _read_up_to(file, limit + 1)
    except OSError as failure:
        raise Refusal(Reason.BAD_FILE, f"{name}: {failure.strerror}.") from None


def _read_up_to(file: BinaryIO, most: int) -> bytes:
    """`file.read(most)` would reserve all of that for the smallest file."""
    data = bytearray()
    while piece := file.read(min(most - len(data), 65_536)):
        data += piece
    return bytes(data)


def read_file(name: str) -> File:
    """What a file holds counts for more than its name."""
    if name.isalnum() and not os.path.lexists(name):
        cause = "is neither a file nor a match id, which has 12 letters and digits"
        raise Refusal(Reason.BAD_FILE, f"{name} {cause}.")
    data = read_bytes(name, MAX_ARCHIVE_BYTES)
    is_json = data[:4096].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{")
    if (is_json and b"{\\rtf" not in data[:16]) or has_archive_lines(data):
        return File(name, data, "archive")
    is_record = b"game" in data[:4096].lower()
    return File(
        name, data, "record" if is_record else FORMATS.get(Path(name).suffix.lower(), "record")
    )


def match_id(text: str) -> str:
    if not MATCH_ID.fullmatch(match := text.strip().lower()):
        hint = (
            "This command needs a stored match: `rallylog import` or `rallylog branch` makes one."
            if Path(text[:1000]).suffix.lower() in FORMATS
            else "An id has 12 letters and digits; `rallylog list` shows them."
        )
        raise Refusal(Reason.NO_MATCH, f"There is no match {quoted(text)}. {hint}")
    return match


def is_file(name: str) -> bool:
    """Whatever is not a match id is taken for a file, and reading it says if there is none."""
    return not MATCH_ID.fullmatch(name.strip().lower()) or Path(name).is_file()


def read_record_file(file: File, partial: bool) -> Opening:
    try:
        record = read_record(file.data, file.name, partial=partial)
    except BadStep as bad:
        view = view_of_step(bad.setup, bad.position, _onlooker(bad.setup, bad.position))
        bad.add_note(f"\nThe position there, after step {view.step}:\n")
        for line in boards.draw(bad.setup, view, with_taps=False):
            bad.add_note(line.plain)
        bad.add_note("\nMend that line, or add --partial to keep the steps before it.")
        raise
    if record.stopped:
        kept = record.opening.line.number
        terminal.tell(f"Stopped after step {kept}. {record.stopped.message}")
    return record.opening


def checked_upload(file: File, partial: bool) -> tuple[bytes, Setup]:
    """What to send to a server. The file is read here first, so that an error names it."""
    if file.format == "archive":
        return file.data, audited_log(Archive(file.data, file.name)).now.setup
    opening = read_record_file(file, partial)
    return write_record(opening).encode() if partial else file.data, opening.setup


def _onlooker(setup: Setup, step: Step) -> Viewer:
    return Viewer((), setup.game.seats(step.state))


class Source(ABC):
    name: str
    setup: Setup
    labels: dict[str, str]
    clock: float | None = None
    flags: Sequence[str] = ()  # what a next command needs, besides the name, to read the same

    @abstractmethod
    def view(self, at: int | None = None) -> View: ...

    @abstractmethod
    def line(self, detail: Detail = Detail.TURN) -> list[View]: ...

    @abstractmethod
    def events(self) -> list[SeenEvent] | None:
        """None for a record, which has a line and no log."""

    @abstractmethod
    def archive(self) -> bytes | None: ...

    @abstractmethod
    def steps(self) -> Step:
        """The line with nothing hidden. Refused for a live match with secrets."""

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

    def events(self) -> None:
        return None

    def archive(self) -> None:
        return None

    def steps(self) -> Step:
        return self._record.line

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
        self.labels = self._match.created.labels

    def view(self, at: int | None = None) -> View:
        step = None if at is None else self._match.line.back_to(at)
        return view_of(self._match, self._viewer, step=step)

    def line(self, detail: Detail = Detail.TURN) -> list[View]:
        return [view_of(self._match, self._viewer, detail, s) for s in self._match.line.since(0)]

    def events(self) -> list[SeenEvent]:
        return [seen_event(match, self._viewer) for match in self._log]

    def archive(self) -> bytes:
        return self._data

    def steps(self) -> Step:
        return self._match.line


class MatchSource(Source):
    def __init__(self, client: "Client", match: str) -> None:
        self.client = client
        self.summary: Summary = client.summary(match)
        created = self.summary.created
        self.name, self.labels, self.clock = match, created.labels, created.clock
        self.setup = setup_of(created)

    def view(self, at: int | None = None) -> View:
        view = self.client.view(self.name, at)
        if not self.summary.imported:
            receipts.keep(view)
        return view

    def line(self, detail: Detail = Detail.TURN) -> list[View]:
        return list(self.client.line(self.name, detail=detail))

    def events(self) -> list[SeenEvent]:
        return list(self.client.events(self.name))

    def archive(self) -> bytes:
        return self.client.export(self.name)

    def steps(self) -> Step:
        return read_archive(self.archive(), self.name).now.line

    def sees_all(self) -> bool:
        """The server decides it. Of a match without secrets there is no need to ask."""
        try:
            return not self.setup.game.has_secrets or bool(self.archive())
        except Refusal as refusal:
            if refusal.reason is not Reason.SECRET:
                raise
            return False


@contextmanager
def open_match(name: str, where: Where) -> Iterator[MatchSource]:
    match = match_id(name)
    with where.connect(match) as client:
        source = MatchSource(client, match)
        source.flags = where.flags()
        yield source


@contextmanager
def open_source(name: str, where: Where, partial: bool) -> Iterator[Source]:
    if not is_file(name):
        with open_match(name, where) as match:
            yield match
    elif (file := read_file(name)).format == "archive":
        yield ArchiveSource(file)
    else:
        record = RecordSource(name, read_record_file(file, partial))
        record.flags = ["--partial"] * partial
        yield record
