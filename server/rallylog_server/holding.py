"""What a match and a journal have in common while a server has them in memory."""

import asyncio
from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Callable, Iterator
from typing import Any, Generic, Self, TypeVar

_WATCHED_SHARE = 1.25  # how far past its capacity a cache goes before it parks a watched log


class Held(ABC):
    """One log, and who is watching it. Hold it with `async with` to read the store or append."""

    def __init__(self, log_id: str, released: Callable[[Any], None]) -> None:
        self.id = log_id
        self.watchers: set[Callable[[], None]] = set()
        self._released = released
        self._lock = asyncio.Lock()
        self._users = 0

    async def __aenter__(self) -> Self:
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
    def is_held(self) -> bool:
        return bool(self._users)

    @property
    @abstractmethod
    def events_in_memory(self) -> int: ...

    @abstractmethod
    async def refresh_for_watchers(self) -> None:
        """Called while it is held, when the stored log may have grown."""

    def tell_watchers(self) -> None:
        for wake in self.watchers:
            wake()


H = TypeVar("H", bound=Held)


class Weights(Generic[H]):
    """Cached logs with their weights, least recently used first."""

    def __init__(self, capacity: int) -> None:
        self.weight = 0
        self._capacity = capacity
        self._weights: OrderedDict[H, int] = OrderedDict()

    def put(self, held: H, weight: int) -> None:
        """A weight of 0 takes it off."""
        self.weight += weight - self._weights.pop(held, 0)
        if weight:
            self._weights[held] = weight

    def surplus(self, kept: H) -> Iterator[H]:
        """Gives the logs to take off. It looks at only a few, since all may be in use."""
        for _ in range(64):
            if self.weight <= self._capacity:
                return
            oldest = next(iter(self._weights))
            self._weights.move_to_end(oldest)
            is_spared = oldest.watchers and self.weight <= self._capacity * _WATCHED_SHARE
            if not (oldest.is_held or oldest is kept or is_spared):
                yield oldest
