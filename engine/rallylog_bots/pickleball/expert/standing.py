"""Where to stand before a serve, by estimate.

A hundred squares for each of three players are too many to search. So those yet to stand are taken
to choose their usual squares, and the serve to have each length as often wherever they all stand.
"""

from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from rallylog_bots.pickleball.expert.cards import turns_of
from rallylog_bots.pickleball.expert.grid import grid_of
from rallylog_bots.pickleball.expert.inputs import Plays, context_of
from rallylog_bots.pickleball.expert.net import Floats, Indexes, Model
from rallylog_bots.pickleball.expert.returning import balls_at
from rallylog_bots.pickleball.expert.serving import search_serve, serve_ends
from rallylog_bots.pickleball.expert.umpire import shot_umpire
from rallylog_bots.pickleball.expert.worth import EQUITY, best_of, stakes_of
from rallylog_bots.pickleball.hands import hand_of
from rallylog_bots.pickleball.strokes import court_of
from rallylog_engine.pickleball.toolkit import (
    GOOD_SERVE,
    SQUARES,
    Phase,
    Pickleball,
    Settings,
    Square,
    legal_taps,
    new_game,
    other_side,
    partner,
    rank_at,
    serving_side,
    side_of,
    to_tap,
)

# How often a serve has each good length, roughly. Some of this is always mixed in, since a server
# who sees where the receivers stand may try for another length.
_USUAL_LENGTHS = np.array([0.2, 0.17, 0.14, 0.1, 0.02])
_MIXED_IN = 0.15


def _by_length(model: Model, state: Pickleball, lineups: dict[str, Indexes]) -> Floats:
    """Gives the worth of a serve of each good length, for each lineup."""
    rules, side, server = state.rules, serving_side(state), state.server
    grid, rivals, lengths = grid_of(rules.width), other_side(side), len(GOOD_SERVE)
    spots = lineups[server].tolist()
    by_spot = {spot: serve_ends(rules, grid.square(spot, side)) for spot in set(spots)}
    ends = np.concatenate([by_spot[spot] for spot in spots])
    pawns = {seat: squares.repeat(lengths) for seat, squares in lineups.items()}
    starter, next_starter = state.starters[rivals], state.starters[side]
    hand, deck = hand_of(state, starter), state.players[partner(starter)].deck
    one, other = pawns[starter], pawns[partner(starter)]
    balls = balls_at(court_of(rules), hand, deck, np.maximum(ends, 0), (one, other))
    umpire, stakes = shot_umpire(model, rules.width, rules.doubles), stakes_of(model, state)
    plays = Plays(np.arange(len(ends)), pawns[server], pawns[partner(server)])
    units = umpire.play_units(context_of(state, next_starter, 1), balls, plays)
    units += umpire.card_units(turns_of(state, next_starter))
    worths = umpire.worths(stakes, rivals, units, balls.most * (ends != one) * (ends != other))
    worths[ends < 0] = stakes.worths(rivals, 1.0, np.zeros(1), np.zeros(1))
    return worths.reshape(-1, lengths, 4)


def _servers_equity(state: Pickleball, by_length: Floats, lengths: Floats) -> Floats:
    return by_length[..., EQUITY] @ lengths * (1 if serving_side(state) == "S" else -1)


@lru_cache(maxsize=256)
def _usual_lineup(model: Model, rules: Settings, server: str, spot: int) -> dict[str, int]:
    """Finds a lineup for full hands and decks. Each player in turn takes the best square."""
    state, grid = replace(new_game(rules), server=server), grid_of(rules.width)
    others = [seat for seat in rules.seats if seat != server]
    lineup = {server: spot} | {
        seat: grid.number(Square(rules.width // 2 + seat.endswith("2"), rank_at("S", 3)))
        for seat in others
    }
    for seat in others * 2 if rules.doubles else others:  # Partners adjust to each other.
        free = np.delete(grid.every, [lineup[partner(seat)]] if rules.doubles else [])
        lineups = {each: np.full(len(free), square) for each, square in lineup.items()}
        by_length = _by_length(model, state, lineups | {seat: free})
        equity = _servers_equity(state, by_length, _USUAL_LENGTHS)
        lineup[seat] = int(free[equity.argmax() if partner(seat) == server else equity.argmin()])
    return lineup


def _lineups(model: Model, state: Pickleball) -> dict[str, Indexes]:
    """Gives everyone's square, for each legal tap."""
    rules, seat, grid = state.rules, to_tap(state), grid_of(state.rules.width)
    squares = np.array([grid.number(SQUARES[tap[len("stand ") :]]) for tap in legal_taps(state)])
    if state.phase is Phase.SERVER_STAND:
        usual = [_usual_lineup(model, rules, seat, spot) for spot in squares.tolist()]
        return {each: np.array([lineup[each] for lineup in usual]) for each in rules.seats}
    placed = {each: grid.number(p.pawn) for each, p in state.players.items() if p.pawn}
    lineup = _usual_lineup(model, rules, state.server, placed[state.server]) | placed
    lineups = {each: np.full(len(squares), square) for each, square in lineup.items()}
    if (mate := partner(seat)) != seat and mate not in placed:
        # The second receiver takes the usual square that the first one leaves more open.
        nearer = grid.steps[squares, lineup[mate]] < grid.steps[squares, lineup[seat]]
        lineups[mate] = np.where(nearer, lineup[seat], lineup[mate])
    return lineups | {seat: squares}


def _likely_lengths(model: Model, state: Pickleball, lineup: dict[str, int]) -> Floats:
    """Gives the chance of each good length, by a search of the serve with the middle Wind card."""
    grid, winds = grid_of(state.rules.width), state.wind_deck
    players = {
        seat: replace(player, pawn=grid.square(lineup[seat], side_of(seat)))
        for seat, player in state.players.items()
    }
    wind = winds[len(winds) // 2] if state.rules.advanced else None
    ready = replace(state, phase=Phase.SERVE_FINESSE, next=state.server, players=players, wind=wind)
    return best_of(search_serve(model, ready).starts, serving_side(state))[4:]


def stand_estimates(model: Model, state: Pickleball, searching: bool = True) -> tuple[int, Floats]:
    """Gives the place of the best legal tap, and how much more than it each one is worth.

    Without `searching`, it takes the lengths of the serve to be the usual ones.
    """
    lineups = _lineups(model, state)
    by_length, lengths = _by_length(model, state, lineups), _USUAL_LENGTHS
    sign = 1 if side_of(to_tap(state)) == serving_side(state) else -1
    best = int((sign * _servers_equity(state, by_length, lengths)).argmax())
    if searching and state.phase is Phase.STAND:
        lineup = {seat: int(squares[best]) for seat, squares in lineups.items()}
        lengths = _likely_lengths(model, state, lineup)
        if lengths.any():
            lengths = (1 - _MIXED_IN) * lengths + _MIXED_IN * lengths.sum() * _USUAL_LENGTHS
            best = int((sign * _servers_equity(state, by_length, lengths)).argmax())
    worths = lengths @ by_length
    return best, worths - worths[best]
