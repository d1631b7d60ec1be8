"""Waiting in line, where a client with many jobs is served no sooner than one with a single job."""

import asyncio
from collections import Counter, OrderedDict, deque
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from typing import Generic, Protocol, TypeVar

T = TypeVar("T")


class InLine(Protocol):
    """What a line needs to know of a sender."""

    @property
    def network(self) -> Hashable: ...


class FairQueue(Generic[T]):
    """Addresses take turns, and so do the senders at one address. A sender's items keep order."""

    def __init__(self) -> None:
        self._networks: OrderedDict[Hashable, OrderedDict[InLine, deque[T]]] = OrderedDict()

    def __bool__(self) -> bool:
        return bool(self._networks)

    def has(self, sender: InLine) -> bool:
        return sender in self._networks.get(sender.network, ())

    def put(self, sender: InLine, item: T) -> None:
        senders = self._networks.setdefault(sender.network, OrderedDict())
        senders.setdefault(sender, deque()).append(item)

    def next_sender(self) -> InLine:
        return next(iter(next(iter(self._networks.values()))))

    def take(self, sender: InLine) -> T:
        """Gives the sender's first item, and sends it and its address to the back of the line."""
        senders = self._networks[sender.network]
        item = senders[sender].popleft()
        senders.move_to_end(sender)
        self._networks.move_to_end(sender.network)
        if not senders[sender]:
            del senders[sender]
        if not senders:
            del self._networks[sender.network]
        return item


class Turns:
    """Deals out a number of places fairly. A job may weigh several, and starts if one is free.

    With `one_each`, a sender that has no place gets one at once, even if that is one too many.
    """

    def __init__(self, places: int, one_each: bool = False) -> None:
        self._free = places
        self._one_each = one_each
        self._taken: Counter[InLine] = Counter()
        self._waiting: FairQueue[tuple[asyncio.Future[None], int]] = FairQueue()

    async def take(self, sender: InLine, weight: int = 1) -> None:
        if self._has_place_for(sender):
            self._seat(sender, weight)
            return
        seated = asyncio.get_running_loop().create_future()
        self._waiting.put(sender, (seated, weight))
        try:
            await seated
        except asyncio.CancelledError:
            if not seated.cancelled():
                self.give_back(sender, weight)
            raise

    def give_back(self, sender: InLine, weight: int = 1) -> None:
        self._free += weight
        self._taken[sender] -= weight
        if not self._taken[sender]:
            del self._taken[sender]
        while self._waiting and self._free > 0:
            self._call_up(self._waiting.next_sender())
        while self._has_place_for(sender) and self._waiting.has(sender):
            self._call_up(sender)

    @asynccontextmanager
    async def turn(self, sender: InLine) -> AsyncIterator[None]:
        await self.take(sender)
        try:
            yield
        finally:
            self.give_back(sender)

    def _has_place_for(self, sender: InLine) -> bool:
        return self._free > 0 or (self._one_each and sender not in self._taken)

    def _seat(self, sender: InLine, weight: int) -> None:
        self._free -= weight
        self._taken[sender] += weight

    def _call_up(self, sender: InLine) -> None:
        seated, weight = self._waiting.take(sender)
        if not seated.cancelled():
            self._seat(sender, weight)
            seated.set_result(None)
