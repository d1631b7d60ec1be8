"""One journal in a server's memory, and how it is brought to agree with the store."""

from collections.abc import Callable
from functools import partial
from typing import Any, Generic, TypeVar

from rallylog_engine import DamagedLog, Entry, Reason, Refusal, Unavailable
from rallylog_engine.toolkit import KIB, NO_HASH, quoted
from rallylog_replay.toolkit import Journal, JournalKind
from rallylog_server.holding import Held
from rallylog_server.logs import log
from rallylog_server.sharing.heavy import HeavyWork
from rallylog_server.sharing.quota import size_of
from rallylog_server.sharing.senders import SENDER
from rallylog_server.stores.store import Store, ends_at
from rallylog_server.table import READ_AT_ONCE, Seen

State = TypeVar("State")
T = TypeVar("T")

_LONG_BYTES = 128 * KIB


class NoJournal(Refusal):
    """The journal itself is missing, and not a match that a command on it names."""


async def off_the_loop(heavy: HeavyWork, size: int, work: Callable[[], T]) -> T:
    """Runs a kind's code on `size` bytes. Only the kind knows what one event costs to fold."""
    async with heavy.job(is_long=size > _LONG_BYTES):
        return await heavy.in_thread(work)


class JournalCopy(Held, Generic[State]):
    def __init__(
        self,
        kind: JournalKind[State],
        journal_id: str,
        store: Store,
        heavy: HeavyWork,
        released: Callable[["JournalCopy[State]"], None] = lambda copy: None,
    ) -> None:
        super().__init__(journal_id, released)
        self.kind = kind
        self.journal: Journal[State] | None = None  # None until loaded, or if gone or damaged
        self.parked_at: Seen | None = None  # in place of the journal, when memory is short
        self._store = store
        self._heavy = heavy

    @property
    def events_in_memory(self) -> int:
        return self.journal.seq if self.journal else 0

    @property
    def end(self) -> Seen:
        """Its last event, as far as this server knows. With no journal, that is event 0."""
        if self.journal:
            return Seen(self.journal.seq, self.journal.hash)
        return self.parked_at or Seen(0, NO_HASH)

    def existing(self) -> Journal[State]:
        if not self.journal:
            raise no_journal(self.kind, self.id)
        return self.journal

    def replace(self, journal: Journal[State] | None) -> None:
        if journal is not self.journal or self.parked_at:
            self.journal, self.parked_at = journal, None
            self.tell_watchers()

    def park(self) -> None:
        if self.journal:
            self.parked_at, self.journal = self.end, None

    async def refresh(self) -> None:
        """Agree with the store. After a failover the same `seq` may hold another event."""
        try:
            self.replace(await self._stored())
        except Refusal as refusal:
            if isinstance(refusal, DamagedLog):
                log.error("damaged journal", journal=self.id, seq=refusal.seq)
            if refusal.reason in (Reason.DAMAGED_LOG, Reason.NEWER_FORMAT):
                self.replace(None)
            raise

    async def refresh_for_watchers(self) -> None:
        parked_at = self.parked_at
        if not (parked_at and await ends_at(self._store, self.id, parked_at.seq, parked_at.hash)):
            await self.refresh()

    async def _stored(self) -> Journal[State] | None:
        """Reads on from the last event that it has. Each page begins with that event again."""
        journal, is_new = self.journal, not self.journal
        while True:
            page = await self._page(journal)
            if not journal:
                if not page:
                    return None
                journal = await self._folded(partial(Journal.of, self.kind, self.id), page)
            elif not page or page[0].hash != journal.hash:
                if is_new:
                    raise Unavailable(f"The {self.kind.name} changed as it was read. Try again.")
                journal, is_new = None, True
                continue
            elif len(page) > 1:
                journal = await self._folded(journal.read, page[1:])
            if len(page) < READ_AT_ONCE:
                return journal

    async def _page(self, journal: Journal[State] | None) -> list[Entry]:
        if journal and journal is self.journal:
            return await self._store.read(self.id, journal.seq, READ_AT_ONCE)
        async with self._heavy.loads.turn(SENDER.get()):
            return await self._store.read(self.id, journal.seq if journal else 1, READ_AT_ONCE)

    async def _folded(
        self, fold: Callable[[list[Entry]], Journal[State]], entries: list[Entry]
    ) -> Journal[State]:
        return await off_the_loop(self._heavy, size_of(entries), partial(fold, entries))


def no_journal(kind: JournalKind[Any], journal_id: str) -> Refusal:
    return NoJournal(Reason.NO_MATCH, f"There is no {kind.name} {quoted(journal_id)}.")
