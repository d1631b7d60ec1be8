"""Finding the place that a request names, and deciding what its caller may know there."""

import secrets
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import NamedTuple, TypeVar

from rallylog.v1 import analysis_service_pb2 as pb
from rallylog_engine import (
    CHANCE,
    Detail,
    IllegalTap,
    Log,
    Match,
    Opening,
    Reason,
    Refusal,
    Seed,
    Setup,
    Step,
    UnreadableTap,
    View,
)
from rallylog_engine.toolkit import (
    KIB,
    Viewer,
    check_length,
    quoted,
    seen_step,
    split_seat,
    view_of,
    view_of_step,
)
from rallylog_host.analysis.questions import SeatsKnowledge
from rallylog_replay import read_record
from rallylog_replay.toolkit import check_may_analyse
from rallylog_server.toolkit import Cache, Caller

T = TypeVar("T")

_LONG_RECORD = 64 * KIB  # characters
_RECORDS_KEPT = 16


class _Source(NamedTuple):
    setup: Setup
    line: Step
    viewer: Viewer
    view_at: Callable[[Step, Detail], View]
    known_luck: Callable[[], Mapping[str, str]]  # by each draw's key
    match: Match | None = None  # as it is now

    @property
    def has_secrets(self) -> bool:
        return bool(self.match and not self.viewer.sees_all(self.match))

    def check_sees_all(self, action: str) -> None:
        if self.match:
            self.viewer.check_sees_all(self.match, action)


class Spot:
    """A place that has been found. Making one plays the steps that are tried there."""

    def __init__(self, source: _Source, place: pb.Place) -> None:
        check_length("The seed", place.seed)
        if place.draws not in pb.Draws.values():
            raise Refusal(Reason.BAD_REQUEST, f"`draws` has no value {place.draws} on this server.")
        self.setup = source.setup
        self._source = source
        self._game = source.setup.game
        self._draws = place.draws
        self._seed = Seed(place.seed or secrets.token_hex(16), "")
        self._luck: Mapping[str, str] | None = None
        self._start = source.line.back_to(place.step) if place.HasField("step") else source.line
        self.step = self._start
        if place.tried or (place.draws and self.step.state.next == CHANCE):
            source.check_sees_all("try steps in")
        for number, text in enumerate(place.tried, 1):
            try:
                self._try(text)
            except (UnreadableTap, IllegalTap) as refusal:
                cause = f"Tried step {number}, {quoted(text)}, is refused. {refusal.message}"
                raise Refusal(refusal.reason, cause, self._game.legal(self.step.state)) from None
        self._make_draws()

    @property
    def whole_match(self) -> Match | None:
        """Gives the match, if this is the end of its line as it stands now."""
        match = self._source.match
        return match if match and match.line is self.step else None

    def tried(self) -> list[str]:
        return [f"{step.by} {step.tap}" for step in self.step.since(self._start.number + 1)]

    def view(self, detail: Detail) -> View:
        if self.step is self._start:
            return self._source.view_at(self.step, detail)
        return view_of_step(self.setup, self.step, Viewer((), self._source.viewer.sees), detail)

    def next_draw(self) -> pb.NextDraw | None:
        if self.step.state.next != CHANCE or self._source.has_secrets:
            return None
        draw, came = self._game.draw(self.step.state), self._as_it_came()
        return pb.NextDraw(
            seat=draw.seat,
            verb=draw.verb,
            pool=draw.pool,
            count=draw.count,
            came=f"{CHANCE} {came}" if came else "",
        )

    def knowledge(self) -> SeatsKnowledge:
        """Gives what the seat to tap knows. Refuses unless the caller knows it too."""
        game, seat = self._game, self.step.state.next
        if seat is None or seat == CHANCE:
            instead = "the game is over" if seat is None else "a draw comes next"
            raise Refusal(Reason.NO_STEP, f"Nobody has a choice here, since {instead}.")
        if seat not in self._source.viewer.sees:
            raise Refusal(Reason.SECRET, f"What {seat} knows is secret until the match ends.")
        first = self.step
        while first.previous and not first.state.rally:
            first = first.previous
        steps, line = self.step.since(first.number), self._source.line
        viewer = Viewer((seat,), (seat,))
        goes_on = self.step is self._start and self.step is not line
        return SeatsKnowledge(
            game,
            [game.seen_by(step.state, viewer.sees) for step in steps],
            [seen_step(self.setup, step, viewer) or "" for step in steps[1:]],
            line.back_to(self.step.number + 1).tap if goes_on else None,
        )

    def check_may_review(self) -> None:
        self._source.check_sees_all("review")

    def _try(self, text: str) -> None:
        check_length("A step", text)
        by, tap = split_seat(text)
        if by != CHANCE:
            self._make_draws()
        state = self.step.state
        if state.next is None:
            raise IllegalTap("The game is over.")
        if state.next == CHANCE and by is None:
            raise IllegalTap("A draw comes first. Give its outcome after `*`, or set `draws`.")
        self.step = self.step.then(self._game, by or state.next, self._game.read(tap))

    def _make_draws(self) -> None:
        while self._draws and self.step.state.next == CHANCE:
            came = self._as_it_came() if self._draws == pb.DRAWS_SAME else None
            outcome = came or self._seed.outcome(self._game.draw(self.step.state))
            self.step = self.step.then(self._game, CHANCE, outcome)

    def _as_it_came(self) -> str | None:
        """A live match's seed is never asked, since it would tell the luck that is to come."""
        if self._luck is None:
            self._luck = self._source.known_luck()
        outcome = self._luck.get(self._game.draw(self.step.state).key)
        try:
            return outcome if outcome and self._game.apply(self.step.state, outcome) else None
        except IllegalTap:  # On this line the card has been drawn already.
            return None


