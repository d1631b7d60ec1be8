"""The receivers' chance to win the rally, from a ball in play and with no look-ahead.

It is their exact chance to get the ball back, times a network's estimate of the rest. One network
judges a shot just struck, and the other the wait for the reply, once the hitters have moved.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from math import exp

from rallylog_bots.pickleball.hands import Hand, survives_duel
from rallylog_bots.pickleball.strokes import Court, court_of
from rallylog_bots.pickleball.strong import features
from rallylog_bots.pickleball.strong.features import Cards, Features
from rallylog_bots.pickleball.strong.memo import Memo
from rallylog_bots.pickleball.strong.network import SCALE, Network, output
from rallylog_bots.pickleball.strong.returns import (
    FIXED_BALLS,
    FREE_BALLS,
    Ball,
    Lie,
    returns_of,
    runs_on,
)
from rallylog_bots.pickleball.strong.weights import Weights
from rallylog_engine.pickleball.toolkit import (
    FIRST_OPEN_SHOT,
    Pickleball,
    Pile,
    Settings,
    Square,
    Volley,
    partner,
    pawn_of,
)

Pawns = tuple[Square, ...]

_DUEL = Lie.DUEL  # Reading an enum is slow in Python 3.11.


class Judge:
    """Keeps at hand those inputs of a network that depend only on squares, for one width."""

    def __init__(self, network: Network, width: int) -> None:
        inputs = network.inputs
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
        """Gives the factor by which the hitters' remaining cards change the receivers' odds.

        The shot network sees only the cards that they had before the shot, so that one look at a
        shot serves for every pair of cards that can make it.
        """
        factor = 1.0
        for turn, (hand, deck) in enumerate(zip(cards.hands, cards.decks, strict=True)):
            factor *= hand_stock(self, turn, hand) * deck_stock(self, turn, deck)
        return factor

    def shot_inputs(self, state: Pickleball) -> int:
        """Gives the shot network's inputs for the cards of the side that is about to strike."""
        return card_inputs(self.shot, "hitters", features.cards_before(state))

    def factor(self, of: Features) -> float:
        return exp(sum([self._stock.get(feature, 0) for feature in of]) / SCALE)


@lru_cache(maxsize=8192)
def hand_stock(evaluator: Evaluator, turn: int, hand: Hand) -> float:
    return evaluator.factor(features.hand_features("kept", turn, hand))


@lru_cache(maxsize=16384)
def deck_stock(evaluator: Evaluator, turn: int, deck: Pile) -> float:
    return evaluator.factor(features.deck_features("kept", turn, deck))


@lru_cache(maxsize=8)
def judge_of(network: Network, width: int) -> Judge:
    return Judge(network, width)


@lru_cache(maxsize=1024)
def card_inputs(network: Network, side: str, cards: Cards) -> int:
    return network.inputs(features.card_features(side, cards))


@lru_cache(maxsize=1024)
def _reach_inputs(network: Network, hand: Hand) -> Memo[tuple[Lie, int, int], int]:
    return Memo(lambda key: network.inputs(features.reach_features(hand, *key)))


@lru_cache(maxsize=256)
def _rally_inputs(network: Network, court: Court, shots: int) -> int:
    return network.inputs(features.rally_features(court, shots))


