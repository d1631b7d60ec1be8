"""A tap of dice tennis in words, with the balls that it leaves the player unable to return.

It reads only that player's own dice.
"""

from collections.abc import Sequence

from rallylog_engine import View
from rallylog_engine.dice_tennis.toolkit import FACES, Faces, Phase, faces_text, legal_hits
from rallylog_engine.toolkit import counted, listed
from rallylog_present.dice_tennis.scene import state_of
from rallylog_present.dice_tennis.story import advise
from rallylog_present.explanations import Recount


def recount(line: Sequence[View]) -> Recount:
    before, tap = state_of(line[0]), line[1].tap or ""
    player = state_of(line[1]).players[before.turn]
    dice = player.dice
    if tap == "miss":
        return Recount("miss")
    if before.phase is Phase.KEEP:
        you = "keep your dice" if tap == "keep" else advise(tap)
        return Recount(you, _hand(dice, before.rules.dice - len(dice)))
    if not dice:
        return Recount(advise(tap), "you have no dice left for the next ball")
    assert player.meeple is not None
    kept = [f"are left with {faces_text(dice)}"] if before.phase is Phase.HIT else []
    return Recount(advise(tap), f"you {listed([*kept, *_gaps(dice, player.meeple)], 'and')}")


def _hand(dice: Faces, thrown: int) -> str:
    if not dice:
        return "you start afresh"
    held = f"you hold {faces_text(dice)}"
    if not (lacking := [str(face) for face in FACES if face not in dice]):
        return f"{held}, with a die for every ball"
    if thrown:
        return f"{held}, with {counted(thrown, 'die', 'dice')} to find a {listed(lacking)}"
    return f"{held}, with nothing for a ball on {listed(lacking)}"


def _gaps(dice: Faces, meeple: int) -> list[str]:
    hits = {ball: next(legal_hits(dice, meeple, ball), None) for ball in FACES}
    lost = [str(ball) for ball, hit in hits.items() if hit is None]
    paid = [str(ball) for ball, hit in hits.items() if hit and hit.paid]
    gaps = [f"lose to a ball on {listed(lost)}"] if lost else []
    if paid:
        gaps.append(f"must pay to reach a {listed(paid)}")
    return gaps or ["can return any ball without paying"]
