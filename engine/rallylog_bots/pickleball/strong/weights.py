"""The numbers in `weights.json`, which were fitted by self-play and are now fixed."""

from functools import cache
from importlib.resources import files

from msgspec import Struct, json

WEIGHTS_FILE = files("rallylog_bots.pickleball.strong") / "weights.json"


class Weights(Struct, frozen=True):
    """The weights for one format of the game, by the name of a feature.

    `shot` and `wait` are the rows of the two networks. `stock` is what the cards kept are worth.
    """

    shot: dict[str, str]
    wait: dict[str, str]
    stock: dict[str, int]


@cache
def fitted() -> dict[str, Weights]:
    return json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, Weights])
