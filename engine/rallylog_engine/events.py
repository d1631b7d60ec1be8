"""Events, their stored bytes and the hash chain. `docs/log-format.md` specifies all three."""

import hashlib
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct

from rallylog_engine.annotations import Annotations
from rallylog_engine.banks import Bank
from rallylog_engine.errors import DamagedLog, Reason, Refusal, quoted
from rallylog_engine.limits import MAX_CLOCK_SECONDS, MAX_TEXT

FORMAT = 1  # of stores, cards and all else that has had only one
NEWEST_LOG_FORMAT = 2
NO_HASH = "0" * 64  # what the first event chains from

OUTCOMES_AN_EVENT = 100  # of given luck, so that an event is small however long the parent was

UndoPolicy = Literal["free", "fair", "off"]

# Bounds, so that even a made-up archive fits in gRPC messages and in the games' caches.
_Count = Annotated[int, Meta(ge=0, lt=2**31)]
_Ms = Annotated[int, Meta(ge=0, le=MAX_CLOCK_SECONDS * 1000)]
_Text = Annotated[str, Meta(max_length=MAX_TEXT)]
_Short = Annotated[str, Meta(max_length=64)]
_Outcome = Annotated[str, Meta(pattern=r"^[ -~]{1,40}$")]


class _Stored(Struct, frozen=True, gc=False, forbid_unknown_fields=True, omit_defaults=True):
    """Defaults are left out, so a field added later changes no earlier event's bytes."""


class Origin(_Stored, frozen=True):
    """Where a branch left its parent: after `step` of the line as it stood at `seq`."""

    match: str
    seq: _Count
    hash: _Short
    step: _Count


class Created(_Stored, frozen=True, tag="created"):
    format: int
    match: str
    game: str
    rules: int
    settings: dict[str, str]
    undo: UndoPolicy
    generator: str
    commitment: _Short
    seed_chosen: bool = False
    labels: dict[str, str] = {}
    situation: dict[str, str] = {}
    origin: Origin | None = None
    clock_ms: _Ms = 0  # a tap; 0 is no such clock
    annotations: Annotations | None = None  # only in the stored event, since they may be secret
    bank_ms: _Ms = 0  # a side; 0 is no bank
    increment_ms: _Ms = 0
    rated: bool = False

    @property
    def clock(self) -> float | None:
        """The clock allows this many seconds a tap. It is None if the match has no such clock."""
        return self.clock_ms / 1000 or None

    @property
    def bank(self) -> Bank | None:
        return Bank(self.bank_ms / 1000, self.increment_ms / 1000) if self.bank_ms else None

    @property
    def time_control(self) -> float | Bank | None:
        """Gives the clock of either kind, as the `clock` of a new match takes it."""
        return self.bank or self.clock


def format_needed(created: Created) -> int:
    """Gives the oldest format that can hold a match, which is the one that it is written in."""
    return 2 if created.annotations or created.bank_ms or created.rated else 1


class LuckGiven(_Stored, frozen=True, tag="luck"):
    outcomes: Annotated[dict[_Outcome, _Outcome], Meta(max_length=OUTCOMES_AN_EVENT)]


class Seated(_Stored, frozen=True, tag="seated"):
    seat: str


class Tapped(_Stored, frozen=True, tag="tap"):
    seat: str
    tap: _Text


class Drawn(_Stored, frozen=True, tag="chance"):
    key: str
    outcome: _Text


class Undone(_Stored, frozen=True, tag="undo"):
    """The line now ends at `to_step`. From the other side, it accepts the standing offer."""

    to_step: int


class UndoOffered(_Stored, frozen=True, tag="undo-offered"):
    to_step: int


class UndoDeclined(_Stored, frozen=True, tag="undo-declined"):
    pass


class Resigned(_Stored, frozen=True, tag="resigned"):
    side: Literal["S", "N"]


class TimedOut(_Stored, frozen=True, tag="timeout"):
    side: Literal["S", "N"]


class Ruled(_Stored, frozen=True, tag="ruling"):
    """An arbiter's ruling replaces any earlier result. With no winner the match is void."""

    winner: Literal["S", "N"] | None
    reason: _Text


class SeedRevealed(_Stored, frozen=True, tag="revealed"):
    seed: _Text
    salt: _Short


class SinceFormat2(_Stored, frozen=True):
    """Such an event may come in a log that began in format 1, so it names its own format.

    Release 1.0.0 looks for that in an event that it cannot read. It then asks for an upgrade, and
    does not call the log damaged.
    """

    format: Literal[2]


class Paused(SinceFormat2, frozen=True, tag="paused"):
    """The arbiter stopped the clocks. Taps still stand, and neither cost nor earn time."""


class Resumed(SinceFormat2, frozen=True, tag="resumed"):
    pass


class TimeAdded(SinceFormat2, frozen=True, tag="time-added"):
    side: Literal["S", "N"]
    ms: _Ms


class Outage(SinceFormat2, frozen=True, tag="outage"):
    """The server vouches that nobody could play for `ms` of the time that the clock has run."""

    ms: Annotated[int, Meta(gt=0, lt=2**45)]


class SeatMoved(SinceFormat2, frozen=True, tag="seat-moved"):
    """The arbiter gave a seat to the player `to`."""

    seat: str
    to: _Short


ClockEvent = Paused | Resumed | TimeAdded | Outage

Body = (
    Created
    | LuckGiven
    | Seated
    | Tapped
    | Drawn
    | Undone
    | UndoOffered
    | UndoDeclined
    | Resigned
    | TimedOut
    | Ruled
    | SeedRevealed
    | ClockEvent
    | SeatMoved
)


Ending = Resigned | TimedOut | Ruled  # off the board


class Event(_Stored, frozen=True):
    seq: int
    time: Annotated[datetime, Meta(tz=True)]
    body: Body
    player: _Short
    request: _Text
    nonce: _Short = ""

    def has_cause_of(self, other: "Event") -> bool:
        return self.request == other.request and self.player == other.player


class Entry(NamedTuple):
    """An event as it is stored."""

    data: bytes
    hash: str


encode_event = msgspec.json.Encoder(order="deterministic").encode
_decode = msgspec.json.Decoder(Event).decode


def chain_hash(previous: str, data: bytes) -> str:
    return hashlib.sha256(previous.encode() + data).hexdigest()


def decode_event(seq: int, data: bytes) -> Event:
    try:
        return _decode(data)
    except (ValueError, RecursionError) as fault:
        raise unreadable_event(seq, data, fault) from None


def unreadable_event(seq: int, data: bytes, fault: Exception) -> DamagedLog:
    """Gives the error for an event that can't be read, or refuses one of a newer format."""
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        check_format(msgspec.json.decode(data)["body"]["format"], NEWEST_LOG_FORMAT)
    return DamagedLog(
        seq, f"It is not an event that this release knows: {quoted(str(fault), 160)}."
    )


def check_format(version: int, newest: int = FORMAT) -> None:
    if version > newest:
        raise Refusal(
            Reason.NEWER_FORMAT,
            f"This was written in format {version} by a newer rallylog; "
            f"this one reads up to format {newest}. Upgrade rallylog to open it.",
        )
