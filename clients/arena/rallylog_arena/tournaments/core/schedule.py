"""Which games of the rounds that are drawn are still to be started, and who has won a pairing."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, count, islice

from rallylog_arena.tournaments.core.ledger import Ledger, Pairing, Slot
from rallylog_arena.tournaments.core.ratings import SprtState, sprt


def wins_in(ledger: Ledger, round: int, pairing: int) -> Counter[int]:
    games = ledger.games_of(round, pairing).values()
    return Counter(winner for game in games if (winner := game.winner) is not None)


def winner_of(ledger: Ledger, round: int, number: int, pairing: Pairing) -> int | None:
    """Gives the entrant who leads the pairing so far, or None if the two are level."""
    first, second = pairing
    if first is None or second is None:
        return second if first is None else first
    wins = wins_in(ledger, round, number)
    return None if wins[first] == wins[second] else max(first, second, key=wins.__getitem__)


def sprt_of(ledger: Ledger) -> SprtState | None:
    """Runs the test on the pairs in their order, whichever games finished first."""
    if not (ledger.sheets and (test := ledger.terms.sprt)):
        return None
    games, pair_wins = ledger.games_of(1, 1), []
    for first in count(1, 2):
        pair = [games[n] for n in (first, first + 1) if n in games and games[n].is_settled]
        if len(pair) < 2:
            break
        if all(game.was_contested for game in pair):
            pair_wins.append(sum(game.winner == 0 for game in pair))
    return sprt(test, pair_wins)


def due(ledger: Ledger, each_at_most: int | None = None) -> Iterator[Slot]:
    """Yields the games that are still to be created, in the order in which to play them.

    An SPRT has a great many, so a caller can ask for only the first few of each pairing.
    """
    is_decided = bool((test := sprt_of(ledger)) and test.accepted)
    for round, number, pairing in ledger.pairings():
        for game in islice(_games_due(ledger, round, number, pairing, is_decided), each_at_most):
            yield ledger.unused_slot(round, number, game)


def _games_due(
    ledger: Ledger, round: int, number: int, pairing: Pairing, is_decided: bool
) -> Iterator[int]:
    games = ledger.games_of(round, number)
    yield from [n for n, game in games.items() if game.is_to_be_played_again]
    if None in pairing or is_decided:
        return
    yield from (n for n in range(1, ledger.terms.games + 1) if n not in games)
    if _needs_decider(ledger, round, number, pairing):
        yield len(games) + 1


def _needs_decider(ledger: Ledger, round: int, number: int, pairing: Pairing) -> bool:
    """A knockout tie needs a decider, unless the next round is drawn or both stopped coming."""
    games, terms = ledger.games_of(round, number), ledger.terms
    return (
        terms.format == "knockout"
        and round == len(ledger.sheets)
        and len(games) >= terms.games
        and all(game.is_settled for game in games.values())
        and winner_of(ledger, round, number, pairing) is None
        and bool(wins_in(ledger, round, number))
        and (len(games) == terms.games or games[max(games)].winner is not None)
    )


def pairings_in_play(ledger: Ledger) -> set[tuple[int, int]]:
    """Gives the round and number of each pairing with a game that is due or under way."""
    under_way = (game.slot for game in ledger.games() if not game.result)
    return {(slot.round, slot.pairing) for slot in chain(due(ledger, each_at_most=1), under_way)}


def is_between_rounds(ledger: Ledger) -> bool:
    return all(game.result for game in ledger.games()) and not any(due(ledger))
