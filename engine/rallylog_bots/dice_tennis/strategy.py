"""Dice tennis behind the strategy protocol."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from random import Random

from msgspec.structs import replace

from rallylog_bots.dice_tennis import casual, evaluator
from rallylog_bots.dice_tennis.clues import Clues, clues_about
from rallylog_bots.dice_tennis.opening import planned_keep, planned_square
from rallylog_bots.dice_tennis.screen import likely_hands
from rallylog_bots.dice_tennis.stamina import planned_hit
from rallylog_engine.dice_tennis.toolkit import (
    HIDDEN,
    Chances,
    DiceTennis,
    Faces,
    Phase,
    check_not_hidden,
    faces_text,
    seat_to_tap,
    without,
)

_ROUNDING = 1e-12


class DiceTennisStrategy:
    evaluator_version = 1

    def casual(self, seen: DiceTennis, rng: Random) -> str:
        _check_can_choose(seen)
        return casual.tap(seen)

    def strong(self, seen: DiceTennis, rng: Random) -> str:
        _check_can_choose(seen)
        # By the round, since the game's chance can round to 0 or 1 when the score is lopsided.
        values = {tap: value.of(seen.turn).rally for tap, value in self.options(seen).items()}
        best, by_plan = max(values, key=values.__getitem__), self.quick(seen, rng)
        # The plan breaks ties, so that a round that is won already is not played absurdly.
        return best if values[best] > values[by_plan] + _ROUNDING else by_plan

    def expert(self, seen: DiceTennis, rng: Random) -> str:
        return self.strong(seen, rng)

    def quick(self, seen: DiceTennis, rng: Random) -> str:
        """Follows the plan, which pays no attention to the other player."""
        _check_can_choose(seen)
        me, first = seen.players[seen.turn], seen.turn == seen.first
        if seen.phase is Phase.KEEP:
            thrown = without(me.dice, planned_keep(me.dice, me.rolls, first))
            return f"reroll {faces_text(thrown)}" if thrown else "keep"
        if me.meeple is None:
            return f"stand {planned_square(me.dice, first)}"
        return str(planned_hit(me.dice, me.meeple, seen.ball) or "miss")

    def options(self, seen: DiceTennis) -> dict[str, Chances]:
        if seen.phase is Phase.STAND:  # In the other phases, listing the taps checks this.
            check_not_hidden(seen.players[seen.turn].dice)
        return evaluator.options(seen)

    def chances(self, state: DiceTennis) -> Chances:
        return evaluator.chances(state)

    def guess(
        self, seen: Sequence[DiceTennis], rng: Random, taps: Sequence[str] = ()
    ) -> DiceTennis:
        """Fills in the hidden dice. `taps[i]`, masked or not, leads from `seen[i]` to the next.

        Without the taps it knows how many dice were paid but not their faces.
        """
        if taps and len(taps) != len(seen) - 1:
            raise ValueError(f"{len(seen)} states have {len(seen) - 1} steps, not {len(taps)}.")
        players = dict(seen[-1].players)
        for seat, player in players.items():
            if HIDDEN in player.dice:
                hands, running_total = _lottery(clues_about(seat, seen, taps))
                [dice] = rng.choices(hands, cum_weights=running_total)
                players[seat] = replace(player, dice=dice)
        return replace(seen[-1], players=players)


def _check_can_choose(seen: DiceTennis) -> None:
    check_not_hidden(seen.players[seat_to_tap(seen)].dice)


@lru_cache(maxsize=64)
def _lottery(clues: Clues) -> tuple[list[Faces], list[float]]:
    """Gives the likely hands to draw from. It is cached, as a what-if draws thousands of times."""
    hands = likely_hands(clues)
    return list(hands), list(accumulate(hands.values()))
