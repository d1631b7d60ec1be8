"""Deciding a command on a journal, or knowing it for a repeat. No I/O."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar

from msgspec import Struct

from rallylog_engine import Entry
from rallylog_replay.toolkit import Journal, JournalCause, JournalEvent, JournalKind
from rallylog_server.players import request_reused

State = TypeVar("State")

# Gives the bodies of a command's events, or raises a Refusal. It may be called more than once,
# and on another thread, so it must be pure.
Decide = Callable[[State], Iterable[object]]


class Written(Struct, Generic[State], frozen=True):
    """A command's events, and the journal as it stood just after them."""

    journal: Journal[State]
    events: Sequence[JournalEvent[Any]]


class Decision(Struct, Generic[State], frozen=True):
    """With no `entries`, the command is a repeat or changes nothing, and `journal` is as it was."""

    journal: Journal[State]
    events: Sequence[JournalEvent[Any]]
    entries: Sequence[Entry] = ()
    new_members: frozenset[str] = frozenset()


def decide_on(
    journal: Journal[State], cause: JournalCause, decide: Decide[State]
) -> Decision[State]:
    if earlier := journal.caused_by(cause.player, cause.request):
        if earlier[0].fingerprint != cause.fingerprint:
            raise request_reused()
        return Decision(journal, earlier)
    after, entries = journal.write(cause, decide(journal.state))
    members = journal.kind.members
    joined = frozenset(members(after.state)).difference(members(journal.state))
    return Decision(after, after.events[journal.seq :], entries, joined)


def decide_new(
    kind: JournalKind[State], journal_id: str, cause: JournalCause, decide: Decide[State]
) -> Decision[State]:
    opened, first = Journal.opened(kind, journal_id, cause)
    journal, rest = opened.write(cause, decide(opened.state))
    return Decision(journal, journal.events, first + rest, frozenset(kind.members(journal.state)))
