"""What a request for a new match asks for, and the first events that it gives. No I/O."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from rallylog_bots.toolkit import read_level
from rallylog_engine import Bank, Detail, Entry, Log, Opening, Reason, Refusal, Seed, Setup
from rallylog_engine.toolkit import (
    MAX_TEXT,
    BranchPoint,
    Cause,
    Draft,
    UndoPolicy,
    bot_player,
    branch_of,
    branch_of_record,
    open_match,
    side_of,
)
from rallylog_replay import Archive, built_in_card, read_card, read_record
from rallylog_replay.toolkit import audited_log
from rallylog_server.players import MIN_SECRET, Caller

_MUST_PLAY = "Whoever creates a rated match must play in it."


# A request's fingerprint leaves defaults out, so a field added later changes no earlier one.
class Seating(Struct, frozen=True, omit_defaults=True):
    seats: tuple[str, ...] = ()
    no_seat: bool = False
    invites: dict[str, str] = {}
    undo: UndoPolicy | None = None
    clock: float | Bank | None = None
    bots: dict[str, str] = {}
    open_seats: tuple[str, ...] = ()
    rated: bool = False

    def rated_between_players(self) -> "Seating":
        """Only a tournament may also rate a bot's game, or one that an arbiter can rule on."""
        if self.bots:
            cause = "A game against a built-in bot is rated only in a tournament."
        elif self.no_seat:
            cause = _MUST_PLAY
        elif not self.clock:
            cause = "A rated match needs a clock, so that nobody escapes a loss by leaving."
        else:
            return replace(self, rated=True)
        raise Refusal(Reason.BAD_REQUEST, cause)

    def levels(self, setup: Setup) -> dict[str, str]:
        """Gives the bots' levels by seat. A seat's own entry counts before its side's."""
        names = sorted(self.bots, key=lambda name: len(name.strip()))
        named = {seat: self.bots[name] for name in names for seat in setup.seats_named(name)}
        return {seat: read_level(named[seat]) for seat in setup.seats if seat in named}

    def open_to_anyone(self, setup: Setup) -> set[str]:
        return _seats_named(setup, self.open_seats)

    def creators_seats(self, setup: Setup) -> tuple[str, ...]:
        all_seats, wanted = setup.seats, _seats_named(setup, self.seats)
        shares = [_seats_named(setup, each) for each in (self.invites, self.bots, self.open_seats)]
        invited = set[str]().union(*shares)
        if len(invited) < sum(map(len, shares)):
            raise Refusal(
                Reason.BAD_REQUEST, "A seat is for an invite, for a bot or for anyone, not two."
            )
        named = tuple(seat for seat in all_seats if seat in wanted)
        if named and (self.no_seat or wanted & invited):
            raise Refusal(
                Reason.BAD_REQUEST, "A seat cannot be both taken and left to someone else."
            )
        if not all(MIN_SECRET <= len(code.strip()) <= MAX_TEXT for code in self.invites.values()):
            raise Refusal(
                Reason.BAD_REQUEST, f"An invite code has {MIN_SECRET} to {MAX_TEXT} characters."
            )
        if named or self.no_seat:
            return named
        return tuple(seat for seat in all_seats if seat not in invited)


def _seats_named(setup: Setup, names: Iterable[str]) -> set[str]:
    return {seat for name in names for seat in setup.seats_named(name)}


class Start(Struct, frozen=True):
    """What all commands that make a match have in common."""

    caller: Caller
    request: str
    seating: Seating = Seating()
    labels: dict[str, str] = {}
    detail: Detail = Detail.POSITION
    keeps_notes: bool = False  # of a record
    holders: dict[str, str] = {}  # players whom a tournament's director seats, by seat

    def invites(self, free_seats: list[str]) -> dict[str, str]:
        own = {seat.strip().upper(): code.strip() for seat, code in self.seating.invites.items()}
        return {
            seat: own.get(seat)
            or own.get(side_of(seat))
            or self.caller.invite_code(self.request, seat)
            for seat in free_seats
        }


class NewGame(Struct, frozen=True, omit_defaults=True):
    game: str
    settings: dict[str, str]
    seed: str = ""
    situation: str = ""
    situation_toml: str = ""
    rules: int | None = None

    def setup(self) -> Setup:
        if self.situation_toml:
            card = read_card(self.situation_toml.encode(), "The card", self.situation or "card")
        elif self.situation:
            card = built_in_card(self.situation)
        else:
            return Setup.of(self.game, self.settings, rules=self.rules)
        return card.setup(self.game, self.settings, self.rules)


class Founding(Struct, frozen=True):
    """A request, with the seed and the time that the server has given it."""

    start: Start
    seed: Seed
    seed_chosen: bool
    time: datetime

    def open(self, opening: Opening) -> Draft:
        start, seating = self.start, self.start.seating
        seats, bots = seating.creators_seats(opening.setup), seating.levels(opening.setup)
        is_alone = len(seats) + len(bots) == len(opening.setup.seats)
        usual_undo: UndoPolicy = "free" if is_alone else "fair"
        draft = open_match(
            start.caller.match_id(start.request),
            replace(opening, labels=opening.labels | start.labels),
            Cause(start.caller.player, start.request, self.time),
            self.seed,
            seats=seats,
            undo=seating.undo or ("off" if seating.rated else usual_undo),
            seed_chosen=self.seed_chosen,
            clock=seating.clock,
            rated=seating.rated,
        )
        if seating.rated and not (seats or seating.no_seat):
            raise Refusal(Reason.BAD_REQUEST, _MUST_PLAY)
        for seat, level in bots.items():
            draft.seat_other(seat, bot_player(level, seat))
        for seat, player in start.holders.items():
            draft.seat_other(seat, player)
        return draft


def entries_from_record(founding: Founding, point: BranchPoint | None, data: bytes) -> list[Entry]:
    whole = read_record(data, "The record").opening
    # A client of release 1.0.0 does not ask for notes, and must get a log that it can read.
    if whole.annotations and not (founding.start.keeps_notes or whole.annotations.variations):
        whole = replace(whole, annotations=None)
    return founding.open(branch_of_record(whole, point) if point else whole).entries


def entries_from_archive(founding: Founding, point: BranchPoint, data: bytes) -> list[Entry]:
    return founding.open(branch_of(_audited(data), point)).entries


def entries_in_archive(data: bytes) -> list[Entry]:
    return list(_audited(data).entries())


def _audited(data: bytes) -> Log:
    return audited_log(Archive(data, "The archive"))
