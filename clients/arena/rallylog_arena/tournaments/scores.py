"""Points and tie-breaks."""

from collections import Counter

from rallylog_arena.tournaments.plan import Format
from rallylog_arena.tournaments.record import Record
from rallylog_arena.tournaments.schedule import winner_of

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


def points_of(record: Record) -> Counter[int]:
    """In a Swiss, a bye is worth all the games of a pairing."""
    points = Counter(winner for game in record.games() if (winner := game.winner) is not None)
    for _, _, (first, second) in record.pairings():
        if first is not None and second is None and record.terms.format == "swiss":
            points[first] += record.terms.games
    return points


def scores_of(record: Record) -> dict[str, Counter[int]]:
    """Each of MEANINGS, by entrant."""
    scores: dict[str, Counter[int]] = {name: Counter() for name in MEANINGS}
    points = scores["points"] = points_of(record)
    for game in record.games():
        if (winner := game.winner) is not None:
            loser = game.south + game.north - winner
            scores["head_to_head"][winner] += points[winner] == points[loser]
            scores["sonneborn_berger"][winner] += points[loser]
            lead = game.match.score.south - game.match.score.north
            scores["difference"].update({game.south: lead, game.north: -lead})
    for round, number, pairing in record.pairings():
        first, second = pairing
        if first is not None and second is not None:
            scores["buchholz"].update({first: points[second], second: points[first]})
        for each in pairing:
            if each is not None:
                scores["rounds_passed"][each] = round - 1
        games = record.games_of(round, number).values()
        is_over = len(games) >= record.terms.games and all(game.is_settled for game in games)
        passed = winner_of(record, round, number, pairing) if is_over or None in pairing else None
        if passed is not None:
            scores["rounds_passed"][passed] = round
    return scores
