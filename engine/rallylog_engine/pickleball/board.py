"""The court and its apron. File 0 is `a`, and ranks run from 1 (south) to 14."""

import re
from functools import cache
from typing import NamedTuple

RANKS = 14
MAX_WIDTH = 12

# Depths, counted from the net.
KITCHEN = 1
KITCHEN_LINE = 2
FIRST_BACK_ROW = 4
BEHIND_BASELINE = 7


class Square(NamedTuple):
    file: int
    rank: int

    def __str__(self) -> str:
        return f"{chr(ord('a') + self.file)}{self.rank}"


SQUARES = {
    str(square): square
    for square in (Square(f, r) for f in range(MAX_WIDTH + 2) for r in range(1, RANKS + 1))
}


def read_square(text: str) -> Square:
    """Reads any letter and number as a square, so the rules can say why it is off the board."""
    if not (found := re.fullmatch(r"([a-z]) ?([0-9]{1,2})", text)):
        raise ValueError("a square such as h7")
    return Square(ord(found[1]) - ord("a"), int(found[2]))


def distance(a: Square, b: Square) -> int:
    return max(abs(a.file - b.file), abs(a.rank - b.rank))


def half_of(square: Square) -> str:
    return "S" if square.rank <= 7 else "N"


def depth(square: Square) -> int:
    return 8 - square.rank if square.rank <= 7 else square.rank - 7


def rank_at(side: str, depth: int) -> int:
    return 8 - depth if side == "S" else 7 + depth


def forward(side: str) -> int:
    """Gives the step in ranks toward the net, which is also that in files to the side's right."""
    return 1 if side == "S" else -1


def toward_net(square: Square) -> Square:
    return Square(square.file, square.rank + forward(half_of(square)))


def on_board(square: Square, width: int) -> bool:
    return 0 <= square.file <= width + 1 and 1 <= square.rank <= RANKS


def in_court(square: Square, width: int) -> bool:
    return 1 <= square.file <= width and 1 < square.rank < RANKS


def on_edge_file(square: Square, width: int) -> bool:
    return square.file in (1, 2, width - 1, width)


def is_east(square: Square, width: int) -> bool:
    return square.file > width // 2


@cache
def half(side: str, width: int) -> tuple[Square, ...]:
    return tuple(s for s in SQUARES.values() if half_of(s) == side and on_board(s, width))


@cache
def kitchen_court(side: str, width: int) -> tuple[Square, ...]:
    return tuple(s for s in half(side, width) if depth(s) == KITCHEN and in_court(s, width))


@cache
def within(steps: int, centre: Square, width: int) -> tuple[Square, ...]:
    """Gives the squares of the same half at most `steps` away, `centre` included."""
    return tuple(s for s in half(half_of(centre), width) if distance(s, centre) <= steps)


@cache
def flight(start: Square, files: int, ranks: int, length: int, width: int) -> tuple[Square, ...]:
    """Gives the squares that a ball enters, as far as it stays on the board."""
    squares = (Square(start.file + files * n, start.rank + ranks * n) for n in range(1, length + 1))
    return tuple(square for square in squares if on_board(square, width))
