"""Knows when the store was not being served, so that no clock is charged for it.

How this works. Every server keeps one *beat* in the store, and renews it every two seconds. Each
time it also reads the others'. A beat that has gone stale, its own included, becomes an *outage*
from the beat's time until now, since no server can have looked in between without removing it.
So a lone server's crash or freeze, and a store's failure, count for as long as they lasted, and
the death of one server among several counts only until another notices. Clocks then stand for a
little longer, while the players reconnect.

A tap reads only what is in memory, unless this server has itself been away.

The server inside a command keeps no beat, so the time between two commands is no outage. For it,
a stale beat matters only to a clock that the missing server left running.
"""

import asyncio
import secrets
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from rallylog_engine import Match, Refusal
from rallylog_server.register import item_of, time_of
from rallylog_server.stores import Store

BEAT = timedelta(seconds=2)
STALE = 2 * BEAT
TO_RECONNECT = timedelta(seconds=10)

_BEATS, _OUTAGES = "beats", "outages"
_STOPPED = "stopped"  # in place of a server's name, in the beat that it leaves behind
_MOST_READ = 1_000
_NEWEST = 20  # outages, which are read at each beat
_KEPT = timedelta(days=60)
_CLOSING_SECONDS = 1
_ASK_AGAIN_SECONDS = 0.2
_NO_TIME = timedelta(0)
_NEVER = datetime.min.replace(tzinfo=UTC)


class _Gap(NamedTuple):
    """Some server gave no sign of life from `start` until `back`."""

    back: datetime
    start: datetime

    @property
    def item(self) -> str:
        return item_of(item_of("", self.start), self.back)

    @classmethod
    def of(cls, item: str) -> "_Gap":
        return cls(time_of(item), time_of(item.partition(":")[2]))


def _is_stale(beat: str, now: datetime) -> bool:
    return beat.endswith(_STOPPED) or now - time_of(beat) > STALE


class Outages:
    """`on_news` is called when an outage becomes known."""

    def __init__(self, store: Store, on_news: Callable[[], None]) -> None:
        self._store = store
        self._on_news = on_news
        self._name = secrets.token_hex(6)
        self._gaps: list[_Gap] = []  # in order
        self._others: list[datetime] = []  # the live beats of the other servers
        self._missing: list[str] = []  # the stale beats that no server has dealt with
        self._own_beat = ""
        self._looked = _NEVER
        self._looking = asyncio.Lock()
        self._beating: asyncio.Task[None] | None = None

    async def start_beating(self) -> None:
        self._beating = asyncio.create_task(self._keep_beating())
        with suppress(Refusal):  # A store that takes no writes can still be read.
            await self.look()

    async def close(self) -> None:
        if self._beating:
            self._beating.cancel()
            with suppress(Refusal, TimeoutError):
                async with asyncio.timeout(_CLOSING_SECONDS):
                    if self._is_current():  # Otherwise the outage began at the beat that is there.
                        await self._replace_beat(item_of(_STOPPED, self._store.now()))

    def is_behind_for(self, match: Match) -> bool:
        """Tells whether `catch_up` must come before anything that reads this match's clock."""
        return match.times is not None and not self._is_current()

    async def catch_up(self) -> None:
        while not self._is_current():
            await self.look(unless_current=True)

    async def wait_for_beats_after(self, time: datetime) -> None:
        """Waits until every other server is known to have been there at that time, or not."""
        await self.look()
        while any(beat < time for beat in self._others):
            await asyncio.sleep(_ASK_AGAIN_SECONDS)
            await self.look()

    def excused(self, match: Match, now: datetime | None = None) -> timedelta:
        """Gives the part of the running clock's time, up to `now`, that is not to be charged.

        Without `now` it includes what is yet to come, and so says how far the deadline has moved.
        """
        total = _NO_TIME
        if not (self._gaps or self._missing) or (deadline := match.deadline) is None:
            return total
        counted_to = match.clock_from
        for gap in sorted(self._gaps_for(match), key=lambda gap: gap.start):
            start, end = max(gap.start, counted_to), gap.back + TO_RECONNECT
            end = min(end, now or end)
            if start <= deadline + total and start < end:  # It cannot save a side that was late.
                total, counted_to = total + (end - start), end
        return total

    def _gaps_for(self, match: Match) -> Iterator[_Gap]:
        oldest = max(match.clock_from - TO_RECONNECT, match.first.time)
        yield from self._gaps[bisect_right(self._gaps, oldest, key=lambda gap: gap.back) :]
        for beat in self._missing:
            start = time_of(beat)
            last_served = start if beat.endswith(_STOPPED) else start + BEAT
            if match.clock_from <= last_served:
                yield _Gap(self._looked, start)

    def _is_current(self) -> bool:
        return self._looked > self._store.now() - STALE

    async def _keep_beating(self) -> None:
        while True:
            await asyncio.sleep(BEAT.total_seconds())
            with suppress(Refusal):
                await self.look()

    async def look(self, unless_current: bool = False) -> None:
        """Reads the beats and the outages, and renews its own beat if it keeps one."""
        async with self._looking:
            if unless_current and self._is_current():
                return
            # The time is taken first, so a freeze in the middle of this is found by the next look.
            store, now = self._store, self._store.now()
            beats = await store.find(_BEATS, None, _MOST_READ)
            if store.now() - now > BEAT:  # The store may have been frozen already, so ask anew.
                now = store.now()
                beats = await store.find(_BEATS, None, _MOST_READ)
            if self._beating:
                beats = await self._beat(beats, now)
            count = _NEWEST if self._is_current() else _MOST_READ
            gaps = set(map(_Gap.of, await store.find(_OUTAGES, None, count)))
            self._looked = now
            self._missing = [beat for beat in beats if _is_stale(beat, now)]
            self._others = [time_of(beat) for beat in beats if beat not in self._missing]
            if not gaps.issubset(self._gaps):
                self._gaps = sorted(gaps.union(self._gaps))[-_MOST_READ:]
                self._on_news()

    async def _beat(self, beats: list[str], now: datetime) -> list[str]:
        """Turns the stale beats into an outage, renews its own, and gives the other live ones."""
        store = self._store
        stale = [beat for beat in beats if _is_stale(beat, now)]
        if stale:
            await store.index(_Gap(now, time_of(min(stale))).item, [_OUTAGES])
            for old in await store.find(_OUTAGES, item_of("", now - _KEPT), _NEWEST):
                await store.unindex(old, [_OUTAGES])
        own = [beat for beat in beats if beat.endswith(self._name)]
        if stale or not own or now - time_of(own[0]) > BEAT / 2:
            await self._replace_beat(item_of(self._name, now), *stale, *own)
        return [beat for beat in beats if beat not in stale and beat not in own]

    async def _replace_beat(self, new: str, *others: str) -> None:
        """The writes are sent together, so that they share one trip to the store."""
        old, self._own_beat = {self._own_beat, *others} - {"", new}, new
        removals = (self._store.unindex(beat, [_BEATS]) for beat in old)
        await asyncio.gather(self._store.index(new, [_BEATS]), *removals)
