"""`rallylog export` and `rallylog import`."""

from pathlib import Path
from typing import Annotated

import typer

from rallylog_cli import receipts, sources, terminal
from rallylog_cli.connecting import Where
from rallylog_cli.failures import REFUSED, WrongUsage, report
from rallylog_cli.saving import is_stdout, save
from rallylog_cli.showing import JsonOption
from rallylog_cli.sources import MatchArgument, PartialOption
from rallylog_engine import Reason, Refusal, Unavailable
from rallylog_engine.toolkit import counted
from rallylog_replay import Archive
from rallylog_replay.toolkit import FORMATS, FileFormat, check_chain


def export(
    match: MatchArgument,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="FILE.rally is the line, FILE.jsonl the whole log, and - is stdout.",
        ),
    ],
    where: Where,
    format: Annotated[FileFormat | None, typer.Option(help="[default: by the file's name]")] = None,
    as_json: JsonOption = False,
) -> None:
    """Save a match as a record that people can read, or as an archive that can be audited."""
    if not (format := format or FORMATS.get(output.suffix.lower())):
        raise WrongUsage("Name the file NAME.rally or NAME.jsonl, or give --format.")
    match = sources.match_id(match)
    with where.connect(match) as client:
        data = client.export(match, format)
        is_checked = format == "archive" and _checked(data, match, output)
        is_receipt = is_checked and not client.summary(match).imported
    save(output, data)
    if is_receipt:
        receipts.keep_export(Archive(data.partition(b"\n")[0]))
    if is_stdout(output):
        return
    if as_json:
        terminal.say_json({"match": match, "file": str(output), "format": format})
    else:
        terminal.say(f"Saved the {format} of match {match} as {output}.")


def _checked(archive: bytes, match: str, output: Path) -> bool:
    """Refuses a broken archive, which a server of release 1.0.0 sends if its store lost events."""
    try:
        check_chain(archive, match)
    except Refusal as refusal:
        if refusal.reason is not Reason.NEWER_FORMAT:
            refusal.add_note(f"Nothing was written to {output}.")
            raise
        terminal.tell("Warning: the archive is of a newer format, so it cannot be checked.")
        return False
    return True


def import_files(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Records and archives.")],
    where: Where,
    partial: PartialOption = False,
    as_json: JsonOption = False,
) -> None:
    """Store files. A record becomes a new match of yours; an archive keeps its id, read-only."""
    failed = 0
    with where.connect() as client:
        for name in files:
            try:
                file = sources.read_file(name)
                view = client.import_file(
                    sources.checked_upload(file, partial)[0], file.format
                ).view
            except Unavailable:
                raise
            except Refusal as refusal:
                failed += 1
                if not refusal.message.startswith(name):
                    refusal.message = f"{name}: {refusal.message}"
                report(refusal)
                if as_json:
                    terminal.say_json(
                        {"file": name, "ok": False, "match": None, "reason": refusal.message}
                    )
                continue
            if file.format == "record":
                receipts.keep(view)
            if as_json:
                terminal.say_json(
                    {"file": name, "ok": True, "match": view.match, "step": view.step}
                )
            else:
                terminal.say(f"{name}: match {view.match}, {counted(view.step, 'step')}")
    if failed:
        if len(files) > 1:
            terminal.tell(f"{failed} of {len(files)} files failed. The others are stored.")
        raise typer.Exit(REFUSED)
