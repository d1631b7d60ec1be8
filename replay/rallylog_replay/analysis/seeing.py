"""A decision as its seat saw it. All analysis of a decision starts here, so none can peek."""

from collections.abc import Sequence
from itertools import pairwise
from random import Random
from typing import Any

from msgspec import Struct

from rallylog_engine import Game, State
from rallylog_engine.toolkit import side_of


class SeenDecision(Struct, frozen=True):
    """`seen` is the rally so far, and `taps` are the steps between its states, if known."""

    game: Game[Any]
    seen: tuple[State, ...]
    taps: tuple[str, ...]
    seed: str

    @classmethod
    def after(
        cls, game: Game[Any], states: Sequence[State], taps: Sequence[str] = (), seed: str = "0"
    ) -> "SeenDecision":
        """Takes a line that ends in a decision, and hides what the seat to tap could not see."""
        if not game.has_secrets:  # Then the past says nothing that the last state does not.
            return cls(game, (states[-1],), (), seed)
        seat = states[-1].next or ""
        began = max((n for n, state in enumerate(states) if state.rally), default=0)
        seen = tuple(game.seen_by(state, (seat,)) for state in states[began:])
        steps = zip(pairwise(seen), taps[began:], strict=False)
        shown = tuple(as_seen_by(game, seat, before, tap) for (before, _), tap in steps)
        return cls(game, seen, shown, seed)

    @property
    def state(self) -> State:
        return self.seen[-1]

    @property
    def seat(self) -> str:
        return self.state.next or ""

    @property
    def side(self) -> str:
        return side_of(self.seat)

    def guess(self, name: str) -> State:
        """Gives the state with one way that its secrets may be. A name always gets the same."""
        if not self.game.has_secrets:
            return self.state
        rng = Random(f"{self.seed}/guess/{name}")
        state: State = self.game.strategy().guess(self.seen, rng, self.taps)
        return state


def as_seen_by(game: Game[Any], seat: str, before: State, step: str) -> str:
    return step if game.secret_of(before, step) in (None, seat) else game.masked(step)
