"""The receivers' chance to win the rally, from a ball in play and with no look-ahead.

It is their exact chance to get the ball back, times a network's estimate of the rest. One network
judges a shot just struck, and the other the wait for the reply, once the hitters have moved.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from math import exp
from typing import NamedTuple

from rallylog_engine.pickleball.board import Square, distance
from rallylog_engine.pickleball.bots import features
from rallylog_engine.pickleball.bots.features import Cards, Features
from rallylog_engine.pickleball.bots.memo import Memo
from rallylog_engine.pickleball.bots.network import SCALE, Network, output
from rallylog_engine.pickleball.bots.returns import (
    Ball,
    Hand,
    Lie,
    returns_of,
    survives_duel,
    ways_back,
)
from rallylog_engine.pickleball.bots.strokes import Court, court_of
from rallylog_engine.pickleball.cards import Pile
from rallylog_engine.pickleball.settings import Settings
from rallylog_engine.pickleball.shots import FIRST_OPEN_SHOT
from rallylog_engine.pickleball.state import Pickleball, Volley, partner, pawn_of

Pawns = tuple[Square, ...]


class Weights(NamedTuple):
    """For singles or for doubles."""

    shot: Mapping[str, str]
    wait: Mapping[str, str]
    stock: Mapping[str, int]


class Judge:
    """A network on one court, with the inputs that only squares decide kept at hand."""

    def __init__(self, network: Network, court: Court) -> None:
        inputs, width = network.inputs, court.width
        self.network, self.court = network, court
        self.ball: Memo[tuple[Ball, Square], int] = Memo(
            lambda key: inputs(features.ball_features(width, *key))
        )
        self.partner: Memo[tuple[Square, Square], int] = Memo(
            lambda key: inputs(features.partner_features(width, *key))
        )
        self.hitter: Memo[Square, Memo[Square, int]] = Memo(
            lambda pawn: Memo(lambda ball: inputs(features.hitter_features(width, ball, pawn)))
        )
        self.cover: Memo[Pawns, int] = Memo(
            lambda pawns: inputs(features.cover_features(width, pawns))
        )


class Evaluator:
    def __init__(self, weights: Weights) -> None:
        self.shot, self.wait = Network(weights.shot), Network(weights.wait)
        self._stock = weights.stock

    def stock(self, cards: Cards) -> float:
        """The factor by which the cards that the hitters have left change the receivers' odds.

        The shot network does not see those cards, so that one look at a shot serves for every
        pair of cards that can make it.
        """
        factor = 1.0
        for turn, (hand, deck) in enumerate(zip(cards.hands, cards.decks, strict=True)):
            factor *= hand_stock(self, turn, hand) * deck_stock(self, turn, deck)
        return factor

    def factor(self, of: Features) -> float:
        return exp(sum([self._stock.get(feature, 0) for feature in of]) / SCALE)


@lru_cache(maxsize=8192)
def hand_stock(evaluator: Evaluator, turn: int, hand: Hand) -> float:
    return evaluator.factor(features.hand_features("hitters", turn, hand))


@lru_cache(maxsize=16384)
def deck_stock(evaluator: Evaluator, turn: int, deck: Pile) -> float:
    return evaluator.factor(features.deck_features("hitters", turn, deck))


@lru_cache(maxsize=8)
def judge_of(network: Network, court: Court) -> Judge:
    return Judge(network, court)


@lru_cache(maxsize=1024)
def card_inputs(network: Network, side: str, cards: Cards) -> int:
    return network.inputs(features.card_features(side, cards))


@lru_cache(maxsize=32768)
def _reach_inputs(network: Network, hand: Hand, lie: Lie, steps: int, tenths: int) -> int:
    return network.inputs(features.reach_features(hand, lie, steps, tenths))


class Receivers(dict[Ball, tuple[float, int]]):
    """The side that gets shot number `shots`.

    For each ball it holds the most that their chance can be, and their inputs to the network.
    """

    def __init__(
        self, network: Network, rules: Settings, shots: int, cards: Cards, pawns: Pawns
    ) -> None:
        self.judge = judge_of(network, court_of(rules))
        self.rules, self.shots, self.cards, self.pawns = rules, shots, cards, pawns
        self._returns = returns_of(cards.hands[0], cards.decks[0])
        self._inputs = card_inputs(network, "receivers", cards) + network.inputs(
            features.rally_features(self.judge.court, shots)
        )

    def __missing__(self, ball: Ball) -> tuple[float, int]:
        judge, (square, lie) = self.judge, ball
        if lie is Lie.DUEL:
            # Against a full deck, since the shot network must not see the hitters' cards.
            chance, inputs = self[Ball(square, Lie.FIXED)]
            return chance * survives_duel(self._own_deck(square), self.rules.power), inputs
        near, far, steps = self._nearest(square)
        chance = self._gets_back(ball)
        inputs = self._inputs + judge.ball[ball, near]
        inputs += _reach_inputs(judge.network, self.cards.hands[0], lie, steps, int(10 * chance))
        if far:
            inputs += judge.partner[square, far]
        self[ball] = found = chance, inputs
        return found

    def features(self, ball: Ball, hitters: Pawns) -> Features:
        """All that `chance` adds up, by name, for the fit."""
        if ball.lie is Lie.DUEL:
            ball = Ball(ball.square, Lie.FIXED)
        court, (square, lie) = self.judge.court, ball
        near, far, steps = self._nearest(square)
        tenths = int(10 * self._gets_back(ball))
        return (
            *features.rally_features(court, self.shots),
            *features.card_features("receivers", self.cards),
            *features.ball_features(court.width, ball, near),
            *features.reach_features(self.cards.hands[0], lie, steps, tenths),
            *(features.partner_features(court.width, square, far) if far else ()),
            *(f for pawn in hitters for f in features.hitter_features(court.width, square, pawn)),
            *features.cover_features(court.width, hitters),
        )

    def chance(self, ball: Ball, hitters: Pawns, more_inputs: int = 0) -> float:
        most, inputs = self[ball]
        judge = self.judge
        for pawn in hitters:
            inputs += judge.hitter[pawn][ball.square]
        return most / (1 + exp(-output(inputs + judge.cover[hitters] + more_inputs)))

    def choices(self, end: Ball, chances: Iterable[tuple[Square, Volley]]) -> list[Ball]:
        """The balls that they may play: each volley, and the one that they let land."""
        balls = [
            Ball(pawn, Lie.DUEL if self.rules.advanced and chance is Volley.PLAIN else Lie.FIXED)
            for pawn, chance in chances
        ]
        return balls if end.square in self.pawns else [*balls, end]

    def _nearest(self, ball: Square) -> tuple[Square, Square | None, int]:
        first, last = self.pawns[0], self.pawns[-1]
        steps = distance(ball, first)
        if first == last:
            return first, None, steps
        other = distance(ball, last)
        return (first, last, steps) if steps <= other else (last, first, other)

    def _gets_back(self, ball: Ball) -> float:
        court = self.judge.court
        return max([self._returns[ways_back(court, ball, pawn)] for pawn in self.pawns])

    def _own_deck(self, pawn: Square) -> Pile:
        """`pawns` has the Starter's first, whose deck is the last to be drawn from."""
        return self.cards.decks[-1 - self.pawns.index(pawn)]


_receivers = lru_cache(maxsize=64)(Receivers)


def receivers_of(network: Network, state: Pickleball, side: str, shots: int) -> Receivers:
    starter = state.starters[side]
    cards, shots = features.cards_of(state, starter), min(shots, FIRST_OPEN_SHOT)
    return _receivers(network, state.rules, shots, cards, pawns_from(state, starter))


def pawns_from(state: Pickleball, seat: str) -> Pawns:
    """This seat's pawn, and then its partner's."""
    if state.rules.doubles:
        return pawn_of(state, seat), pawn_of(state, partner(seat))
    return (pawn_of(state, seat),)


def landed(square: Square, shots: int, tokens: Pawns) -> Ball:
    return Ball(
        square, Lie.FREE if shots >= FIRST_OPEN_SHOT and square not in tokens else Lie.FIXED
    )


def odds_of(chance: float) -> float:
    # A network never gives certainty, but a float can round to it.
    return chance / max(1 - chance, 1e-12)
