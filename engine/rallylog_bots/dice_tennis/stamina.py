"""How many more balls a player can return, from their own dice and meeple alone.

The ball lands by chance, so nothing that one player does changes the other's prospects. A round
is two separate runs of hits, and the longer run wins.

The caches here are bounded by the game: 8,008 hands of up to 10 dice, on 6 squares.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from operator import attrgetter

from msgspec import Struct

from rallylog_engine.dice_tennis.toolkit import FACES, Faces, Hit, legal_hits, without

# Item n is the chance of making exactly n more hits. Unlike "at least n", it keeps what is
# impossible at exactly 0 through every sum.
Stamina = tuple[float, ...]

# What a hit is worth beside the one before it, since the other player may have missed by then.
PATIENCE = 0.7


class Stance(Struct, frozen=True, eq=False, gc=False):
    """A player who waits for the ball, and will answer it by the plan."""

    dice: Faces
    meeple: int
    worth: float  # the hits to come, each discounted by PATIENCE; the plan makes the most of it
    stamina: Stamina
    replies: tuple["Stance | None", ...]  # after returning a ball on 1 to 6; None is a miss


# Stances compare by identity, and `cache` alone gives two threads that race one each.
_STANCES: dict[tuple[Faces, int], Stance] = {}


@cache
def stance(dice: Faces, meeple: int) -> Stance:
    replies: list[Stance | None] = [None] * len(FACES)
    worth, counts = 0.0, [float(len(FACES))] + [0.0] * len(dice)
    for ball, spare in one_fewer(dice).items():
        best = None
        for square, cost in _runs(meeple, ball):
            if cost <= len(spare):
                reply = _after_paying(spare, square, cost)
                if best is None or reply.worth > best.worth:
                    best = reply
        if best is not None:
            replies[ball - 1] = best
            worth += 1 + PATIENCE * best.worth
            counts[0] -= 1
            for hits, chance in enumerate(best.stamina, 1):
                counts[hits] += chance
    stamina = tuple([count / len(FACES) for count in counts])
    made = Stance(dice, meeple, worth / len(FACES), stamina, tuple(replies))
    return _STANCES.setdefault((dice, meeple), made)


@cache
def one_fewer(dice: Faces) -> dict[int, Faces]:
    """Gives, for each face held, the dice without one of it."""
    return {face: without(dice, (face,)) for face in dice}


@cache
def _runs(meeple: int, ball: int) -> tuple[tuple[int, int], ...]:
    """Gives each square from which the rules let the ball be hit, and its cost in dice."""
    plenty = (ball,) * len(FACES)
    return tuple((hit.square or meeple, len(hit.paid)) for hit in legal_hits(plenty, meeple, ball))


@cache
def _after_paying(dice: Faces, square: int, cost: int) -> Stance:
    """Gives the best stance after paying `cost` dice. Paying one by one lets hands share work."""
    if cost == 0:
        return stance(dice, square)
    rests = one_fewer(dice).values()
    return max([_after_paying(rest, square, cost - 1) for rest in rests], key=attrgetter("worth"))


def after_hit(dice: Faces, meeple: int, hit: Hit) -> Stance:
    return stance(without(dice, (hit.face, *hit.paid)), hit.square or meeple)


def planned(dice: Faces, meeple: int, ball: int | None) -> Stance | None:
    """Gives the stance in which the plan's hit leaves the player, or None if they must miss."""
    return stance(dice, meeple).replies[(ball or _first_face(dice, meeple)) - 1]


def planned_hit(dice: Faces, meeple: int, ball: int | None) -> Hit | None:
    face = ball or _first_face(dice, meeple)
    if (after := planned(dice, meeple, face)) is None:
        return None
    paid = without(dice, (face, *after.dice))
    return Hit(face, after.meeple, paid) if paid else Hit(face)


def _first_face(dice: Faces, meeple: int) -> int:
    worths = [reply.worth if reply else -1.0 for reply in stance(dice, meeple).replies]
    return worths.index(max(worths)) + 1


def to_hit(dice: Faces, meeple: int, ball: int | None) -> Stamina:
    """Gives the stamina of the player whose turn it is, counting the hit that is due."""
    after = planned(dice, meeple, ball)
    return (0.0, *after.stamina) if after else (1.0,)


def blend(parts: Iterable[tuple[float, Stamina]]) -> Stamina:
    """Gives the weighted mean of several staminas."""
    sums: list[float] = []
    for weight, stamina in parts:
        sums += [0.0] * (len(stamina) - len(sums))
        for hits, chance in enumerate(stamina):
            sums[hits] += weight * chance
    total = sum(sums)
    return tuple([each / total for each in sums])


def outlasts(hitter: Sequence[float], other: Sequence[float]) -> float:
    """Gives the chance that the player who hits next wins the round. A tie goes to the other."""
    won = sum([chance * sum(other[:hits]) for hits, chance in enumerate(hitter)])
    lost = sum([chance * sum(other[hits:]) for hits, chance in enumerate(hitter)])
    return won / (won + lost)  # Dividing makes a certain win exactly 1, whatever the rounding.