class Receivers(dict[Ball, tuple[float, int]]):
    """Judges balls for the side that receives shot number `shots`.

    For each ball it holds the most that their chance can be, and their inputs to the network.
    """

    def __init__(
        self, network: Network, rules: Settings, shots: int, cards: Cards, pawns: Pawns
    ) -> None:
        self.rules, self.shots, self.cards, self.pawns = rules, shots, cards, pawns
        self._judge, self._court = judge_of(network, rules.width), court_of(rules)
        runs = runs_on(self._court)
        self._runs = runs[pawns[0]], runs[pawns[-1]]
        self._returns = returns_of(cards.hands[0], cards.decks[0])
        self._reach = _reach_inputs(network, cards.hands[0])
        self._inputs = card_inputs(network, "receivers", cards)
        self._inputs += _rally_inputs(network, self._court, shots)

    def __missing__(self, ball: Ball) -> tuple[float, int]:
        square, lie = ball
        if lie is _DUEL:
            # Against a full deck, since the hitters' cards are not known here.
            chance, inputs = self[FIXED_BALLS[square]]
            return chance * survives_duel(self._own_deck(square), self.rules.power), inputs
        near, far, steps, chance = self._run_for(ball)
        inputs = self._inputs + self._judge.ball[ball, near]
        inputs += self._reach[lie, steps, int(10 * chance)]
        if far:
            inputs += self._judge.partner[square, far]
        self[ball] = found = chance, inputs
        return found

    def chances(self, balls: Iterable[Ball], hitters: Pawns, hitters_inputs: int) -> list[float]:
        """Gives the receivers' chance for each of several balls, with the hitters in one place."""
        judge, found = self._judge, []
        shared = judge.cover[hitters] + hitters_inputs
        first, second = judge.hitter[hitters[0]], judge.hitter[hitters[-1]]
        doubles = first is not second
        for ball in balls:
            most, inputs = self[ball]
            inputs += shared + first[ball[0]]
            if doubles:
                inputs += second[ball[0]]
            found.append(most / (1 + exp(-output(inputs))))
        return found

    def waits(self, ball: Ball, lineups: Iterable[Pawns], hitters_inputs: int) -> list[float]:
        """Gives the receivers' chance for one ball, against each of the hitters' lineups."""
        most, shared = self[ball]
        shared += hitters_inputs
        cover, hitter, square, found = self._judge.cover, self._judge.hitter, ball.square, []
        for hitters in lineups:
            inputs = shared + cover[hitters]
            for pawn in hitters:
                inputs += hitter[pawn][square]
            found.append(most / (1 + exp(-output(inputs))))
        return found

    def choices(self, end: Ball, chances: Iterable[tuple[Square, Volley]]) -> list[Ball]:
        """Gives the balls that the receivers may play: each volley, and the one that lands."""
        balls = [
            Ball(pawn, Lie.DUEL if self.rules.advanced and chance is Volley.PLAIN else Lie.FIXED)
            for pawn, chance in chances
        ]
        return balls if end.square in self.pawns else [*balls, end]

    def _run_for(self, ball: Ball) -> tuple[Square, Square | None, int, float]:
        """Gives the nearer pawn, the other, the nearer one's steps, and the chance of a return."""
        first, last = self.pawns[0], self.pawns[-1]
        steps, ways = self._runs[0][ball]
        chance = self._returns[ways]
        if first is last:
            return first, None, steps, chance
        other, ways = self._runs[1][ball]
        if chance < 1:
            chance = max(chance, self._returns[ways])
        return (first, last, steps, chance) if steps <= other else (last, first, other, chance)

    def _own_deck(self, pawn: Square) -> Pile:
        """Gives the deck of a pawn's owner. The Starter's pawn comes first, and its deck last."""
        return self.cards.decks[-1 - self.pawns.index(pawn)]


_receivers = lru_cache(maxsize=64)(Receivers)


def receivers_of(network: Network, state: Pickleball, side: str, shots: int) -> Receivers:
    starter = state.starters[side]
    cards, shots = features.cards_of(state, starter), min(shots, FIRST_OPEN_SHOT)
    return _receivers(network, state.rules, shots, cards, pawns_from(state, starter))


def pawns_from(state: Pickleball, seat: str) -> Pawns:
    """Gives this seat's pawn, and then its partner's."""
    if state.rules.doubles:
        return pawn_of(state, seat), pawn_of(state, partner(seat))
    return (pawn_of(state, seat),)


def landed(shots: int, tokens: Pawns) -> Mapping[Square, Ball]:
    """Maps each square to the ball that shot number `shots` makes by landing there."""
    if shots < FIRST_OPEN_SHOT:
        return FIXED_BALLS
    return FREE_BALLS | {token: FIXED_BALLS[token] for token in tokens} if tokens else FREE_BALLS


def odds_of(chance: float) -> float:
    # A network never gives certainty, but a float can round to it.
    return chance / max(1 - chance, 1e-12)
