"""The matches that this server has folded. The store is the truth; this only saves reading it."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Iterable
from contextlib import suppress

import structlog

from rallylog_engine import DamagedLog, Log, Match, Reason, Refusal, Unavailable
from rallylog_engine.errors import quoted
from rallylog_engine.fold import MATCH_ID
from rallylog_engine.views import Viewer
from rallylog_server.private import Private
from rallylog_server.stores.store import PAGE, Store, read_to_end
from rallylog_server.tally import TALLY

log = structlog.get_logger()

CACHED_EVENTS = 500_000
_SWEEP_SECONDS = 5.0


class Table:
    """One match, and who is watching it. Hold it with `async with` to read the store or append."""

    def __init__(self, match_id: str, cache: "Cache") -> None:
        self.id = match_id
        self.log = Log()  # empty until loaded, and when the stored one is gone or damaged
        self.private = Private("")
        self.watchers: set[Callable[[], None]] = set()
        self.counted_events = 0
        self._cache = cache
        self._lock = asyncio.Lock()
        self._users = 0

    async def __aenter__(self) -> "Table":
        self._users += 1
        try:
            await self._lock.acquire()
        except BaseException:
            self._users -= 1
            raise
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._lock.release()
        self._users -= 1
        self._cache.settle(self)

    @property
    def in_use(self) -> bool:
        return bool(self._users or self.watchers)

    def viewer(self, player: str, match: Match | None = None) -> Viewer:
        return Viewer.of(match or self.log.now, player, self.private.imported)

    def check_exists(self) -> None:
        if not self.log:
            raise no_match(self.id)

    def add(self, folded: Iterable[Match]) -> None:
        """Events that this server has just appended."""
        for match in folded:
            self.log.add(match)
        self._tell_watchers()

    async def refresh(self) -> None:
        """Agree with the store. After a failover the same `seq` may hold another event."""
        if known := len(self.log):
            entries = await read_to_end(self._cache.store, self.id, known)
            if entries and entries[0].hash == self.log.last_hash:
                with suppress(Refusal):  # Loading it afresh will say what is wrong.
                    self.log.read(entries[1:])
                    if len(entries) > 1:
                        self._tell_watchers()
                    return
        await self._load()

    async def _load(self) -> None:
        """Page by page and out of sight, so that a long log holds up no other match."""
        store, loaded = self._cache.store, Log()
        try:
            while page := await store.read(self.id, len(loaded) + 1, PAGE):
                loaded.read(page)
                if len(page) < PAGE:
                    break
            if loaded:
                if loaded.now.id != self.id:
                    raise DamagedLog(1, "It creates another match.")
                self.private = Private.decode(await store.private(self.id))
        except Unavailable:
            raise
        except Refusal as refusal:
            self.log = Log()
            self._tell_watchers()
            raise _without_secrets(refusal, loaded, self.id) from None
        TALLY.cache_loads += bool(loaded)
        self.log = loaded
        self._tell_watchers()

    def _tell_watchers(self) -> None:
        for wake in self.watchers:
            wake()


def _without_secrets(refusal: Refusal, loaded: Log, match_id: str) -> Refusal:
    """Why a tap was illegal may name the dice that a player held."""
    if isinstance(refusal, DamagedLog):
        if refusal.seq > 1 and loaded and loaded.now.setup.game.has_secrets:
            refusal = DamagedLog(refusal.seq, "It does not follow from the events before it.")
        log.error("damaged log", match=match_id, seq=refusal.seq, cause=refusal.cause)
    return refusal


def no_match(match_id: str) -> Refusal:
    return Refusal(Reason.NO_MATCH, f"There is no match {quoted(match_id)}.")


class Cache:
    def __init__(self, store: Store, capacity: int = CACHED_EVENTS) -> None:
        self.store = store
        self._capacity = capacity
        self._events = 0
        self._tables: OrderedDict[str, Table] = OrderedDict()  # least recently used first
        self._checks: dict[str, asyncio.Task[None]] = {}
        self._wanted: dict[str, int | None] = {}
        self._sweeping = asyncio.create_task(self._sweep())

    def table(self, match_id: str) -> Table:
        if table := self._tables.get(match_id):
            self._tables.move_to_end(match_id)
            return table
        if not MATCH_ID.fullmatch(match_id):
            raise no_match(match_id)
        table = self._tables[match_id] = Table(match_id, self)
        return table

    async def fresh(self, match_id: str) -> Table:
        """A match that exists, as the store has it now."""
        async with self.table(match_id) as table:
            await table.refresh()
            table.check_exists()
            return table

    async def confirm(self, match: Match) -> None:
        """Before answering with an event that an earlier try has appended."""
        if not await self.store.confirm(match.id, match.seq, match.hash):
            raise Unavailable("The store has failed over meanwhile. Send the command again.")

    def settle(self, table: Table) -> None:
        """Count a table's events, and forget tables that are empty or were longest unused."""
        self._count(table, len(table.log))
        if not table.counted_events and not table.in_use:
            self._tables.pop(table.id, None)
        if self._events > self._capacity:
            self._make_room(table)

    def _make_room(self, kept: Table) -> None:
        for _ in range(min(len(self._tables), 64)):
            if self._events <= self._capacity:
                break
            oldest = next(iter(self._tables.values()))
            if oldest.in_use or oldest is kept:
                self._tables.move_to_end(oldest.id)
            else:
                self._count(self._tables.pop(oldest.id), 0)

    def _count(self, table: Table, events: int) -> None:
        self._events += events - table.counted_events
        TALLY.cached_events += events - table.counted_events
        TALLY.cached_matches += bool(events) - bool(table.counted_events)
        table.counted_events = events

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
            self.settle(table)

    def close(self) -> None:
        for task in (self._sweeping, *self._checks.values()):
            task.cancel()
        for table in self._tables.values():
            self._count(table, 0)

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
