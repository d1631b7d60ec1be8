"""Long reads and writes go in slices of a few milliseconds, so that they hold up no other match.

Work is measured by weight. A usual entry weighs 1, and a large one 1 for each 512 bytes.
"""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Sequence
from typing import Any, TypeVar

from rallylog_engine import Entry

T = TypeVar("T")

SLICE = 500  # the weight of one slice
LIGHT = 8  # the most that a job may weigh and still go ahead of slices, as a tap does
_BYTES_A_WEIGHT = 512


def weight_of(entries: Sequence[Entry]) -> int:
    weight = 0
    for data, _ in entries:
        weight += len(data) // _BYTES_A_WEIGHT or 1
    return weight


def cells_weight(names: Sequence[str]) -> int:
    return len(names) // 4


def is_long(entries: Sequence[Entry]) -> bool:
    return len(entries) > SLICE or weight_of(entries) > SLICE


def slices_of(entries: Sequence[Entry]) -> Iterator[tuple[int, Sequence[Entry]]]:
    """Gives each slice, with the number of entries before it. An entry is never cut."""
    start = weight = 0
    for number, entry in enumerate(entries):
        added = weight_of((entry,))
        if weight and weight + added > SLICE:
            yield start, entries[start:number]
            start, weight = number, 0
        weight += added
    yield start, entries[start:]


async def read_in_slices(
    read: Callable[[int, int, int], Awaitable[list[Entry]]], seq: int, count: int
) -> list[Entry]:
    """Gives up to `count` entries from `seq` on, by calls of `read(seq, count, weight)`.

    Most reads ask for many entries and find one. So the first call is light, and each further
    one is sized by what the last has found.
    """
    size = min(LIGHT, count)
    entries = found = await read(seq, size, size)
    while len(found) == size and len(entries) < count:
        entry_weight = weight_of(found) / size
        fitting = max(2, int(SLICE / entry_weight))
        # It begins with the last entry again, to tell the log's end from a log that was deleted.
        size = min(size * LIGHT, fitting, count - len(entries) + 1)
        found = await read(seq + len(entries) - 1, size, round(size * entry_weight))
        if not found:
            return []
        entries += found[1:]
    return entries


class LongWrites:
    """The writes of many slices that are under way. A store finishes them before it closes."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()

    async def run(self, write: Coroutine[Any, Any, T]) -> T:
        task = asyncio.create_task(write)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return await task

    async def finish(self) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks)
