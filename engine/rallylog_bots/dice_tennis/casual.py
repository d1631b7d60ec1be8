"""A careful beginner, with no look-ahead. It is the benchmarks' yardstick: do not tune it."""

from rallylog_engine.dice_tennis.toolkit import (
    FACES,
    REACH,
    DiceTennis,
    Faces,
    Hit,
    Phase,
    faces_text,
    legal_hits,
    without,
)


def tap(seen: DiceTennis) -> str:
    me = seen.players[seen.turn]
    if seen.phase is Phase.KEEP:
        thrown = reroll(me.dice)
        return f"reroll {faces_text(thrown)}" if thrown else "keep"
    if me.meeple is None:
        return f"stand {stand(me.dice, seen.turn == seen.first)}"
    return str(hit(me.dice, me.meeple, seen.ball) or "miss")


def reroll(dice: Faces) -> Faces:
    """Keep one die of each face and throw the rest, until no face is missing."""
    faces = tuple(set(dice))
    return () if len(faces) == len(FACES) else without(dice, faces)


def stand(dice: Faces, first: bool) -> int:
    """Stand in the middle, on the side with more dice, and never where a first hit needs a run."""

    def appeal(square: int) -> tuple[bool, float, int]:
        in_reach = sum(abs(face - square) <= REACH for face in dice)
        return in_reach > 0 or not first, -abs(square - 3.5), in_reach

    return max(FACES, key=appeal)


def hit(dice: Faces, meeple: int, ball: int | None) -> Hit | None:
    """Run no farther than needed, and part with doubles first, then with the farthest faces."""

    def appeal(option: Hit) -> tuple[int, int, int]:
        left, square = without(dice, (option.face, *option.paid)), option.square or meeple
        return len(left), len(set(left)), -sum(abs(face - square) for face in left)

    return max(legal_hits(dice, meeple, ball), key=appeal, default=None)
