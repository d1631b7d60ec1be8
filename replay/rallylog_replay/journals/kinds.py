"""The kinds of journal that this release knows. Backups and audits look a kind up here."""

from typing import Any

from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import quoted
from rallylog_replay.journals.events import JOURNAL_ID, kind_name_of
from rallylog_replay.journals.kind import JournalKind
from rallylog_replay.names import NAME
from rallylog_replay.studies.kind import STUDY
from rallylog_replay.tournaments.kind import TOURNAMENT

_KINDS: list[JournalKind[Any]] = [NAME, STUDY, TOURNAMENT]
JOURNAL_KINDS = {kind.name: kind for kind in _KINDS}


def kind_of(journal_id: str) -> JournalKind[Any]:
    name = kind_name_of(journal_id)
    if name not in JOURNAL_KINDS:
        raise Refusal(
            Reason.NEWER_FORMAT,
            f"This rallylog knows no journal of the kind {quoted(name)}. "
            "Upgrade rallylog to open it.",
        )
    return JOURNAL_KINDS[name]


def is_journal_id(text: str) -> bool:
    """Only a known kind counts, since a name such as `club-championship` has the same shape."""
    return bool(JOURNAL_ID.fullmatch(text)) and kind_name_of(text) in JOURNAL_KINDS


def not_a_match(journal_id: str) -> Refusal:
    kind = kind_name_of(journal_id)
    return Refusal(Reason.NO_MATCH, f"{journal_id} is a {kind}'s id, and this needs a match's.")
