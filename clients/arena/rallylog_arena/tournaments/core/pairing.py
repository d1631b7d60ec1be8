"""Drawing the next round."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, groupby, zip_longest

from rallylog_arena.tournaments.core.ledger import Ledger, Pairing, Sheet
from rallylog_arena.tournaments.core.schedule import is_between_rounds, winner_of
from rallylog_arena.tournaments.core.scores import points_of

_BYE = -1
_REPEAT, _POINT = 10**14, 10**6  # what a Swiss pairing costs, against one place out of order


def next_sheet(ledger: Ledger) -> Sheet | None:
    """Draws the next round, once every game so far is settled. Gives None if the event is over."""
    if len(field := ledger.field) < 2:
        return None
    match ledger.terms.format:
        case "round-robin":
            pairings = _round_robin(ledger, field)
        case "knockout":
            pairings = _knockout(ledger, field)
        case "swiss":
            pairings = _swiss(ledger, field) if len(ledger.sheets) < ledger.swiss_rounds else []
    return None if all(None in pairing for pairing in pairings) else tuple(pairings)


def is_finished(ledger: Ledger) -> bool:
    return is_between_rounds(ledger) and next_sheet(ledger) is None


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


def _met(ledger: Ledger) -> Counter[frozenset[int]]:
    """Counts how often each two entrants have met. A bye counts as a meeting with _BYE."""
    pairings = (pairing for _, _, pairing in ledger.pairings())
    return Counter(frozenset(_BYE if each is None else each for each in pair) for pair in pairings)


def _with_fair_sides(ledger: Ledger, pairs: Sequence[tuple[int, int]]) -> list[Pairing]:
    """Seats at South, which serves first, the entrant who has sat there less often."""
    souths: Counter[int | None] = Counter()
    for _, _, (first, second) in ledger.pairings():
        if second is not None:
            souths.update({first: 1, second: -1})
    return [(a, b) if souths[a] <= souths[b] else (b, a) for a, b in pairs]


def _round_robin(ledger: Ledger, field: list[int]) -> list[Pairing]:
    """Takes the circle method's fullest round, and pairs whoever a changed field leaves out."""
    met = _met(ledger)
    ring = [*field, _BYE] if len(field) % 2 else list(field)
    rounds = []
    for _ in ring[1:]:
        facing = zip(ring[: len(ring) // 2], reversed(ring), strict=False)
        rounds.append([pair for pair in facing if _BYE not in pair and not met[frozenset(pair)]])
        ring.insert(1, ring.pop())
    pairs = max(rounds, key=len)
    playing = {each for pair in pairs for each in pair}
    for pair in combinations(field, 2):
        if playing.isdisjoint(pair) and not met[frozenset(pair)]:
            pairs.append(pair)
            playing.update(pair)
    return _with_fair_sides(ledger, pairs)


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


def _swiss(ledger: Ledger, field: list[int]) -> list[Pairing]:
    """Pairs by cost: first no repeats, then equal points, then top half against bottom half."""
    from networkx import Graph, min_weight_matching

    met, points = _met(ledger), points_of(ledger)
    order = sorted(field, key=lambda each: -points[each])
    place = {each: number for number, each in enumerate(order)}
    half = {score: len(list(group)) // 2 for score, group in groupby(order, points.__getitem__)}
    graph = Graph()
    for a, b in combinations(order, 2):
        gap, apart = points[a] - points[b], place[b] - place[a]
        disorder = apart if gap else (apart - half[points[a]]) ** 2
        graph.add_edge(a, b, weight=met[frozenset((a, b))] * _REPEAT + gap**2 * _POINT + disorder)
    if len(order) % 2:
        for each in order:
            above = points[each] - points[order[-1]]
            cost = met[frozenset((each, _BYE))] * _REPEAT + 2 * above**2 * _POINT
            graph.add_edge(each, _BYE, weight=cost + len(order) * (len(order) - place[each]))
    place[_BYE] = len(order)
    pairs = [sorted(pair, key=place.__getitem__) for pair in min_weight_matching(graph)]
    pairs.sort(key=lambda pair: place[pair[0]])
    byes: list[Pairing] = [(a, None) for a, b in pairs if b == _BYE]
    return _with_fair_sides(ledger, [(a, b) for a, b in pairs if b != _BYE]) + byes
