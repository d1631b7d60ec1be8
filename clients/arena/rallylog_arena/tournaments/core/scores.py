"""Points and tie-breaks."""

from collections import Counter, defaultdict

from rallylog_arena.tournaments.core.history import Outing, history_of, points_in
from rallylog_arena.tournaments.core.ledger import Ledger
from rallylog_arena.tournaments.core.schedule import winner_of
from rallylog_arena.tournaments.core.terms import Format

# What decides a place, in order. After these, the seed does.
ORDER: dict[Format, tuple[str, ...]] = {
    "round-robin": ("points", "head_to_head", "sonneborn_berger", "difference"),
    "swiss": ("points", "buchholz", "sonneborn_berger", "difference"),
    "knockout": ("rounds_passed", "points", "difference"),
}
MEANINGS = {
    "rounds_passed": "the last round that they won or had a bye in",
    "points": "1 for each game won",
    "head_to_head": "games won against those on the same points",
    "buchholz": "the sum of their opponents' points",
    "sonneborn_berger": "for each game won, that opponent's points",
    "difference": "their score less their opponents', over all games",
}


def scores_of(ledger: Ledger) -> dict[str, dict[int, float]]:
    """Gives every score that MEANINGS names, for each entrant."""
    scores: dict[str, dict[int, float]] = {name: defaultdict(int) for name in MEANINGS}
    history = history_of(ledger)
    points = [points_in(outings) for outings in history]
    for each, worths in enumerate(_worth_of_opponents(ledger, history)):
        scores["points"][each] = points[each]
        for outing, worth in zip(history[each], worths, strict=True):
            scores["buchholz"][each] += worth
            scores["sonneborn_berger"][each] += outing.points * worth
            if outing.opponent is not None and points[outing.opponent] == points[each]:
                scores["head_to_head"][each] += outing.points
    for game in ledger.games():
        if game.winner is not None:
            lead = game.score.south - game.score.north
            scores["difference"][game.south] += lead
            scores["difference"][game.north] -= lead
    scores["rounds_passed"].update(_rounds_passed(ledger))
    return scores


def _worth_of_opponents(ledger: Ledger, history: list[list[Outing]]) -> list[list[float]]:
    """Gives the points of each entrant's opponent in each round, as tie-breaks count them.

    In a Swiss, rounds that were not played count as in article 16 of FIDE's tie-break regulations
    of March 2026: as if against a stand-in who has the entrant's own points, up to a limit.
    """
    points = [points_in(outings) for outings in history]
    if ledger.terms.format != "swiss" or not ledger.has_fide_tiebreaks:
        return [[0 if o.opponent is None else points[o.opponent] for o in own] for own in history]
    draw = ledger.terms.games / 2
    adjusted = [points_in(own) + draw * _rounds_after_leaving(own) for own in history]

    def worth(each: int, outing: Outing) -> float:
        if outing.opponent is None:
            return min(points[each], draw * len(ledger.sheets))
        if outing.kind == "walkover":
            return min(points[each], adjusted[outing.opponent])
        return adjusted[outing.opponent]

    return [[worth(each, outing) for outing in own] for each, own in enumerate(history)]


def _rounds_after_leaving(outings: list[Outing]) -> int:
    """Counts the rounds that an entrant was left out of, since they last came to one."""
    count = 0
    for outing in reversed(outings):
        if outing.kind == "absent":
            count += 1
        elif outing.kind != "walkover" or outing.points:
            break
    return count


def _rounds_passed(ledger: Ledger) -> Counter[int]:
    rounds: Counter[int] = Counter()
    for round, number, pairing in ledger.pairings():
        for each in pairing:
            if each is not None:
                rounds[each] = round - 1
        games = ledger.games_of(round, number).values()
        is_over = len(games) >= ledger.terms.games and all(game.is_settled for game in games)
        passed = winner_of(ledger, round, number, pairing) if is_over or None in pairing else None
        if passed is not None:
            rounds[passed] = round
    return rounds
