"""Small neural networks, and the file that holds their weights.

Facts, weights and units are all rounded to so few binary places that their sums are exact. A
position then gets the very same figure, whichever others it is judged together with.
"""

from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Indexes = NDArray[np.intp]
Flags = NDArray[np.bool_]

WEIGHTS_FILE = files("rallylog_bots.pickleball.expert") / "weights.npz"
SUREST = 8  # The first output stays within this, so that only a count ever gives 0 or 1.

# OpenBLAS starts threads for more multiplications than this, and they would fight the workers.
_ONE_THREAD = 262_144


_STEPS = 128  # A fact or a unit is a whole number of 1/_STEPS.
_WEIGHT_STEPS = 512


def rounded(facts: Floats, steps: int = _STEPS) -> Floats:
    return np.rint(facts * steps) / steps


def times(rows: Floats, weights: Floats) -> Floats:
    """Gives `rows @ weights`, in pieces small enough to be worked out on the calling thread."""
    piece = _ONE_THREAD // weights.size
    if len(rows) <= piece:
        return rows @ weights
    product = np.empty((len(rows), weights.shape[1]), np.float32)
    for start in range(0, len(rows), piece):
        np.matmul(rows[start : start + piece], weights, out=product[start : start + piece])
    return product


class Net(NamedTuple):
    """Has two hidden layers. Callers add up the first themselves, since positions share inputs."""

    first: Floats
    second: Floats
    second_bias: Floats
    last: Floats
    last_bias: Floats

    def outputs(self, units: Floats) -> tuple[Floats, Floats]:
        """Gives a chance, and the other outputs, for each row of first units. It spoils `units`."""
        units *= _STEPS
        hidden = times(np.rint(np.maximum(units, 0, out=units), out=units), self.second)
        hidden += self.second_bias * _STEPS
        hidden = times(np.rint(np.maximum(hidden, 0, out=hidden), out=hidden), self.last)
        found = hidden.T.astype(np.float64, order="C") / _STEPS + self.last_bias[:, None]
        return 1 / (1 + np.exp(-np.maximum(np.minimum(found[0], SUREST), -SUREST))), found[1:]

    def exact(self) -> "Net":
        return Net(*(rounded(layer, _WEIGHT_STEPS) for layer in self))


class Model:
    """Holds all that was fitted for singles, or for doubles."""

    def __init__(self, shot: Net, wait: Net, rest: Net, server_wins: tuple[float, float]) -> None:
        self.shot = shot.exact()  # judges a ball just struck
        self.wait = wait.exact()  # judges it once the hitters have moved
        self.rest = rest.exact()  # judges the cards between two rallies
        self.server_wins = server_wins  # the server's share of rallies, in Basic and in Advanced

    def arrays(self, format: str) -> dict[str, Floats]:
        """Gives the model's part of the weights file."""
        nets = {"shot": self.shot, "wait": self.wait, "rest": self.rest}
        return {f"{format}.server_wins": np.array(self.server_wins)} | {
            f"{format}.{name}.{layer}": weights.astype(np.float16)
            for name, net in nets.items()
            for layer, weights in net._asdict().items()
        }


@cache
def fitted_model(doubles: bool) -> Model:
    format = "doubles" if doubles else "singles"
    with WEIGHTS_FILE.open("rb") as file, np.load(file) as arrays:
        shot, wait, rest = (
            Net(*(arrays[f"{format}.{name}.{layer}"].astype(np.float32) for layer in Net._fields))
            for name in ("shot", "wait", "rest")
        )
        return Model(shot, wait, rest, tuple(arrays[f"{format}.server_wins"].tolist()))
