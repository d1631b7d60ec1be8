"""What an event is played under, and who plays in it."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from rallylog_bots.toolkit import LEVELS
from rallylog_engine import Bank, Setup
from rallylog_engine.toolkit import BadSetting

Format = Literal["round-robin", "knockout", "swiss"]
FORMATS: tuple[Format, ...] = ("round-robin", "knockout", "swiss")
GUEST = "guest"

MOST_GAMES = 100_000  # in a pairing
MOST_ROUNDS = 99
LONGEST_NAME = 80


class Sprt(Struct, frozen=True):
    """Is the first entrant `elo0` or `elo1` stronger than the second?"""

    elo0: float = 0
    elo1: float = 20
    alpha: float = 0.05
    beta: float = 0.05


def checked_sprt(test: Sprt) -> Sprt:
    for name, value in asdict(test).items():
        low, high = (-800, 800) if "elo" in name else (0.0001, 0.4)
        if type(value) not in (int, float) or not low <= value <= high:
            cause = f"`sprt.{name}` is a number from {low:g} to {high:g}, without quotes."
            raise BadSetting(f"sprt.{name}", cause)
    if test.elo0 >= test.elo1:
        raise BadSetting("sprt.elo1", "`elo1` must be above `elo0`.")
    return test


class Terms(Struct, frozen=True):
    """Once a game has begun, only a Swiss's `rounds` and an SPRT's `games` can change."""

    game: str
    rules: int  # the newest when the event began
    settings: dict[str, str]
    format: Format
    games: int  # in each pairing
    rounds: int | None  # of a Swiss. With None, the size of the field decides.
    clock: float | Bank  # A number is seconds a tap.
    allowance: float
    sprt: Sprt | None = None

    @property
    def setup(self) -> Setup:
        return Setup.of(self.game, self.settings, rules=self.rules)


class Entrant(Struct, frozen=True, array_like=True):
    name: str
    player: str = GUEST  # or a bot's name: a level, `module:function` or a command
    people: tuple[str, ...] = ()  # In doubles, these two each hold one seat of the side.

    @property
    def is_bot(self) -> bool:
        return self.player in LEVELS

    @property
    def is_guest(self) -> bool:
        return self.player == GUEST
