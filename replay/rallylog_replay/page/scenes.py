"""What the page draws, in terms that suit any game. Points are in the court's SVG units."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, Protocol

from msgspec import Struct

from rallylog_engine import View

Point = tuple[int, int]


class Area(NamedTuple):
    kind: str
    x: int
    y: int
    width: int
    height: int


class Line(NamedTuple):
    kind: str
    start: Point
    end: Point


class Court(Struct, frozen=True):
    """What stays the same all match. `names` are those of its files, ranks or squares."""

    frame: Area
    areas: list[Area]
    lines: list[Line]
    names: list[tuple[str, Point]]
    pawn_radius: int
    paddles: dict[str, str]  # side: color
    legend: Mapping[str, str]  # a mark: what it means
    shot_colors: Mapping[str, str] = {}  # color: what it means


class Mark(Struct, frozen=True, omit_defaults=True):
    """A shot or a run from `start` to `end`, or with no start a spot."""

    end: Point
    start: Point | None = None
    color: str = ""
    word: str = ""
    lob: bool = False


class Pile(Struct, frozen=True):
    """`faces` has spaces between, and `?` for one that is hidden."""

    name: str
    kind: Literal["card", "deck", "die"]
    faces: str


class Seat(Struct, frozen=True):
    square: str | None
    pawn: Point | None
    notes: list[str]
    piles: dict[str, Pile]


class Scene(Struct, frozen=True):
    """`played` and `facts` are what lies on the table toward this shot."""

    seats: dict[str, Seat]
    ball: Point | None
    ball_square: str | None
    played: list[Pile]
    facts: list[str]
    call: str = ""
    tokens: list[Point] = []
    shot: Mark | None = None
    run: Mark | None = None
    aims: list[Mark] = []
    dinks: list[Mark] = []
    offers: list[tuple[str, str]] = []  # a color, and the taps that have it


class Artist(Protocol):
    """Each game's module. `before` is the view of the step before, or at step 0 the same one."""

    def court(self, state: Any) -> Court: ...

    def scene(self, before: View, view: View) -> Scene: ...

    def mark(self, before: View, tap: str) -> Mark:
        """Where a tap that was legal would have taken the ball or a pawn."""

    def sentence(self, before: View, view: View) -> str: ...
