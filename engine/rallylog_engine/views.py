"""What a seat may see. Every answer, update and listing is built here, from typed data."""

from datetime import datetime, timedelta
from enum import IntEnum
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import replace

from rallylog_engine.errors import Reason, Refusal
from rallylog_engine.events import Body, Created, Drawn, LuckGiven, Tapped
from rallylog_engine.game import Aim, Game, Rally, Score, State, other_side, side_of
from rallylog_engine.games import game_of
from rallylog_engine.line import Setup, Step
from rallylog_engine.match import LuckKind, Match, Offer, Result, Status, bots_among
from rallylog_engine.rated import counts_for_ratings


class Detail(IntEnum):
    """How much of a view to build. Each level includes those before it."""

    RECEIPT = 1
    TURN = 2
    POSITION = 3
    PRESENTATION = 4  # A server adds this one, since the engine knows no scenes or words.


class Viewer(Struct, frozen=True, gc=False):
    seats: tuple[str, ...]  # held
    sees: tuple[str, ...]  # those whose secrets are open to the viewer

    @classmethod
    def of(cls, match: Match, player: str, imported: bool = False) -> "Viewer":
        """Gives what this player may see. An imported archive is nobody's, and hides nothing."""
        held = () if imported else match.seats_of(player)
        is_open = imported or match.revealed or not match.setup.game.has_secrets
        return cls(held, match.seats if is_open else held)

    def sees_all(self, match: Match) -> bool:
        return len(self.sees) == len(match.seats)

    def check_sees_all(self, match: Match, action: str) -> None:
        if not self.sees_all(match):
            raise Refusal(
                Reason.SECRET,
                f"This match has secrets until it ends. Only someone who holds every seat can "
                f"{action} it before then.",
            )


class Clock(Struct, frozen=True, gc=False):
    """Each side's seconds, for the match or for its next tap, when the clock last started.

    The side that is `running` has until the view's `deadline`, and never more than these.
    """

    south: float
    north: float
    running: str | None = None
    paused: bool = False


class View(Struct, frozen=True):
    """A position as one viewer may see it, and the `seq` and `hash` of the log that has it."""

    match: str
    seq: int
    hash: str
    step: int = 0
    by: str | None = None
    tap: str | None = None
    next: str | None = None
    seats: tuple[str, ...] = ()
    legal: tuple[str, ...] = ()
    aims: tuple[Aim, ...] = ()
    score: Score = Score()
    rally: Rally | None = None
    result: Result | None = None
    luck: LuckKind = "secret"
    offer: Offer | None = None
    position: State | None = None
    deadline: datetime | None = None
    presentation: Any = None  # a `rallylog.v1.Presentation` message, if that detail was asked for
    clock: Clock | None = None

    @property
    def my_turn(self) -> bool:
        return self.next in self.seats

    @property
    def state(self) -> State:
        """Gives the `position`, and raises Refusal if the view has none."""
        if self.position is None:
            raise Refusal(
                Reason.BAD_REQUEST,
                "This view has no position. Ask for it with `detail=Detail.POSITION`. "
                "If you did, the server has a newer game than this rallylog knows.",
            )
        return self.position

    @property
    def game(self) -> Game[Any]:
        """Gives the rules that play on from `state`."""
        return game_of(self.state)

    @property
    def is_asked_to_undo(self) -> bool:
        return self.offer is not None and other_side(self.offer.side) in map(side_of, self.seats)

    def seconds_left(self, side: str, now: datetime) -> float | None:
        """Gives the time that a side has at `now`, or None if the view has no clock."""
        if self.clock is None:
            return None
        left = self.clock.south if side == "S" else self.clock.north
        if self.deadline and side == self.clock.running:
            return max(0.0, min(left, (self.deadline - now).total_seconds()))
        return left

    @property
    def colors(self) -> dict[str, str]:
        return {aim.tap: aim.color for aim in self.aims}


class UnknownEvent(Struct, frozen=True, tag="unknown"):
    """The body of an event that a later release's server has sent."""


class SeenEvent(Struct, frozen=True):
    """An event with `?` for what the viewer may not see. The line had `step` steps after it."""

    seq: int
    time: datetime
    body: Body | UnknownEvent
    player: str
    request: str
    hash: str
    step: int


class Summary(Struct, frozen=True):
    """What anyone may know of a match."""

    created: Created
    creator: str
    time: datetime
    holders: dict[str, str]
    free_seats: tuple[str, ...]
    status: Status
    imported: bool
    seq: int
    step: int
    score: Score
    result: Result | None
    hash: str
    request: str  # that created it
    ended: datetime | None = None
    pruned: bool = False  # Its log has been moved to a backup.
    open_seats: tuple[str, ...] = ()  # the free seats that anyone may take
    counts_for_ratings: bool = False

    @property
    def match(self) -> str:
        return self.created.match

    @property
    def bots(self) -> dict[str, str]:
        """Gives the level of each seat that the server plays."""
        return bots_among(self.holders)


