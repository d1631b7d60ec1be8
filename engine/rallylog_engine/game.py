"""What the log needs from a game. Taps and chance outcomes are strings in canonical notation."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Protocol, TypeVar

from msgspec import Struct

from rallylog_engine.strategy import Strategy

CHANCE = "*"
SIDES = ("S", "N")
SIDE_NAMES = {"S": "South", "N": "North"}


def side_of(seat: str) -> str:
    return seat[0]


def other_side(seat_or_side: str) -> str:
    return "N" if seat_or_side[0] == "S" else "S"


class Score(Struct, frozen=True, gc=False):
    south: int = 0
    north: int = 0

    def of(self, side: str) -> int:
        return self.south if side == "S" else self.north

    def with_point(self, side: str) -> "Score":
        return Score(self.south + (side == "S"), self.north + (side == "N"))

    def __str__(self) -> str:
        return f"S {self.south} N {self.north}"


class Rally(Struct, frozen=True, gc=False):
    """How a rally ended. A stalemate has no winner."""

    winner: str | None
    reason: str


class Draw(Struct, frozen=True, gc=False):
    """A chance step for `seat`: `count` independent picks from `pool`, each as likely."""

    key: str
    verb: str
    pool: tuple[str, ...]
    count: int = 1
    seat: str = ""

    @property
    def size(self) -> int:
        size: int = len(self.pool) ** self.count
        return size

    def outcome(self, ticket: int) -> str:
        """Outcome number `ticket`, from 0 to `size` - 1."""
        picks = []
        for _ in range(self.count):
            ticket, pick = divmod(ticket, len(self.pool))
            picks.append(pick)
        return _outcome(self.verb, self.pool, tuple(sorted(picks)))


@lru_cache(maxsize=8192)
def _outcome(verb: str, pool: tuple[str, ...], picks: tuple[int, ...]) -> str:
    return " ".join([verb, *[pool[pick] for pick in picks]])


class Aim(Struct, frozen=True, gc=False):
    """What a legal tap that strikes the ball would do."""

    tap: str
    color: str
    path: tuple[str, ...]


class State(Protocol):
    """What every game's frozen position tells."""

    @property
    def next(self) -> str | None:
        """The seat to tap, `CHANCE`, or None when the game is over."""

    @property
    def score(self) -> Score: ...

    @property
    def rally(self) -> Rally | None:
        """Set only by the step that ended a rally."""

    @property
    def winner(self) -> str | None: ...


S = TypeVar("S", bound=State)


class Game(Protocol[S]):
    name: str
    rules_version: int
    has_secrets: bool
    setting_names: tuple[str, ...]
    faults: tuple[str, ...]  # the reasons for which a side's own shot loses a rally

    def settle(self, given: Mapping[str, str]) -> dict[str, str]:
        """Every setting in canonical form, with defaults for those not given."""

    def start(self, settings: Mapping[str, str], situation: Mapping[str, str]) -> S:
        """The first state: of a new game, or of a Situation card's fields if there are any."""

    def situation(self, state: S) -> dict[str, str] | None:
        """The fields of a card that starts here, or None if no card can."""

    def seats(self, state: S) -> tuple[str, ...]: ...

    def server(self, state: S) -> str:
        """The side that hits first in this rally; after a rally's last step, in the next."""

    def shots(self, state: S) -> int:
        """How many this rally has had so far."""

    def read(self, text: str) -> str:
        """A tap or outcome as a person typed it, in canonical form. Raises UnreadableTap."""

    def wanted(self, state: S) -> str:
        """One sentence on what comes next. It reveals no secret."""

    def legal(self, state: S) -> tuple[str, ...]:
        """The taps of the seat that is next; none for chance or when the game is over."""

    def aims(self, state: S) -> tuple[Aim, ...]: ...

    def draw(self, state: S) -> Draw:
        """The chance step that is next."""

    def apply(self, state: S, step: str) -> S:
        """The state after a tap or an outcome. Raises IllegalTap."""

    def secret_of(self, state: S, step: str) -> str | None:
        """The only seat that may see all of this step from `state`, or None if everyone may."""

    def masked(self, step: str) -> str:
        """A secret step as the others see it."""

    def seen_by(self, state: S, seats: Collection[str]) -> S:
        """The state with only those secrets that belong to `seats`."""

    def strategy(self) -> Strategy[S]:
        """Gives the game's bots and evaluator, which are loaded on first use.

        This is the engine's one forward to `rallylog_bots`. The bots import a game's rules and
        never the object that has this method, so the two packages form no cycle of modules.
        """
