"""Points and tie-breaks."""

from collections import Counter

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


def points_of(ledger: Ledger) -> Counter[int]:
    """Counts each entrant's wins. In a Swiss, a bye is worth all the games of a pairing."""
    points = Counter(winner for game in ledger.games() if (winner := game.winner) is not None)
    for _, _, (first, second) in ledger.pairings():
        if first is not None and second is None and ledger.terms.format == "swiss":
            points[first] += ledger.terms.games
    return points


def scores_of(ledger: Ledger) -> dict[str, Counter[int]]:
    """Gives every score that MEANINGS names, for each entrant."""
    scores: dict[str, Counter[int]] = {name: Counter() for name in MEANINGS}
    points = scores["points"] = points_of(ledger)
    for game in ledger.games():
        if (winner := game.winner) is not None:
            loser = game.opponent_of(winner)
            if points[winner] == points[loser]:
                scores["head_to_head"][winner] += 1
            scores["sonneborn_berger"][winner] += points[loser]
            lead = game.score.south - game.score.north
            scores["difference"].update({game.south: lead, game.north: -lead})
    for round, number, pairing in ledger.pairings():
        first, second = pairing
        if first is not None and second is not None:
            scores["buchholz"].update({first: points[second], second: points[first]})
        for each in pairing:
            if each is not None:
                scores["rounds_passed"][each] = round - 1
        games = ledger.games_of(round, number).values()
        is_over = len(games) >= ledger.terms.games and all(game.is_settled for game in games)
        passed = winner_of(ledger, round, number, pairing) if is_over or None in pairing else None
        if passed is not None:
            scores["rounds_passed"][passed] = round
    return scores
