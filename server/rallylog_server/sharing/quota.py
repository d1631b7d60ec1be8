"""How much may be stored: by one client in a day, and by all of them together.

How this works. The day's counters are kept in the store, so they hold across servers and restarts.
A tap must not pay a round trip for them, so each server adds up what it stores and settles with the
store once a second, or at once for something big. Several servers can thus overshoot by a second's
worth. New matches are refused a tenth short of a limit, which leaves room for those in play.
"""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Sequence
from contextlib import suppress

from rallylog_engine import Entry, Reason, Refusal
from rallylog_engine.toolkit import KIB, MIB, account_of
from rallylog_server.logs import log
from rallylog_server.options import ServerOptions
from rallylog_server.sharing.senders import SENDER
from rallylog_server.stores import Store

_SETTLE_SECONDS = 1.0
_BIG = 64 * KIB
_SHARE_FOR_NEW_MATCHES = 0.9
_MOST_KNOWN = 50_000
_MOST_AT_ONCE = 100


def size_of(entries: Sequence[Entry]) -> int:
    return sum([len(data) + len(hash) for data, hash in entries])


class Quota:
    def __init__(self, store: Store, options: ServerOptions) -> None:
        self._store = store
        self._per_day = options.max_mib_per_day * MIB
        per_address = self._per_day * options.players_per_address
        self._daily_limits = ("client", self._per_day), ("address", per_address)
        self._in_all = options.max_store_mib * MIB
        self._day = ""
        self._stored_today: Counter[str] = Counter()  # by counter's name, settled or not
        self._unsettled: Counter[str] = Counter()
        self._store_size: int | None = None  # None until the store has been asked
        self._settling = asyncio.Lock()
        self._settlements_begun = 0
        self._timer: asyncio.Task[None] | None = None

    async def check_new_log(self, player: str, size: int) -> None:
        is_sure = size < _BIG and self._is_known(player)
        # Before a refusal too: by now it may be another day, or the store may have been pruned.
        if not is_sure or self._refusal(player, size, _SHARE_FOR_NEW_MATCHES):
            self.add(player, 0)
            await self._settle()
        if refusal := self._refusal(player, size, _SHARE_FOR_NEW_MATCHES):
            raise Refusal(Reason.LIMIT, refusal)

    def check_command(self, player: str, size: int) -> None:
        self._settle_soon()
        if refusal := self._refusal(player, size, 1):
            raise Refusal(Reason.LIMIT, refusal)

    async def count(self, player: str, size: int, append: Awaitable[bool]) -> bool:
        """Waits for an append, and counts it. One that is given up counts: it may take effect."""
        self.add(player, size)
        try:
            is_stored = await append
        except Exception:
            self.add(player, -size)
            raise
        if not is_stored:
            self.add(player, -size)
        return is_stored

    async def close(self) -> None:
        async with self._settling:  # Cancelled halfway, a settlement would be counted twice.
            if self._timer:
                self._timer.cancel()
        if any(self._unsettled.values()):
            await self._settle()

    def _counters(self, player: str) -> tuple[str, ...]:
        """The names of the player's counter and of their address's."""
        if not self._per_day:
            return ()
        return f"player:{account_of(player)}", SENDER.get().network.counter

    def _is_known(self, player: str) -> bool:
        knows_size = self._store_size is not None or not self._in_all
        return knows_size and all(name in self._stored_today for name in self._counters(player))

    def _refusal(self, player: str, size: int, share: float) -> str | None:
        note = " New matches stop a tenth short of that." if share < 1 else ""
        if self._in_all and (self._store_size or 0) + size > self._in_all * share:
            return (
                f"This server's store may hold {self._in_all // MIB:,} MiB, and has no room for "
                f"this.{note} Its operator can prune finished matches, or raise --max-store-mib."
            )
        for name, (who, limit) in zip(self._counters(player), self._daily_limits, strict=False):
            if limit and self._stored_today[name] + size > limit * share:
                return (
                    f"One {who} may store {limit // MIB:,} MiB a day on this server, and this "
                    f"would be too much.{note} The count begins again at midnight UTC."
                )
        return None

    def add(self, player: str, size: int) -> None:
        """Counts bytes that are about to be stored, or takes them back if `size` is negative."""
        for name in self._counters(player):
            self._stored_today[name] += size
            self._unsettled[name] += size
        if self._store_size is not None:
            self._store_size += size
        self._settle_soon()

    def _settle_soon(self) -> None:
        if not self._timer and (self._per_day or self._in_all):
            self._timer = asyncio.create_task(self._settle_later())

    async def _settle_later(self) -> None:
        await asyncio.sleep(_SETTLE_SECONDS)
        await self._settle()
        self._timer = None
        if self._unsettled:
            self._settle_soon()

    async def _settle(self) -> None:
        """If the store does not answer, this server goes by its own count until it does."""
        begun = self._settlements_begun
        async with self._settling:
            if self._settlements_begun > begun:  # Another began meanwhile, and has done it all.
                return
            self._settlements_begun += 1
            day = f"{self._store.now():%Y-%m-%d}"
            if day != self._day or len(self._stored_today) > _MOST_KNOWN:
                self._day, self._stored_today = day, self._unsettled.copy()
            amounts = list(self._unsettled.items())
            with suppress(Refusal):
                if self._in_all:
                    await self._measure_store()
                for start in range(0, len(amounts), _MOST_AT_ONCE):
                    await self._settle_counters(dict(amounts[start : start + _MOST_AT_ONCE]))

    async def _settle_counters(self, amounts: dict[str, int]) -> None:
        totals = await self._store.count_stored(self._day, amounts)
        for name, total in totals.items():
            since = self._unsettled.pop(name) - amounts[name]
            self._stored_today[name] = total + since
            if since:
                self._unsettled[name] = since

    async def _measure_store(self) -> None:
        size = await self._store.size()
        if size is None:
            log.warning("The store will not tell its size, so --max-store-mib does not hold.")
            self._in_all = 0
        self._store_size = size
