"""Dice tennis on the page: the two halves, the dice and each step in words."""

from collections.abc import Iterator

from rallylog_engine import View
from rallylog_engine.dice_tennis import DiceTennis
from rallylog_engine.dice_tennis.state import FACES
from rallylog_engine.dice_tennis.taps import faces_text, hit_in
from rallylog_engine.game import SIDES
from rallylog_replay.page.scenes import Area, Court, Line, Mark, Pile, Point, Scene, Seat

_SQUARE = 86
_APRON = 32
_HALF = 200
_BALL_DEPTH, _MEEPLE_DEPTH, _NAME_DEPTH = 84, 150, _HALF + _APRON // 2


def _state(view: View) -> DiceTennis:
    assert isinstance(view.position, DiceTennis)
    return view.position


def _point(side: str, square: float, depth: int) -> Point:
    """The net is at y = 0."""
    return round((square - 0.5) * _SQUARE), depth if side == "S" else -depth


def court(state: DiceTennis) -> Court:
    right = len(FACES) * _SQUARE
    apron = Area("apron", -_APRON, -_HALF - _APRON, right + 2 * _APRON, 2 * (_HALF + _APRON))
    return Court(
        frame=apron._replace(kind="frame"),
        areas=[
            apron,
            *[Area(kind, 0, -_HALF, right, 2 * _HALF) for kind in ("mid-court", "outline")],
        ],
        lines=[
            *[Line("chalk", (x, -_HALF), (x, _HALF)) for x in range(_SQUARE, right, _SQUARE)],
            Line("net", (-_APRON // 2, 0), (right + _APRON // 2, 0)),
        ],
        names=[(str(face), _point(side, face, _NAME_DEPTH)) for side in SIDES for face in FACES],
        pawn_radius=26,
        paddles={"S": "orange", "N": "teal"},
        legend={"white arrow": "a hit"},
    )


def scene(before: View, view: View) -> Scene:
    old = _state(before)
    # A miss clears the table, just when a reader wants to see why there was no hit.
    state = old if view.rally else _state(view)
    verb, _, rest = (view.tap or "").partition(" ")
    shot = None
    if verb == "land" and old.ball and state.ball:
        start = _point(old.turn, old.ball, _BALL_DEPTH)
        shot = Mark(_point(state.turn, state.ball, _BALL_DEPTH), start)
    return Scene(
        seats={seat: _seat(state, seat) for seat in SIDES},
        ball=_point(state.turn, state.ball, _BALL_DEPTH) if state.ball else None,
        ball_square=f"{state.turn}'s {state.ball}" if state.ball else None,
        played=list(_played(verb, rest)),
        facts=[],
        shot=shot,
        run=mark(before, f"hit {rest}") if verb == "hit" and hit_in(rest).square else None,
    )


def _seat(state: DiceTennis, seat: str) -> Seat:
    player = state.players[seat]
    return Seat(
        square=str(player.meeple) if player.meeple else None,
        pawn=_point(seat, player.meeple, _MEEPLE_DEPTH) if player.meeple else None,
        notes=["first player"] * (seat == state.first),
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


def mark(before: View, tap: str) -> Mark:
    state = _state(before)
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


def sentence(before: View, view: View) -> str:
    seat, (verb, _, rest) = _state(before).turn, (view.tap or "").partition(" ")
    if "?" in rest:
        count = rest.count("?")
        rest = f"{count} {'die' if count == 1 else 'dice'} behind the screen"
    match verb:
        case "land":
            return f"The ball lands on {rest}."
        case "hit" if (hit := hit_in(rest)).square:
            return f"{seat} runs to {hit.square} and hits with a {hit.face}."
        case "hit":
            return f"{seat} hits with a {rest}."
        case "stand":
            return f"{seat} stands on {rest}."
        case "keep":
            return f"{seat} keeps the dice."
        case "miss":
            return f"{seat} cannot return the ball."
        case _:
            return f"{seat} {verb}s {rest}."
