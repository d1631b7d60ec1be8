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

    def first(self, sender: InLine) -> T:
        return self._networks[sender.network][sender][0]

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

    With `assured`, a sender's first job starts at once, and so do further ones that fit into that
    many places. Otherwise light jobs would go no faster than the heavy ones between them.
    """

    def __init__(self, places: int, assured: int = 0) -> None:
        self._free = places
        self._assured = assured
        self._taken: Counter[InLine] = Counter()
        self._waiting: FairQueue[tuple[asyncio.Future[None], int]] = FairQueue()

    def try_take(self, sender: InLine, weight: int = 1) -> bool:
        """Takes the places only if that needs no waiting."""
        if self._free > 0 or (self._is_assured(sender, weight) and not self._waiting.has(sender)):
            self._seat(sender, weight)
            return True
        return False

    async def take(self, sender: InLine, weight: int = 1) -> None:
        if self.try_take(sender, weight):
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
        if not self._waiting:
            return
        while self._waiting and self._free > 0:
            self._call_up(self._waiting.next_sender())
        while self._waiting.has(sender) and self._is_assured(
            sender, self._waiting.first(sender)[1]
        ):
            self._call_up(sender)

    @asynccontextmanager
    async def turn(self, sender: InLine) -> AsyncIterator[None]:
        await self.take(sender)
        try:
            yield
        finally:
            self.give_back(sender)

    def _is_assured(self, sender: InLine, weight: int) -> bool:
        taken = self._taken[sender]
        return taken + (weight if taken else 1) <= self._assured

    def _seat(self, sender: InLine, weight: int) -> None:
        self._free -= weight
        self._taken[sender] += weight

    def _call_up(self, sender: InLine) -> None:
        seated, weight = self._waiting.take(sender)
        if not seated.cancelled():
            self._seat(sender, weight)
            seated.set_result(None)
