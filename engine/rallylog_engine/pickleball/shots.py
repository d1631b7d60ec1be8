"""What a struck ball does: its path, its faults, the volleys it offers, and so its color."""

from msgspec import Struct

from rallylog_engine.game import other_side, side_of
from rallylog_engine.pickleball.board import (
    FIRST_BACK_ROW,
    KITCHEN,
    KITCHEN_LINE,
    SQUARES,
    Square,
    depth,
    flight,
    forward,
    half_of,
    in_court,
    on_board,
    on_edge_file,
    toward_net,
)
from rallylog_engine.pickleball.settings import Settings
from rallylog_engine.pickleball.state import (
    Pickleball,
    Shot,
    ShotKind,
    Volley,
    ball_of,
    hit_total,
    is_lob,
    pawn_of,
    pawn_on,
    to_tap,
)
from rallylog_engine.pickleball.taps import DIRECTIONS

MAX_DINK = 4
FIRST_OPEN_SHOT = 3  # the serve and the return can be neither volleyed nor bounced


class Flight(Struct, frozen=True, gc=False):
    shot: Shot
    end: Square | None  # None if the ball leaves the board
    fault: str | None


def is_dink(state: Pickleball) -> bool:
    return not is_lob(state) and hit_total(state) <= MAX_DINK


def flight_of(state: Pickleball, verb: str, target: str) -> Flight:
    """Gives the ball's flight after the hitter's `aim DIRECTION` or `dink SQUARE`."""
    hitter, start, width = to_tap(state), ball_of(state), state.rules.width
    path: tuple[Square, ...]
    if verb == "dink":
        kind, end = ShotKind.DINK, SQUARES[target]
        path = (end,)
    else:
        kind, total = ShotKind.LOB if is_lob(state) else ShotKind.FLAT, hit_total(state)
        ranks = forward(side_of(hitter))
        files = ranks * DIRECTIONS[target]
        end = Square(start.file + files * total, start.rank + ranks * total)
        path = flight(start, files, ranks, total, width)
    fault = fault_of(side_of(hitter), kind, end, width)
    chances = () if fault else volley_chances(state, state.shots + 1, kind, start, path)
    shot = Shot(hitter, kind, start, path, chances, volleyed=state.swing.volleyer is not None)
    return Flight(shot, end if on_board(end, width) else None, fault)


def fault_of(side: str, kind: ShotKind, end: Square, width: int) -> str | None:
    if half_of(end) == side:
        return "net"
    if not in_court(end, width):
        return "out"
    if kind is ShotKind.LOB and depth(end) < FIRST_BACK_ROW:
        return "smashed"
    return None


def volley_chances(
    state: Pickleball, number: int, kind: ShotKind, start: Square, path: tuple[Square, ...]
) -> tuple[tuple[str, Volley], ...]:
    """Gives each seat that may volley shot `number` of the rally, and its kind of volley."""
    rules = state.rules
    if number < FIRST_OPEN_SHOT or kind is ShotKind.LOB or is_atp(start, path[-1], rules):
        return ()
    return tuple(
        [
            (seat, chance)
            for seat in rules.seats_of(other_side(half_of(start)))
            if (chance := volley_chance(pawn_of(state, seat), path, rules))
        ]
    )


def is_atp(start: Square, end: Square, rules: Settings) -> bool:
    return (
        rules.advanced
        and end.file == start.file
        and depth(start) <= KITCHEN_LINE
        and on_edge_file(start, rules.width)
    )


def volley_chance(pawn: Square, path: tuple[Square, ...], rules: Settings) -> Volley | None:
    row = depth(pawn)
    if rules.advanced and row == KITCHEN_LINE:
        for square in path:
            if square.rank == pawn.rank and abs(square.file - pawn.file) <= 1:
                return Volley.PUT_AWAY
        if on_edge_file(pawn, rules.width) and toward_net(pawn) in path:
            return Volley.ERNE
    return Volley.PLAIN if row != KITCHEN and pawn in path else None


def color_of(state: Pickleball, flight: Flight) -> str:
    if flight.fault:
        return "gray"
    if chances := flight.shot.chances:
        return "purple" if any(chance is Volley.PUT_AWAY for _, chance in chances) else "yellow"
    if pawn_on(state, flight.end):
        return "purple"
    if flight.shot.kind is ShotKind.LOB:
        return "blue"
    return "green" if is_dink(state) else "red"
