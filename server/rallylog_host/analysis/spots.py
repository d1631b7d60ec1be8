"""A place in a match or a record, and what a caller may know there."""

import secrets
from collections.abc import Callable, Mapping
from typing import TypeVar

from rallylog.v1 import analysis_service_pb2 as pb
from rallylog.v1.presentation_pb2 import Showing
from rallylog_engine import CHANCE, Detail, IllegalTap, Match, Reason, Refusal, Seed, Step, View
from rallylog_engine.toolkit import Viewer, check_length, seen_step, try_step, view_of_step
from rallylog_host.analysis.listing import add_tried, whole_tree
from rallylog_host.analysis.place_sources import PlaceSource, in_text
from rallylog_host.analysis.questions import ReviewQuestion, SeatsKnowledge, Work
from rallylog_present.toolkit import mark_message, presented, with_a_prompt
from rallylog_replay.toolkit import PLAIN_ADVICE, PLAIN_TITLE, card_from_position
from rallylog_wire import write_view

T = TypeVar("T")

MOST_REVIEWED_STEPS = 10_000


def work_at(source: PlaceSource, place: pb.Place, work: Callable[["Spot"], Work[T]]) -> Work[T]:
    spot = Spot(source, place)
    yield from spot.walk()
    return (yield from work(spot))


def work_in_text(place: pb.Place, work: Callable[["Spot"], Work[T]]) -> T:
    """Reads a place's own record or file, and does all the work at once. An analyst calls it."""
    pieces = work_at(in_text(place), place, work)
    try:
        while True:
            next(pieces)
    except StopIteration as stop:
        result: T = stop.value
        return result


class Spot:
    """A place that has been found. It is at the source's own step until `walk` has run."""

    def __init__(self, source: PlaceSource, place: pb.Place) -> None:
        check_length("The seed", place.seed)
        if place.draws not in pb.Draws.values():
            raise Refusal(Reason.BAD_REQUEST, f"`draws` has no value {place.draws} on this server.")
        self.setup, line = source.opening.setup, source.opening.line
        self._source = source
        self._game = self.setup.game
        self._draws = place.draws
        self._seed = Seed(place.seed or secrets.token_hex(16), "")
        self._luck: Mapping[str, str] | None = None
        self._start = line.back_to(place.step) if place.HasField("step") else line
        self.step = self._start
        if place.tried or (place.draws and self.step.state.next == CHANCE):
            source.check_sees_all("try steps in")
        self._to_try = place.tried

    def walk(self) -> Work[None]:
        """Plays the steps that are tried."""
        for number, text in enumerate(self._to_try, 1):
            self.step = try_step(self._game, self.step, text, number, self._with_draws)
            yield
        self.step = self._with_draws(self.step)

    def shown(self, detail: Detail, showing: Showing) -> Work[pb.TryStepsResponse]:
        tried = [f"{step.by} {step.tap}" for step in self.step.since(self._start.number + 1)]
        response = pb.TryStepsResponse(tried=tried, draw=self._next_draw())
        view = self._view(self.step, detail)
        if detail is Detail.PRESENTATION:
            view = self._presented(view, showing)
            for tap in view.legal:
                response.marks[tap].CopyFrom(mark_message(view, tap))
            if tried:
                yield from add_tried(self._source, self._start, self.step, response)
        write_view(view, response.view, detail)
        return response

    def tree(self, with_record: bool) -> Work[pb.GetTreeResponse]:
        return whole_tree(self._source, with_record)

    def card(self, title: str, advice: str) -> Work[pb.MakeCardResponse]:
        self._source.check_sees_all("make a card of")
        yield
        title, advice = title.strip() or PLAIN_TITLE, advice.strip() or PLAIN_ADVICE
        text, step = card_from_position(self.setup, self.step, title, advice, exactly=True)
        why = f"The game is over here, so the card is of step {step}, just before its end."
        is_earlier = step != self.step.number
        return pb.MakeCardResponse(card=text, step=step, why_earlier=why if is_earlier else "")

    def knowledge(self) -> Work[SeatsKnowledge]:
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
        steps, line = self.step.since(first.number), self._source.opening.line
        viewer = Viewer((seat,), (seat,))
        goes_on = self.step is self._start and self.step is not line
        yield
        return SeatsKnowledge(
            game,
            [game.seen_by(step.state, viewer.sees) for step in steps],
            [seen_step(self.setup, step, viewer) or "" for step in steps[1:]],
            line.back_to(self.step.number + 1).tap if goes_on else None,
        )

    def to_review(self) -> Work[tuple[ReviewQuestion, Match | None]]:
        """Gives the match too, if this is the end of its line as it stands now."""
        self._source.check_sees_all("review")
        if self.step.number > MOST_REVIEWED_STEPS:
            raise Refusal(
                Reason.LIMIT,
                f"A server reviews at most {MOST_REVIEWED_STEPS:,} steps. "
                "Give this line to `rallylog review`.",
            )
        yield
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
        draw, came = self._game.draw(self.step.state), self._as_it_came(self.step)
        return pb.NextDraw(
            seat=draw.seat,
            verb=draw.verb,
            pool=draw.pool,
            count=draw.count,
            came=f"{CHANCE} {came}" if came else "",
        )

    def _with_draws(self, line: Step) -> Step:
        while self._draws and line.state.next == CHANCE:
            came = self._as_it_came(line) if self._draws == pb.DRAWS_SAME else None
            outcome = came or self._seed.outcome(self._game.draw(line.state))
            line = line.then(self._game, CHANCE, outcome)
        return line

    def _as_it_came(self, line: Step) -> str | None:
        """A live match's seed is never asked, since it would tell the luck that is to come."""
        if self._luck is None:
            self._luck = self._source.known_luck()
        outcome = self._luck.get(self._game.draw(line.state).key)
        try:
            return outcome if outcome and self._game.apply(line.state, outcome) else None
        except IllegalTap:  # On this line the card has been drawn already.
            return None
