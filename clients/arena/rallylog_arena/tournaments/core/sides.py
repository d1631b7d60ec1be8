"""Who sits at South, which serves first, by FIDE's rules for colours with South as white."""

from enum import IntEnum
from typing import NamedTuple

from rallylog_arena.tournaments.core.history import Outing


class Strength(IntEnum):
    NONE = 0
    MILD = 1  # They have had each side equally often, and would like a change.
    STRONG = 2  # They have had one side once more than the other.
    ABSOLUTE = 3  # The wrong side would be their third running, or their third more.


class Wish(NamedTuple):
    """The side that an entrant is due."""

    south: bool | None
    strength: Strength
    imbalance: int
    past: tuple[bool, ...]  # whether they were South, with the latest round first

    def clashes_with(self, other: "Wish", at_least: Strength = Strength.MILD) -> bool:
        return self.south == other.south and min(self.strength, other.strength) >= at_least


NO_WISH = Wish(None, Strength.NONE, 0, ())


def wish_after(outings: list[Outing]) -> Wish:
    past = tuple(outing.is_south for outing in reversed(outings) if outing.kind == "played")
    if not past:
        return NO_WISH
    surplus = past.count(True) - past.count(False)
    if abs(surplus) > 1:
        return Wish(surplus < 0, Strength.ABSOLUTE, abs(surplus), past)
    if past[1:2] == past[:1]:
        return Wish(not past[0], Strength.ABSOLUTE, abs(surplus), past)
    if surplus:
        return Wish(surplus < 0, Strength.STRONG, 1, past)
    return Wish(not past[0], Strength.MILD, 0, past)


def is_first_south(first: Wish, second: Wish, otherwise: bool = True) -> bool:
    """Shares out the sides. `first` is the higher ranked, and `otherwise` is for two newcomers."""
    if first.south is None:
        return otherwise if second.south is None else not second.south
    if first.south != second.south:
        return first.south
    claims = [(wish.strength, wish.imbalance) for wish in (first, second)]
    if claims[0] != claims[1]:
        return first.south if claims[0] > claims[1] else not first.south
    for own, other in zip(first.past, second.past, strict=False):
        if own != other:
            return other
    return first.south
