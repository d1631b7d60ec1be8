"""What a rated match may not have, and when its result counts for ratings."""

from collections.abc import Mapping

from rallylog_engine.errors import Reason, Refusal
from rallylog_engine.events import Created
from rallylog_engine.game import CHANCE, SIDES, other_side, side_of
from rallylog_engine.line import Step
from rallylog_engine.match import Match, is_bot


def check_fit_to_rate(created: Created) -> None:
    if created.seed_chosen:
        cause = "A rated match cannot have a chosen seed."
    elif created.situation:
        cause = "A rated match cannot start from a Situation card."
    elif created.undo != "off":
        cause = "A rated match has no undo. Leave the undo policy out, or turn it off."
    else:
        return
    raise Refusal(Reason.BAD_REQUEST, cause)


def check_stays_on_one_side(match: Match, player: str, seat: str) -> None:
    if other_side(side_of(seat)) in match.sides_of(player):
        raise Refusal(Reason.BAD_REQUEST, "In a rated match, nobody may play on both sides.")


def rated_player(holder: str) -> str:
    """A built-in level is one player, such as `bot:strong`, whichever seat it has."""
    return holder.rpartition(":")[0] if is_bot(holder) else holder


def rated_sides(holders: Mapping[str, str]) -> list[list[str]]:
    """Gives South's players and North's. One who holds both seats of a side is there once."""
    return [
        sorted({rated_player(each) for seat, each in holders.items() if side_of(seat) == side})
        for side in SIDES
    ]


def counts_for_ratings(match: Match) -> bool:
    """Call it only for a match that was played on this store, and has its whole line."""
    if not (match.created.rated and match.result and match.result.winner):
        return False
    south, north = rated_sides(match.holders)
    is_full = len(match.holders) == len(match.seats)
    return is_full and set(south).isdisjoint(north) and _have_both_sides_tapped(match.line)


def _have_both_sides_tapped(line: Step) -> bool:
    sides: set[str] = set()
    while line.previous and len(sides) < len(SIDES):
        if line.by and line.by != CHANCE:
            sides.add(side_of(line.by))
        line = line.previous
    return len(sides) == len(SIDES)
