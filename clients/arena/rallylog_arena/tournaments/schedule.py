"""Which games of the rounds that are drawn are still to be started, and who has won a pairing."""

from collections import Counter
from collections.abc import Iterator
from itertools import count

from rallylog_arena.tournaments.ratings import SprtState, sprt
from rallylog_arena.tournaments.record import Pairing, Record, Slot


def wins_in(record: Record, round: int, pairing: int) -> Counter[int]:
    games = record.games_of(round, pairing).values()
    return Counter(winner for game in games if (winner := game.winner) is not None)


def winner_of(record: Record, round: int, number: int, pairing: Pairing) -> int | None:
    """So far. Nobody, if they are level."""
    first, second = pairing
    if first is None or second is None:
        return second if first is None else first
    wins = wins_in(record, round, number)
    return None if wins[first] == wins[second] else max(first, second, key=wins.__getitem__)


def sprt_of(record: Record) -> SprtState | None:
    """Pair by pair in their order, so that it does not matter which games finished first."""
    if not (record.sheets and (test := record.terms.sprt)):
        return None
    games, pair_wins = record.games_of(1, 1), []
    for first in count(1, 2):
        pair = [games[n] for n in (first, first + 1) if n in games and games[n].is_settled]
        if len(pair) < 2:
            break
        if all(game.was_contested for game in pair):
            pair_wins.append(sum(game.winner == 0 for game in pair))
    return sprt(test, pair_wins)


def due(record: Record) -> Iterator[Slot]:
    """In the order in which they should be played."""
    is_decided = bool((test := sprt_of(record)) and test.accepted)
    for round, number, pairing in record.pairings():
        games = record.games_of(round, number)
        for game in games.values():
            if game.is_to_be_played_again:
                yield game.slot._replace(attempt=game.slot.attempt + 1)
        if None in pairing or is_decided:
            continue
        yield from (
            Slot(round, number, n) for n in range(1, record.terms.games + 1) if n not in games
        )
        if _needs_decider(record, round, number, pairing):
            yield Slot(round, number, len(games) + 1)


def _needs_decider(record: Record, round: int, number: int, pairing: Pairing) -> bool:
    """Not once the next round is drawn, and not between two who have stopped coming."""
    games, terms = record.games_of(round, number), record.terms
    return (
        terms.format == "knockout"
        and round == len(record.sheets)
        and len(games) >= terms.games
        and all(game.is_settled for game in games.values())
        and winner_of(record, round, number, pairing) is None
        and bool(wins_in(record, round, number))
        and (len(games) == terms.games or games[max(games)].winner is not None)
    )


def is_between_rounds(record: Record) -> bool:
    return all(game.match.result for game in record.games()) and not any(due(record))
