"""Each entrant's event, round by round, as pairing and tie-breaks look at it."""

from typing import Literal, NamedTuple

from rallylog_arena.tournaments.core.ledger import Ledger
from rallylog_arena.tournaments.core.schedule import wins_in


class Outing(NamedTuple):
    """One entrant's round. In a walkover, no game was played because someone did not come."""

    kind: Literal["played", "walkover", "bye", "absent"]
    points: int = 0
    opponent: int | None = None
    is_south: bool = False  # in the first game


def history_of(ledger: Ledger) -> list[list[Outing]]:
    """Gives each entrant's rounds. In a Swiss, a bye is worth all the games of a pairing."""
    history = [[Outing("absent")] * len(ledger.sheets) for _ in ledger.entrants]
    bye = Outing("bye", ledger.terms.games if ledger.terms.format == "swiss" else 0)
    for round, number, (south, north) in ledger.pairings():
        if south is None or north is None:
            if (alone := north if south is None else south) is not None:
                history[alone][round - 1] = bye
            continue
        games, wins = ledger.games_of(round, number).values(), wins_in(ledger, round, number)
        is_walkover = bool(games) and all(game.is_no_show for game in games)
        for each, opponent in ((south, north), (north, south)):
            history[each][round - 1] = Outing(
                "walkover" if is_walkover else "played", wins[each], opponent, each == south
            )
    return history


def points_in(outings: list[Outing]) -> int:
    return sum(outing.points for outing in outings)
