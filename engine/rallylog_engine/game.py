"""What the log needs from a game. Taps and chance outcomes are strings in canonical notation."""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping
from functools import lru_cache
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import Protocol, TypeVar

from msgspec import Struct

from rallylog_engine.errors import Reason, Refusal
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
        if side == "S":
            return Score(self.south + 1, self.north)
        return Score(self.south, self.north + 1) if side == "N" else self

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
        """Gives the outcome with the number `ticket`, which runs from 0 to `size` - 1."""
        picks = []
        for _ in range(self.count):
            ticket, pick = divmod(ticket, len(self.pool))
            picks.append(pick)
        return _outcome(self.verb, self.pool, tuple(sorted(picks)))

    def outcomes(self) -> dict[str, float]:
        """Gives each distinct outcome with its probability, as in `{"land 1": 1 / 6, ...}`."""
        return dict(_outcomes(self.verb, self.pool, self.count))


@lru_cache(maxsize=1024)
def _outcomes(verb: str, pool: tuple[str, ...], count: int) -> dict[str, float]:
    tickets: Counter[str] = Counter()
    for picks in combinations_with_replacement(range(len(pool)), count):
        orders = factorial(count) // prod(map(factorial, Counter(picks).values()))
        tickets[_outcome(verb, pool, picks)] += orders
    return {outcome: number / len(pool) ** count for outcome, number in tickets.items()}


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
        """Gives the seat to tap, `CHANCE`, or None when the game is over."""

    @property
    def score(self) -> Score: ...

    @property
    def rally(self) -> Rally | None:
        """Tells how the rally ended if the last step ended one, and is otherwise None."""

    @property
    def winner(self) -> str | None: ...


def _what_is_next(state: State) -> str:
    if state.next is None:
        return "the game is over"
    return "a draw is next" if state.next == CHANCE else f"{state.next} is to tap"


def no_draw(state: State) -> Refusal:
    return Refusal(
        Reason.BAD_REQUEST,
        f"There is no draw here: {_what_is_next(state)}. "
        "Ask for one only where `state.next` is `CHANCE`.",
    )


def seat_to_tap(state: State) -> str:
    """Gives the seat that is next, and refuses a state in which nobody decides."""
    if state.next is None or state.next == CHANCE:
        raise Refusal(
            Reason.BAD_REQUEST if state.next else Reason.MATCH_OVER,
            f"There is no tap to choose: {_what_is_next(state)}.",
        )
    return state.next


S = TypeVar("S", bound=State)


class Game(Protocol[S]):
    name: str
    rules_version: int
    has_secrets: bool
    setting_names: tuple[str, ...]
    unwritten_defaults: Mapping[str, str]  # the settings that `settle` leaves out at these values
    endings: tuple[str, ...]  # the reasons for which a rally ends
    faults: tuple[str, ...]  # those for which a side's own shot loses it
    plays: tuple[str, ...]  # what a rally can be searched for, such as a lob

    def settle(self, given: Mapping[str, str]) -> dict[str, str]:
        """Gives the settings in canonical form, with defaults for those not given."""

    def start(self, settings: Mapping[str, str], situation: Mapping[str, str]) -> S:
        """Gives the first state of a new game, or of a Situation card if it has any fields."""

    def situation(self, state: S) -> dict[str, str] | None:
        """Gives the fields of a card that starts here, or None if no card can."""

    def seats(self, state: S) -> tuple[str, ...]: ...

    def server(self, state: S) -> str:
        """Gives the side that hits first in this rally, or in the next if this one has ended."""

    def shots(self, state: S) -> int:
        """Counts the shots that this rally has had so far."""

    def played(self, before: S, step: str, after: S) -> tuple[str, ...]:
        """Tells which of `plays` a step was. It must reveal no secret."""

    def read(self, text: str) -> str:
        """Puts a typed tap or outcome into canonical form. Raises UnreadableTap."""

    def wanted(self, state: S) -> str:
        """Says in one sentence what comes next, and reveals no secret."""

    def legal(self, state: S) -> tuple[str, ...]:
        """Gives the taps of the seat that is next. Chance and a finished game have none.

        Raises Refusal if they depend on a secret that is hidden in this state.
        """

    def aims(self, state: S) -> tuple[Aim, ...]: ...

    def draw(self, state: S) -> Draw:
        """Gives the chance step that is next. Raises Refusal if none is."""

    def apply(self, state: S, step: str) -> S:
        """Gives the state after a tap or an outcome. Raises IllegalTap."""

    def key(self, state: S) -> Hashable:
        """Gives a key for a transposition table. States with equal keys play on alike."""

    def secret_of(self, state: S, step: str) -> str | None:
        """Gives the only seat that may see all of this step, or None if everyone may."""

    def masked(self, step: str) -> str:
        """Gives a secret step as the other seats see it."""

    def seen_by(self, state: S, seats: Collection[str]) -> S:
        """Gives the state with only those secrets that belong to `seats`."""

    def strategy(self) -> Strategy[S]:
        """Gives the game's bots and evaluator, which are loaded on first use.

        This is the engine's one forward to `rallylog_bots`. The bots import a game's rules and
        never the object that has this method, so the two packages form no cycle of modules.
        """
