"""The moves after a stroke, as the wait network sees them."""

import numpy as np

from rallylog_bots.pickleball.expert.cards import turns_of
from rallylog_bots.pickleball.expert.grid import grid_of
from rallylog_bots.pickleball.expert.inputs import Plays, context_of
from rallylog_bots.pickleball.expert.net import Floats, Indexes, Model
from rallylog_bots.pickleball.expert.returning import landings, pawns_from
from rallylog_bots.pickleball.expert.umpire import wait_umpire
from rallylog_bots.pickleball.expert.worth import better, merits, stakes_of
from rallylog_bots.pickleball.hands import survives_duel
from rallylog_engine.pickleball.toolkit import (
    MOVE_RANGE,
    SQUARES,
    Pickleball,
    Volley,
    ball_of,
    last_shot,
    move_taps,
    pawn_of,
    pawn_on,
    side_of,
    to_tap,
)

Moves = tuple[str, ...]  # a move, and then the partner's if that is still to come


class Waiting:
    """Judges where the hitters may wait while their ball has not yet been played."""

    def __init__(self, model: Model, state: Pickleball) -> None:
        self._state, self._side = state, side_of(last_shot(state).hitter)
        rules, starter = state.rules, state.starters[self._side]
        self._umpire = wait_umpire(model, rules.width, rules.doubles)
        self._stakes, self._grid = stakes_of(model, state), grid_of(rules.width)
        self.context = context_of(state, starter, state.shots)
        self.balls = landings(state, self.context.receivers, state.shots)
        self.turns = turns_of(state, starter)

    def worths(self, squares: Indexes, movers: Indexes, mates: Indexes) -> Floats:
        """Gives the worth of a ball on each square, for each place in which the hitters wait."""
        balls = squares.repeat(len(movers))
        plays = Plays(balls, np.tile(movers, len(squares)), np.tile(mates, len(squares)))
        units = self._umpire.play_units(self.context, self.balls, plays)
        units += self._umpire.card_units(self.turns)
        most = self.balls.most[balls]
        found = self._umpire.worths(self._stakes, self.context.receivers, units, most)
        return found.reshape(len(squares), len(movers), 4)

    def lineups(self) -> tuple[Indexes, Indexes]:
        """Gives the squares of the seat to move and of its partner, for all moves still to come."""
        state, grid = self._state, self._grid
        movers = np.array([grid.number(SQUARES[tap[len("move ") :]]) for tap in move_taps(state)])
        _, mate = pawns_from(state, to_tap(state))
        if not state.rules.doubles:
            return movers, movers
        if state.next != last_shot(state).hitter:
            return movers, np.full(len(movers), mate)
        [mates] = (grid.steps[mate] <= MOVE_RANGE).nonzero()
        mover, beside = (movers[:, None] != mates).nonzero()
        return movers[mover], mates[beside]

    def ranked(self) -> list[tuple[Moves, Floats]]:
        """Gives the ways to finish moving, best first. A first move comes with two sequels."""
        state, (movers, mates) = self._state, self.lineups()
        worths = self._against_best_reply(movers, mates)
        both = state.rules.doubles and state.next == last_shot(state).hitter
        order = np.argsort(-merits(worths, self._side), kind="stable")
        names = self._grid.moves[self._side]
        ranked: list[tuple[Moves, Floats]] = []
        sequels = dict.fromkeys(movers.tolist(), 2)
        for at, mover in zip(order.tolist(), movers[order].tolist(), strict=True):
            if sequels[mover]:
                sequels[mover] -= 1
                moves = (names[mover], names[mates[at]]) if both else (names[mover],)
                ranked.append((moves, worths[at]))
        return ranked

    def _against_best_reply(self, movers: Indexes, mates: Indexes) -> Floats:
        state, shot = self._state, last_shot(self._state)
        choices = {} if pawn_on(state, state.ball) else {ball_of(state): 1.0}
        for seat, kind in shot.chances:
            duel = state.rules.advanced and kind is Volley.PLAIN
            decks = state.players[seat].deck, state.players[shot.hitter].deck
            choices[pawn_of(state, seat)] = survives_duel(*decks) if duel else 1.0
        squares = np.array([self._grid.number(square) for square in choices])
        won = np.array([1.0, 1.0, 0.0, 0.0]) * (self._side == "S")
        first, *others = (
            worths if goes_on == 1 else won + goes_on * (worths - won)
            for worths, goes_on in zip(
                self.worths(squares, movers, mates), choices.values(), strict=True
            )
        )
        for other in others:
            first = better(first, other, self.context.receivers)
        return first
