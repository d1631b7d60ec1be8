"""Events played on paper: a ledger, and no server."""

from random import Random

from rallylog_arena.tournaments.core.toolkit import (
    NO_SHOW,
    Entrant,
    Ledger,
    Terms,
    due,
    next_sheet,
    standings_of,
)
from rallylog_engine import Result, Score


def better_seed(south, north, slot):
    return min(south, north)


def by_chance(seed):
    rng = Random(seed)
    return lambda south, north, slot: rng.choice((south, north))


def new_ledger(count, format, games=1, rounds=None):
    ledger = Ledger("Open", "", Terms("dice-tennis", 1, {}, format, games, rounds, 60, 600))
    for number in range(count):
        ledger.enter(Entrant(f"P{number + 1}"))
    return ledger


def play(ledger, winner=better_seed, rounds=1000, absent=()):
    """`winner(south, north, slot)` gives the number that wins, unless one of them is `absent`."""
    while rounds and (sheet := next_sheet(ledger)):
        ledger.add_sheet(sheet)
        for slot in due(ledger):
            south, north = ledger.sides(slot)
            if south in absent or north in absent:
                side = "S" if south not in absent else "N" if north not in absent else None
                ledger.record(slot, "", Result(side, "ruling", NO_SHOW))
            else:
                side = "S" if winner(south, north, slot) == south else "N"
                ledger.record(slot, "", Result(side, "score"), Score(side == "S", side == "N"))
        rounds -= 1
    return ledger


def sides_of(ledger):
    """Gives each entrant's sides, game by game, like "SNNS"."""
    sides = [""] * len(ledger.entrants)
    for game in ledger.games():
        sides[game.south] += "S"
        sides[game.north] += "N"
    return sides


def rows_of(ledger):
    return {row.name: row for row in standings_of(ledger).standings}
