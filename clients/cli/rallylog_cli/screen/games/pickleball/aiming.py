"""The hitter's shots, each with its color and a word for it."""

from rallylog_cli.boards.pickleball import SHOT_COLORS
from rallylog_cli.screen.choices import Choice, Prompt
from rallylog_engine import Aim, View
from rallylog_engine.game import side_of
from rallylog_engine.pickleball import Pickleball
from rallylog_engine.pickleball.board import forward
from rallylog_engine.pickleball.shots import flight_of
from rallylog_engine.pickleball.state import hit_total, to_tap
from rallylog_engine.pickleball.taps import DIRECTIONS

WORDS = {
    "red": "passing",
    "blue": "lob",
    "green": "dink",
    "yellow": "volley",
    "purple": "smash",
    "gray": "fault",
}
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
    )


def shot_style(color: str) -> str:
    return f"grey0 on {SHOT_COLORS[color][0]}"


def column(state: Pickleball, tap: str) -> int:
    """0 to 2 from the screen's left, which is North's right."""
    return 1 + forward(side_of(to_tap(state))) * DIRECTIONS[tap.partition(" ")[2]]


def arrow(state: Pickleball, tap: str) -> str:
    return _ARROWS[side_of(to_tap(state))][column(state, tap)]


def _aimed(state: Pickleball, aim: Aim) -> Choice:
    return _placed(state, aim)._replace(
        name=aim.tap,
        key=str(column(state, aim.tap) + 1),
        label=f"{arrow(state, aim.tap)} {aim.tap.partition(' ')[2]}",
        brief=f"{aim.color}: {WORDS[aim.color]}",
    )


def _placed(state: Pickleball, aim: Aim) -> Choice:
    return Choice(
        aim.tap.partition(" ")[2],
        aim.tap,
        about=f"{aim.color.title()}: {_outcome(state, aim)}.",
        style=shot_style(aim.color),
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
