"""`rallylog backup`, `restore` and `reindex`, which work on the store itself."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated

import typer

import rallylog_server.toolkit as backups
from rallylog_cli import terminal
from rallylog_cli.backup_outcomes import Outcomes, matches_and_journals
from rallylog_cli.connecting import StoreOption, store_url
from rallylog_cli.failures import WrongUsage, as_usage
from rallylog_cli.saved_journals import back_up_journal, bring_back_journal, saved_journals
from rallylog_cli.saving import save, sync_folder
from rallylog_cli.server_logs import log_only_warnings
from rallylog_cli.showing import JsonOption
from rallylog_engine import Reason, Refusal, Unavailable
from rallylog_engine.toolkit import MATCH_ID
from rallylog_replay import Archive
from rallylog_server.toolkit import Clerk, Copy, Marker, Verified, clerk_of, open_store

_ARCHIVE, _PRIVATE, _MARKER = ".jsonl", ".private.json", ".pruned.json"


def backup(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="New, or an earlier backup.")
    ],
    prune: Annotated[
        bool, typer.Option("--prune", help="Remove finished matches once their files are verified.")
    ] = False,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Save a store's matches and journals. Keep the folder secret: it has live matches' seeds."""
    outcomes = Outcomes(as_json)

    async def run() -> None:
        async with _opened(store, create=False) as clerk:
            output.mkdir(mode=0o700, parents=True, exist_ok=True)
            async for match in backups.match_ids(clerk.store):
                await outcomes.add(match, _back_up(clerk, match, output, prune))
            async for journal in backups.journal_ids(clerk.store):
                await outcomes.add_journal(journal, back_up_journal(clerk, journal, output))

    asyncio.run(run())
    pruned = outcomes.counts["pruned"]
    saved = outcomes.told("saved", "pruned")
    outcomes.finish(f"Saved {saved} in {output}." + f" Removed {pruned:,} finished." * prune)


def restore(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="As `backup` wrote it.")],
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Bring a backup's matches and journals back. Nothing in the store is overwritten."""
    names = {path.name.removesuffix(_ARCHIVE).removesuffix(_PRIVATE) for path in folder.iterdir()}
    matches = sorted(filter(MATCH_ID.fullmatch, {name.removesuffix(_MARKER) for name in names}))
    journals = saved_journals(folder)
    if names and not (matches or journals):  # An empty folder is the backup of an empty store.
        raise Refusal(Reason.BAD_FILE, f"{folder} has no match that `rallylog backup` saved.")
    outcomes = Outcomes(as_json)

    async def bring_back(clerk: Clerk, match: str) -> str:
        if match not in names:
            return await backups.restore_marker(clerk, _read_marker(folder, match))
        saved = _read(folder, match).verified(str(folder / f"{match}{_ARCHIVE}"))
        return await backups.restore(clerk, saved)

    async def run() -> None:
        async with _opened(store, create=True) as clerk:
            for match in matches:
                await outcomes.add(match, bring_back(clerk, match))
            for journal in journals:
                await outcomes.add_journal(journal, bring_back_journal(clerk, journal, folder))

    asyncio.run(run())
    present = outcomes.total("present")
    also = f" The store already had {present:,}." if present else ""
    outcomes.finish(f"Restored {outcomes.told('restored')}.{also}")


def reindex(store: StoreOption = None, as_json: JsonOption = False) -> None:
    """Build the catalogue again from the logs. Servers may go on serving meanwhile."""

    async def run() -> tuple[int, list[str], int, dict[str, Refusal]]:
        async with _opened(store, create=False) as clerk:
            await clerk.rebuild()
            matches = [match async for match in backups.match_ids(clerk.store)]
            rows = await clerk.rows(matches)
            rowless = [match for match, row in zip(matches, rows, strict=True) if not row]
            unreadable = [match for match in rowless if await clerk.store.length(match)]
            return len(matches) - len(rowless), unreadable, *await _refile_journals(clerk)

    count, unreadable, journals, refusals = asyncio.run(run())
    if as_json:
        terminal.say_json({"matches": count, "unreadable": [*unreadable, *refusals]})
        return
    terminal.say(f"The catalogue has {matches_and_journals(count, journals)}.")
    for match in unreadable:
        terminal.tell(f"Match {match} cannot be read. `rallylog audit {match}` says why.")
    for journal, refusal in refusals.items():
        terminal.tell(f"Journal {journal} cannot be read. {refusal.message}")


