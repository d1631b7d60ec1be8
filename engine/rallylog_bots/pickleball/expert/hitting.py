"""The search of one hit: every BOUNCE, shot card, Finesse card, draw, pawn and aim.

How it works. A *way* is a Starter's tap together with a drawn card or none. A *shot* is a good
stroke from a square, by a pawn that can get there. A *leaf* is a shot with a way whose cards add
up to it. All leaves are judged at once, and the choices are then worked backward from them.
"""

from typing import NamedTuple

import numpy as np

from rallylog_bots.pickleball.expert.cards import VALUES, Spending, counts_of, turns_of
from rallylog_bots.pickleball.expert.grid import (
    DUEL_VOLLEY,
    FATIGUED,
    SUMS,
    TOTALS,
    grid_of,
    repertoire,
)
from rallylog_bots.pickleball.expert.inputs import Plays, context_of
from rallylog_bots.pickleball.expert.net import Flags, Floats, Model
from rallylog_bots.pickleball.expert.resting import Finish, ending_worths
from rallylog_bots.pickleball.expert.returning import landings, pawns_from
from rallylog_bots.pickleball.expert.umpire import shot_umpire
from rallylog_bots.pickleball.expert.worth import (
    below,
    best_in_groups,
    best_in_rows,
    best_of,
    better,
    stakes_of,
)
from rallylog_bots.pickleball.hands import hand_of, spent
from rallylog_bots.pickleball.strokes import court_of, strokes
from rallylog_engine.pickleball.toolkit import (
    FIRST_OPEN_SHOT,
    SQUARES,
    Phase,
    Pickleball,
    ball_of,
    beats,
    can_bounce,
    cards_total,
    finesse_taps,
    hit_total,
    is_lob,
    last_shot,
    legal_taps,
    other_side,
    partner,
    receiving_side,
    to_tap,
    within,
)

_WON, _MISSED, _FAULT, _STALEMATE = range(4)
_IMPOSSIBLE = 0  # A sum of 0 has no stroke. It stands in for the ways that the rules forbid.
_BLOCKED = 99  # steps, for a pawn whose partner stands on the ball
_BEATS = np.array([[beats(card, other) for other in VALUES] for card in VALUES], float)
_ONE_CARD = np.eye(len(VALUES), dtype=np.float32)


class HitSoFar(NamedTuple):
    """Says how far a hit has come, by places in a search's lists. Each counts once it is chosen."""

    square: int
    face: int = 0
    start: int = 0
    deck: int = 0


