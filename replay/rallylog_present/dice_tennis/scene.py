"""The two halves of the court, the meeples, the ball and the dice."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from rallylog_engine import View
from rallylog_engine.dice_tennis import DiceTennis
from rallylog_engine.dice_tennis.toolkit import FACES, REACH, faces_text, hit_in
from rallylog_engine.toolkit import SIDES
from rallylog_present.scenes import Area, Cell, Court, Mark, Marking, Pile, Point, Scene, Seat
from rallylog_present.words import called

_SQUARE = 86
_APRON = 32
_HALF = 200
_BALL_DEPTH, _MEEPLE_DEPTH, _NAME_DEPTH = 84, 150, _HALF + _APRON // 2


def state_of(view: View) -> DiceTennis:
    assert isinstance(view.position, DiceTennis)
    return view.position


def square_name(side: str, square: int) -> str:
    return f"{called(side)}'s {square}"


def _point(side: str, square: float, depth: int) -> Point:
    """The net is at y = 0."""
    return round((square - 0.5) * _SQUARE), depth if side == "S" else -depth


def court(view: View) -> Court:
    right = len(FACES) * _SQUARE
    apron = Area("apron", -_APRON, -_HALF - _APRON, right + 2 * _APRON, 2 * (_HALF + _APRON))
    return Court(
        layout="lanes",
        rows=[
            [Cell(square_name(side, face), _point(side, face, _HALF // 2)) for face in FACES]
            for side in "NS"
        ],
        files=[str(face) for face in FACES],
        ranks=["N", "S"],
        frame=replace(apron, kind="frame"),
        areas=[
            apron,
            *[Area(kind, 0, -_HALF, right, 2 * _HALF) for kind in ("mid-court", "outline")],
        ],
        markings=[
            *[Marking("chalk", (x, -_HALF), (x, _HALF)) for x in range(_SQUARE, right, _SQUARE)],
            Marking("net", (-_APRON // 2, 0), (right + _APRON // 2, 0)),
        ],
        names=[(str(face), _point(side, face, _NAME_DEPTH)) for side in SIDES for face in FACES],
        pawn_radius=26,
        paddles={"S": "orange", "N": "teal"},
        legend={"white arrow": "a hit"},
    )


def scene(before: View | None, view: View) -> Scene:
    verb, _, rest = (view.tap or "").partition(" ") if before else ("", "", "")
    before = before or view
    old = state_of(before)
    # A miss clears the table, just when a reader wants to see why there was no hit.
    state = old if view.rally else state_of(view)
    shot = None
    if verb == "land" and old.ball and state.ball:
        start = _point(old.turn, old.ball, _BALL_DEPTH)
        shot = Mark(_point(state.turn, state.ball, _BALL_DEPTH), start)
    return Scene(
        seats={seat: _seat(state, seat) for seat in SIDES},
        ball=_point(state.turn, state.ball, _BALL_DEPTH) if state.ball else None,
        ball_square=square_name(state.turn, state.ball) if state.ball else None,
        played=list(_played(verb, rest)),
        shot=shot,
        run=mark(before, f"hit {rest}") if verb == "hit" and hit_in(rest).square else None,
    )


def _seat(state: DiceTennis, seat: str) -> Seat:
    player = state.players[seat]
    near = [face for face in FACES if player.meeple and abs(player.meeple - face) <= REACH]
    return Seat(
        square=square_name(seat, player.meeple) if player.meeple else None,
        pawn=_point(seat, player.meeple, _MEEPLE_DEPTH) if player.meeple else None,
        role="first player" if seat == state.first else "",
        reach=[square_name(seat, square) for square in near],
        piles={"dice": Pile("Dice", "die", faces_text(player.dice))},
    )


def _played(verb: str, rest: str) -> Iterator[Pile]:
    if name := {"roll": "Rolled", "reroll": "To throw again", "land": "Thrown"}.get(verb):
        yield Pile(name, "die", rest)
    elif verb == "hit":
        hit = hit_in(rest)
        yield Pile("Hit with", "die", str(hit.face))
        if hit.paid:
            yield Pile("Paid to run", "die", faces_text(hit.paid))


def mark(view: View, tap: str) -> Mark:
    state = state_of(view)
    seat, (verb, _, rest) = state.turn, tap.partition(" ")
    meeple = state.players[seat].meeple
    if verb == "stand":
        return Mark(_point(seat, int(rest), _MEEPLE_DEPTH))
    if verb == "hit" and meeple:
        hit = hit_in(rest)
        if hit.square:
            start = _point(seat, meeple, _MEEPLE_DEPTH)
            return Mark(_point(seat, hit.square, _MEEPLE_DEPTH), start)
        return Mark(_point(seat, hit.face, _BALL_DEPTH))
    return Mark(_point(seat, sum(FACES) / len(FACES), _BALL_DEPTH))


def position_json(view: View) -> dict[str, Any]:
    state = state_of(view)
    return {
        "phase": state.phase,
        "first": state.first,
        "ball": state.ball,
        "players": {
            seat: {"dice": faces_text(player.dice).split(), "meeple": player.meeple}
            for seat, player in state.players.items()
        },
    }
