"""The bodies of a tournament's events. Stored ones must keep folding as they always have.

An entrant is named by their number, which counts from 1 in the order of entry.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from rallylog_engine import Bank, Result, Score

_Number = Annotated[int, Meta(ge=1, le=100_000)]
_Seconds = Annotated[float, Meta(ge=0, le=10**7)]
_Short = Annotated[str, Meta(max_length=64)]


class _Body(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class ClubTerms(_Body, frozen=True):
    """`TournamentTerms` in `tournament.proto` describes these. A time of 0 is none."""

    game: str
    rules: int
    settings: dict[str, str]
    format: Literal["round-robin", "knockout", "swiss"]
    games: _Number
    allowance: _Seconds
    rounds: _Number | None = None
    clock: _Seconds = 0.0
    bank: _Seconds = 0.0
    increment: _Seconds = 0.0
    check_in: bool = False
    by_invite: bool = False
    rated: bool = False
    seed_by_rating: bool = False

    @property
    def match_clock(self) -> float | Bank:
        return Bank(self.bank, self.increment) if self.bank else self.clock


# What entrants write.


class SignedUp(_Body, frozen=True, tag="signed_up"):
    name: str
    partner_invite: _Short = ""  # its code's hash


class InviteUsed(_Body, frozen=True, tag="invite_used"):
    code_hash: _Short


class CheckedIn(_Body, frozen=True, tag="checked_in"):
    pass


class Withdrew(_Body, frozen=True, tag="withdrew"):
    pass


# What the organiser writes.


class Founded(_Body, frozen=True, tag="founded"):
    name: str
    terms: ClubTerms


class Listed(_Body, frozen=True, tag="listed"):
    """A built-in bot, or an entrant with the hash of an invite for each of its people."""

    name: str
    bot: _Short = ""
    invites: Annotated[tuple[_Short, ...], Meta(max_length=2)] = ()


class Renamed(_Body, frozen=True, tag="renamed"):
    entrant: int
    name: str


class WithdrawalSet(_Body, frozen=True, tag="withdrawal_set"):
    entrant: int
    withdrawn: bool


class Reinvited(_Body, frozen=True, tag="reinvited"):
    """Whoever uses this invite takes the place of one of the entrant's people."""

    entrant: int
    person: int  # 1 or 2
    code_hash: _Short


class Started(_Body, frozen=True, tag="started"):
    ratings: tuple[tuple[int, float], ...] = ()  # of the entrants who are seeded by one


class HoldSet(_Body, frozen=True, tag="hold_set"):
    held: bool


class RoundAdded(_Body, frozen=True, tag="round_added"):
    pass


class DrawTakenBack(_Body, frozen=True, tag="draw_taken_back"):
    round: int  # and all later ones


class Ended(_Body, frozen=True, tag="ended"):
    pass


class PauseOrdered(_Body, frozen=True, tag="pause_ordered"):
    match: str
    paused: bool


class TimeOrdered(_Body, frozen=True, tag="time_ordered"):
    match: str
    side: Literal["S", "N"]
    seconds: _Seconds


class RulingOrdered(_Body, frozen=True, tag="ruling_ordered"):
    match: str
    winner: Literal["S", "N"] | None
    reason: str


class ReplayOrdered(_Body, frozen=True, tag="replay_ordered"):
    match: str
    reason: str
    step: int = 0  # The next attempt goes on after this step.


# What the server writes, as the organiser's director.


class RoundDrawn(_Body, frozen=True, tag="round_drawn"):
    pairings: tuple[tuple[int | None, int | None], ...]
    newcomers: tuple[int, ...] = ()  # They take the next seeds, in this order.


class GameBegun(_Body, frozen=True, tag="game_begun"):
    """The match is created after this event, under this request id."""

    round: _Number
    pairing: _Number
    game: _Number
    attempt: _Number
    match: Annotated[str, Meta(pattern=r"^[0-9a-z]{12}\Z")]
    request: _Short
    goes_on_from: str = ""  # a match


class ResultKnown(_Body, frozen=True, tag="result_known"):
    """With no hash, the match has no log that can be played or read."""

    match: str
    result: Result
    score: Score
    hash: _Short


class OrderDone(_Body, frozen=True, tag="order_done"):
    order: int  # its `seq`
    match: str
    failure: Annotated[str, Meta(max_length=700)] = ""


class Finished(_Body, frozen=True, tag="finished"):
    pass


GameOrder = PauseOrdered | TimeOrdered | RulingOrdered | ReplayOrdered
ByEntrant = SignedUp | InviteUsed | CheckedIn | Withdrew
ByDirector = RoundDrawn | GameBegun | ResultKnown | OrderDone | Finished
OnEntrants = Listed | Renamed | WithdrawalSet | Reinvited
OnRounds = Started | HoldSet | RoundAdded | DrawTakenBack | Ended
Progress = RoundDrawn | RoundAdded | DrawTakenBack | GameBegun | ResultKnown
TournamentBody = Founded | ByEntrant | OnEntrants | OnRounds | GameOrder | ByDirector
