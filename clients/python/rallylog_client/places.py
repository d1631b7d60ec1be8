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

    The source may also be a `file`: the bytes of a record or an archive, in any encoding. Or it
    is the line up to a `node` of a `chapter` of a `study`, as `Chapter.place` gives it.
    """

    match: str = ""
    at: int | None = None
    tried: Sequence[str] = ()
    draws: Literal["same", "random"] | None = None
    record: str = ""
    seed: str = ""
    seq: int | None = None
    file: bytes = b""
    study: str = ""
    chapter: str = ""
    node: str | None = None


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


class MadeCard(Struct, frozen=True):
    """The `text` of a Situation card. If `step` is before the place, `why_earlier` says why."""

    text: str
    step: int
    why_earlier: str
