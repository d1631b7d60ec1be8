"""What a service does with journals. It finds this as `cache.journals`.

How this works. A command is decided from the journal as the store has it. Its events are appended
only if the journal still ends there, and otherwise it is decided again. A refusal or a repeat
appends nothing, so it counts only once the store has confirmed the end that it was decided from.

A kind's code runs on a thread, in `heavy.job`'s lines. So call nothing here from inside a job.
"""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from rallylog_engine import Reason, Refusal, Unavailable
from rallylog_engine.toolkit import KIB, MIB, check_length
from rallylog_replay.toolkit import (
    JOURNAL_ID,
    Journal,
    JournalCause,
    JournalEvent,
    JournalKind,
    kind_name_of,
)
from rallylog_server.catalogue.clerk import Clerk
from rallylog_server.holding import Weights
from rallylog_server.journals import listing
from rallylog_server.journals.commands import Decide, Decision, Written, decide_new, decide_on
from rallylog_server.journals.copies import JournalCopy, no_journal, off_the_loop
from rallylog_server.journals.listing import MOST_LISTED, JournalPage
from rallylog_server.lookout import Lookout
from rallylog_server.players import Caller
from rallylog_server.sharing.heavy import HeavyWork
from rallylog_server.sharing.quota import Quota, size_of
from rallylog_server.sharing.senders import SENDER, WATCHES
from rallylog_server.table import Seen

State = TypeVar("State")

CACHED_BYTES = 16 * MIB  # as they are stored. Folded, they take several times that.
_BYTES_A_COPY = 2 * KIB
_MOST_CONFLICTS = 50
_EVENTS_IN_NEWS = 200
_BYTES_IN_NEWS = 256 * KIB


class News(Struct, Generic[State], frozen=True):
    """A follower's next events. `journal` is the latest, so it may have further ones."""

    journal: Journal[State]
    events: Sequence[JournalEvent[Any]]


