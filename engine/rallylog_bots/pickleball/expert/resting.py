"""What the cards are worth between two rallies, and so what each way of ending a rally is worth.

The rest network gives the next server's chance in that rally, and their edge with it counted in.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rallylog_bots.pickleball.expert.cards import (
    DECK_FACTS,
    HAND_FACTS,
    Spending,
    counts_of,
    deck_facts,
    hand_facts,
)
from rallylog_bots.pickleball.expert.net import Floats, Model, times
from rallylog_bots.pickleball.expert.worth import STALEMATE, stakes_of
from rallylog_bots.pickleball.hands import Hand
from rallylog_engine.pickleball.toolkit import (
    Pickleball,
    Pile,
    Settings,
    score_and_server,
    serving_side,
    side_of,
)

_SEAT_FACTS = HAND_FACTS + DECK_FACTS
_ROLES = 6
_SETTING_FACTS = 9
REST_INPUTS = _ROLES * _SEAT_FACTS + _SETTING_FACTS


class Finish(NamedTuple):
    """Says how a rally ends, as far as the next one cares."""

    winner: str | None
    starters: Mapping[str, str]


def _role(seat: str, server: str, starters: Mapping[str, str]) -> int:
    """Gives the first of a seat's inputs, which go by whether it will serve and will start."""
    serves = 0 if side_of(seat) != side_of(server) else 1 + (seat == server)
    return (2 * serves + (seat == starters[side_of(seat)])) * _SEAT_FACTS


@lru_cache(maxsize=64)
def _setting_facts(rules: Settings, server: str) -> Floats:
    widths = [rules.width == width for width in (6, 8, 10, 12)]
    kinds = [rules.advanced, rules.diagonal_serve, rules.dink_in_range, server.endswith("1")]
    return np.array([1, *widths, *kinds], np.float32)


@lru_cache(maxsize=1024)
def _seat_facts(hand: Hand, deck: Pile) -> Floats:
    return np.concatenate((hand_facts(hand), deck_facts(counts_of(deck)[None])[0]))


def rest_inputs(
    state: Pickleball, server: str, starters: Mapping[str, str], earner: str | None = None
) -> Floats:
    """Describes the cards as the end of this rally would leave them. `earner` gets one more Ace."""
    rules, inputs = state.rules, np.zeros(REST_INPUTS, np.float32)
    for seat, player in state.players.items():
        hand = Hand(player.hand or rules.finesse, player.aces + player.aces_due + (seat == earner))
        at = _role(seat, server, starters)
        inputs[at : at + _SEAT_FACTS] = _seat_facts(hand, player.deck or rules.power)
    inputs[-_SETTING_FACTS:] = _setting_facts(rules, server)
    return inputs


def resting_worth(model: Model, state: Pickleball) -> Floats:
    """Gives the worth of a state in which the server has yet to stand."""
    inputs = rest_inputs(state, state.server, state.starters)
    [rally], [[edge]] = model.rest.outputs(inputs[None] @ model.rest.first)
    if serving_side(state) != "S":
        rally, edge = 1 - rally, -edge
    return stakes_of(model, state).before_serve(float(rally), np.array(edge))


def ending_worths(
    model: Model,
    state: Pickleball,
    spending: Spending,
    finishes: Sequence[Finish],
    earners: Sequence[str | None] = (None,),
) -> Floats:
    """Gives the worth of the rally's end: by finish, by earner and by way of spending the cards."""
    rules, first = state.rules, model.rest.first
    due = state.players[spending.hand_seat].aces_due
    refilled = [Hand(hand.cards or rules.finesse, hand.aces + due) for hand in spending.hands]
    hands = np.array([hand_facts(hand) for hand in refilled])
    has_cards = spending.decks.sum(axis=1, keepdims=True) > 0
    decks = deck_facts(np.where(has_cards, spending.decks, counts_of(rules.power)))
    servers = [_server_after(state, finish.winner) for finish in finishes]
    units = np.empty((len(finishes), len(earners), len(spending.hand), first.shape[1]), np.float32)
    for at, (server, (_, starters)) in enumerate(zip(servers, finishes, strict=True)):
        hand_at = _role(spending.hand_seat, server, starters)
        deck_at = _role(spending.deck_seat, server, starters) + HAND_FACTS
        hand, deck = slice(hand_at, hand_at + HAND_FACTS), slice(deck_at, deck_at + DECK_FACTS)
        others = np.array([rest_inputs(state, server, starters, earner) for earner in earners])
        others[:, hand] = others[:, deck] = 0
        spent = (hands @ first[hand]).take(spending.hand, axis=0)
        spent += times(decks, first[deck]).take(spending.deck, axis=0)
        np.add((others @ first)[:, None], spent, out=units[at])
    _, [edges] = model.rest.outputs(units.reshape(-1, first.shape[1]))
    signs = np.array([1 if side_of(server) == "S" else -1 for server in servers])
    edges = edges.reshape(units.shape[:3]) * signs[:, None, None]
    stakes = stakes_of(model, state)
    results = np.array([finish.winner == "S" for finish in finishes], float)
    worths = stakes.worths("S", results[:, None, None], edges, edges)
    for at, finish in enumerate(finishes):
        if finish.winner is None:
            worths[at] = stakes.before_serve(STALEMATE, edges[at])
    return worths


def _server_after(state: Pickleball, winner: str | None) -> str:
    _, server = score_and_server(state.rules, state.score, state.server, winner)
    return server


def ended_worth(model: Model, before: Pickleball, after: Pickleball) -> Floats:
    """Gives the worth, at the stakes of the rally `before`, of the state that ended it."""
    assert after.rally is not None
    inputs = rest_inputs(after, after.server, after.starters)
    _, [[edge]] = model.rest.outputs(inputs[None] @ model.rest.first)
    stakes, edge = stakes_of(model, before), np.array(edge if serving_side(after) == "S" else -edge)
    if after.rally.winner is None:
        return stakes.before_serve(STALEMATE, edge)
    return stakes.worths("S", float(after.rally.winner == "S"), edge, edge)
