"""The search of a serve: every Finesse card, and every run of draws."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rallylog_bots.pickleball.expert.cards import VALUES, Spending, counts_of, turns_of
from rallylog_bots.pickleball.expert.grid import grid_of
from rallylog_bots.pickleball.expert.inputs import Plays, context_of
from rallylog_bots.pickleball.expert.net import Floats, Indexes, Model
from rallylog_bots.pickleball.expert.resting import Finish, ending_worths
from rallylog_bots.pickleball.expert.returning import landings, pawns_from
from rallylog_bots.pickleball.expert.umpire import shot_umpire
from rallylog_bots.pickleball.expert.worth import better, stakes_of
from rallylog_bots.pickleball.hands import hand_of, spent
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
    pawn_of,
    serve_landing,
    serving_side,
)

_PLENTY = 2  # Decks with no more copies of any card than this share their runs.


class Runs(NamedTuple):
    """Lists each set of cards that a server may have drawn, the smaller sets first."""

    counts: Floats
    after: Indexes  # for each run and card, the run that it leads to, or else 0


@lru_cache(maxsize=256)
def _runs(copies: tuple[int, ...], room: int) -> Runs:
    """Lists the runs of a server who stops once the drawn cards add up to `room`."""
    runs, after = [(0,) * len(VALUES)], []
    places = {runs[0]: 0}
    for run in runs:
        after.append([0] * len(VALUES))
        for card in range(len(VALUES) if VALUES @ run < room else 0):
            if run[card] < copies[card]:
                longer = (*run[:card], run[card] + 1, *run[card + 1 :])
                if longer not in places:
                    places[longer] = len(runs)
                    runs.append(longer)
                after[-1][card] = places[longer]
    return Runs(np.array(runs, np.float32), np.array(after))


def _runs_from(deck: Floats, room: int) -> Runs:
    copies = tuple([max(_PLENTY, min(int(count), room)) for count in deck])
    counts, after = _runs(copies, room)
    possible = (counts <= deck).all(axis=1)
    return Runs(counts[possible], ((possible.cumsum() - 1) * possible)[after[possible]])


@lru_cache(maxsize=256)
def serve_ends(rules: Settings, spot: Square) -> Indexes:
    """Gives the square on which a serve of each good length lands, or -1 if it is wide."""
    number = grid_of(rules.width).number
    return np.array(
        [
            number(serve_landing(spot, ranks, rules)) if is_good_serve(spot, ranks, rules) else -1
            for ranks in GOOD_SERVE
        ]
    )


def _last_useful_total(state: Pickleball) -> int:
    return max(SERVED_ACE, GOOD_SERVE[-1] - (state.wind or 0))


def is_too_long(state: Pickleball) -> bool:
    """Tells whether no card can save the serve. A `draw` then means using up the whole deck."""
    return cards_total(state.swing) >= _last_useful_total(state)


class ServeSearch(NamedTuple):
    """Holds worths, each followed by the chance that it leads to each good length."""

    starts: Floats  # of each tap at the Finesse card
    runs: Floats
    held: Floats  # by that tap and by run
    drawn: Floats

    def power_worths(self, taps: Sequence[str], start: int = 0, power: Pile = ()) -> Floats:
        """Gives the worths of these taps, once the cards in `power` have been drawn."""
        run = (self.runs == counts_of(power)).all(axis=1).argmax()
        return np.array([(self.held if tap == "hold" else self.drawn)[start, run] for tap in taps])


def search_serve(model: Model, state: Pickleball) -> ServeSearch:
    """Searches what is left of a serve. After the Finesse card there is only one start."""
    side, server = serving_side(state), state.server
    hand, deck = hand_of(state, server), counts_of(state.players[server].deck)
    played = [(cards_total(state.swing), hand)]
    if state.phase is Phase.SERVE_FINESSE:
        played = [spent(hand, tap) for tap in legal_taps(state)]
    cards, most = np.array([card for card, _ in played]), _last_useful_total(state)
    runs = _runs_from(deck, most - int(cards.min()))

    # The last column is for using up the deck and serving by fatigue.
    decks = np.concatenate((deck - runs.counts, np.zeros_like(deck)[None]))
    drawn = (runs.counts @ VALUES).astype(int)
    totals = cards[:, None] + np.append(drawn, 0)
    totals[:, -1] = FATIGUE_TOTAL
    highest = np.append(((runs.counts > 0) * VALUES).max(axis=1), 0)
    ways = ((totals - highest < most) | (highest == 0)).nonzero()
    spending = Spending(server, [hand for _, hand in played], server, decks, *ways)
    held = np.zeros((*totals.shape, 4 + len(GOOD_SERVE)))
    held[ways] = _struck(model, state, spending, totals[ways])

    best, draws = held.copy(), np.repeat(held[:, -1:], len(decks), axis=1)
    sizes, left = runs.counts.sum(axis=1), decks.sum(axis=1)
    may_draw = (totals < most) & (left > 0)
    for size in range(int(sizes[-1]), -1, -1):
        layer = slice(*np.searchsorted(sizes, (size, size + 1)))
        if may_draw[:, layer].any():
            mean = (decks[layer, None].astype(float) @ best[:, runs.after[layer]])[:, :, 0]
            mean /= np.maximum(left[layer, None], 1)
            draws[:, layer] = np.where(may_draw[:, layer, None], mean, draws[:, layer])
        total = totals[:, layer, None]
        chosen = np.where(total > 0, better(held[:, layer], draws[:, layer], side), draws[:, layer])
        best[:, layer] = np.where(total == SERVED_ACE, held[:, layer], chosen)
    return ServeSearch(best[:, 0].copy(), runs.counts, held, draws)


def _struck(model: Model, state: Pickleball, spending: Spending, totals: Indexes) -> Floats:
    """Judges a serve with each of these totals, struck with the cards left in each way."""
    rules, side = state.rules, serving_side(state)
    rivals, length = other_side(side), totals + (state.wind or 0) - GOOD_SERVE.start
    fits = (length >= 0) & (length < len(GOOD_SERVE)) & (totals != SERVED_ACE)
    end = np.where(fits, serve_ends(rules, pawn_of(state, state.server))[length * fits], -1)
    one, other = pawns_from(state, state.starters[rivals])
    won, lost = (totals == SERVED_ACE) | (end == one) | (end == other), end < 0
    found = np.zeros((len(totals), 4 + len(GOOD_SERVE)))
    found[end >= 0, 4 + length[end >= 0]] = 1

    def only(ways: Indexes) -> Spending:
        return spending._replace(hand=spending.hand[ways], deck=spending.deck[ways])

    for winner, ends in ((rivals, lost & ~won), (side, won)):
        if len(ways := np.flatnonzero(ends)):
            finish = Finish(winner, state.starters)
            found[ways, :4] = ending_worths(model, state, only(ways), [finish])[0, 0]
    if len(ways := np.flatnonzero(~won & ~lost)):
        umpire, starter = shot_umpire(model, rules.width, rules.doubles), state.starters[side]
        balls, (spot, mate) = landings(state, rivals, 1), pawns_from(state, state.server)
        plays = Plays(end[ways], np.array([spot]), np.array([mate]))
        units = umpire.play_units(context_of(state, starter, 1), balls, plays)
        units += umpire.card_units(turns_of(state, starter, only(ways)))
        most = balls.most[plays.ball]
        found[ways, :4] = umpire.worths(stakes_of(model, state), rivals, units, most)
    return found
