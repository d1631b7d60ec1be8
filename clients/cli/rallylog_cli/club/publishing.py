"""`rallylog tournament review` and `audit`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import msgspec
import typer
from rich.text import Text

from rallylog_arena.tournaments.toolkit import (
    INDEX,
    Proof,
    is_a_servers_site,
    ledger_of,
    prove_folder,
    prove_on_server,
    prove_site,
    prove_tournament,
    publish_tournament,
    write_site,
)
from rallylog_cli import receipts, terminal
from rallylog_cli.club.file_events import EventArgument, connected
from rallylog_cli.club.naming import id_in
from rallylog_cli.connecting import Where
from rallylog_cli.failures import REFUSED
from rallylog_cli.plans import plan_in
from rallylog_cli.saving import save
from rallylog_cli.showing import JsonOption
from rallylog_cli.worker_options import WorkerOptions
from rallylog_engine.toolkit import counted


def review(
    file: EventArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The site's folder.")
    ],
    workers: WorkerOptions,
    where: Where,
) -> None:
    """Write the tournament as a static site.

    It has the standings, luck and skill, highlights, and every game with its log.
    """
    if id := id_in(file):
        with (
            where.connect() as client,
            workers.executor() as executor,
            terminal.progress("Reviewing") as progress,
        ):
            event = publish_tournament(client, id, output, executor, save, progress)
    else:
        with connected(where, plan_in(file)) as (client, plan), workers.executor() as executor:
            ledger = ledger_of(client, plan)
            with terminal.progress("Reviewing") as progress:
                event = write_site(client, ledger, plan, output, executor, save, progress)
    terminal.say(f"Reviewed {counted(len(event.games), 'game')}. Open {output / INDEX}")


def audit(
    source: Annotated[
        Path,
        typer.Argument(metavar="DIR|FILE|ID", help="A review's folder, or a file or id."),
    ],
    workers: WorkerOptions,
    where: Where,
    as_json: JsonOption = False,
) -> None:
    """Check every log, and that the standings follow from them."""
    with workers.executor() as executor, terminal.progress("Auditing") as progress:
        if source.is_dir():
            prove = prove_site if is_a_servers_site(source) else prove_folder
            found = prove(source, executor, receipts.kept, progress)
        elif id := id_in(source):
            with where.connect() as client:
                found = prove_tournament(client, id, executor, receipts.kept, progress)
        else:
            with connected(where, plan_in(source)) as (client, plan):
                found = prove_on_server(client, plan, executor, receipts.kept, progress)
    if as_json:
        terminal.say_json(msgspec.to_builtins(found))
    else:
        terminal.say(*_proof_lines(found))
    if not found.ok:
        raise typer.Exit(REFUSED)


def _proof_lines(found: Proof) -> Iterator[Text]:
    logs = counted(found.matches, "log")
    verdict = ("ok.", "bold green") if found.ok else ("FAILED.", "bold red")
    if found.unchecked and not found.failures:
        verdict = ("cannot be checked.", "bold yellow")
    yield Text.assemble(
        f"{found.tournament}: ", verdict, f" The standings follow from {logs}." * found.ok
    )
    for title, style, findings in (
        ("Failure", "red", found.failures),
        ("Not checked", "yellow", found.unchecked),
        ("Ruling", "cyan", found.rulings),
        ("Note", "yellow", found.notes),
    ):
        for each in findings:
            yield Text.assemble(
                (f"  {title}: ", style), f"{each.match}: " if each.match else "", each.text
            )