async def at_place(cache: Cache, caller: Caller, place: pb.Place, work: Callable[[Spot], T]) -> T:
    """Finds the place and calls `work` on it, in the caller's turn and off the event loop."""
    kind = place.WhichOneof("source")
    if kind is None:
        raise Refusal(Reason.BAD_REQUEST, "A `place` needs a `match_id` or a `record`.")
    is_record = kind == "record"
    if is_record and place.HasField("seq"):
        raise Refusal(Reason.BAD_REQUEST, "A record has steps but no events, so it has no `seq`.")
    is_long = len(place.record) > _LONG_RECORD if is_record else await cache.is_long(place.match_id)
    async with cache.heavy.job(is_long):
        if is_record:
            return await cache.heavy.in_thread(lambda: work(Spot(_record(place.record), place)))
        table = await cache.fresh(place.match_id)
        if not table.private.imported:
            check_may_analyse(table.log.now)
        source = _match(table.log, table.viewer(caller.player), place)
        return await cache.heavy.in_thread(lambda: work(Spot(source, place)))


def _match(log: Log, viewer: Viewer, place: pb.Place) -> _Source:
    then = log.at(place.seq) if place.HasField("seq") else log.now

    def view_at(step: Step, detail: Detail) -> View:
        return view_of(then, viewer, detail, step)

    return _Source(then.setup, then.line, viewer, view_at, log.known_luck, log.now)


@lru_cache(_RECORDS_KEPT)
def _record(text: str) -> _Source:
    """An analysis board sends the same record with every step that it tries."""
    record = read_record(text).opening
    viewer = Viewer((), record.setup.seats)
    view_at = partial(_view_in_record, record, viewer)
    return _Source(record.setup, record.line, viewer, view_at, lambda: record.luck)


def _view_in_record(record: Opening, viewer: Viewer, step: Step, detail: Detail) -> View:
    result = record.result if step is record.line else None
    return view_of_step(record.setup, step, viewer, detail, off_board=result)
