"""Where to stand before a serve. Values are the serving side's chance to win the rally.

A hundred squares for each of three players are too many to search, so those yet to stand are
taken to choose the usual squares, and the server to serve by the plain plan.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from msgspec.structs import replace

from rallylog_bots.pickleball.hands import hand_of, spent
from rallylog_bots.pickleball.strong.evaluator import Evaluator, Receivers
from rallylog_bots.pickleball.strong.features import cards_of
from rallylog_bots.pickleball.strong.serve_plan import plan_serve
from rallylog_bots.pickleball.strong.serving import odds_by_length
from rallylog_engine.pickleball.toolkit import (
    RANKS,
    SQUARES,
    Phase,
    Pickleball,
    Settings,
    Square,
    half,
    is_east,
    legal_taps,
    new_game,
    other_side,
    partner,
    rank_at,
    serving_side,
    side_of,
    to_tap,
    with_player,
)

Lineup = Mapping[str, Square]


class Stands:
    """Judges lineups for the cards of one state."""

    def __init__(self, evaluator: Evaluator, state: Pickleball) -> None:
        server, rules = state.server, state.rules
        self._evaluator, self._state = evaluator, state
        hand, deck = hand_of(state, server), state.players[server].deck
        winds = state.wind_deck if rules.advanced else (0,)
        plans = [plan_serve(hand, deck, wind) for wind in winds]
        self._ace = sum(plan.ace for plan in plans) / len(plans)
        self._lengths: dict[int, float] = defaultdict(float)
        for plan in plans:
            for ranks, chance in plan.lengths.items():
                self._lengths[ranks] += chance / len(plans)
        _, left = spent(hand, plans[len(plans) // 2].tap)
        after = replace(state, players=with_player(state, server, hand=left.cards, aces=left.aces))
        self._stock = evaluator.stock(cards_of(after, state.starters[serving_side(state)]))
        starter = state.starters[other_side(server)]
        self._inputs = evaluator.shot_inputs(state)
        self._cards = cards_of(state, starter)
        self._receivers = tuple(dict.fromkeys((starter, partner(starter))))
        self._servers = tuple(dict.fromkeys((server, partner(server))))

    def worth(self, lineup: Lineup) -> float:
        pawns = tuple([lineup[seat] for seat in self._receivers])
        receivers = Receivers(self._evaluator.shot, self._state.rules, 1, self._cards, pawns)
        odds = odds_by_length(
            receivers, tuple([lineup[seat] for seat in self._servers]), self._inputs
        )
        return self._ace + sum(
            [self._lengths[ranks] / (1 + each * self._stock) for ranks, each in odds.items()]
        )


def stand_worths(evaluator: Evaluator, state: Pickleball) -> dict[str, float]:
    stands, seat, rules = Stands(evaluator, state), to_tap(state), state.rules
    squares = {tap: SQUARES[tap.partition(" ")[2]] for tap in legal_taps(state)}
    if state.phase is Phase.SERVER_STAND:
        return {
            tap: stands.worth(_usual_lineup(evaluator, rules, seat, spot))
            for tap, spot in squares.items()
        }
    placed = {each: player.pawn for each, player in state.players.items() if player.pawn}
    usual = _usual_lineup(evaluator, rules, state.server, placed[state.server])
    lineup, mate = {**usual, **placed}, partner(seat)
    if mate == seat or mate in placed:
        return {tap: stands.worth({**lineup, seat: square}) for tap, square in squares.items()}
    # The second receiver will take whichever of the two usual squares suits the first one's.
    return {
        tap: min(
            stands.worth({**lineup, seat: square, mate: other})
            for other in (usual[seat], usual[mate])
            if other != square
        )
        for tap, square in squares.items()
    }


def _usual_lineup(evaluator: Evaluator, rules: Settings, server: str, spot: Square) -> Lineup:
    """Gives everyone's usual square. One lineup is mirrored to suit both sides and both wings."""

    def turned(square: Square) -> Square:
        file = square.file if is_east(spot, rules.width) else rules.width + 1 - square.file
        return Square(file, square.rank if side_of(server) == "S" else RANKS + 1 - square.rank)

    squares = _southeast_lineup(evaluator, rules, turned(spot)).values()
    seats = dict.fromkeys((server, partner(server), *rules.seats_of(other_side(server))))
    return dict(zip(seats, map(turned, squares), strict=True))


@lru_cache(maxsize=128)
def _southeast_lineup(evaluator: Evaluator, rules: Settings, spot: Square) -> Lineup:
    """Finds a lineup for full hands and decks. Each player in turn takes the best square."""
    server = rules.seats[0]
    stands = Stands(evaluator, replace(new_game(rules), server=server))
    others = [seat for seat in rules.seats if seat != server]
    middle = rules.width // 2
    lineup = {server: spot} | {
        seat: Square(middle + 1 if seat.endswith("2") else middle, rank_at(side_of(seat), 3))
        for seat in others
    }
    turns = others * 2 if rules.doubles else others  # Partners adjust to each other once more.
    for seat in turns:
        taken = {square for each, square in lineup.items() if each != seat}
        free = [square for square in half(side_of(seat), rules.width) if square not in taken]
        worths = {square: stands.worth({**lineup, seat: square}) for square in free}
        choose = max if side_of(seat) == side_of(server) else min
        lineup[seat] = choose(worths, key=worths.__getitem__)
    return lineup
