"""What everyone at the table has seen of one player's round."""

from collections.abc import Sequence
from typing import NamedTuple

from rallylog_engine.dice_tennis.toolkit import DiceTennis, Faces, Phase, hit_in


class SeenHit(NamedTuple):
    face: int
    start: int | None  # the meeple's square before the hit
    end: int | None
    paid: Faces | None  # None if the tap itself was not given: no state shows these faces


class Clues(NamedTuple):
    """Holds what was seen of a player. A reroll or hit is None if it is known only to have been."""

    dice: int
    first: bool
    rerolls: tuple[int | None, ...]  # how many dice each threw, once they have come down
    rolling: bool  # still to keep or to throw
    hits: tuple[SeenHit | None, ...]
    held: int
    meeple: int | None


def clues_about(seat: str, states: Sequence[DiceTennis], taps: Sequence[str] = ()) -> Clues:
    """Gathers the clues from a round's states so far, and from their steps if those are given."""
    now = states[-1]
    player = now.players[seat]
    rerolls: dict[int, int] = {}
    hits: dict[int, SeenHit] = {}
    for number, state in enumerate(states):
        if state.turn != seat or state.score != now.score:
            continue
        then = state.players[seat]
        if state.phase is Phase.ROLL:
            rerolls[then.rolls] = now.rules.dice - len(then.dice)
        elif state.phase is Phase.LAND and state.ball and number:
            before = states[number - 1].players[seat]
            if before.hits == then.hits - 1 and before.meeple:
                paid = hit_in(taps[number - 1].removeprefix("hit ")).paid if taps else None
                hits[before.hits] = SeenHit(state.ball, before.meeple, then.meeple, paid)
    return Clues(
        dice=now.rules.dice,
        first=seat == now.first,
        rerolls=tuple(map(rerolls.get, range(1, player.rolls))),
        rolling=now.turn == seat and now.phase in (Phase.ROLL, Phase.KEEP),
        hits=tuple(map(hits.get, range(player.hits))),
        held=len(player.dice),
        meeple=player.meeple,
    )
