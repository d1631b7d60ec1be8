"""A dice-tennis position."""

from collections.abc import Mapping
from enum import StrEnum, auto

from msgspec import Struct

from rallylog_engine.game import Rally, Score
from rallylog_engine.notation import Fields

Faces = tuple[int, ...]

FACES = (1, 2, 3, 4, 5, 6)  # and the squares of each half
HIDDEN = 0  # a face behind the other player's screen
SETTING_NAMES = ("points", "dice")


class Settings(Struct, frozen=True, gc=False):
    points: int
    dice: int

    def written(self) -> dict[str, str]:
        return {"points": str(self.points), "dice": str(self.dice)}


def read_settings(given: Mapping[str, str]) -> Settings:
    fields = Fields("setting", given, SETTING_NAMES)
    return Settings(fields.number("points", 1, 99, 6), fields.number("dice", 1, 10, 8))


class Phase(StrEnum):
    """A round: [ROLL] ⇄ KEEP for each player, STAND for each, then HIT ⇄ [LAND] until a miss."""

    ROLL = auto()
    KEEP = auto()
    STAND = auto()
    HIT = auto()
    LAND = auto()
    OVER = auto()


class Player(Struct, frozen=True, gc=False):
    dice: Faces = ()
    meeple: int | None = None
    rolls: int = 0  # in this round
    hits: int = 0


class DiceTennis(Struct, frozen=True, gc=False):
    rules: Settings
    phase: Phase
    next: str | None
    turn: str  # who taps, or whose dice chance is about to throw
    first: str
    players: Mapping[str, Player]
    ball: int | None = None
    score: Score = Score()
    rally: Rally | None = None
    winner: str | None = None
