"""One match in a server's memory, and how it is brought to agree with the store."""

from collections.abc import Callable, Iterable
from contextlib import AsyncExitStack, suppress
from functools import partial

from msgspec import Struct

from rallylog_engine import DamagedLog, Entry, Log, Match, Reason, Refusal, Unavailable
from rallylog_engine.toolkit import Viewer, quoted
from rallylog_replay.toolkit import is_journal_id, not_a_match
from rallylog_server.holding import Held
from rallylog_server.logs import log
from rallylog_server.markers import Marker, Pruned
from rallylog_server.private import Private
from rallylog_server.sharing.heavy import LONG_BYTES, HeavyWork
from rallylog_server.sharing.quota import size_of
from rallylog_server.sharing.senders import SENDER
from rallylog_server.stores.store import Store, ends_at
from rallylog_server.tally import TALLY
from rallylog_server.tip import Tip

_MOST_READS = 20
READ_AT_ONCE = 500
_FOLDED_AT_ONCE = 50


class Seen(Struct, frozen=True, gc=False):
    """An event that someone knows of."""

    seq: int
    hash: str


class Table(Held):
    """One match, and who is watching it."""

    def __init__(
        self, match_id: str, store: Store, heavy: HeavyWork, released: Callable[["Table"], None]
    ) -> None:
        super().__init__(match_id, released)
        self.log = Log()  # empty until loaded, and when the stored one is gone or damaged
        self.tip: Tip | None = None  # in place of the log, when memory is short
        self.parked_at: Seen | None = None  # in place of both, for a match that is being watched
        self.is_needed = False  # by a watcher, although it is parked
        self.private = Private("")
        self.marker: Marker | None = None  # in place of all that, for a pruned match
        self.events_counted = 0  # by the cache, for its metric
        self._store = store
        self._heavy = heavy

    @property
    def events_in_memory(self) -> int:
        return len(self.log)

    @property
    def known(self) -> Log | Tip:
        """What a command is decided from."""
        return self.tip or self.log

    def viewer(self, player: str, match: Match | None = None) -> Viewer:
        """A player whose seat has been moved since `match` no longer sees by it, even there."""
        now = self.known.now
        has_lost_a_seat = (
            match
            and match.holders is not now.holders
            and not set(match.seats_of(player)).issubset(now.seats_of(player))
        )
        return Viewer.of(now if has_lost_a_seat else match or now, player, self.private.imported)

    def end(self) -> Seen:
        return Seen(len(self.log), self.log.last_hash)

    def check_exists(self) -> None:
        if not self.known:
            raise Pruned(self.marker) if self.marker else no_match(self.id)

    def check_has(self, seen: Seen) -> None:
        if not seen.seq:
            raise Refusal(Reason.LOG_GONE, "The `hash` comes without its `seq`. Give both.")
        if self.marker:
            raise Pruned(self.marker)
        if not self.known.has(seen.seq, seen.hash):
            raise Refusal(
                Reason.LOG_GONE,
                f"The log of match {self.id} has no event {seen.seq} with the hash that you know. "
                "Read the match again.",
            )

    def replace_log(self, new: Log, marker: Marker | None = None) -> None:
        self._heavy.free_in_slices(self.log)
        self.log, self.tip, self.parked_at, self.marker = new, None, None, marker
        self.tell_watchers()

    def add(self, folded: Iterable[Match]) -> None:
        """Events that this server has just appended."""
        if self.tip:
            self.tip.add(folded)
            return
        for match in folded:
            self.log.add(match)
        self.tell_watchers()

    async def refresh_for_command(self) -> None:
        """Refreshes, and has the store confirm it: an answer must outlast a failover."""
        for _ in range(_MOST_READS):
            await self.refresh()
            if await self._store.confirm(self.id, len(self.log), self.log.last_hash):
                return
        raise kept_changing()

    async def refresh(self) -> None:
        """Agree with the store. After a failover the same `seq` may hold another event."""
        if known := len(self.log):
            entries = await self._store.read(self.id, known, READ_AT_ONCE)
            if 0 < len(entries) < READ_AT_ONCE and entries[0].hash == self.log.last_hash:
                if len(entries) == 1:
                    return
                with suppress(Refusal):  # Loading it afresh will say what is wrong.
                    await self._heavy.slices.run(partial(self._catch_up, entries[1:]))
                    return
        await self.load()

    async def refresh_for_watchers(self) -> None:
        parked_at = None if self.is_needed else self.parked_at
        if parked_at and await ends_at(self._store, self.id, parked_at.seq, parked_at.hash):
            self.tell_watchers()  # One that is behind asks again, if a load has failed.
            return
        try:
            await self.refresh()
        finally:
            self.is_needed = False

    def _catch_up(self, entries: list[Entry]) -> None:
        self.log.read(entries)
        self.tell_watchers()

    async def load(self) -> None:
        """Reads the whole log anew. Until that is done, others see the table as it was."""
        self.tip = None
        loaded, marker = Log(), None
        try:
            if await self._store.length(self.id):
                async with self._heavy.loads.turn(SENDER.get()):
                    await self._read_into(loaded)
            if loaded:
                if loaded.now.id != self.id:
                    raise DamagedLog(1, "It creates another match.")
                self.private = Private.decode(await self._store.private(self.id))
            else:
                marker = Marker.decode(await self._store.private(self.id))
        except Unavailable:
            raise
        except Refusal as refusal:
            self.replace_log(Log())
            raise _without_secrets(refusal, loaded, self.id) from None
        finally:
            self._heavy.free_in_slices(loaded)
        TALLY.cache_loads += bool(loaded)
        self.replace_log(loaded, marker)

    async def _read_into(self, loaded: Log) -> None:
        """Reads in slices, so that it holds up no tap. Only one long log is read at a time."""
        size = 0
        async with AsyncExitStack() as turns:
            while page := await self._store.read(self.id, len(loaded) + 1, READ_AT_ONCE):
                await self._heavy.slices.in_pieces(loaded.read, page, _FOLDED_AT_ONCE)
                if len(page) < READ_AT_ONCE:
                    return
                before, size = size, size + size_of(page)
                if before <= LONG_BYTES < size:
                    await turns.enter_async_context(self._heavy.long_loads.turn(SENDER.get()))


def _without_secrets(refusal: Refusal, loaded: Log, match_id: str) -> Refusal:
    """Why a tap was illegal may name the dice that a player held."""
    if isinstance(refusal, DamagedLog):
        if refusal.seq > 1 and loaded and loaded.now.setup.game.has_secrets:
            refusal = DamagedLog(refusal.seq, "It does not follow from the events before it.")
        log.error("damaged log", match=match_id, seq=refusal.seq, cause=refusal.cause)
    return refusal


def kept_changing() -> Unavailable:
    return Unavailable("Others kept changing the match meanwhile. Send the command again.")


def no_match(match_id: str) -> Refusal:
    if is_journal_id(match_id):
        return not_a_match(match_id)
    return Refusal(Reason.NO_MATCH, f"There is no match {quoted(match_id)}.")
