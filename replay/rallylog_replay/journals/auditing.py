"""The audit of a journal: its chain, every event against its kind, and each command once."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from rallylog_replay.auditing import NO_RECEIPT, Receipt, Verdict, missing_receipts
from rallylog_replay.journals.archives import JournalArchive
from rallylog_replay.journals.journal import Journal
from rallylog_replay.log_files import DamagedArchive


def audit_journal(archive: JournalArchive, receipts: Iterable[Receipt] = ()) -> Verdict:
    """The verdict's `match` is empty. Raises NEWER_FORMAT for what this release cannot check."""
    receipts = list(receipts)
    try:
        journal, _ = archive.read()
    except DamagedArchive as damage:
        return Verdict(False, "", seq=damage.seq, reason=damage.cause)
    hashes = [event.hash for event in journal.events]
    if failures := [*_repeated_commands(journal), *missing_receipts(hashes, receipts)]:
        seq, cause = min(failures)
        return Verdict(False, "", seq=seq, reason=cause)
    return Verdict(
        ok=True,
        match="",
        events=journal.seq,
        hash=journal.hash,
        receipts_checked=len(receipts),
        caveats=() if receipts else (NO_RECEIPT,),
    )


def _repeated_commands(journal: Journal[Any]) -> Iterator[tuple[int, str]]:
    first_seqs: dict[tuple[str, str], int] = {}
    for cause, events in groupby(journal.events, lambda event: (event.player, event.request)):
        seq = next(events).seq
        if first_seqs.setdefault(cause, seq) != seq:
            yield seq, f"Its command had already taken effect, as event {first_seqs[cause]}."
