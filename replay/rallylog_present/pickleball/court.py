"""The court, and the marks that show where a tap takes the ball or a pawn."""

from typing import NamedTuple

from rallylog_engine import View
from rallylog_engine.pickleball import Pickleball, Shot, ShotKind, Square
from rallylog_engine.pickleball.toolkit import (
    BEHIND_BASELINE,
    DIRECTIONS,
    FIRST_BACK_ROW,
    KITCHEN,
    RANKS,
    SQUARES,
    cards_total,
    depth,
    flight_of,
    forward,
    hit_total,
    in_court,
    pawn_of,
    serve_landing,
    to_tap,
)
from rallylog_engine.toolkit import side_of
from rallylog_present.scenes import Area, Cell, Court, Ground, Mark, Marking, Point


class ShotColor(NamedTuple):
    word: str
    meaning: str


SHOT_COLORS = {
    "red": ShotColor("passing", "a good shot"),
    "green": ShotColor("dink", "a dink"),
    "blue": ShotColor("lob", "a lob"),
    "yellow": ShotColor("volley", "they can volley it"),
    "purple": ShotColor("smash", "a put-away for them, or a HIT"),
    "gray": ShotColor("fault", "a fault"),
}
_OWN_HIT = ShotColor("your HIT", "your HIT, which wins the rally")
_THEIR_PUT_AWAY = ShotColor("put-away", "their put-away")

_SQUARE = 40
_MARGIN = 24


def state_of(view: View) -> Pickleball:
    assert isinstance(view.position, Pickleball)
    return view.position


def shot_color(state: Pickleball, tap: str, color: str) -> ShotColor:
    """Gives the words for a shot's color. Purple is the best shot or one of the worst."""
    if color != "purple":
        return SHOT_COLORS[color]
    return _THEIR_PUT_AWAY if flight_of(state, *tap.split()).shot.chances else _OWN_HIT


def point_of(square: Square) -> Point:
    return square.file * _SQUARE + _SQUARE // 2, (RANKS - square.rank) * _SQUARE + _SQUARE // 2


def court(view: View) -> Court:
    rules = state_of(view).rules
    files, ranks = rules.width + 2, range(RANKS, 0, -1)
    letters = [chr(ord("a") + file) for file in range(files)]
    right, bottom = files * _SQUARE, RANKS * _SQUARE
    net, middle = bottom // 2, right // 2

    def band(kind: str, depth: int, inset: int = _SQUARE) -> Area:
        """Covers both halves, from the net to that depth."""
        return Area(kind, inset, net - depth * _SQUARE, right - 2 * inset, 2 * depth * _SQUARE)

    return Court(
        layout="squares",
        rows=[[_cell(Square(file, rank), rules.width) for file in range(files)] for rank in ranks],
        files=letters,
        ranks=[str(rank) for rank in ranks],
        frame=Area("frame", -_MARGIN, -_MARGIN // 2, right + _MARGIN * 3 // 2, bottom + 36),
        areas=[
            band("apron", BEHIND_BASELINE, inset=0),
            band("kitchen-apron", KITCHEN, inset=0),
            band("back-rows", BEHIND_BASELINE - 1),
            band("mid-court", FIRST_BACK_ROW - 1),
            band("kitchen", KITCHEN),
            band("outline", BEHIND_BASELINE - 1),
        ],
        markings=[
            *[Marking("grid", (x, 0), (x, bottom)) for x in range(_SQUARE, right, _SQUARE)],
            *[Marking("grid", (0, y), (right, y)) for y in range(_SQUARE, bottom, _SQUARE)],
            Marking("chalk", (middle, _SQUARE), (middle, net - _SQUARE)),
            Marking("chalk", (middle, net + _SQUARE), (middle, bottom - _SQUARE)),
            Marking("net", (_SQUARE // 2, net), (right - _SQUARE // 2, net)),
        ],
        names=[
            *[(letters[f], (point_of(Square(f, 0))[0], bottom + 11)) for f in range(files)],
            *[(str(r), (-12, point_of(Square(0, r))[1])) for r in range(1, RANKS + 1)],
        ],
        pawn_radius=16,
        paddles={"S": rules.south_paddle, "N": rules.north_paddle},
        legend={"white arrow": "a serve", "dashed disc": "a BOUNCE token"},
        shot_colors={name: color.meaning for name, color in SHOT_COLORS.items()},
    )


def _cell(square: Square, width: int) -> Cell:
    ground: Ground
    if not in_court(square, width):
        ground = "kitchen-apron" if depth(square) == KITCHEN else "apron"
    elif depth(square) == KITCHEN:
        ground = "kitchen"
    else:
        ground = "back-rows" if depth(square) >= FIRST_BACK_ROW else "mid-court"
    return Cell(str(square), point_of(square), ground)


def mark(view: View, tap: str) -> Mark:
    state = state_of(view)
    seat, (verb, _, target) = to_tap(state), tap.partition(" ")
    if color := view.colors.get(tap):
        flight = flight_of(state, verb, target)
        start = point_of(pawn_of(state, seat))
        end = (
            point_of(flight.end) if flight.end else _aimed_off_the_board(state, flight.shot, target)
        )
        word = f"{color}: {flight.fault or shot_color(state, tap, color).meaning}"
        return Mark(end, start, color, word, lob=flight.shot.kind is ShotKind.LOB)
    if verb == "move":
        return Mark(point_of(SQUARES[target]), point_of(pawn_of(state, seat)))
    if target in SQUARES:
        return Mark(point_of(SQUARES[target]))
    return Mark(point_of(pawn_of(state, target if target in state.players else seat)))


def _aimed_off_the_board(state: Pickleball, shot: Shot, direction: str) -> Point:
    start, ranks = pawn_of(state, shot.hitter), forward(side_of(shot.hitter)) * hit_total(state)
    end = Square(start.file + ranks * DIRECTIONS[direction], start.rank + ranks)
    return _at_the_edge(state, point_of(start), point_of(end))


def serve_off_the_board(state: Pickleball, spot: Square) -> Point:
    landing = serve_landing(spot, cards_total(state.swing) + (state.wind or 0), state.rules)
    return _at_the_edge(state, point_of(spot), point_of(landing))


def _at_the_edge(state: Pickleball, start: Point, end: Point) -> Point:
    """Finds where a ball that flies from `start` toward `end` leaves the board."""
    limits = ((state.rules.width + 2) * _SQUARE, RANKS * _SQUARE)
    share = min(
        (min(max(to, 0), limit) - at) / (to - at)
        for at, to, limit in zip(start, end, limits, strict=True)
        if to != at
    )
    x, y = (round(at + (to - at) * share) for at, to in zip(start, end, strict=True))
    return x, y
