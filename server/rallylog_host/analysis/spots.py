"""A place in a match or a record, and what a caller may know there."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from typing import NamedTuple

from rallylog.v1 import analysis_service_pb2 as pb
from rallylog.v1.presentation_pb2 import Showing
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
    Viewer,
    check_length,
    quoted,
    seen_step,
    split_seat,
    view_of,
    view_of_step,
)
from rallylog_host.analysis.questions import ReviewQuestion, SeatsKnowledge
from rallylog_present.toolkit import presented, with_a_prompt
from rallylog_replay import read_record
from rallylog_wire import write_view

MOST_REVIEWED_STEPS = 10_000
_RECORDS_KEPT = 16


class PlaceSource(NamedTuple):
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
    """A place that has been found. It is at the source's own step until `walk` has run."""

    def __init__(self, source: PlaceSource, place: pb.Place) -> None:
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
        self._to_try = place.tried

    def walk(self) -> Iterator[Step]:
        """Plays the steps that are tried, and yields after each. Run it to its end first."""
        for number, text in enumerate(self._to_try, 1):
            try:
                self._try(text)
            except (UnreadableTap, IllegalTap) as refusal:
                cause = f"Tried step {number}, {quoted(text)}, is refused. {refusal.message}"
                raise Refusal(refusal.reason, cause, self._game.legal(self.step.state)) from None
            yield self.step
        self._make_draws()

    def shown(self, detail: Detail, showing: Showing) -> pb.TryStepsResponse:
        tried = [f"{step.by} {step.tap}" for step in self.step.since(self._start.number + 1)]
        response = pb.TryStepsResponse(tried=tried, draw=self._next_draw())
        view = self._view(self.step, detail)
        if detail is Detail.PRESENTATION:
            view = self._presented(view, showing)
        write_view(view, response.view, detail)
        return response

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

    def to_review(self) -> tuple[ReviewQuestion, Match | None]:
        """Gives the match too, if this is the end of its line as it stands now."""
        self._source.check_sees_all("review")
        if self.step.number > MOST_REVIEWED_STEPS:
            raise Refusal(
                Reason.LIMIT,
                f"A server reviews at most {MOST_REVIEWED_STEPS:,} steps. "
                "Give this line to `rallylog review`.",
            )
        steps = [(step.by or "", step.tap or "") for step in self.step.since(1)]
        match = self._source.match
        whole = match if match and match.line is self.step else None
        return ReviewQuestion(self.setup, steps), whole

    def _view(self, step: Step, detail: Detail) -> View:
        if step is self._start:
            return self._source.view_at(step, detail)
        return view_of_step(self.setup, step, Viewer((), self._source.viewer.sees), detail)

    def _presented(self, view: View, showing: Showing) -> View:
        """Any seat's tap can be tried, so there is a prompt wherever there are legal taps."""
        previous = self.step.previous
        before = self._view(previous, Detail.POSITION) if previous else None
        return presented(view, before, with_a_prompt(showing), may_analyse=True)

    def _next_draw(self) -> pb.NextDraw | None:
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


def in_match(log: Log, viewer: Viewer, place: pb.Place) -> PlaceSource:
    then = log.at(place.seq) if place.HasField("seq") else log.now

    def view_at(step: Step, detail: Detail) -> View:
        return view_of(then, viewer, detail, step)

    return PlaceSource(then.setup, then.line, viewer, view_at, log.known_luck, log.now)


def in_record(place: pb.Place) -> PlaceSource:
    if place.HasField("seq"):
        raise Refusal(Reason.BAD_REQUEST, "A record has steps but no events, so it has no `seq`.")
    return _record(place.record)


@lru_cache(_RECORDS_KEPT)
def _record(text: str) -> PlaceSource:
    """An analysis board sends the same record with every step that it tries."""
    record = read_record(text).opening
    viewer = Viewer((), record.setup.seats)
    view_at = partial(_view_in_record, record, viewer)
    return PlaceSource(record.setup, record.line, viewer, view_at, lambda: record.luck)


def _view_in_record(record: Opening, viewer: Viewer, step: Step, detail: Detail) -> View:
    result = record.result if step is record.line else None
    return view_of_step(record.setup, step, viewer, detail, off_board=result)
