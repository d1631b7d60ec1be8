"""The matches that this server has folded. The store is the truth; this only saves reading it."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import suppress

from rallylog_engine import Log, Refusal
from rallylog_engine.fold import MATCH_ID
from rallylog_server.stores import Store
from rallylog_server.table import Table, no_match
from rallylog_server.tally import TALLY
from rallylog_server.tip import Tip

CACHED_EVENTS = 400_000  # in whole logs, at about 1 KB each
_EVENTS_A_TIP = 50  # what a tip weighs beside its own events
_TIP_SHARE = 8  # so many more events fit in tips
_SWEEP_SECONDS = 5.0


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
        """Those to take off. It looks at only a few, since all may be in use."""
        for _ in range(64):
            if self.weight <= self._capacity:
                return
            oldest = next(iter(self._weights))
            self._weights.move_to_end(oldest)
            if not oldest.in_use and oldest is not kept:
                yield oldest


class Cache:
    def __init__(self, store: Store, capacity: int = CACHED_EVENTS) -> None:
        self.store = store
        self._tables: dict[str, Table] = {}
        self._logs, self._tips = _Shelf(capacity), _Shelf(capacity * _TIP_SHARE)
        self._checks: dict[str, asyncio.Task[None]] = {}
        self._wanted: dict[str, int | None] = {}
        self._sweeping = asyncio.create_task(self._sweep())

    def table(self, match_id: str) -> Table:
        if table := self._tables.get(match_id):
            return table
        if not MATCH_ID.fullmatch(match_id):
            raise no_match(match_id)
        table = self._tables[match_id] = Table(match_id, self.store, self._settle)
        return table

    async def fresh(self, match_id: str) -> Table:
        """A match that exists, as the store has it now."""
        async with self.table(match_id) as table:
            await table.refresh()
            table.check_exists()
            return table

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

    def close(self) -> None:
        for task in (self._sweeping, *self._checks.values()):
            task.cancel()

    def _settle(self, used: Table) -> None:
        """Past the capacity, a live match shrinks to its tip, and a finished one is forgotten."""
        self._weigh(used)
        for table in self._logs.surplus(used):
            table.tip = None if table.log.now.result else Tip(table.log)
            table.log = Log()
            self._weigh(table)
        for table in self._tips.surplus(used):
            table.tip = None
            self._weigh(table)

    def _weigh(self, table: Table) -> None:
        self._logs.put(table, len(table.log))
        self._tips.put(table, table.tip.now.seq + _EVENTS_A_TIP if table.tip else 0)
        if not (table.log or table.tip or table.in_use):
            self._tables.pop(table.id, None)
        TALLY.cached_matches, TALLY.cached_events = len(self._tables), self._logs.weight

    def _may_have_grown(self, match_id: str, seq: int | None) -> None:
        table = self._tables.get(match_id)
        if table is None or (seq is not None and seq <= len(table.log)):
            return
        self._wanted[match_id] = seq if self._wanted.get(match_id, 0) is not None else None
        if match_id not in self._checks:
            self._checks[match_id] = asyncio.create_task(self._check(match_id))

    async def _check(self, match_id: str) -> None:
        try:
            while match_id in self._wanted:
                async with self.table(match_id) as table:
                    seq = self._wanted.pop(match_id)
                    if table.watchers and (seq is None or seq > len(table.log)):
                        with suppress(Refusal):  # Watchers learn of damage; a sweep tries again.
                            await table.refresh()
        finally:
            del self._checks[match_id]

    async def _sweep(self) -> None:
        """A store's wake-up can get lost."""
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            for table in self._tables.values():
                if table.watchers:
                    self._may_have_grown(table.id, None)
