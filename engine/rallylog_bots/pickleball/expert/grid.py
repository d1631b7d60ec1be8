"""One half of the court as arrays. Both halves number their squares alike, by depth and file."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from rallylog_bots.pickleball.expert.net import Flags, Indexes
from rallylog_bots.pickleball.strokes import LONGEST, Court, strokes
from rallylog_engine.pickleball.toolkit import (
    BEHIND_BASELINE,
    FATIGUE_TOTAL,
    LOB_COST,
    SIDES,
    Square,
    Volley,
    depth,
    rank_at,
)

FATIGUED = 21  # stands for fatigue among the sums of two cards, which end at 20
SUMS = FATIGUED + 1
# The total of each sum, with the shot card flat and with it showing a lob.
TOTALS = np.array(
    [[*range(-cost, FATIGUED - cost), FATIGUE_TOTAL] for cost in (0, LOB_COST)], np.intp
)
NO_VOLLEY, SAFE_VOLLEY, DUEL_VOLLEY = range(3)


class Grid:
    def __init__(self, width: int) -> None:
        self.width, self.size = width, BEHIND_BASELINE * (width + 2)
        self.every = np.arange(self.size)
        rows, self.file = np.divmod(self.every, width + 2)
        self.depth = rows + 1
        self.steps: Indexes = np.maximum(
            abs(self.file[:, None] - self.file), abs(self.depth[:, None] - self.depth)
        )
        # A row for each of a square's nine neighbours, itself among them. Edges repeat some.
        self.neighbours = np.array(
            [np.resize(np.flatnonzero(steps <= 1), 9) for steps in self.steps]
        ).T.copy()
        self.moves = {
            side: [f"move {self.square(number, side)}" for number in range(self.size)]
            for side in SIDES
        }

    def number(self, square: Square) -> int:
        return (depth(square) - 1) * (self.width + 2) + square.file

    def square(self, number: int, side: str) -> Square:
        return Square(int(self.file[number]), rank_at(side, int(self.depth[number])))


@cache
def grid_of(width: int) -> Grid:
    return Grid(width)


class Repertoire(NamedTuple):
    """Lists every good stroke from some squares, once for each sum and face that can make it."""

    origin: Indexes  # which of the squares
    face: Indexes  # 1 if the shot card shows a lob
    sum: Indexes
    total: Indexes
    end: Indexes
    taps: Indexes  # the stroke's place among the rules' `strokes`
    volleys: Indexes  # a row for each square of the other half: what a pawn there could do


@cache
def _repertoire_from(court: Court, ball: Square) -> Repertoire:
    grid, rows, volleys = grid_of(court.width), [], []
    for face in range(1 + court.advanced):
        for cards, total in enumerate(TOTALS[face].tolist()):
            lob = bool(face) and cards != FATIGUED
            every = strokes(court, ball, total, lob) if 0 < total <= LONGEST else ()
            for at, stroke in enumerate(every):
                rows.append((0, face, cards, total, grid.number(stroke.end), at))
                volleys.append(np.zeros(grid.size, np.int8))
                for pawn, kind in stroke.volleys.items():
                    duel = court.advanced and kind is Volley.PLAIN
                    volleys[-1][grid.number(pawn)] = DUEL_VOLLEY if duel else SAFE_VOLLEY
    columns = np.array(rows, np.intp).reshape(-1, 6).T.copy()
    return Repertoire._make((*columns, np.array(volleys, np.int8).reshape(-1, grid.size).T))


@lru_cache(maxsize=1024)
def repertoire(court: Court, squares: tuple[Square, ...]) -> Repertoire:
    parts = [_repertoire_from(court, square) for square in squares]
    parts = [part._replace(origin=part.origin + at) for at, part in enumerate(parts)]
    return Repertoire(*(np.concatenate(column, axis=-1) for column in zip(*parts, strict=True)))


@cache
def good_sums(court: Court) -> Flags:
    """Tells, by face, square and sum, whether there is a good stroke."""
    grid = grid_of(court.width)
    good = np.zeros((2, grid.size, SUMS), bool)
    for number in range(grid.size):
        found = _repertoire_from(court, grid.square(number, "S"))
        good[found.face, number, found.sum] = True
    return good
