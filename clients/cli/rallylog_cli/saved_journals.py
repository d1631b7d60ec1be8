"""The journals in a backup. They have a folder of their own, so `DIR/*.jsonl` is only matches."""

from pathlib import Path

from rallylog_cli.paths import JOURNALS_FOLDER
from rallylog_cli.saving import save, sync_folder
from rallylog_engine import Reason, Refusal
from rallylog_replay.toolkit import JOURNAL_ID, JournalArchive, write_journal
from rallylog_server.toolkit import Clerk, read_to_end, restore_journal


def saved_journals(backup: Path) -> list[str]:
    names = (path.stem for path in (backup / JOURNALS_FOLDER).glob("*.jsonl"))
    return sorted(filter(JOURNAL_ID.fullmatch, names))


async def back_up_journal(clerk: Clerk, journal_id: str, backup: Path) -> str | None:
    if not (entries := await read_to_end(clerk.store, journal_id, 1)):
        return None
    path, data = _path(backup, journal_id), write_journal(journal_id, entries)
    earlier = _read(path) if path.exists() else None
    if earlier == data:
        return "saved"
    try:
        JournalArchive(data, "The stored log").read()
    except Refusal as refusal:
        if refusal.reason is not Reason.NEWER_FORMAT:  # A later release can restore that one.
            raise
    if earlier is not None:
        kept = JournalArchive(earlier.partition(b"\n")[0], str(path))
        if not (0 < kept.events <= len(entries) and entries[kept.events - 1].hash == kept.hash):
            raise Refusal(
                Reason.ID_IN_USE, f"{path} has events that the store lacks, so it is kept."
            )
    path.parent.mkdir(mode=0o700, exist_ok=True)
    save(path, data, mode=0o600)
    sync_folder(path.parent)
    sync_folder(backup)
    if _read(path) != data:
        raise Refusal(Reason.BAD_FILE, f"{path} does not read back as it was written.")
    return "saved"


async def bring_back_journal(clerk: Clerk, journal_id: str, backup: Path) -> str:
    path = _path(backup, journal_id)
    archive = JournalArchive(_read(path), str(path))
    if archive.id != journal_id:
        raise Refusal(Reason.BAD_FILE, f"{path} is the archive of {archive.id}.")
    return await restore_journal(clerk, *archive.read())


def _path(backup: Path, journal_id: str) -> Path:
    return backup / JOURNALS_FOLDER / f"{journal_id}.jsonl"


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as failure:
        raise Refusal(Reason.BAD_FILE, f"Cannot read {path}: {failure.strerror}.") from None
