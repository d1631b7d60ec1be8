"""Naming a position for analysis, and what is found there."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from rallylog_engine import View


class Place(Struct, frozen=True):
    """A position: `Place("k3v9q2m7x1ab", at=40, tried=["bounce l9"])`, or `Place(record=text)`.

    It is after step `at` of the line, or after its last, and then after the steps `tried`. Those
    are written as in a record, and the outcome of a draw starts with `*`. A draw that they do not
    name is left open, unless `draws` says that it comes as it really came (`"same"`), or at
    `"random"`. `seed` makes random draws repeatable. With `seq`, the line is as it stood then.
    """

    match: str = ""
    at: int | None = None
    tried: Sequence[str] = ()
    draws: Literal["same", "random"] | None = None
    record: str = ""
    seed: str = ""
    seq: int | None = None


class NextDraw(Struct, frozen=True):
    """Chance is next. An outcome is `*`, `verb` and `count` picks from `pool`, as in `* power 6`.

    `came` is the outcome that really came, if the source ever made this draw.
    """

    seat: str
    verb: str
    pool: tuple[str, ...]
    count: int
    came: str | None


class Reached(Struct, frozen=True):
    """What is at a place. `tried` has the draws that were made too, so it always leads here."""

    view: View
    tried: tuple[str, ...]
    draw: NextDraw | None
