"""The look-ahead over one hit: every BOUNCE, shot card, Finesse card, draw, pawn and aim.

Values are the hitting side's chance to win the rally. Inside, shots are compared by the rivals'
odds: 0 for a winner, and infinite where there is no good shot.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

from rallylog_bots.pickleball.hands import Hand, hand_of, spent
from rallylog_bots.pickleball.strokes import LONGEST, Stroke, aims_and_dinks, court_of, strokes
from rallylog_bots.pickleball.strong.evaluator import (
    Evaluator,
    Pawns,
    deck_stock,
    hand_stock,
    landed,
    odds_of,
    pawns_from,
    receivers_of,
)
from rallylog_bots.pickleball.strong.memo import Memo
from rallylog_bots.pickleball.strong.returns import Ball
from rallylog_engine.pickleball.toolkit import (
    FATIGUE_TOTAL,
    FIRST_OPEN_SHOT,
    LOB_COST,
    SQUARES,
    Phase,
    Pickleball,
    Pile,
    Square,
    ball_of,
    can_bounce,
    distance,
    finesse_taps,
    hit_total,
    is_lob,
    legal_taps,
    other_side,
    partner,
    receiving_side,
    to_tap,
    within,
    without,
)

STALEMATE = 0.5


class Start(NamedTuple):
    """Holds what the Starter's step leaves for the Controller."""

    card: int
    fatigued: bool
    stock: float


@lru_cache(maxsize=4096)
def _draws(evaluator: Evaluator, turn: int, deck: Pile) -> list[tuple[int, int, float]]:
    """Gives each card of the deck, its number of copies, and the stock of the deck without it."""
    return [
        (card, deck.count(card), deck_stock(evaluator, turn, without(deck, card)))
        for card in dict.fromkeys(deck)
    ]


