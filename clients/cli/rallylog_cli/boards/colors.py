"""The terminal's colors for a scene's paddles, shots and grounds."""

from typing import NamedTuple

from rallylog_engine.toolkit import side_of
from rallylog_present.toolkit import Court


class GroundLook(NamedTuple):
    sign: str  # on an empty square
    background: str
    lit: str  # the background of a square that can be chosen


BALL = "bold yellow1"
LANE = "on #2f6d3a"
SHOTS = {
    "gray": "grey62",
    "purple": "medium_purple1",
    "yellow": "yellow1",
    "blue": "deep_sky_blue1",
    "green": "green3",
    "red": "red1",
}
PADDLES = {
    "orange": "bold grey0 on dark_orange",
    "teal": "bold grey0 on dark_turquoise",
    "pink": "bold grey0 on hot_pink",
    "navy": "bold grey100 on navy_blue",
    "white": "bold grey0 on grey100",
    "black": "bold grey100 on grey0",
}
GROUNDS = {
    "kitchen": GroundLook("~", "on #2a7f8c", "on #4fb0be"),
    "kitchen-apron": GroundLook("~", "on #2f5d3a", "on #4f9160"),
    "apron": GroundLook(" ", "on #2f5d3a", "on #4f9160"),
    "back-rows": GroundLook(":", "on #1b3f73", "on #3d6cb4"),
    "mid-court": GroundLook("·", "on #2a5fa8", "on #5590e0"),
}


def paddle_style(court: Court, seat: str) -> str:
    return PADDLES[court.paddles[side_of(seat)]]
