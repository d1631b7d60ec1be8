"""One match in a server's memory, and how it is brought to agree with the store."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress

from rallylog_engine import DamagedLog, Log, Match, Reason, Refusal, Unavailable
from rallylog_engine.errors import quoted
from rallylog_engine.views import Viewer
from rallylog_server.logs import log
from rallylog_server.private import Private
from rallylog_server.stores.store import PAGE, Store, read_to_end
from rallylog_server.tally import TALLY
from rallylog_server.tip import Tip

_MOST_READS = 20


class Table:
    """One match, and who is watching it. Hold it with `async with` to read the store or append."""

    def __init__(self, match_id: str, store: Store, released: Callable[["Table"], None]) -> None:
        self.id = match_id
        self.log = Log()  # empty until loaded, and when the stored one is gone or damaged
        self.tip: Tip | None = None  # in place of the log, when memory is short
        self.private = Private("")
        self.watchers: set[Callable[[], None]] = set()
        self._store = store
        self._released = released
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
        self._released(self)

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
        if self.tip:
            self.tip.add(folded)
            return
        for match in folded:
            self.log.add(match)
        self._tell_watchers()

    async def refresh_for_command(self) -> None:
        """`refresh`, and make sure of it: an answer or a refusal must outlast a failover."""
        for _ in range(_MOST_READS):
            await self.refresh()
            if await self._store.confirm(self.id, len(self.log), self.log.last_hash):
                return
        raise kept_changing()

    async def refresh(self) -> None:
        """Agree with the store. After a failover the same `seq` may hold another event."""
        if known := len(self.log):
            entries = await read_to_end(self._store, self.id, known)
            if entries and entries[0].hash == self.log.last_hash:
                with suppress(Refusal):  # Loading it afresh will say what is wrong.
                    self.log.read(entries[1:])
                    if len(entries) > 1:
                        self._tell_watchers()
                    return
        await self._load()

    async def _load(self) -> None:
        """Page by page and out of sight, so that a long log holds up no other match."""
        self.tip = None
        store, loaded = self._store, Log()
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


def kept_changing() -> Unavailable:
    return Unavailable("Others kept changing the match meanwhile. Send the command again.")


def no_match(match_id: str) -> Refusal:
    return Refusal(Reason.NO_MATCH, f"There is no match {quoted(match_id)}.")