async def _refile_journals(clerk: Clerk) -> tuple[int, dict[str, Refusal]]:
    """Gives how many were filed, and why each of the others was not."""
    filed, refusals = 0, {}
    async for journal in backups.journal_ids(clerk.store):
        try:
            filed += await backups.refile_journal(clerk, journal)
        except Unavailable:
            raise
        except Refusal as refusal:
            refusals[journal] = refusal
    return filed, refusals


@asynccontextmanager
async def _opened(given: str | None, create: bool) -> AsyncIterator[Clerk]:
    if given == "" or (
        not given and os.environ.get("RALLYLOG_SERVER") and not os.environ.get("RALLYLOG_STORE")
    ):
        raise WrongUsage("Give --store: this works on the store itself, never through a server.")
    log_only_warnings()
    with as_usage():
        store = await open_store(store_url(given), create=create)
    try:
        async with clerk_of(store) as clerk:
            yield clerk
    finally:
        await store.close()


async def _back_up(clerk: Clerk, match: str, folder: Path, prune: bool) -> str | None:
    if not (copy := await backups.copy_of(clerk.store, match)):
        marker = await backups.marker_of(clerk.store, match)
        if marker and not (folder / f"{match}{_ARCHIVE}").exists():
            save(folder / f"{match}{_MARKER}", marker.encode() + b"\n", mode=0o600)
        return None
    earlier = _read(folder, match, missing=b"")
    if earlier == copy and not prune:
        return "saved"
    verified = copy.verified("The stored log")
    if verified.private.imported and earlier.private:
        # Someone may have imported this very backup's archive, which brings no seed or invites.
        copy = copy._replace(private=earlier.private)
        copy.verified(str(folder / f"{match}{_ARCHIVE}"))
    if earlier != copy:
        _write(copy, verified, folder)
    return "pruned" if prune and await backups.prune(clerk, verified) else "saved"


def _write(copy: Copy, verified: Verified, folder: Path) -> None:
    match = verified.log.now.id
    archive = folder / f"{match}{_ARCHIVE}"
    if archive.exists():
        earlier = Archive(archive.read_bytes().partition(b"\n")[0], str(archive))
        if not verified.log.has(earlier.events, earlier.hash):
            raise Refusal(
                Reason.ID_IN_USE, f"{archive} has events that the store lacks, so it is kept."
            )
    save(folder / f"{match}{_PRIVATE}", copy.private, mode=0o600)
    save(archive, copy.archive, mode=0o600)
    sync_folder(folder)
    if _read(folder, match) != copy:
        raise Refusal(Reason.BAD_FILE, f"{archive} does not read back as it was written.")


def _read_marker(folder: Path, match: str) -> Marker:
    path = folder / f"{match}{_MARKER}"
    marker = Marker.decode(path.read_bytes())
    if not marker or marker.summary.match != match:
        raise Refusal(Reason.BAD_FILE, f"{path} is not this pruned match's marker.")
    return marker


def _read(folder: Path, match: str, missing: bytes | None = None) -> Copy:
    def read(path: Path) -> bytes:
        try:
            return path.read_bytes()
        except OSError as failure:
            if missing is None:
                raise Refusal(Reason.BAD_FILE, f"Cannot read {path}: {failure.strerror}.") from None
            return missing

    return Copy(read(folder / f"{match}{_ARCHIVE}"), read(folder / f"{match}{_PRIVATE}"))
