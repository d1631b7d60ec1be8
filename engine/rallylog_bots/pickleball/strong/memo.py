"""A cache for the inner loops, where `lru_cache` costs more than the arithmetic."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V]):
    """Works out a missing value and never evicts it, so its keys must come from a small set."""

    def __init__(self, work: Callable[[K], V]) -> None:
        self._work = work

    def __missing__(self, key: K) -> V:
        # Threads that race must all get the same object: callers compare by identity.
        return self.setdefault(key, self._work(key))