class Journals:
    def __init__(
        self, clerk: Clerk, heavy: HeavyWork, quota: Quota, capacity: int = CACHED_BYTES
    ) -> None:
        self._clerk = clerk
        self._store = clerk.store
        self._heavy = heavy
        self._quota = quota
        self._copies: dict[str, JournalCopy[Any]] = {}
        self._weights: Weights[JournalCopy[Any]] = Weights(capacity)
        self._lookout = Lookout(self._store, self._copies)

    async def create(
        self,
        kind: JournalKind[State],
        caller: Caller,
        request: str,
        asked: object,
        decide: Decide[State],
    ) -> Written[State]:
        """Like `append`, from the kind's first state. The same request gives the same journal."""
        caller.check_can_command(request)
        copy = self._copy(kind, caller.journal_id(kind.name, request))
        return await self._carry_out(copy, caller, request, asked, decide, may_create=True)

    async def append(
        self,
        kind: JournalKind[State],
        journal_id: str,
        caller: Caller,
        request: str,
        asked: object,
        decide: Decide[State],
        may_create: bool = False,
    ) -> Written[State]:
        """Stores the events that `decide` gives, all or none, and once for a request id.

        `asked` is what the command asks for, as bytes or anything else that msgspec encodes.
        The same request id with the same `asked` gets its first answer, and with another a refusal.
        `may_create` is for a kind whose ids come from what its journals are about.
        """
        caller.check_can_command(request)
        copy = self._copy(kind, journal_id)
        return await self._carry_out(copy, caller, request, asked, decide, may_create)

    async def read(
        self, kind: JournalKind[State], journal_id: str, seq: int | None = None
    ) -> Journal[State]:
        """Gives a journal as the store has it now, or as it stood after event `seq`."""
        async with self._copy(kind, journal_id) as copy:
            await copy.refresh()
            journal = copy.existing()
        return journal if seq is None else await self._at(journal, seq)

    async def follow(
        self, kind: JournalKind[State], journal_id: str, after: Seen | None = None
    ) -> AsyncGenerator[News[State], None]:
        """Gives the events after one that the follower knows, or else all, and then goes on live.

        The first news comes at once, even with no events. Close it with `aclosing`.
        Raises LOG_GONE if the journal does not have the follower's last event.
        """
        has_news = asyncio.Event()
        with SENDER.get().holding(WATCHES):
            copy = self._copy(kind, journal_id)
            self._lookout.watch(copy, has_news.set)
            try:
                news = _news(await self.read(kind, journal_id), after)
                yield news
                while True:
                    if news.events:
                        after = Seen(news.events[-1].seq, news.events[-1].hash)
                    del news  # A waiting follower must not keep a parked journal in memory.
                    while copy.end == after:
                        has_news.clear()
                        await has_news.wait()
                    news = _news(copy.journal or await self.read(kind, journal_id), after)
                    if news.events:
                        yield news
            finally:
                if self._lookout.unwatch(copy, has_news.set):
                    self._settle(copy)

    async def page(
        self, kind: JournalKind[Any], member: str = "", cursor: str = "", size: int = MOST_LISTED
    ) -> JournalPage:
        """Lists a kind's journals, or only those of one member. A `size` of 0 means the most."""
        check_length("The player id", member)
        check_length("The cursor", cursor)
        size = size if 0 < size < MOST_LISTED else MOST_LISTED
        read = partial(self.read, kind)
        return await listing.page_of(self._clerk, read, kind, member, cursor, size)

    def close(self) -> None:
        self._lookout.close()

    async def _carry_out(
        self,
        copy: JournalCopy[State],
        caller: Caller,
        request: str,
        asked: object,
        decide: Decide[State],
        may_create: bool,
    ) -> Written[State]:
        async with copy:
            data = msgspec.msgpack.encode([may_create, asked], order="deterministic")
            fingerprint = caller.fingerprint(data)
            for _ in range(_MOST_CONFLICTS):
                await copy.refresh()
                cause = JournalCause(caller.player, request, self._store.now(), fingerprint)
                try:
                    if may_create and not copy.journal:
                        work = partial(decide_new, copy.kind, copy.id, cause, decide)
                    else:
                        work = partial(decide_on, copy.existing(), cause, decide)
                    decision = await off_the_loop(self._heavy, len(data), work)
                except Refusal:
                    if await self._is_confirmed(copy):
                        raise
                    continue
                if decision.entries:
                    if await self._store_events(copy, caller.player, decision):
                        return Written(decision.journal, decision.events)
                elif await self._is_confirmed(copy):
                    break
            else:
                cause_text = f"Others kept changing the {copy.kind.name} meanwhile."
                raise Unavailable(f"{cause_text} Send the command again.")
        journal, earlier = decision.journal, decision.events
        return Written(await self._at(journal, earlier[-1].seq) if earlier else journal, earlier)

    async def _is_confirmed(self, copy: JournalCopy[State]) -> bool:
        return await self._store.confirm(copy.id, copy.end.seq, copy.end.hash)

    async def _store_events(
        self, copy: JournalCopy[State], player: str, decision: Decision[State]
    ) -> bool:
        """Gives False if another command got there first."""
        size, end = size_of(decision.entries), copy.end
        if end.seq:
            self._quota.check_command(player, size)
        else:
            await self._quota.check_new_log(player, size)
        await listing.register(self._store, decision.journal, end.seq + 1, decision.new_members)
        append = self._store.append(copy.id, end.seq, end.hash, decision.entries)
        if is_stored := await self._quota.count(player, size, append):
            copy.replace(decision.journal)
        return is_stored

    async def _at(self, journal: Journal[State], seq: int) -> Journal[State]:
        if seq == journal.seq:
            return journal
        return await off_the_loop(self._heavy, journal.size, partial(journal.at, seq))

    def _copy(self, kind: JournalKind[State], journal_id: str) -> JournalCopy[State]:
        """Hold it or watch it at once, since that is what later takes it out of the cache."""
        if not JOURNAL_ID.fullmatch(journal_id) or kind_name_of(journal_id) != kind.name:
            raise no_journal(kind, journal_id)
        if journal_id not in self._copies:
            copy = JournalCopy(kind, journal_id, self._store, self._heavy, self._settle)
            self._copies[journal_id] = copy
        return self._copies[journal_id]

    def _settle(self, used: JournalCopy[Any]) -> None:
        self._weigh(used)
        for copy in self._weights.surplus(used):
            copy.park()
            self._weigh(copy)

    def _weigh(self, copy: JournalCopy[Any]) -> None:
        self._weights.put(copy, copy.journal.size + _BYTES_A_COPY if copy.journal else 0)
        if not (copy.journal or copy.is_held or copy.watchers):
            self._copies.pop(copy.id, None)


def _news(journal: Journal[State], after: Seen | None) -> News[State]:
    if after and not journal.has(after.seq, after.hash):
        name = journal.kind.name
        raise Refusal(
            Reason.LOG_GONE,
            f"The {name} has no event {after.seq} with the hash that you know. Read it again.",
        )
    seq, size, events = after.seq if after else 0, 0, []
    for event in journal.events[seq : seq + _EVENTS_IN_NEWS]:
        size += event.size
        if size > _BYTES_IN_NEWS and size > event.size:
            break
        events.append(event)
    return News(journal, events)
