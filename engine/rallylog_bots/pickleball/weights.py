"""The evaluator's fitted numbers, which `scripts/fit_pickleball.py` writes to `weights.json`."""

from functools import cache
from importlib.resources import files

from msgspec import Struct, json

from rallylog_engine.pickleball.toolkit import Settings

WEIGHTS_FILE = files("rallylog_bots.pickleball") / "weights.json"


class Weights(Struct, frozen=True):
    """The weights for one format of the game, by the name of a feature.

    `shot` and `wait` are the rows of the two networks. `stock` is what the cards kept are worth.
    """

    shot: dict[str, str]
    wait: dict[str, str]
    stock: dict[str, int]


class Fit(Struct, frozen=True):
    """What one run of the script found, with the options that repeat the run."""

    seed: int
    effort: float
    server_wins: dict[str, dict[str, float]]  # by level, and then by format
    formats: dict[str, Weights]


@cache
def fitted() -> Fit:
    return json.decode(WEIGHTS_FILE.read_bytes(), type=Fit)


def server_wins(rules: Settings) -> float:
    """The share of rallies that the serving side won in self-play at this level and format."""
    level = "advanced" if rules.advanced else "basic"
    return fitted().server_wins[level]["doubles" if rules.doubles else "singles"]
