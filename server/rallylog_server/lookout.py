"""Keeps watched logs up to date with what other servers append."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from contextvars import Context

from rallylog_engine import Refusal
from rallylog_server.holding import Held
from rallylog_server.stores import Store
from rallylog_server.tally import TALLY

_SWEEP_SECONDS = 5.0
_SWEPT_AT_ONCE = 50
_SWEEP_PAUSE = 0.005


class Lookout:
    """`cached` is a cache's logs by their ids. A log must stay there while it has watchers."""

    def __init__(self, store: Store, cached: Mapping[str, Held]) -> None:
        self._store = store
        self._cached = cached
        self._checks: dict[str, asyncio.Task[None]] = {}
        self._wanted: dict[str, int | None] = {}
        self._sweeping = asyncio.create_task(self._sweep())

    def watch(self, held: Held, wake: Callable[[], None]) -> None:
        if not held.watchers:
            self._store.follow(held.id, self.may_have_grown)
        held.watchers.add(wake)
        TALLY.watchers += 1

    def unwatch(self, held: Held, wake: Callable[[], None]) -> bool:
        """Gives whether that leaves a cached log with no watcher."""
        TALLY.watchers -= wake in held.watchers
        held.watchers.discard(wake)
        if held.watchers or self._cached.get(held.id) is not held:
            return False
        self._store.unfollow(held.id)
        return True

    def may_have_grown(self, log_id: str, seq: int | None) -> None:
        held = self._cached.get(log_id)
        if held is None or (seq is not None and seq <= held.events_in_memory):
            return
        self._wanted[log_id] = seq if self._wanted.get(log_id, 0) is not None else None
        if log_id not in self._checks:
            # In a context of its own, since it works for no one client.
            self._checks[log_id] = asyncio.create_task(self._check(log_id), context=Context())

    def close(self) -> None:
        for task in (self._sweeping, *self._checks.values()):
            task.cancel()

    async def _check(self, log_id: str) -> None:
        try:
            while log_id in self._wanted and (held := self._cached.get(log_id)):
                async with held:
                    seq = self._wanted.pop(log_id)
                    if held.watchers and (seq is None or seq > held.events_in_memory):
                        with suppress(Refusal):  # Watchers learn of damage; a sweep tries again.
                            await held.refresh_for_watchers()
        finally:
            del self._checks[log_id]
            self._wanted.pop(log_id, None)

    async def _sweep(self) -> None:
        """A store's wake-up can get lost."""
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            watched = [held.id for held in self._cached.values() if held.watchers]
            for number, log_id in enumerate(watched, 1):
                self.may_have_grown(log_id, None)
                if number % _SWEPT_AT_ONCE == 0:
                    await asyncio.sleep(_SWEEP_PAUSE)
