"""The look-ahead over a serve's cards. Values are the serving side's chance to win the rally."""

from functools import lru_cache
from math import inf

from rallylog_bots.pickleball.hands import Hand, hand_of, spent
from rallylog_bots.pickleball.strong.evaluator import (
    Evaluator,
    Pawns,
    Receivers,
    deck_stock,
    hand_stock,
    odds_of,
    pawns_from,
    receivers_of,
)
from rallylog_bots.pickleball.strong.features import Cards, cards_of
from rallylog_bots.pickleball.strong.returns import Ball, Lie
from rallylog_engine.pickleball.toolkit import (
    FATIGUE_TOTAL,
    GOOD_SERVE,
    SERVED_ACE,
    Phase,
    Pickleball,
    Pile,
    Settings,
    Square,
    cards_total,
    is_good_serve,
    legal_taps,
    other_side,
    serve_landing,
    serving_side,
    without,
)


def odds_by_length(receivers: Receivers, servers: Pawns, inputs: int) -> dict[int, float]:
    """Gives the receivers' odds after each good serve. `servers` has the server's pawn first."""
    balls = _good_serves(receivers.rules, servers[0])
    chances = receivers.chances(balls.values(), servers, inputs)
    return {
        ranks: 0.0 if ball.square in receivers.pawns else odds_of(chance)
        for (ranks, ball), chance in zip(balls.items(), chances, strict=True)
    }


@lru_cache(maxsize=256)
def _good_serves(rules: Settings, spot: Square) -> dict[int, Ball]:
    return {
        ranks: Ball(serve_landing(spot, ranks, rules), Lie.FIXED)
        for ranks in GOOD_SERVE
        if is_good_serve(spot, ranks, rules)
    }


class Serve:
    """Searches every run of draws, from a state in which the server is to play or draw a card."""

    def __init__(self, evaluator: Evaluator, state: Pickleball) -> None:
        self._evaluator, self._state = evaluator, state
        receivers = receivers_of(evaluator.shot, state, other_side(state.server), 1)
        servers = pawns_from(state, state.server)
        lengths = odds_by_length(receivers, servers, evaluator.shot_inputs(state))
        self._odds = {ranks - (state.wind or 0): odds for ranks, odds in lengths.items()}
        self._most = max([SERVED_ACE, *self._odds])
        # A serve swaps no roles: a Starter's hand and a Controller's deck are used first.
        starter = state.starters[serving_side(state)]
        cards = cards_of(state, starter)
        self._hand_turn = int(starter != state.server)
        self._deck_turn = len(cards.decks) - 1 - self._hand_turn
        self._idle_stock = 1.0
        if state.rules.doubles:
            self._idle_stock = _partners_stock(evaluator, cards, self._hand_turn)

    def worths(self) -> dict[str, float]:
        state = self._state
        hand, deck = hand_of(state, state.server), state.players[state.server].deck
        worths = {}
        for tap in legal_taps(state):
            if state.phase is Phase.SERVE_FINESSE:
                card, left = spent(hand, tap)
                worths[tap] = self._best(self._stock(left), deck, card, {})
            elif tap == "hold":
                worths[tap] = self._strike(self._stock(hand), deck, cards_total(state.swing))
            else:
                worths[tap] = self._draw(self._stock(hand), deck, cards_total(state.swing), {})
        return worths

    def _stock(self, hand: Hand) -> float:
        return self._idle_stock * hand_stock(self._evaluator, self._hand_turn, hand)

    def _strike(self, stock: float, deck: Pile, total: int) -> float:
        odds = self._odds.get(total, inf)
        if odds == inf:
            return 0.0
        return 1 / (1 + odds * stock * deck_stock(self._evaluator, self._deck_turn, deck))

    def _draw(self, stock: float, deck: Pile, total: int, known: dict[Pile, float]) -> float:
        if not deck or total >= self._most:
            # Too long already. Only fatigue, once the deck is used up, may save the serve.
            return self._strike(stock, (), FATIGUE_TOTAL)
        worth = 0.0
        for card in dict.fromkeys(deck):
            if total + card == SERVED_ACE:
                after = 1.0
            elif total + card > self._most:
                after = self._strike(stock, (), FATIGUE_TOTAL)
            else:
                after = self._best(stock, without(deck, card), total + card, known)
            worth += deck.count(card) * after
        return worth / len(deck)

    def _best(self, stock: float, deck: Pile, total: int, known: dict[Pile, float]) -> float:
        """Gives the worth of holding or drawing, whichever is better.

        `known` goes by the deck alone, since the cards gone from it tell the total.
        """
        if deck not in known:
            held = self._strike(stock, deck, total)
            known[deck] = max(held, self._draw(stock, deck, total, known))
        return known[deck]


def _partners_stock(evaluator: Evaluator, cards: Cards, servers_turn: int) -> float:
    hand, deck = cards.hands[1 - servers_turn], cards.decks[servers_turn]
    return hand_stock(evaluator, 1 - servers_turn, hand) * deck_stock(evaluator, servers_turn, deck)
