"""Opening what the user typed as a SOURCE: a match id, a file, or `-` for stdin."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from rallylog_cli import boards, receipts, terminal
from rallylog_cli.connecting import Where
from rallylog_cli.paths import user_path
from rallylog_engine import Opening, Reason, Refusal, Setup, View
from rallylog_engine.toolkit import MATCH_ID, MAX_ARCHIVE_BYTES, quoted
from rallylog_replay import Archive, BadStep, read_record, write_record
from rallylog_replay.toolkit import (
    FORMATS,
    ArchiveSource,
    File,
    MatchSource,
    RecordSource,
    audited_log,
    is_journal_id,
    not_a_match,
    onlookers_view,
)
from rallylog_replay.toolkit import Source as Source

if TYPE_CHECKING:
    from rallylog_client import Client

SourceArgument = Annotated[
    str, typer.Argument(metavar="SOURCE", help="A match id, a .rally record or a .jsonl archive.")
]
MatchArgument = Annotated[str, typer.Argument(metavar="MATCH", help="A match id.")]
PartialOption = Annotated[
    bool, typer.Option("--partial", help="Keep a record's steps up to the first bad one.")
]


def read_bytes(name: str, limit: int) -> bytes:
    """Reads at most one byte past the limit, which is enough for a reader to refuse the file."""
    if name == "-":
        return _read_up_to(sys.stdin.buffer, limit + 1)
    try:
        with user_path(name).open("rb") as file:
            return _read_up_to(file, limit + 1)
    except OSError as failure:
        raise Refusal(Reason.BAD_FILE, f"{name}: {failure.strerror}.") from None


def _read_up_to(file: BinaryIO, most: int) -> bytes:
    """Reads in pieces, since `file.read(most)` reserves `most` bytes even for a small file."""
    data = bytearray()
    while piece := file.read(min(most - len(data), 65_536)):
        data += piece
    return bytes(data)


def read_file(name: str) -> File:
    if is_journal_id(name) and not os.path.lexists(name):
        raise not_a_match(name)
    if name.isalnum() and not os.path.lexists(name):
        cause = "is neither a file nor a match id, which has 12 letters and digits"
        raise Refusal(Reason.BAD_FILE, f"{name} {cause}.")
    return File(name, read_bytes(name, MAX_ARCHIVE_BYTES))


def match_id(text: str) -> str:
    if is_journal_id(match := text.strip().lower()):
        raise not_a_match(match)
    if not MATCH_ID.fullmatch(match):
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
        view = onlookers_view(bad.setup, bad.position)
        bad.add_note(f"\nThe position there, after step {view.step}:\n")
        for line in boards.draw(bad.setup, view, with_taps=False):
            bad.add_note(line.plain)
        bad.add_note("\nMend that line, or add --partial to keep the steps before it.")
        raise
    for warning in record.warnings:
        terminal.tell(f"Warning: {warning.message}")
    if record.stopped:
        kept = record.opening.line.number
        terminal.tell(f"Stopped after step {kept}. {record.stopped.message}")
    return record.opening


def checked_upload(file: File, partial: bool) -> tuple[bytes, Setup]:
    """Gives what to send to a server. The file is read here first, so that an error names it."""
    if file.format == "archive":
        return file.data, audited_log(Archive(file.data, file.name)).now.setup
    opening = read_record_file(file, partial)
    return write_record(opening).encode() if partial else file.data, opening.setup


class OpenMatch(MatchSource):
    """A match that is reached through the SDK. The user keeps a receipt for each view of it."""

    def __init__(self, client: "Client", match: str) -> None:
        super().__init__(client, match)
        self.client = client

    def view(self, at: int | None = None) -> View:
        view = super().view(at)
        if not self.summary.imported:
            receipts.keep(view)
        return view


@contextmanager
def open_match(name: str, where: Where) -> Iterator[OpenMatch]:
    match = match_id(name)
    with where.connect(match) as client:
        source = OpenMatch(client, match)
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
        record.flags = ["--partial"] if partial else []
        yield record
