"""The pieces of an observation, as the bytes of 32-bit floats from 0 to 1.

Joining cached pieces is several times faster than filling an array entry by entry.
"""

from array import array
from functools import cache, lru_cache


@cache
def one_hot(size: int, index: int | None) -> bytes:
    """Gives `size` entries, of which only the one at `index` is 1. With None they are all 0."""
    return array("f", [place == index for place in range(size)]).tobytes()


@lru_cache(maxsize=8192)
def shares(*values: float) -> bytes:
    """Gives an entry for each value, which is cut off at 1."""
    return array("f", [min(value, 1) for value in values]).tobytes()


@lru_cache(maxsize=8192)
def pile_shares(pile: tuple[int, ...], full: tuple[int, ...], values: range) -> bytes:
    """Gives, for each value, the share of the full pile's copies that are still in `pile`."""
    return shares(*[pile.count(value) / max(full.count(value), 1) for value in values])
