"""A match as it stands after one event of its log."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Literal, cast

from msgspec import Struct

from rallylog_engine.annotations import Annotations
from rallylog_engine.events import Created, Event
from rallylog_engine.game import CHANCE, side_of
from rallylog_engine.line import Setup, Step
from rallylog_engine.luck import Seed

LuckKind = Literal["secret", "chosen", "given"]
Status = Literal["waiting", "playing", "over"]

_BOT = "bot:"
_DIRECTOR = "director:"
_ACCOUNT_DIGITS = 48  # so that a director's id is no longer than a player's


def bot_player(level: str, seat: str) -> str:
    """Gives the id of a bot that a server plays. No key has it, since a key's id is in hex."""
    return f"{_BOT}{level}:{seat}"


def is_bot(player: str) -> bool:
    return player.startswith(_BOT)


def director_of(organiser: str) -> str:
    """Gives the id under which a server runs a player's tournaments. No key has it either."""
    return _DIRECTOR + account_of(organiser)


def is_director(player: str) -> bool:
    return player.startswith(_DIRECTOR)


def account_of(player: str) -> str:
    """Gives the name that a player and their director share, such as for their quota."""
    return player.removeprefix(_DIRECTOR)[:_ACCOUNT_DIGITS]


def bots_among(holders: Mapping[str, str]) -> dict[str, str]:
    return {seat: player.split(":")[1] for seat, player in holders.items() if is_bot(player)}


class Result(Struct, frozen=True, gc=False):
    """A result says how a match ended. A void one has no winner, and only a ruling a `reason`."""

    winner: str | None
    by: Literal["score", "resignation", "timeout", "ruling"]
    reason: str = ""

    def __str__(self) -> str:
        if self.winner is None:
            return "void"
        return f"{self.winner} wins" + ("" if self.by == "score" else f" by {self.by}")


class Offer(Struct, frozen=True, gc=False):
    """`side` asks to take the line back to `to_step`."""

    side: str
    to_step: int


class Times(Struct, frozen=True, gc=False):
    """What each side has left, and the side whose turn it is."""

    south: timedelta
    north: timedelta
    turn: str
    paused: bool = False

    def left(self, side: str) -> timedelta:
        return self.south if side == "S" else self.north

    def giving(self, side: str, left: timedelta) -> "Times":
        south, north = (left, self.north) if side == "S" else (self.south, left)
        return Times(south, north, self.turn, self.paused)


class Match(Struct, frozen=True, eq=False):
    first: Event
    created: Created  # what anyone may know of the first event
    setup: Setup
    seats: tuple[str, ...]
    event: Event
    hash: str
    line: Step
    line_seq: int  # the event that last changed the line
    clock_from: datetime  # when `times` were last settled
    holders: Mapping[str, str]  # seat: player
    luck_given: bool = False
    offer: Offer | None = None
    ended_off_board: Result | None = None
    revealed: Seed | None = None
    times: Times | None = None  # None without a clock

    @property
    def id(self) -> str:
        return self.created.match

    @property
    def seq(self) -> int:
        return self.event.seq

    @property
    def annotations(self) -> Annotations | None:
        """Gives the notes and variations that it was created with. They may tell of secrets."""
        return cast(Created, self.first.body).annotations

    @property
    def result(self) -> Result | None:
        winner = self.line.state.winner
        return self.ended_off_board or (Result(winner, "score") if winner else None)

    @property
    def bots(self) -> dict[str, str]:
        """Gives the level of each seat that the server plays."""
        return bots_among(self.holders)

    @property
    def arbiter(self) -> str | None:
        """The arbiter is the match's creator, if they hold no seat. Otherwise there is none."""
        return None if self.first.player in self.holders.values() else self.first.player

    @property
    def is_clock_running(self) -> bool:
        """A bank stands while a bot is to tap, since a bot is late only if its server is."""
        if self.times is None or self.times.paused or self.status != "playing":
            return False
        to_tap = self.holders.get(self.line.state.next or "", "")
        return not (self.created.bank_ms and is_bot(to_tap))

    @property
    def deadline(self) -> datetime | None:
        """Gives the time after which a timeout can be claimed against the seat that is next."""
        if self.times is None or not self.is_clock_running:
            return None
        try:
            return self.clock_from + self.times.left(self.times.turn)
        except OverflowError:  # a made-up log, in the year 9999
            return None

    @property
    def owes_a_draw(self) -> bool:
        return self.line.state.next == CHANCE and not self.ended_off_board

    @property
    def status(self) -> Status:
        if self.result:
            return "over"
        return "playing" if len(self.holders) == len(self.seats) else "waiting"

    @property
    def luck(self) -> LuckKind:
        if self.luck_given:
            return "given"
        return "chosen" if self.created.seed_chosen else "secret"

    def seats_of(self, player: str) -> tuple[str, ...]:
        return tuple([seat for seat in self.seats if self.holders.get(seat) == player])

    def sides_of(self, player: str) -> set[str]:
        return {side_of(seat) for seat in self.seats_of(player)}

    def is_opening(self, event: Event) -> bool:
        """Tells whether the event came with the match's creation, before anyone sat down.

        Only then may the creator write for a seat that is not theirs, to copy a line.
        """
        return not self.holders and event.has_cause_of(self.first)
