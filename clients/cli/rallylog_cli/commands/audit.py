"""`rallylog audit`."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cache
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer
from rich.text import Text

from rallylog_cli import receipts, sources, terminal
from rallylog_cli.connecting import Where
from rallylog_cli.failures import REFUSED, WrongUsage
from rallylog_cli.paths import JOURNALS_FOLDER, user_path
from rallylog_cli.showing import JsonOption
from rallylog_engine import DamagedLog, Reason, Refusal, Unavailable
from rallylog_engine.toolkit import counted
from rallylog_replay import Archive, Receipt, Verdict, read_record
from rallylog_replay import audit as audit_archive
from rallylog_replay.toolkit import JournalArchive, NotAMatch, audit_journal, is_journal_id

if TYPE_CHECKING:
    from rallylog_client import Client

_OF_A_RECORD = (
    "A record has no hashes, players or seed: only its steps were checked against the rules. "
    "Audit the match or its .jsonl archive for the rest."
)


def audit(
    names: Annotated[
        list[str],
        typer.Argument(metavar="SOURCE...", help="Match ids, archives, records or backups."),
    ],
    where: Where,
    receipt: Annotated[
        list[str] | None,
        typer.Option(
            metavar="HASH",
            help="A hash that the log must have.  [default: the receipts that you were given]",
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Check a log's hashes, taps, seats, undos and luck, and name the first event that fails."""
    given = [Receipt(hash.strip().lower()) for hash in receipt or []]
    if not all(re.fullmatch("[0-9a-f]{64}", each.hash) for each in given):
        raise WrongUsage("A receipt is a whole hash: 64 hexadecimal digits.")
    names = [each for name in names for each in _sources_in(name)]
    all_pass = True
    with ExitStack() as stack:
        matches = [sources.match_id(name) for name in names if not sources.is_file(name)]
        connect = cache(lambda: stack.enter_context(where.connect(*matches)))
        for name in names:
            verdict = verdict_on(name, connect, given)
            all_pass &= verdict.ok
            if as_json:
                known = {"match": verdict.match or None, "hash": verdict.hash or None}
                terminal.say_json({"source": name} | msgspec.structs.asdict(verdict) | known)
            else:
                terminal.say(*verdict_lines(name, verdict))
    if not all_pass:
        raise typer.Exit(REFUSED)


def _sources_in(name: str) -> list[str]:
    """A backup's folder stands for the archives of all its matches and journals."""
    if not (name and sources.is_file(name) and os.path.isdir(user_path(name))):  # noqa: PTH112
        return [name]
    folders = (user_path(name), user_path(name) / JOURNALS_FOLDER)
    archives = [str(path) for folder in folders for path in sorted(folder.glob("*.jsonl"))]
    return archives or [name]


def verdict_on(name: str, connect: Callable[[], "Client"], given: list[Receipt]) -> Verdict:
    if is_journal_id(name) and not os.path.lexists(name):
        reason = "A journal is audited from its file, which `rallylog backup` saves."
        return Verdict(False, "", reason=reason, checked=False)
    try:
        if not sources.is_file(name):
            archive = Archive(connect().export(sources.match_id(name)), name)
            is_copy = connect().summary(archive.match).imported
        elif (file := sources.read_file(name)).format == "archive":
            try:
                archive, is_copy = Archive(file.data, name), True
            except NotAMatch:
                return audit_journal(JournalArchive(file.data, name), given)
        else:
            read_record(file.data, name)
            if given:
                return Verdict(
                    False, "", reason="A record has no hashes to hold a receipt against."
                )
            return Verdict(True, "", caveats=(_OF_A_RECORD,))
        kept = receipts.kept(archive.match, archive.hash if is_copy else None)
        return audit_archive(archive, given or kept)
    except (Unavailable, WrongUsage):
        raise
    except DamagedLog as damage:
        return Verdict(False, name, seq=damage.seq, reason=damage.cause)
    except Refusal as refusal:
        may_be_sound = refusal.reason in (Reason.NEWER_FORMAT, Reason.SECRET)
        return Verdict(False, "", reason=refusal.message, checked=not may_be_sound)


def verdict_lines(name: str, verdict: Verdict) -> Iterator[Text]:
    if not verdict.checked:
        yield Text.assemble(
            f"{name}: ", ("cannot be checked. ", "bold yellow"), verdict.reason or ""
        )
        return
    if not verdict.ok:
        at = f" at event {verdict.seq}" if verdict.seq else ""
        yield Text.assemble(f"{name}: ", (f"FAILED{at}. ", "bold red"), verdict.reason or "")
        return
    checked = [counted(verdict.events, "event")]
    if verdict.match:  # A journal has no draws.
        checked.append(f"{counted(verdict.draws_checked, 'draw')} from the seed")
    checked.append(counted(verdict.receipts_checked, "receipt"))
    detail = f" Checked {', '.join(checked)}." if verdict.events else ""
    yield Text.assemble(f"{name}: ", ("ok.", "bold green"), detail)
    if verdict.hash:
        yield terminal.faint(f"  Last hash: {verdict.hash}")
    for ruling in verdict.rulings:
        yield Text.assemble(("  Ruling: ", "cyan"), ruling)
    for caveat in verdict.caveats:
        yield Text.assemble(("  Note: ", "yellow"), caveat)
