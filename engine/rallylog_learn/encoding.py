"""A game as numbers: what each action taps, and what a seat observes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Observation = dict[str, NDArray[Any]]


class Encoding(NamedTuple):
    action_count: Callable[[Any], int]  # of a state's game and settings
    # Each legal tap of the seat that is next, by its action. The result may be shared.
    taps: Callable[[Any], Mapping[int, str]]
    pieces: Callable[[Any, str], Sequence[bytes]]  # of the observation of a seat

    def observation(self, seen: Any, seat: str, actions: Iterable[int]) -> Observation:
        """Builds new arrays, since a learner keeps them."""
        mask = bytearray(self.action_count(seen))
        for action in actions:
            mask[action] = 1
        numbers = bytearray().join(self.pieces(seen, seat))
        return {
            "observation": np.frombuffer(numbers, np.float32),
            "action_mask": np.frombuffer(mask, np.int8),
        }
