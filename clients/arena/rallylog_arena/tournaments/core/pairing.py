"""Drawing the next round."""

from itertools import zip_longest

from rallylog_arena.tournaments.core.history import history_of
from rallylog_arena.tournaments.core.ledger import Ledger, Pairing, Sheet
from rallylog_arena.tournaments.core.round_robin import round_robin
from rallylog_arena.tournaments.core.schedule import is_between_rounds, winner_of
from rallylog_arena.tournaments.core.sides import is_first_south, wish_after
from rallylog_arena.tournaments.core.swiss import swiss


def next_sheet(ledger: Ledger) -> Sheet | None:
    """Draws the next round, once every game so far is settled. Gives None if the event is over.

    A large Swiss takes seconds, so keep this off an event loop.
    """
    if len(field := ledger.field) < 2:
        return None
    match ledger.terms.format:
        case "round-robin":
            pairings = round_robin(ledger)
        case "knockout":
            pairings = _with_fair_sides(ledger, _knockout(ledger, field))
        case "swiss":
            pairings = swiss(ledger) if len(ledger.sheets) < ledger.swiss_rounds else []
    return None if all(None in pairing for pairing in pairings) else tuple(pairings)


def is_finished(ledger: Ledger) -> bool:
    if not is_between_rounds(ledger):
        return False
    if ledger.terms.format == "swiss":  # Its next round can always be drawn, so it need not be.
        return len(ledger.field) < 2 or len(ledger.sheets) >= ledger.swiss_rounds
    return next_sheet(ledger) is None


def first_outdated_round(ledger: Ledger) -> int | None:
    """Finds the first round of a knockout with an entrant who has not won the round before.

    A ruling can bring that about. `Ledger.take_back` then has the round drawn again.
    """
    if ledger.terms.format != "knockout":
        return None
    out: set[int | None] = set()
    for round, number, pairing in ledger.pairings():
        if out.intersection(pairing):
            return round
        out |= set(pairing) - {None, winner_of(ledger, round, number, pairing)}
    return None


def _knockout(ledger: Ledger, field: list[int]) -> list[Pairing]:
    places: list[int | None]
    if not ledger.sheets:
        seeds = [0]
        while len(seeds) < len(field):
            seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) - 1 - seed)]
        places = [field[seed] if seed < len(field) else None for seed in seeds]
    else:
        last, pairings = len(ledger.sheets), enumerate(ledger.sheets[-1], 1)
        winners = (winner_of(ledger, last, number, pairing) for number, pairing in pairings)
        places = [winner if winner in field else None for winner in winners]
        drawn = {each for _, _, pairing in ledger.pairings() for each in pairing}
        for newcomer in (each for each in field if each not in drawn):
            if None not in places:
                places.append(None)
            places[places.index(None)] = newcomer
    while True:
        pairs: list[Pairing] = list(zip_longest(places[::2], places[1::2]))
        if len(pairs) == 1 or any(None not in pair for pair in pairs):
            return pairs
        # A round of nothing but byes has no match to be recorded in.
        places = [second if first is None else first for first, second in pairs]


def _with_fair_sides(ledger: Ledger, pairings: list[Pairing]) -> list[Pairing]:
    if ledger.terms.games % 2 == 0:
        return pairings
    wishes = [wish_after(outings) for outings in history_of(ledger)]
    return [
        (a, b) if a is None or b is None or is_first_south(wishes[a], wishes[b]) else (b, a)
        for a, b in pairings
    ]
