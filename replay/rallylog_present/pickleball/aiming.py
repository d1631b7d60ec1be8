"""The hitter's shots, each with its color and a word for it."""

from msgspec.structs import replace

from rallylog_engine import Aim, View
from rallylog_engine.pickleball import Pickleball
from rallylog_engine.pickleball.toolkit import DIRECTIONS, flight_of, forward, hit_total, to_tap
from rallylog_engine.toolkit import side_of
from rallylog_present.choices import Choice, Prompt
from rallylog_present.pickleball.court import shot_color

_DINK_SIGNS = {"volley": "v", "put-away": "v", "your HIT": "!"}
_FAULTS = {"net": "into the net", "out": "out", "smashed": "a short lob, which gets smashed"}
_ARROWS = {"S": "↖↑↗", "N": "↙↓↘"}


def shots(state: Pickleball, view: View) -> Prompt:
    aimed = [_aimed(state, aim) for aim in view.aims if aim.tap.startswith("aim")]
    aimed.sort(key=lambda choice: choice.key)
    placed = [_placed(state, aim) for aim in view.aims if aim.tap.startswith("dink")]
    # Never a fault while there is anything else, since Enter plays it.
    start = min([aimed[1], *aimed, *placed[len(placed) // 2 :], *placed], key=lambda c: c.is_unwise)
    return Prompt(
        (*aimed, *placed),
        start.name,
        detail=f"Total {hit_total(state)}{': or place a dink' if placed else ''}.",
        help="Click a path or a lit kitchen square." if placed else "Click a path.",
        touch_help="Touch a shot or a lit kitchen square." if placed else "Touch a shot.",
    )


def _aimed(state: Pickleball, aim: Aim) -> Choice:
    side, direction = side_of(to_tap(state)), aim.tap.partition(" ")[2]
    column = 1 + forward(side) * DIRECTIONS[direction]  # South's left is North's right.
    return replace(
        _placed(state, aim),
        name=aim.tap,
        key=str(column + 1),
        label=f"{_ARROWS[side][column]} {direction}",
        brief=f"{aim.color}: {shot_color(state, aim.tap, aim.color).word}",
        path=aim.path,
        sign=_ARROWS[side][column],
    )


def _placed(state: Pickleball, aim: Aim) -> Choice:
    return Choice(
        aim.tap.partition(" ")[2],
        aim.tap,
        about=f"{aim.color.title()}: {_outcome(state, aim)}.",
        color=aim.color,
        sign=_DINK_SIGNS.get(shot_color(state, aim.tap, aim.color).word, "+"),
        is_unwise=aim.color == "gray",
    )


def _outcome(state: Pickleball, aim: Aim) -> str:
    flight = flight_of(state, *aim.tap.split())
    if flight.fault:
        return f"a fault, {_FAULTS[flight.fault]}"
    who = " or ".join(seat for seat, _ in flight.shot.chances)
    return {
        "purple": f"to {flight.end}, " + (f"a put-away for {who}" if who else "a HIT: you win"),
        "yellow": f"to {flight.end}, but {who} can volley it",
        "blue": f"a lob to {flight.end}",
        "green": f"a dink to {flight.end}",
        "red": f"a passing shot to {flight.end}",
    }[aim.color]
