"""The matches that this server has folded. The store is the truth; this only saves reading it."""

from collections.abc import Callable
from contextlib import suppress

from rallylog_engine import Log, Match, Unavailable
from rallylog_engine.toolkit import MATCH_ID, annotation_bytes
from rallylog_server.bots.reminders import Reminders
from rallylog_server.catalogue.clerk import Clerk
from rallylog_server.catalogue.feed import Feed
from rallylog_server.catalogue.rounds import Rounds
from rallylog_server.holding import Weights
from rallylog_server.journals.journals import Journals
from rallylog_server.lookout import Lookout
from rallylog_server.options import ServerOptions
from rallylog_server.outages import Outages
from rallylog_server.sharing.heavy import LONG_EVENTS, HeavyWork
from rallylog_server.sharing.quota import Quota
from rallylog_server.stores import Store
from rallylog_server.table import Table, no_match
from rallylog_server.tally import TALLY
from rallylog_server.tip import Tip
from rallylog_server.updates import Updates

CACHED_EVENTS = 400_000  # in whole logs, at about 1 KB each
_EVENTS_A_TIP = 50  # what a tip weighs beside its own events
_TIP_SHARE = 8  # so many more events fit in tips
_OUTCOMES_AN_EVENT = 5  # so many outcomes of given luck weigh as much as an event
_ANNOTATION_BYTES_AN_EVENT = 100  # A short step or note takes ten times its bytes in memory.


def _weight_of_annotations(match: Match) -> int:
    return annotation_bytes(match.annotations) // _ANNOTATION_BYTES_AN_EVENT


def _weight_of_tip(tip: Tip) -> int:
    """A tip keeps the first event whole, so its annotations do not shrink with the rest."""
    annotations = _TIP_SHARE * _weight_of_annotations(tip.now)
    return tip.now.seq + 2 * len(tip.given_luck) + _EVENTS_A_TIP + annotations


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
        self.updates = Updates()
        self.reminders = Reminders(store)
        self.outages = Outages(store, self._tell_of_outage)
        self.journals = Journals(self.clerk, self.heavy, self.quota)
        self._tables: dict[str, Table] = {}
        self._logs, self._tips = Weights[Table](capacity), Weights[Table](capacity * _TIP_SHARE)
        self._events = 0  # in whole logs
        self._lookout = Lookout(store, self._tables)

    def has(self, match_id: str) -> bool:
        return match_id in self._tables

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
            if self.outages.is_behind_for(table.log.now):
                with suppress(Unavailable):  # A store that takes no writes can still be read.
                    await self.outages.catch_up()
            return table

    async def is_long(self, match_id: str) -> bool:
        """Tells which line a job on the match must wait in, without loading it."""
        return (
            bool(MATCH_ID.fullmatch(match_id)) and await self.store.length(match_id) > LONG_EVENTS
        )

    def watch(self, table: Table, wake: Callable[[], None]) -> None:
        self._lookout.watch(table, wake)

    def unwatch(self, table: Table, wake: Callable[[], None]) -> None:
        if self._lookout.unwatch(table, wake):
            self._settle(table)

    def unpark(self, table: Table) -> None:
        """Has a parked match loaded again, for a watcher that needs its events."""
        table.is_needed = True
        self._lookout.may_have_grown(table.id, None)

    async def close(self) -> None:
        await self.outages.close()
        await self.rounds.close()
        await self.clerk.close()
        self._lookout.close()
        self.journals.close()
        self.heavy.close()
        await self.quota.close()

    def _tell_of_outage(self) -> None:
        for table in self._tables.values():
            if table.watchers and table.log and table.log.now.is_clock_running:
                table.tell_watchers()

    def _whole(self, match_id: str) -> Table | None:
        table = self._tables.get(match_id)
        return table if table and table.log else None

    def _settle(self, used: Table) -> None:
        """Past the capacity, a live match shrinks to its tip, and a finished one is forgotten.

        A watched one is parked: only its last `seq` and hash stay, until there is more to send.
        """
        self._weigh(used)
        if not (self._logs.is_full or self._tips.is_full):
            return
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
        events = len(log)
        weight = events + len(log.given_luck) // _OUTCOMES_AN_EVENT
        if events:
            weight += _weight_of_annotations(log.now)
        # A long log counts twice, to leave room for the copies that jobs on it make.
        self._logs.put(table, weight + max(weight - LONG_EVENTS, 0))
        self._events += events - table.events_counted
        table.events_counted = events
        self._tips.put(table, _weight_of_tip(tip) if tip else 0)
        if not (events or tip or table.is_held or table.watchers):
            self._tables.pop(table.id, None)
        TALLY.cached_matches, TALLY.cached_events = len(self._tables), self._events