def seen_step(setup: Setup, step: Step, viewer: Viewer) -> str | None:
    before, tap = step.previous, step.tap
    if before is None or tap is None:
        return None
    owner = setup.game.secret_of(before.state, tap)
    return tap if owner is None or owner in viewer.sees else setup.game.masked(tap)


def _seen_body(match: Match, viewer: Viewer) -> Body:
    """Gives the body of the event that led to `match`: that very one, unless it has secrets."""
    body = match.event.body
    if type(body) is Tapped:
        tap = seen_step(match.setup, match.line, viewer) or ""
        return body if tap == body.tap else Tapped(body.seat, tap)
    if type(body) is Drawn:
        outcome = seen_step(match.setup, match.line, viewer) or ""
        return body if outcome == body.outcome else Drawn(body.key, outcome)
    if type(body) is Created:
        return match.created
    return LuckGiven({}) if type(body) is LuckGiven and not viewer.sees_all(match) else body


def seen_event(match: Match, viewer: Viewer) -> SeenEvent:
    """Gives the event that led to `match`, as this viewer may see it."""
    event, body = match.event, _seen_body(match, viewer)
    return SeenEvent(
        event.seq, event.time, body, event.player, event.request, match.hash, match.line.number
    )


def view_of(
    match: Match, viewer: Viewer, detail: Detail = Detail.POSITION, step: Step | None = None
) -> View:
    """Gives a view of the match now, or at an earlier step of its line."""
    receipt = match.created.match, match.event.seq, match.hash
    if detail is Detail.RECEIPT:
        return View(*receipt)
    if step and step is not match.line:
        return view_of_step(match.setup, step, viewer, detail, receipt=receipt, luck=match.luck)
    return view_of_step(
        match.setup,
        match.line,
        viewer,
        detail,
        receipt=receipt,
        luck=match.luck,
        off_board=match.ended_off_board,
        offer=match.offer,
        deadline=match.deadline,
        clock=_clock_of(match),
    )


def _clock_of(match: Match) -> Clock | None:
    if (times := match.times) is None:
        return None
    running = times.turn if match.is_clock_running else None
    south, north = (max(left.total_seconds(), 0.0) for left in (times.south, times.north))
    return Clock(south, north, running, times.paused and not match.result)


def with_outage(view: View, outage: timedelta) -> View:
    """Moves a view's deadline by an outage that its log does not have."""
    return replace(view, deadline=view.deadline + outage) if outage and view.deadline else view


def view_of_step(
    setup: Setup,
    step: Step,
    viewer: Viewer,
    detail: Detail = Detail.POSITION,
    *,
    receipt: tuple[str, int, str] = ("", 0, ""),
    luck: LuckKind = "given",
    off_board: Result | None = None,
    offer: Offer | None = None,
    deadline: datetime | None = None,
    clock: Clock | None = None,
) -> View:
    """Gives a view of one step. The defaults suit a record, which has a line and no log."""
    game, state = setup.game, step.state
    if off_board:
        state = replace(cast(Any, state), next=None, winner=None)
    next = state.next
    knows_taps = next in viewer.sees
    match, seq, hash = receipt
    return View(
        match,
        seq,
        hash,
        step=step.number,
        by=step.by,
        tap=seen_step(setup, step, viewer),
        next=next,
        seats=viewer.seats,
        legal=game.legal(state) if knows_taps else (),
        aims=game.aims(state) if knows_taps else (),
        score=state.score,
        rally=state.rally,
        result=Result(state.winner, "score") if state.winner else off_board,
        luck=luck,
        offer=offer,
        deadline=deadline,
        clock=clock,
        position=game.seen_by(state, viewer.sees) if detail >= Detail.POSITION else None,
    )


def summary_of(match: Match, imported: bool = False, ended: datetime | None = None) -> Summary:
    return Summary(
        created=match.created,
        creator="" if imported else match.first.player,
        time=match.first.time,
        holders={} if imported else dict(match.holders),
        free_seats=tuple(seat for seat in match.seats if seat not in match.holders),
        status=match.status,
        imported=imported,
        seq=match.seq,
        step=match.line.number,
        score=match.line.state.score,
        result=match.result,
        hash=match.hash,
        request=match.first.request,
        ended=ended,
        counts_for_ratings=not imported and counts_for_ratings(match),
    )
