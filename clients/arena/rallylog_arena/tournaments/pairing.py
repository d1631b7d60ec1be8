"""Drawing the next round."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, groupby, zip_longest
from math import ceil, log2

from rallylog_arena.tournaments.plan import Plan
from rallylog_arena.tournaments.record import Pairing, Record, Sheet, new_sheet
from rallylog_arena.tournaments.schedule import is_between_rounds, winner_of
from rallylog_arena.tournaments.scores import points_of

_BYE = -1
_REPEAT, _POINT = 10**14, 10**6  # what a Swiss pairing costs, against one place out of order


def next_sheet(record: Record, plan: Plan) -> Sheet | None:
    """Given that every game so far is settled. None if the event is over."""
    entered = [entrant for entrant in plan.entrants if entrant not in record.entrants]
    entrants = [*record.entrants, *entered]
    left = {number for number, entrant in enumerate(entrants) if entrant.name in plan.withdrawn}
    field = [number for number in range(len(entrants)) if number not in left]
    if len(field) < 2:
        return None
    match plan.terms.format:
        case "round-robin":
            pairings = _round_robin(record, field)
        case "knockout":
            pairings = _knockout(record, field)
        case "swiss":
            starters = len(record.sheets[0].entered if record.sheets else entered)
            rounds = plan.terms.rounds or ceil(log2(starters))
            pairings = _swiss(record, field) if len(record.sheets) < rounds else []
    if all(None in pairing for pairing in pairings):
        return None
    terms = None if record.sheets else plan.terms
    return new_sheet(pairings, terms, entered, left - record.withdrawn)


def is_finished(record: Record, plan: Plan) -> bool:
    return is_between_rounds(record) and next_sheet(record, plan) is None


def _met(record: Record) -> Counter[frozenset[int]]:
    """A bye is a meeting with _BYE."""
    pairings = (pairing for _, _, pairing in record.pairings())
    return Counter(frozenset(_BYE if each is None else each for each in pair) for pair in pairings)


def _with_fair_sides(record: Record, pairs: Sequence[tuple[int, int]]) -> list[Pairing]:
    """South serves first, so it goes to whoever has had it less often."""
    souths: Counter[int | None] = Counter()
    for _, _, (first, second) in record.pairings():
        if second is not None:
            souths.update({first: 1, second: -1})
    return [(a, b) if souths[a] <= souths[b] else (b, a) for a, b in pairs]


def _round_robin(record: Record, field: list[int]) -> list[Pairing]:
    """The circle method. Once the field has changed, its best round is filled up with others."""
    met = _met(record)
    ring = field + [_BYE] * (len(field) % 2)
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
    return _with_fair_sides(record, pairs)


def _knockout(record: Record, field: list[int]) -> list[Pairing]:
    places: list[int | None]
    if not record.sheets:
        seeds = [0]
        while len(seeds) < len(field):
            seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) - 1 - seed)]
        places = [field[seed] if seed < len(field) else None for seed in seeds]
    else:
        last, pairings = len(record.sheets), enumerate(record.sheets[-1].pairings, 1)
        winners = (winner_of(record, last, number, pairing) for number, pairing in pairings)
        places = [winner if winner in field else None for winner in winners]
        for newcomer in (each for each in field if each >= len(record.entrants)):
            places += [None] * (None not in places)
            places[places.index(None)] = newcomer
    while True:
        pairs: list[Pairing] = list(zip_longest(places[::2], places[1::2]))
        if len(pairs) == 1 or any(None not in pair for pair in pairs):
            return pairs
        # A round of nothing but byes has no match to be recorded in.
        places = [second if first is None else first for first, second in pairs]


def _swiss(record: Record, field: list[int]) -> list[Pairing]:
    """The cheapest matching: no repeats, then equal points, then top half against bottom half."""
    from networkx import Graph, min_weight_matching

    met, points = _met(record), points_of(record)
    order = sorted(field, key=lambda each: -points[each])
    place = {each: number for number, each in enumerate(order)}
    half = {score: len(list(group)) // 2 for score, group in groupby(order, points.__getitem__)}
    graph = Graph()
    for a, b in combinations(order, 2):
        gap, apart = points[a] - points[b], place[b] - place[a]
        disorder = apart if gap else (apart - half[points[a]]) ** 2
        graph.add_edge(a, b, weight=met[frozenset((a, b))] * _REPEAT + gap**2 * _POINT + disorder)
    for each in order if len(order) % 2 else ():
        above = points[each] - points[order[-1]]
        cost = met[frozenset((each, _BYE))] * _REPEAT + 2 * above**2 * _POINT
        graph.add_edge(each, _BYE, weight=cost + len(order) * (len(order) - place[each]))
    place[_BYE] = len(order)
    pairs = [sorted(pair, key=place.__getitem__) for pair in min_weight_matching(graph)]
    pairs.sort(key=lambda pair: place[pair[0]])
    byes: list[Pairing] = [(a, None) for a, b in pairs if b == _BYE]
    return _with_fair_sides(record, [(a, b) for a, b in pairs if b != _BYE]) + byes
