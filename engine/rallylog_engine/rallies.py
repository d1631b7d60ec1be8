"""A line as its rallies. They tell only what a spectator saw, so anyone may search them."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from rallylog_engine.game import CHANCE, Game, Score, other_side
from rallylog_engine.line import Setup, Step


class RallyFacts(Struct, frozen=True, gc=False, array_like=True):
    """A rally that has ended. A stalemate has no winner."""

    number: int  # counted from 1
    step: int  # the one just before its first tap
    last_step: int
    server: str
    winner: str | None
    ended: str  # as in `Rally.reason`
    shots: int
    played: tuple[str, ...]  # which of the game's `plays` it had
    score: Score  # after it

    @property
    def loser(self) -> str | None:
        return other_side(self.winner) if self.winner else None


def rallies_of(setup: Setup, line: Step) -> Iterator[RallyFacts]:
    """Gives the rallies that have ended, in order. `list(rallies_of(match.setup, match.line))`"""
    return rallies_along(setup.game, line.since(0))


def rallies_along(game: Game[Any], steps: Sequence[Step]) -> Iterator[RallyFacts]:
    """Gives the same for a line that is at hand as all its steps from 0."""
    before = start = steps[0]
    number, played = 0, set[str]()
    for step in steps[1:]:
        state = step.state
        if before is start and step.by == CHANCE and not state.rally:
            start = step
        played.update(game.played(before.state, step.tap or "", state))
        if state.rally:
            number += 1
            yield RallyFacts(
                number=number,
                step=start.number,
                last_step=step.number,
                server=game.server(before.state),
                winner=state.rally.winner,
                ended=state.rally.reason,
                # A game may have started to count the next rally's already. An ace is a shot too,
                # although no ball flies.
                shots=max(game.shots(before.state), game.shots(state), 1),
                played=tuple(sorted(played)),
                score=state.score,
            )
            start, played = step, set()
        before = step
