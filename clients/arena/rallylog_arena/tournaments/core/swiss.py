"""A round of a Swiss, by FIDE's Dutch system (C.04.3, as it stood until January 2026).

How this works. Entrants are ranked by points and then by seed, and are known here by that rank.
Those on the same points are a group. From the top down, each group and the floaters that the groups
above left over are a bracket, which `brackets.py` pairs. If what a bracket leaves could not all be
paired, it is paired again so that they can be, and everyone below it becomes one last group.

FIDE lets leaders have a side a third time in the last round. That is left out here, because a round
can be added, so no round is known to be the last.
"""

from collections.abc import Sequence
from itertools import combinations, groupby

from rallylog_arena.tournaments.core.brackets import Bracket, Contender, Drift
from rallylog_arena.tournaments.core.history import Outing, history_of, points_in
from rallylog_arena.tournaments.core.ledger import Ledger, Pairing
from rallylog_arena.tournaments.core.matching import (
    Pair,
    heaviest_matching,
    quick_matching,
    unpaired,
)
from rallylog_arena.tournaments.core.sides import NO_WISH, Strength, is_first_south, wish_after


def swiss(ledger: Ledger) -> list[Pairing]:
    history = history_of(ledger)
    ranked = sorted(ledger.field, key=lambda each: -points_in(history[each]))
    # With an even number of games, both entrants have each side equally often anyway.
    contenders = [_contender(each, history, ledger.terms.games % 2 == 1) for each in ranked]
    if ledger.sheets:
        pairs = _pair_brackets(contenders, _allowed_pairs(ranked, contenders, history))
    else:
        half = len(ranked) // 2
        pairs = [(rank, rank + half) for rank in range(half)]
    pairs.sort(key=lambda pair: ([-contenders[rank].points for rank in pair], pair))
    sheet: list[Pairing] = []
    for first, second in ((ranked[a], ranked[b]) for a, b in pairs):
        wishes = wish_after(history[first]), wish_after(history[second])
        is_south = is_first_south(*wishes, otherwise=ledger.field.index(first) % 2 == 0)
        sheet.append((first, second) if is_south else (second, first))
    return sheet + [(ranked[rank], None) for rank in unpaired(range(len(ranked)), pairs)]


def _contender(entrant: int, history: list[list[Outing]], sides_matter: bool) -> Contender:
    own = history[entrant]

    def drift(round: int) -> Drift | None:
        if round < 0:
            return None
        if own[round].kind != "played" or (opponent := own[round].opponent) is None:
            return "down"
        lead = points_in(own[:round]) - points_in(history[opponent][:round])
        return None if lead == 0 else "down" if lead > 0 else "up"

    wish = wish_after(own) if sides_matter else NO_WISH
    return Contender(points_in(own), wish, (drift(len(own) - 1), drift(len(own) - 2)))


def _allowed_pairs(
    ranked: list[int], contenders: list[Contender], history: list[list[Outing]]
) -> set[Pair]:
    """Gives the pairs that may meet. In an odd field, the rank after the last stands for the bye.

    If the round cannot be completed from those, as few others as possible are allowed too.
    """
    count = len(ranked)
    bad_side, second_bye, repeat = 1, count, count**3
    faults: dict[Pair, int] = {}
    for a, entrant in enumerate(ranked):
        met = [outing.opponent for outing in history[entrant] if outing.kind == "played"]
        for b in range(a + 1, count):
            clash = contenders[a].wish.clashes_with(contenders[b].wish, Strength.ABSOLUTE)
            faults[a, b] = met.count(ranked[b]) * repeat + clash * bad_side
        if count % 2:
            gifts = sum(each.kind != "played" and each.points > 0 for each in history[entrant])
            faults[a, count] = gifts * second_bye
    allowed = {pair for pair, fault in faults.items() if not fault}
    if _can_all_be_paired(range(count + count % 2), allowed):
        return allowed
    points = [each.points for each in contenders] + [contenders[-1].points]
    gaps = {(a, b): (points[a] - points[b]) ** 2 for a, b in faults}
    scale = count * (max(gaps.values()) + 1)
    # The last term makes one matching the best, so that the audit always finds the same.
    weights = {
        (a, b): -(fault * scale + gaps[a, b]) * (count + 1) ** (count + 1)
        - b * (count + 1) ** (count - a)
        for (a, b), fault in faults.items()
    }
    return allowed.union(heaviest_matching(weights, as_many_as_possible=True))


def _pair_brackets(contenders: list[Contender], allowed: set[Pair]) -> list[Pair]:
    count = len(contenders)
    by_points = groupby(range(count), lambda rank: contenders[rank].points)
    groups, bye = [list(group) for _, group in by_points], [count] if count % 2 else []
    pairs: list[Pair] = []
    floaters: list[int] = []
    while groups:
        group = groups.pop(0)
        bracket = Bracket(contenders, allowed, floaters, group)
        below = [rank for lower in groups for rank in lower]
        made = bracket.pair_before(groups[0]) if groups else bracket.pair_leaving_room(bye)
        if not _can_all_be_paired(unpaired(floaters + group, made) + below + bye, allowed):
            made, groups = bracket.pair_leaving_room(below + bye), [below] if below else []
        pairs += made
        floaters = unpaired(floaters + group, made)
    return pairs


def _can_all_be_paired(ranks: Sequence[int], allowed: set[Pair]) -> bool:
    possible = {pair: 1 for pair in combinations(ranks, 2) if pair in allowed}
    is_easy = 2 * len(quick_matching(possible)) == len(ranks)
    return is_easy or 2 * len(heaviest_matching(possible)) == len(ranks)
