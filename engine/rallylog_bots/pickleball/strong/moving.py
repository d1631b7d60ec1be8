"""The moves after a stroke, as the wait network sees them."""

from collections.abc import Sequence

from rallylog_bots.pickleball.strong.evaluator import (
    Evaluator,
    Pawns,
    card_inputs,
    landed,
    pawns_from,
    receivers_of,
)
from rallylog_bots.pickleball.strong.features import Cards, cards_of
from rallylog_engine.pickleball.toolkit import (
    MOVE_RANGE,
    SQUARES,
    Pickleball,
    Square,
    ball_of,
    last_shot,
    move_taps,
    pawn_of,
    receiving_side,
    side_of,
    to_tap,
    within,
)


class Wait:
    """Judges where the hitters may wait while their ball has not yet been played."""

    def __init__(self, evaluator: Evaluator, state: Pickleball) -> None:
        shot = last_shot(state)
        self._state = state
        self.receivers = receivers_of(evaluator.wait, state, receiving_side(state), state.shots)
        self.hitters_cards: Cards = cards_of(state, state.starters[side_of(shot.hitter)])
        self._inputs = card_inputs(evaluator.wait, "hitters", self.hitters_cards)
        self.balls = self.receivers.choices(
            landed(state.shots, state.tokens)[ball_of(state)],
            [(pawn_of(state, seat), chance) for seat, chance in shot.chances],
        )

    def worths(self, lineups: Sequence[Pawns]) -> list[float]:
        """Gives the hitters' chance for each place in which they may wait."""
        chances = [self.receivers.waits(ball, lineups, self._inputs) for ball in self.balls]
        return [1 - chance for chance in (map(max, *chances) if len(chances) > 1 else chances[0])]

    def moves(self) -> dict[str, float]:
        """Gives each move's worth. The partner's pawn is taken to stay where it is."""
        taps, mate = move_taps(self._state), pawns_from(self._state, to_tap(self._state))[1:]
        lineups = [(SQUARES[tap.removeprefix("move ")], *mate) for tap in taps]
        return dict(zip(taps, self.worths(lineups), strict=True))

    def plans(self) -> dict[tuple[str, ...], float]:
        """Gives each move's worth, paired with the partner's best move if that is still to come."""
        state = self._state
        if not state.rules.doubles or state.next != last_shot(state).hitter:
            return {(tap,): worth for tap, worth in self.moves().items()}
        reach = within(MOVE_RANGE, pawns_from(state, to_tap(state))[1], state.rules.width)
        plans: dict[tuple[str, ...], float] = {}
        for tap in move_taps(state):
            worth, square = self._beside(SQUARES[tap.removeprefix("move ")], reach)
            plans[tap, f"move {square}"] = worth
        return plans

    def _beside(self, pawn: Square, squares: Pawns) -> tuple[float, Square]:
        free = [square for square in squares if square != pawn]
        return max(zip(self.worths([(pawn, square) for square in free]), free, strict=True))
