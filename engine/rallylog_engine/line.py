"""The line: the taps and outcomes that stand, each with the position after it."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct, field

from rallylog_engine.errors import IllegalTap, Reason, Refusal, listed, quoted
from rallylog_engine.game import CHANCE, Game, State, side_of
from rallylog_engine.games import find_game
from rallylog_engine.notation import as_text


class Setup(Struct, frozen=True):
    """A setup holds all that decides a game's first position."""

    game: Game[Any]
    settings: dict[str, str]
    situation: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        game: str,
        settings: Mapping[str, str | int] | None = None,
        situation: Mapping[str, str | int] | None = None,
        rules: int | None = None,
    ) -> "Setup":
        """Makes a setup, as in `Setup.of("pickleball", {"level": "advanced"})`.

        Refuses a bad game or setting.
        """
        found = find_game(game, rules)
        return cls(found, found.settle(as_text(settings)), as_text(situation))

    def start(self) -> "Step":
        return Step(0, None, None, self.game.start(self.settings, self.situation), None)

    @property
    def seats(self) -> tuple[str, ...]:
        return self.game.seats(self.start().state)

    def seats_named(self, name: str) -> tuple[str, ...]:
        """Gives the seat of that name, or in doubles both seats of the side `S` or `N`."""
        seats, wanted = self.seats, name.strip().upper()
        if found := tuple(seat for seat in seats if wanted in (seat, side_of(seat))):
            return found
        raise Refusal(
            Reason.BAD_REQUEST,
            f"There is no seat {quoted(name)}: this match has {listed(seats, 'and')}.",
        )


class Step(Struct, frozen=True, eq=False):
    """The end of a line. Lines share their beginnings, so an undo or a branch copies nothing."""

    number: int
    by: str | None
    tap: str | None
    state: State
    previous: "Step | None"

    def then(self, game: Game[Any], by: str, tap: str) -> "Step":
        """Gives the line with one more step, which is in canonical notation. Raises IllegalTap."""
        state = self.state
        if by != state.next:
            whose = "chance" if by == CHANCE else by
            raise IllegalTap(
                f"It is not the turn of {whose}. {game.wanted(state)}", game.legal(state)
            )
        return Step(self.number + 1, by, tap, game.apply(state, tap), self)

    def back_to(self, number: int) -> "Step":
        step = self
        while step.previous and step.number > number:
            step = step.previous
        if step.number != number:
            raise Refusal(
                Reason.NO_STEP, f"There is no step {number}: the line has steps 0 to {self.number}."
            )
        return step

    def since(self, number: int) -> list["Step"]:
        """Gives the steps from `number` to this one, in order."""
        steps: list[Step] = []
        step: Step | None = self
        while step and step.number >= number:
            steps.append(step)
            step = step.previous
        return steps[::-1]

    def before_rally(self, rally: int) -> "Step":
        """Gives the step just before the first tap of a rally. Rallies are counted from 1."""
        steps = self.since(0)
        starts = [0] + [s.number for s in steps if s.state.rally and s.state.next]
        if not 1 <= rally <= len(starts):
            raise Refusal(
                Reason.NO_STEP,
                f"There is no rally {rally}: the line has rallies 1 to {len(starts)}.",
            )
        number = starts[rally - 1]
        while steps[number].state.next == CHANCE and number < self.number:
            number += 1
        return steps[number]

    def outcomes(self, game: Game[Any]) -> dict[str, str]:
        """Gives every chance outcome on the line, by its key."""
        return {
            game.draw(step.previous.state).key: step.tap
            for step in self.since(1)
            if step.by == CHANCE and step.previous and step.tap
        }

    def __repr__(self) -> str:
        return f"<step {self.number}: {self.by} {self.tap}>"
