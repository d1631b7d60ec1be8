"""The good shots from each square, asked of the rules once and then remembered."""

from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from rallylog_engine.pickleball.toolkit import (
    FIRST_OPEN_SHOT,
    LOB_COST,
    Phase,
    Pickleball,
    Settings,
    Shot,
    ShotKind,
    Square,
    Swing,
    Volley,
    aim_taps,
    distance,
    flight_of,
    half_of,
    new_game,
    other_side,
    read_settings,
    volley_chances,
    with_player,
    within,
)

# From behind one baseline to the other. No higher total has a good shot.
LONGEST = 12


class Court(NamedTuple):
    """The settings that decide what a struck ball does."""

    width: int
    advanced: bool
    dink_in_range: bool


class Stroke(NamedTuple):
    """An `aim` or `dink` that is no fault."""

    tap: str
    end: Square
    volleys: dict[Square, Volley]  # the chance of a pawn on that square, from shot 3 on


def court_of(rules: Settings) -> Court:
    return Court(rules.width, rules.advanced, rules.dink_in_range)


@lru_cache(maxsize=32768)
def strokes(court: Court, ball: Square, total: int, lob: bool) -> tuple[Stroke, ...]:
    state = _about_to_aim(court, ball, total, lob)
    flights = {tap: flight_of(state, *tap.split()) for tap in aim_taps(state)}
    return tuple(
        Stroke(tap, flight.shot.path[-1], _volleys(court, flight.shot))
        for tap, flight in flights.items()
        if not flight.fault
    )


@lru_cache(maxsize=32768)
def aims_and_dinks(
    court: Court, ball: Square, total: int, lob: bool
) -> tuple[tuple[Stroke, ...], tuple[Stroke, ...]]:
    every = strokes(court, ball, total, lob)
    aims = tuple(stroke for stroke in every if stroke.tap.startswith("aim"))
    return aims, every[len(aims) :]


@lru_cache(maxsize=32768)
def fitting_sums(court: Court, ball: Square, steps: int, lob: bool) -> int:
    """Gives, as bits, the sums of cards that reach a ball `steps` away and have a good shot."""
    totals = [total for total in range(steps, LONGEST + 1) if strokes(court, ball, total, lob)]
    cost = LOB_COST if lob else 0
    return sum(1 << (total + cost) for total in totals)


def steps_to(ball: Square, pawns: tuple[Square, ...]) -> int:
    return min([distance(ball, pawn) for pawn in pawns])


@lru_cache(maxsize=16)
def _empty_court(court: Court) -> Pickleball:
    rules = replace(read_settings({}), **court._asdict())
    return new_game(rules)


def _about_to_aim(court: Court, ball: Square, total: int, lob: bool) -> Pickleball:
    state, side = _empty_court(court), half_of(ball)
    return replace(
        state,
        phase=Phase.AIM,
        next=side,
        players=with_player(state, side, pawn=ball, shows_lob=lob),
        ball=ball,
        swing=Swing(power=(total + LOB_COST if lob else total,)),
        shot=Shot(other_side(side), ShotKind.FLAT),
    )


@lru_cache(maxsize=16384)
def _volleys(court: Court, shot: Shot) -> dict[Square, Volley]:
    assert shot.start is not None
    state, side = _empty_court(court), other_side(shot.hitter)
    crossed = [square for square in shot.path if half_of(square) == side]
    found = {}
    for pawn in {near for square in crossed for near in within(1, square, court.width)}:
        placed = replace(state, players=with_player(state, side, pawn=pawn))
        for _, chance in volley_chances(placed, FIRST_OPEN_SHOT, shot.kind, shot.start, shot.path):
            found[pawn] = chance
    return found
