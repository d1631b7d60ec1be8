"""What there is to see, in terms that suit any game.

A terminal draws by the names of squares, and a page by points, which are in SVG units.
"""

from typing import Literal

from msgspec import Struct

Point = tuple[int, int]
Ground = Literal["mid-court", "back-rows", "kitchen", "apron", "kitchen-apron"]


class Area(Struct, frozen=True):
    """A rectangle to paint. Its `kind` is a `Ground`, `frame` or `outline`."""

    kind: str
    x: int
    y: int
    width: int
    height: int


class Marking(Struct, frozen=True):
    kind: Literal["grid", "chalk", "net"]
    start: Point
    end: Point


class Cell(Struct, frozen=True):
    """One square of the court, with its name and the point at its middle."""

    name: str
    point: Point
    ground: Ground = "mid-court"


class Court(Struct, frozen=True):
    """What stays the same all match. `rows` run from North's end, with the net in their middle.

    A court of `squares` has many small ones, and the cards lie beside it. A court of `lanes` has
    one row of large squares for each side, and that side's dice lie behind it.
    """

    layout: Literal["squares", "lanes"]
    rows: list[list[Cell]]
    files: list[str]  # the name of each column
    ranks: list[str]  # the name of each row
    frame: Area
    areas: list[Area]
    markings: list[Marking]
    names: list[tuple[str, Point]]  # where a page writes the names of the files and ranks
    pawn_radius: int
    paddles: dict[str, str]  # side: color
    legend: dict[str, str]  # a mark: what it means
    shot_colors: dict[str, str] = {}  # color: what it means


class Mark(Struct, frozen=True, omit_defaults=True):
    """A shot or a run from `start` to `end`. With no start, it is a ring around `end`."""

    end: Point
    start: Point | None = None
    color: str = ""
    word: str = ""
    lob: bool = False


class Pile(Struct, frozen=True, omit_defaults=True):
    """Cards or dice. `faces` has spaces between them, and `?` for one that is hidden."""

    name: str
    kind: Literal["card", "deck", "die"]
    faces: str
    if_empty: str = ""  # a warning to show in their place


class Seat(Struct, frozen=True):
    """One player's pawn, by its square and its point, and that player's cards or dice."""

    square: str | None
    pawn: Point | None
    piles: dict[str, Pile]
    role: str = ""
    notes: list[str] = []
    reach: list[str] = []  # the squares from which it can hit without running

    @property
    def hands(self) -> list[Pile]:
        return [pile for pile in self.piles.values() if pile.kind != "deck"]

    @property
    def decks(self) -> list[Pile]:
        return [pile for pile in self.piles.values() if pile.kind == "deck"]


class Scene(Struct, frozen=True):
    """One position. `shot` and `run` are what the step to it did."""

    seats: dict[str, Seat]
    ball: Point | None = None
    ball_square: str | None = None
    path: list[str] = []  # the squares that the ball last crossed
    tokens: list[Point] = []
    token_squares: list[str] = []
    call: str = ""  # the score as it is called for this rally
    next_call: str = ""  # for the next rally, if this step ended one
    shots: int = 0  # in this rally so far
    played: list[Pile] = []  # toward this shot
    total: str = ""  # what those cards come to
    distance: str = ""  # from the pawns to the ball
    conditions: str = ""  # such as the Wind
    shot: Mark | None = None
    run: Mark | None = None
    aims: list[Mark] = []
    dinks: list[Mark] = []

    def seat_on(self, square: str) -> str | None:
        return next((name for name, seat in self.seats.items() if seat.square == square), None)
