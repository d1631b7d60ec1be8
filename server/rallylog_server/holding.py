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
        self.is_held = False  # Whoever finds it False may set it, and must then call `release`.
        self._released = released
        self._waiting: list[asyncio.Future[None]] = []

    async def __aenter__(self) -> Self:
        if self.is_held:
            self._waiting.append(turn := asyncio.get_running_loop().create_future())
            try:
                await turn
            except asyncio.CancelledError:
                if not turn.cancelled():
                    self.release()
                raise
        self.is_held = True
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.release()

    def release(self) -> None:
        """Hands it straight to the next in line, so that nobody can overtake."""
        while self._waiting and self._waiting[0].cancelled():
            del self._waiting[0]
        if self._waiting:
            self._waiting.pop(0).set_result(None)
        else:
            self.is_held = False
        self._released(self)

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

    @property
    def is_full(self) -> bool:
        return self.weight > self._capacity

    def put(self, held: H, weight: int) -> None:
        """A weight of 0 takes it off."""
        self.weight += weight - self._weights.pop(held, 0)
        if weight:
            self._weights[held] = weight

    def surplus(self, kept: H) -> Iterator[H]:
        """Gives the logs to take off. It looks at only a few, since all may be in use."""
        for _ in range(64):
            if not self.is_full:
                return
            oldest = next(iter(self._weights))
            self._weights.move_to_end(oldest)
            is_spared = oldest.watchers and self.weight <= self._capacity * _WATCHED_SHARE
            if not (oldest.is_held or oldest is kept or is_spared):
                yield oldest
