"""The matches that this server has folded. The store is the truth; this only saves reading it."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import suppress
from contextvars import Context

from rallylog_engine import Log, Refusal
from rallylog_engine.toolkit import MATCH_ID
from rallylog_server.bots.reminders import Reminders
from rallylog_server.catalogue.clerk import Clerk
from rallylog_server.catalogue.feed import Feed
from rallylog_server.catalogue.rounds import Rounds
from rallylog_server.options import ServerOptions
from rallylog_server.sharing.heavy import LONG_EVENTS, HeavyWork
from rallylog_server.sharing.quota import Quota
from rallylog_server.stores import Store
from rallylog_server.table import Table, no_match
from rallylog_server.tally import TALLY
from rallylog_server.tip import Tip

CACHED_EVENTS = 400_000  # in whole logs, at about 1 KB each
_EVENTS_A_TIP = 50  # what a tip weighs beside its own events
_TIP_SHARE = 8  # so many more events fit in tips
_OUTCOMES_AN_EVENT = 5  # so many outcomes of given luck weigh as much as an event
_WATCHED_SHARE = 1.25  # how far past its capacity the cache goes before it parks a watched match
_SWEEP_SECONDS = 5.0
_SWEPT_AT_ONCE = 50
_SWEEP_PAUSE = 0.005


class _Shelf:
    """Tables with their weights, least recently used first."""

    def __init__(self, capacity: int) -> None:
        self.weight = 0
        self._capacity = capacity
        self._weights: OrderedDict[Table, int] = OrderedDict()

    def put(self, table: Table, weight: int) -> None:
        """A weight of 0 takes it off."""
        self.weight += weight - self._weights.pop(table, 0)
        if weight:
            self._weights[table] = weight

    def surplus(self, kept: Table) -> Iterator[Table]:
        """Gives the tables to take off. It looks at only a few, since all may be in use."""
        for _ in range(64):
            if self.weight <= self._capacity:
                return
            oldest = next(iter(self._weights))
            self._weights.move_to_end(oldest)
            is_spared = oldest.watchers and self.weight <= self._capacity * _WATCHED_SHARE
            if not (oldest.is_held or oldest is kept or is_spared):
                yield oldest


class Cache:
    """Holds the cached matches, the store, and all else that the calls on matches share."""

    def __init__(
        self, store: Store, capacity: int = CACHED_EVENTS, options: ServerOptions | None = None
    ) -> None:
        self.store = store
        self.heavy = HeavyWork()
        self.quota = Quota(store, options or ServerOptions())
        self.clerk = Clerk(store, self.heavy, self._whole)
        self.rounds = Rounds(self.clerk, self._whole)
        self.feed = Feed(store)
        self.reminders = Reminders(store)
        self._tables: dict[str, Table] = {}
        self._logs, self._tips = _Shelf(capacity), _Shelf(capacity * _TIP_SHARE)
        self._checks: dict[str, asyncio.Task[None]] = {}
        self._wanted: dict[str, int | None] = {}
        self._events = 0  # in whole logs
        self._to_unpark: set[str] = set()
        self._sweeping = asyncio.create_task(self._sweep())

    def table(self, match_id: str) -> Table:
        if table := self._tables.get(match_id):
            return table
        if not MATCH_ID.fullmatch(match_id):
            raise no_match(match_id)
        table = self._tables[match_id] = Table(match_id, self.store, self.heavy, self._settle)
        return table

    async def fresh(self, match_id: str) -> Table:
        """A match that exists, as the store has it now."""
        async with self.table(match_id) as table:
            await table.refresh()
            table.check_exists()
            return table

    async def is_long(self, match_id: str) -> bool:
        """Tells which line a job on the match must wait in, without loading it."""
        return (
            bool(MATCH_ID.fullmatch(match_id)) and await self.store.length(match_id) > LONG_EVENTS
        )

    def watch(self, table: Table, wake: Callable[[], None]) -> None:
        if not table.watchers:
            self.store.follow(table.id, self._may_have_grown)
        table.watchers.add(wake)
        TALLY.watchers += 1

    def unwatch(self, table: Table, wake: Callable[[], None]) -> None:
        TALLY.watchers -= wake in table.watchers
        table.watchers.discard(wake)
        if not table.watchers and self._tables.get(table.id) is table:
            self.store.unfollow(table.id)
            self._settle(table)

    def unpark(self, table: Table) -> None:
        """Has a parked match loaded again, for a watcher that needs its events."""
        self._to_unpark.add(table.id)
        self._may_have_grown(table.id, None)

    async def close(self) -> None:
        await self.rounds.close()
        await self.clerk.close()
        for task in (self._sweeping, *self._checks.values()):
            task.cancel()
        self.heavy.close()
        await self.quota.close()

    def _whole(self, match_id: str) -> Table | None:
        table = self._tables.get(match_id)
        return table if table and table.log else None

    def _settle(self, used: Table) -> None:
        """Past the capacity, a live match shrinks to its tip, and a finished one is forgotten.

        A watched one is parked: only its last `seq` and hash stay, until there is more to send.
        """
        self._weigh(used)
        for table in self._logs.surplus(used):
            if table.watchers:
                table.parked_at = table.end()
            elif not table.log.now.result:
                table.tip = Tip(table.log)
            self.heavy.free_in_slices(table.log)
            table.log = Log()
            self._weigh(table)
        for table in self._tips.surplus(used):
            table.tip = None
            self._weigh(table)

    def _weigh(self, table: Table) -> None:
        log, tip = table.log, table.tip
        weight = len(log) + len(log.given_luck) // _OUTCOMES_AN_EVENT
        # A long log counts twice, to leave room for the copies that jobs on it make.
        self._logs.put(table, weight + max(weight - LONG_EVENTS, 0))
        self._events += len(log) - table.events_counted
        table.events_counted = len(log)
        self._tips.put(table, tip.now.seq + 2 * len(tip.given_luck) + _EVENTS_A_TIP if tip else 0)
        if not (log or tip or table.is_held or table.watchers):
            self._tables.pop(table.id, None)
        TALLY.cached_matches, TALLY.cached_events = len(self._tables), self._events

    def _may_have_grown(self, match_id: str, seq: int | None) -> None:
        table = self._tables.get(match_id)
        if table is None or (seq is not None and seq <= len(table.log)):
            return
        self._wanted[match_id] = seq if self._wanted.get(match_id, 0) is not None else None
        if match_id not in self._checks:
            # In a context of its own, since it works for no one client.
            self._checks[match_id] = asyncio.create_task(self._check(match_id), context=Context())

    async def _check(self, match_id: str) -> None:
        try:
            while match_id in self._wanted:
                async with self.table(match_id) as table:
                    seq = self._wanted.pop(match_id)
                    if table.watchers and (seq is None or seq > len(table.log)):
                        with suppress(Refusal):  # Watchers learn of damage; a sweep tries again.
                            await self._refresh_watched(table)
        finally:
            del self._checks[match_id]
            self._to_unpark.discard(match_id)

    async def _refresh_watched(self, table: Table) -> None:
        if (parked_at := table.parked_at) and table.id not in self._to_unpark:
            entries = await self.store.read(table.id, parked_at.seq, 2)
            if [entry.hash for entry in entries] == [parked_at.hash]:
                table.tell_watchers()  # One that is behind asks again, if a load has failed.
                return
        await table.refresh()

    async def _sweep(self) -> None:
        """A store's wake-up can get lost."""
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            watched = [table.id for table in self._tables.values() if table.watchers]
            for number, match_id in enumerate(watched, 1):
                self._may_have_grown(match_id, None)
                if number % _SWEPT_AT_ONCE == 0:
                    await asyncio.sleep(_SWEEP_PAUSE)
