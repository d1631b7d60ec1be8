"""The settings of a game of pickleball."""

from collections.abc import Mapping

from msgspec import Struct

from rallylog_engine.errors import Reason, Refusal
from rallylog_engine.notation import Fields
from rallylog_engine.pickleball.cards import (
    Pile,
    pile_text,
    read_card,
    read_pile,
    read_wind,
    wind_text,
)

SERVED_ACE = 12
GOOD_SERVE = range(8, 13)
FATIGUE_TOTAL = 5

PADDLES = ("orange", "teal", "pink", "navy", "white", "black")
SETTING_NAMES = (
    *("level", "format", "points", "finesse", "power", "wind", "width", "serve", "dink", "stall"),
    *("south-paddle", "north-paddle", "scoring"),
)
# Matches were stored before these settings existed, so no match names one that is at its default.
UNWRITTEN_DEFAULTS = {"scoring": "side-out"}

_FINESSE = (1, 1, 2, 2, 3, 3, 4, 4, 5, 5)
_POWER = (*_FINESSE, 6, 6, 7, 7, 8, 8, 9, 9, 10, 10)
_WIND = (-2, -1, -1, 0, 0, 1, 1, 2)


class Settings(Struct, frozen=True, gc=False):
    advanced: bool
    doubles: bool
    points: int
    finesse: Pile
    power: Pile
    wind: Pile
    width: int
    diagonal_serve: bool
    dink_in_range: bool
    stall: int
    south_paddle: str
    north_paddle: str
    rally_scoring: bool = False

    @property
    def seats(self) -> tuple[str, ...]:
        return ("S1", "S2", "N1", "N2") if self.doubles else ("S", "N")

    def seats_of(self, side: str) -> tuple[str, ...]:
        return (side + "1", side + "2") if self.doubles else (side,)

    def written(self) -> dict[str, str]:
        written = {
            "level": "advanced" if self.advanced else "basic",
            "format": "doubles" if self.doubles else "singles",
            "points": str(self.points),
            "finesse": pile_text(self.finesse),
            "power": pile_text(self.power),
            "wind": wind_text(self.wind),
            "width": str(self.width),
            "serve": "diagonal" if self.diagonal_serve else "mirror",
            "dink": "in-range" if self.dink_in_range else "anywhere",
            "stall": str(self.stall),
            "south-paddle": self.south_paddle,
            "north-paddle": self.north_paddle,
            "scoring": "rally" if self.rally_scoring else "side-out",
        }
        return {
            name: text for name, text in written.items() if text != UNWRITTEN_DEFAULTS.get(name)
        }


def read_settings(given: Mapping[str, str]) -> Settings:
    fields = Fields("setting", given, SETTING_NAMES)
    doubles = fields.choice("format", ("singles", "doubles"), "singles") == "doubles"
    serve = fields.choice("serve", ("diagonal", "mirror"), "")
    wide = doubles or serve == "diagonal"
    width = int(fields.choice("width", ("6", "8", "10", "12"), "12" if wide else "10"))
    if serve == "diagonal" and width != 12:
        raise fields.refusal("serve", f"can be diagonal only at width 12, not {width}")
    south_paddle, north_paddle = _read_paddles(fields)
    settings = Settings(
        advanced=fields.choice("level", ("basic", "advanced"), "basic") == "advanced",
        doubles=doubles,
        points=fields.number("points", 1, 99, 11),
        finesse=fields.get("finesse", lambda text: read_pile(text, read_card), _FINESSE),
        power=fields.get("power", lambda text: read_pile(text, read_card), _POWER),
        wind=fields.get("wind", lambda text: read_pile(text, read_wind), _WIND),
        width=width,
        diagonal_serve=serve == "diagonal" if serve else doubles and width == 12,
        dink_in_range=fields.choice("dink", ("anywhere", "in-range"), "anywhere") == "in-range",
        stall=fields.number("stall", 2, 99, 8),
        south_paddle=south_paddle,
        north_paddle=north_paddle,
        rally_scoring=fields.choice("scoring", ("side-out", "rally"), "side-out") == "rally",
    )
    if not _some_serve_can_succeed(settings):
        raise Refusal(
            Reason.BAD_SETTING,
            "With these `finesse`, `power` and `wind` cards no serve could ever be good "
            "(8 to 12 with the Wind) or an Ace (exactly 12).",
        )
    return settings


def _read_paddles(fields: Fields) -> tuple[str, str]:
    south = fields.choice("south-paddle", PADDLES, "")
    north = fields.choice("north-paddle", PADDLES, "")
    south = south or ("teal" if north == "orange" else "orange")
    north = north or ("orange" if south == "teal" else "teal")
    if south == north:
        raise fields.refusal("north-paddle", f"must differ from `south-paddle`: both are {south}")
    return south, north


def _some_serve_can_succeed(settings: Settings) -> bool:
    totals = {0, *settings.finesse}
    for card in settings.power:
        totals |= {total + card for total in totals}
    totals = totals - {0} | {FATIGUE_TOTAL}
    winds = set(settings.wind) if settings.advanced else {0}
    return SERVED_ACE in totals or any(t + wind in GOOD_SERVE for t in totals for wind in winds)