class HitSearch:
    """Searches what is left of a hit, from any state between the Starter's step and the aim."""

    def __init__(self, model: Model, state: Pickleball) -> None:
        self._model, self.state, self.side = model, state, receiving_side(state)
        self._starter = state.starters[self.side]
        self.seats = list(dict.fromkeys((self._starter, partner(self._starter))))
        self.squares = within(int(_may_bounce(state)), ball_of(state), state.rules.width)
        self.here = self.squares.index(ball_of(state))
        self.faces = [int(state.players[self._starter].shows_lob)]
        if _may_turn(state):
            self.faces.append(1 - self.faces[0])
        self._list_ways()
        self._list_shots()
        self._endings = self._judge_endings()
        self.leaves = self._judge_leaves()
        self.outcomes = self._best_outcomes()
        self.held, self.drawn = self._held_and_drawn()
        self.control = better(self.held, self.drawn, self.side)

    def _list_ways(self) -> None:
        """The first deck is the one from which nothing is drawn, by `hold` or by `fatigue`."""
        state, swing = self.state, self.state.swing
        hand, deck = hand_of(state, self._starter), counts_of(state.players[self.seats[-1]].deck)
        if state.phase is Phase.STARTER:
            self.starts = finesse_taps(hand.cards, hand.aces > 0)
            played = [spent(hand, tap) for tap in self.starts]
            tired = [tap == "fatigue" for tap in self.starts]
        else:
            played, tired = [(cards_total(swing), hand)], [swing.fatigued]
        to_draw = state.phase not in (Phase.PAWN, Phase.AIM)
        [drawn] = (deck * to_draw).nonzero()
        self.cards, self._copies = VALUES[drawn], deck[drawn].astype(float)
        cards = np.array([card for card, _ in played])
        if len(drawn):
            decks = np.concatenate((deck[None], deck - _ONE_CARD[drawn]))
            self.sums = cards[:, None] + np.array([0, *self.cards])
        else:
            decks = np.array([deck, deck])
            self.sums = np.array([(card, FATIGUED if to_draw else _IMPOSSIBLE) for card in cards])
        self._may_draw = ~np.array(tired)
        self.sums[tired] = _IMPOSSIBLE
        self.sums[tired, 0] = FATIGUED
        ways = np.divmod(np.arange(self.sums.size), len(decks))
        hands = [hand for _, hand in played]
        self._spending = Spending(self._starter, hands, self.seats[-1], decks, *ways)

    def _list_shots(self) -> None:
        state, grid = self.state, grid_of(self.state.rules.width)
        self._strokes = every = repertoire(court_of(state.rules), self.squares)
        self._origins = origins = np.array([grid.number(square) for square in self.squares])
        self._pawns = pawns = np.array(pawns_from(state, self._starter))[: len(self.seats)]
        self._steps = grid.steps[pawns[:, None], origins]
        if state.rules.doubles:
            self._steps[pawns[::-1, None] == origins] = _BLOCKED
        possible = np.zeros((2, SUMS), bool)
        for face in self.faces:
            possible[face, self.sums] = True
        reached = self._steps.take(every.origin, axis=1) <= every.total
        self._pawn, self._stroke = (reached & possible[every.face, every.sum]).nonzero()
        sums = every.sum[self._stroke].astype(np.int8)
        matches = np.flatnonzero(self.sums.astype(np.int8).reshape(-1, 1) == sums)
        self._way, self._shot = np.divmod(matches, max(len(sums), 1))

    def _judge_endings(self) -> Floats:
        """Judges the ends of the rally, without a BOUNCE and with one, for each way."""
        state, side, rivals = self.state, self.side, other_side(self.side)
        swapped = {**state.starters, side: partner(self._starter)}
        finishes = [Finish(side, swapped), Finish(rivals, state.starters), Finish(rivals, swapped)]
        self._stalls = state.fatigued_shots + 1 >= state.rules.stall
        if self._stalls:
            finishes.append(Finish(None, swapped))
        self._bounced = (np.arange(len(self.squares)) != self.here).astype(int)
        earners = [None, last_shot(state).hitter][: len(self.squares)]
        return ending_worths(self._model, state, self._spending, finishes, earners)

    def _judge_leaves(self) -> Floats:
        """The rivals take the best of the ball that lands and their volleys. A HIT leaves none."""
        state, rules, every, stroke = self.state, self.state.rules, self._strokes, self._stroke
        rivals, number = other_side(self.side), state.shots + 1
        theirs = np.array(pawns_from(state, state.starters[rivals]))[: len(self.seats)]
        volleys = every.volleys[theirs].take(stroke, axis=1) * (number >= FIRST_OPEN_SHOT)
        ends, origin = every.end[stroke], every.origin[stroke]
        lands = (ends != theirs[0]) & (ends != theirs[-1])
        offered = np.concatenate((lands[None], volleys > 0))

        # A play is a shot with one of the rivals' choices: 0 to let it land, or a pawn's volley.
        choice, shot = offered.nonzero()
        hitter = self._origins[origin[shot]]
        mate = self._pawns[1 - self._pawn[shot]] if rules.doubles else hitter
        plays = Plays(np.where(choice, theirs[choice - 1], ends[shot]), hitter, mate)
        umpire, next_starter = shot_umpire(self._model, rules.width, rules.doubles), self.seats[-1]
        context, balls = context_of(state, next_starter, number), landings(state, rivals, number)
        by_play = umpire.play_units(context, balls, plays)
        if len(self.squares) > 1:
            by_play += umpire.bounce_units.take(self._bounced[origin[shot]], axis=0)
        by_way = umpire.card_units(turns_of(state, next_starter, self._spending))

        places = np.zeros(offered.shape, int)
        places[choice, shot] = np.arange(len(shot))
        choice, leaf = offered.take(self._shot, axis=1).nonzero()
        shot, way = self._shot[leaf], self._way[leaf]
        play = places[choice, shot]
        units = by_play.take(play, axis=0)
        units += by_way.take(way, axis=0)
        most = balls.most[plays.ball[play]]
        if (volleys == DUEL_VOLLEY).any():
            duel: Flags = (choice > 0) & (volleys[choice - 1, shot] == DUEL_VOLLEY)
            most[duel] *= self._survivals()[choice[duel] - 1, self._pawn[shot[duel]], way[duel]]
        worths = umpire.worths(stakes_of(self._model, state), rivals, units, most)

        best = best_in_groups(worths, leaf, len(self._way), rivals)
        bounced = self._bounced[origin[self._shot]]
        won = self._endings[_WON].reshape(-1, 4)
        best = np.where(best < 0, len(worths) + bounced * self.sums.size + self._way, best)
        leaves = np.concatenate((worths, won)).take(best, axis=0)
        if self._stalls:
            stalled = (self.sums.ravel()[self._way] == FATIGUED) & (best < len(worths))
            leaves[stalled] = self._endings[_STALEMATE, bounced, self._way][stalled]
        return leaves

    def _survivals(self) -> Floats:
        """Gives the chance to survive a duel: by volleying pawn, by hitting pawn and by way."""
        players, spending = self.state.players, self._spending
        rival = self.state.starters[other_side(self.side)]
        own = np.array([counts_of(players[seat].deck) for seat in (rival, partner(rival))], float)
        decks = np.empty((len(self.seats), len(spending.deck), len(VALUES)))
        decks[0] = counts_of(players[self._starter].deck)
        decks[-1] = spending.decks[spending.deck]
        sizes = own.sum(axis=1)[:, None, None]
        lost = (decks @ _BEATS @ own.T).transpose(2, 0, 1)
        survivals: Floats = (sizes > 0) - lost / np.maximum(sizes * decks.sum(axis=2), 1)
        return survivals

    def _best_outcomes(self) -> Floats:
        """Gives the worth once the cards are known: by square, face, Starter's tap and deck."""
        every, ways, stroke = self._strokes, self.sums.size, self._stroke[self._shot]
        self._groups = groups = (every.origin[stroke] * 2 + every.face[stroke]) * ways + self._way
        best = best_in_groups(self.leaves, groups, len(self.squares) * 2 * ways, self.side)
        best = best.reshape(-1, 2, ways).take(self.faces, axis=1)
        self.best_leaf = best.reshape(*best.shape[:2], *self.sums.shape)
        reached = self._steps.min(axis=0)[:, None, None] <= TOTALS[self.faces][:, self.sums.ravel()]
        lost = np.where(reached, _FAULT, _MISSED) * self._endings.shape[1]
        lost = (lost + self._bounced[:, None, None]) * ways + np.arange(ways)
        chosen = np.where(best < 0, len(self.leaves) + lost, best).reshape(self.best_leaf.shape)
        return np.concatenate((self.leaves, self._endings.reshape(-1, 4))).take(chosen, axis=0)

    def _held_and_drawn(self) -> tuple[Floats, Floats]:
        """Gives the worth of `hold`, and of `draw` or `fatigue`: by square, face and start.

        Where the rules allow only one of the two, both have its worth.
        """
        held, drawn = self.outcomes[..., 0, :], self.outcomes[..., 1, :]
        if len(self.cards):
            each = self._copies[:, None] * self.outcomes[..., 1:, :]
            drawn = each.sum(axis=-2) / self._copies.sum()
        drawn = np.where(self._may_draw[:, None], drawn, held)
        return np.where(self.sums[:, :1] > 0, held, drawn), drawn

    def strike(self, leaf: int) -> tuple[str, str]:
        """Gives the seat that hits, and its tap."""
        shot, every = self._shot[leaf], self._strokes
        origin, face, cards, total, _, tap = (int(each[self._stroke[shot]]) for each in every[:6])
        lob = bool(face) and cards != FATIGUED
        stroke = strokes(court_of(self.state.rules), self.squares[origin], total, lob)[tap]
        return self.seats[self._pawn[shot]], stroke.tap

    def worths(self, state: Pickleball, so_far: HitSoFar) -> Floats:
        """Gives the worth of each legal tap, in the state that was searched or in a later one."""
        if state.phase in (Phase.STARTER, Phase.CONTROLLER):
            return self._card_worths(state, so_far)
        square, face, start, deck = so_far
        way, taps = start * self.sums.shape[1] + deck, legal_taps(state)
        [leaves] = (
            self._groups == (square * 2 + self.faces[face]) * self.sums.size + way
        ).nonzero()
        pawns, fault = (
            self._pawn[self._shot[leaves]],
            self._endings[_FAULT, self._bounced[square], way],
        )
        if state.phase is Phase.AIM:
            leaves = leaves[pawns == self.seats.index(to_tap(state))]
            every = strokes(court_of(state.rules), ball_of(state), hit_total(state), is_lob(state))
            good = dict(zip([stroke.tap for stroke in every], self.leaves[leaves], strict=True))
            if good:  # The search never faults on purpose, so a fault must not come out best.
                fault = below(fault[None], best_of(self.leaves[leaves], self.side), self.side)[0]
            return np.array([good.get(tap, fault) for tap in taps])
        hitters = [self.seats.index(tap.removeprefix("pawn ")) for tap in taps]
        by_pawn = [self.leaves[leaves[pawns == hitter]] for hitter in hitters]
        return np.array([best_of(each, self.side) if len(each) else fault for each in by_pawn])

    def _card_worths(self, state: Pickleball, so_far: HitSoFar) -> Floats:
        side, (square, face, start) = self.side, so_far[:3]
        here = slice(square, square + 1)
        squares = slice(None) if _may_bounce(state) else here
        faces = slice(None) if _may_turn(state) else slice(face, face + 1)
        starts = slice(None) if state.phase is Phase.STARTER else slice(start, start + 1)
        by_square = best_in_rows(
            self.control[:, faces, starts].reshape(len(self.squares), -1, 4), side
        )
        # In doubles the Controller can still BOUNCE after the card is played.
        later = self.control[squares if state.rules.doubles else here, face]
        by_start = best_in_rows(later.transpose(1, 0, 2), side)
        found = []
        for tap in legal_taps(state):
            verb, _, target = tap.partition(" ")
            if verb == "bounce":
                found.append(by_square[self.squares.index(SQUARES[target])])
            elif verb == "shot":
                found.append(best_of(self.control[squares, 1].reshape(-1, 4), side))
            elif state.phase is Phase.STARTER:
                found.append(by_start[self.starts.index(tap)])
            else:
                found.append((self.held if verb == "hold" else self.drawn)[square, face, start])
        return np.array(found)


def _may_bounce(state: Pickleball) -> bool:
    last_chance = Phase.CONTROLLER if state.rules.doubles else Phase.STARTER
    return state.phase in (Phase.STARTER, last_chance) and can_bounce(state)


def _may_turn(state: Pickleball) -> bool:
    return state.phase is Phase.STARTER and state.rules.advanced and not state.swing.turned
