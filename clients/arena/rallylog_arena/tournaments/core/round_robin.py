"""Round robins, by the Berger tables."""

from itertools import combinations

from rallylog_arena.tournaments.core.history import history_of
from rallylog_arena.tournaments.core.ledger import Ledger, Pairing
from rallylog_arena.tournaments.core.matching import Pair, quick_matching
from rallylog_arena.tournaments.core.sides import Strength, Wish, is_first_south, wish_after


def berger_table(field: list[int]) -> list[list[Pair]]:
    """Gives every round's pairs, with South first. In an odd field, one entrant rests."""
    ring, pivot = (field, None) if len(field) % 2 else (field[:-1], field[-1])
    count, half, rounds = len(ring), len(ring) // 2, []
    for round in range(count):
        top = round * (half + 1) % count
        pairs = [(ring[(top + n) % count], ring[top - n]) for n in range(1, half + 1)]
        if pivot is not None:
            pairs.insert(0, (pivot, ring[top]) if round % 2 else (ring[top], pivot))
        rounds.append(pairs)
    return rounds


def round_robin(ledger: Ledger) -> list[Pairing]:
    """Gives the table's next round. Whoever has withdrawn keeps their place in the table."""
    field, drawn = set(ledger.field), {pairing for _, _, pairing in ledger.pairings()}
    met = drawn | {(north, south) for south, north in drawn}
    seated = {each for pairing in drawn for each in pairing if each is not None}
    places = sorted(field | seated)
    table = berger_table(places)
    is_on_course = _has_followed(table, ledger)
    if not is_on_course and _has_followed(circle := _circle_table(places), ledger):
        table = circle
    to_play = [[p for p in round if p not in met and field.issuperset(p)] for round in table]
    wishes = [wish_after(outings) for outings in history_of(ledger)]
    if is_on_course:
        for round, pairs in zip(table, to_play, strict=True):
            if pairs and met.isdisjoint(round):
                return [p if _is_bearable(p, wishes) else _seated(p, wishes) for p in pairs]
    # The event has left the Berger table, so take the fullest round and pair those left out.
    unmet = (pair for pair in combinations(ledger.field, 2) if pair not in met)
    pairs = quick_matching([*max(to_play, key=len), *unmet])
    return [_seated(pair, wishes) for pair in pairs]


def _circle_table(field: list[int]) -> list[list[Pair]]:
    """Gives the rounds that release 1.0.0 drew, in which the top seed was the one to stay put."""
    nobody = [-1] if len(field) % 2 else []
    return berger_table([*field[1:], *nobody, field[0]])


def _has_followed(table: list[list[Pair]], ledger: Ledger) -> bool:
    round_of: dict[frozenset[int | None], int] = {
        frozenset(pair): number for number, round in enumerate(table) for pair in round
    }
    return all(len({round_of.get(frozenset(p)) for p in sheet}) == 1 for sheet in ledger.sheets)


def _is_bearable(pair: Pair, wishes: list[Wish]) -> bool:
    """The table's sides are always bearable, unless someone has missed one of its games."""
    given = zip((wishes[each] for each in pair), (True, False), strict=True)
    return all(wish.strength < Strength.ABSOLUTE or wish.south == south for wish, south in given)


def _seated(pair: Pair, wishes: list[Wish]) -> Pair:
    first, second = pair
    return pair if is_first_south(wishes[first], wishes[second]) else (second, first)
