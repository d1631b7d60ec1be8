"""The plan before the first hit: which dice to keep, and where to stand.

`first` says whether the player hits first. The caches are bounded by the number of hands.
"""

from functools import cache
from operator import attrgetter
from typing import NamedTuple

from rallylog_bots.dice_tennis.stamina import (
    Stamina,
    blend,
    one_fewer,
    planned,
    stance,
    to_hit,
)
from rallylog_engine.dice_tennis.toolkit import FACES, MAX_ROLLS, Faces


class Outlook(NamedTuple):
    worth: float  # as a Stance's
    stamina: Stamina


class Keep(NamedTuple):
    worth: float
    dice: Faces


@cache
def one_more(dice: Faces) -> tuple[Faces, ...]:
    """Gives the six hands that one more die can make."""
    return tuple(tuple(sorted((*dice, face))) for face in FACES)


def standing(dice: Faces, square: int, first: bool) -> Outlook:
    if not first:
        waiting = stance(dice, square)
        return Outlook(waiting.worth, waiting.stamina)
    after = planned(dice, square, None)
    return Outlook(after.worth if after else -1.0, to_hit(dice, square, None))


@cache
def planned_square(dice: Faces, first: bool) -> int:
    return max(FACES, key=lambda square: standing(dice, square, first).worth)


@cache
def rolling(kept: Faces, to_throw: int, rolls: int, first: bool) -> Outlook:
    """Gives the outlook while `to_throw` dice of roll number `rolls` are still to come."""
    if to_throw == 0:
        return holding(kept, rolls, first)
    outlooks = [rolling(dice, to_throw - 1, rolls, first) for dice in one_more(kept)]
    worth = sum([outlook.worth for outlook in outlooks]) / len(FACES)
    return Outlook(worth, blend([(1.0, outlook.stamina) for outlook in outlooks]))


def holding(dice: Faces, rolls: int, first: bool) -> Outlook:
    """Gives the outlook with all the dice in hand after roll number `rolls`."""
    kept = planned_keep(dice, rolls, first)
    return keeping(kept, len(dice) - len(kept), rolls, first)


def keeping(kept: Faces, to_throw: int, rolls: int, first: bool) -> Outlook:
    """Gives the outlook of a player who throws `to_throw` dice again after roll number `rolls`."""
    if to_throw == 0:
        return standing(kept, planned_square(kept, first), first)
    return rolling(kept, to_throw, rolls + 1, first)


def planned_keep(dice: Faces, rolls: int, first: bool) -> Faces:
    return dice if rolls == MAX_ROLLS else _best_keep(dice, 0, rolls, first).dice


@cache
def _best_keep(dice: Faces, to_throw: int, rolls: int, first: bool) -> Keep:
    """Finds the best part of `dice` to keep, when `to_throw` others are given up already."""
    fewer = [_best_keep(rest, to_throw + 1, rolls, first) for rest in one_fewer(dice).values()]
    all_of_them = Keep(keeping(dice, to_throw, rolls, first).worth, dice)
    return max([all_of_them, *fewer], key=attrgetter("worth"))