class Hit:
    """Searches one hit, from any state between the Starter's step and the aim."""

    def __init__(self, evaluator: Evaluator, state: Pickleball) -> None:
        side, rules = receiving_side(state), state.rules
        starter = state.starters[side]
        self._evaluator, self._state, self._court = evaluator, state, court_of(rules)
        self._starter, self._pawns = starter, pawns_from(state, starter)
        self._hand, self._deck = hand_of(state, starter), state.players[partner(starter)].deck
        self._number = state.shots + 1
        self._rivals = receivers_of(evaluator.shot, state, other_side(side), self._number)
        self._inputs = evaluator.shot_inputs(state)
        self._landed = landed(self._number, state.tokens)
        # Partners swap roles after the hit, so the cards used now come second next time.
        self._turn, self._idle_stock = int(rules.doubles), 1.0
        if rules.doubles:
            self._idle_stock = hand_stock(evaluator, 0, hand_of(state, partner(starter)))
            self._idle_stock *= deck_stock(evaluator, 0, state.players[starter].deck)
        self._deck_stock = deck_stock(evaluator, self._turn, self._deck)
        self._stalls = state.fatigued_shots + 1 >= rules.stall
        self._best: dict[tuple[Square, bool], Memo[int, float]] = {}
        self._dinks: dict[tuple[Pawns, int], float] = {}

    def worths(self, squares: Sequence[Square] | None = None) -> dict[str, float]:
        """Gives each legal tap's worth. With `squares`, the ball is played from one of those."""
        state = self._state
        if squares is None:
            squares = within(int(can_bounce(state)), ball_of(state), state.rules.width)
        match state.phase:
            case Phase.STARTER:
                return self._starter_worths(squares)
            case Phase.CONTROLLER:
                return self._controller_worths(squares)
            case Phase.PAWN:
                return {
                    tap: max(self._aim_worths(tap.partition(" ")[2]).values(), default=0.0)
                    for tap in legal_taps(state)
                }
            case _:
                good = self._aim_worths(to_tap(state))
                return {tap: good.get(tap, 0.0) for tap in legal_taps(state)}

    def by_square(self, squares: Iterable[Square]) -> dict[Square, float]:
        """Gives the worth of playing the ball from each square, before the Starter's step."""
        faces, starts = self._faces(), self._starts().values()
        return {
            square: max([self._control(square, lob, start) for lob in faces for start in starts])
            for square in squares
        }

    def _faces(self) -> tuple[bool, ...]:
        """Tells whether the shot card shows a lob now, and after a turn if one may still come."""
        state = self._state
        lob = state.players[self._starter].shows_lob
        return (lob, not lob) if state.rules.advanced and not state.swing.turned else (lob,)

    def _starts(self) -> dict[str, Start]:
        starts = {}
        for tap in finesse_taps(self._hand.cards, self._hand.aces > 0):
            card, hand = spent(self._hand, tap)
            starts[tap] = Start(card, tap == "fatigue", self._stock(hand))
        return starts

    def _stock(self, hand: Hand) -> float:
        return self._idle_stock * hand_stock(self._evaluator, self._turn, hand)

    def _starter_worths(self, squares: Sequence[Square]) -> dict[str, float]:
        state, (face, *turned), starts = self._state, self._faces(), self._starts()
        # In doubles the Controller can still BOUNCE after the card is played.
        later = squares if state.rules.doubles else [s for s in squares if s == state.ball]
        worths = {}
        for tap in legal_taps(state):
            verb, _, target = tap.partition(" ")
            if verb == "shot":
                ends = [self._control(s, turned[0], st) for s in squares for st in starts.values()]
            elif verb == "bounce":
                ends = [*self.by_square(s for s in squares if s == SQUARES[target]).values()]
            else:
                ends = [self._control(square, face, starts[tap]) for square in later]
            if ends:
                worths[tap] = max(ends)
        return worths

    def _controller_worths(self, squares: Sequence[Square]) -> dict[str, float]:
        state, lob = self._state, is_lob(self._state)
        start = Start(state.swing.finesse or 0, state.swing.fatigued, self._stock(self._hand))
        worths = {}
        for tap in legal_taps(state):
            verb, _, target = tap.partition(" ")
            if verb == "bounce":
                if SQUARES[target] in squares:
                    worths[tap] = self._control(SQUARES[target], lob, start)
            elif verb == "fatigue" or start.fatigued:
                worths[tap] = self._fatigue(ball_of(state), start)
            else:
                end = self._hold if verb == "hold" else self._draw
                worths[tap] = end(self._odds_by_sum(ball_of(state), lob), start)
        return worths

    def _control(self, ball: Square, lob: bool, start: Start) -> float:
        """Gives the worth of the Controller's best way to end the step."""
        if start.fatigued:
            return self._fatigue(ball, start)
        odds = self._odds_by_sum(ball, lob)
        drawn = self._draw(odds, start) if self._deck else self._fatigue(ball, start)
        return max(drawn, self._hold(odds, start)) if start.card else drawn

    def _hold(self, odds: Memo[int, float], start: Start) -> float:
        return 1 / (1 + odds[start.card] * start.stock * self._deck_stock)

    def _draw(self, odds: Memo[int, float], start: Start) -> float:
        played, _, stock = start
        total = 0.0
        for card, copies, left in _draws(self._evaluator, self._turn, self._deck):
            total += copies / (1 + odds[played + card] * stock * left)
        return total / len(self._deck)

    def _fatigue(self, ball: Square, start: Start) -> float:
        if self._stalls:
            if not self._hitters(ball, FATIGUE_TOTAL):
                return 0.0
            every = strokes(self._court, ball, FATIGUE_TOTAL, False)
            return max(map(self._last_stroke, every), default=0.0)
        odds = self._odds_by_sum(ball, False)[FATIGUE_TOTAL]
        return 1 / (1 + odds * start.stock * self._deck_stock)

    def _last_stroke(self, stroke: Stroke) -> float:
        """Gives the worth of a stroke that ends the rally in a stalemate unless it is a HIT."""
        return STALEMATE if self._choices(stroke) else 1.0

    def _aim_worths(self, hitter: str) -> dict[str, float]:
        state = self._state
        every = strokes(self._court, ball_of(state), hit_total(state), is_lob(state))
        if self._stalls and state.swing.fatigued:
            return {stroke.tap: self._last_stroke(stroke) for stroke in every}
        pawns = (ball_of(state), *pawns_from(state, hitter)[1:])
        stock = self._stock(self._hand) * self._deck_stock
        return {stroke.tap: 1 / (1 + self._odds(pawns, (stroke,)) * stock) for stroke in every}

    def _odds_by_sum(self, ball: Square, lob: bool) -> Memo[int, float]:
        if (odds := self._best.get((ball, lob))) is None:
            cost = LOB_COST if lob else 0
            odds = Memo(lambda cards: self._best_odds(ball, cards - cost, lob))
            self._best[ball, lob] = odds
        return odds

    def _hitters(self, ball: Square, total: int) -> list[Pawns]:
        """Gives where the side's pawns would stand, for each pawn that can hit."""
        pawns = self._pawns
        lineups = [pawns, pawns[::-1]] if len(pawns) > 1 else [pawns]
        return [
            (ball, *lineup[1:])
            for lineup in lineups
            if distance(lineup[0], ball) <= total and ball not in lineup[1:]
        ]

    def _best_odds(self, ball: Square, total: int, lob: bool) -> float:
        best = inf
        if 0 < total <= LONGEST:
            aims, dinks = aims_and_dinks(self._court, ball, total, lob)
            for pawns in self._hitters(ball, total) if aims or dinks else ():
                # Most short totals offer the same placed dinks.
                if (dinked := self._dinks.get((pawns, len(dinks)))) is None:
                    dinked = self._dinks[pawns, len(dinks)] = self._odds(pawns, dinks)
                best = min(best, dinked, self._odds(pawns, aims))
        return best

    def _choices(self, stroke: Stroke) -> list[Ball]:
        """Gives the balls that the rivals may play after this stroke. A HIT leaves them none."""
        rivals, volleys = self._rivals, stroke.volleys if self._number >= FIRST_OPEN_SHOT else {}
        chances = [(pawn, volleys[pawn]) for pawn in rivals.pawns if pawn in volleys]
        return rivals.choices(self._landed[stroke.end], chances)

    def _odds(self, pawns: Pawns, among: Sequence[Stroke]) -> float:
        """Gives the rivals' odds after the best of these strokes. Most of the time goes here."""
        if not among:
            return inf
        rivals, inputs, best, plain = self._rivals, self._inputs, 1.0, []
        first, last = rivals.pawns[0], rivals.pawns[-1]
        for stroke in among:
            _, end, volleys = stroke
            if first in volleys or last in volleys or end in rivals.pawns:
                best = min(
                    best, max(rivals.chances(self._choices(stroke), pawns, inputs), default=0.0)
                )
            else:
                plain.append(self._landed[end])
        return odds_of(min(best, *rivals.chances(plain, pawns, inputs)) if plain else best)
