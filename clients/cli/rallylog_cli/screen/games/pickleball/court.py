"""The court, at the largest scale that fits, with whatever is on offer lit up."""

from typing import NamedTuple

from rich.style import Style
from rich.text import Text
from textual.geometry import Size

from rallylog_cli.boards.pickleball import cell, ground, paddle_style
from rallylog_cli.screen import palette
from rallylog_cli.screen.games.kit import Scene
from rallylog_cli.screen.games.pickleball import aiming, serving
from rallylog_cli.screen.picture import Picture
from rallylog_engine.pickleball import Pickleball, Square
from rallylog_engine.pickleball.board import RANKS, SQUARES
from rallylog_engine.pickleball.state import pawn_on

_SCALES = (Size(7, 3), Size(5, 2), Size(4, 2), Size(3, 1))  # of a square
_MARGIN = Size(3, 2)  # rank numbers; the net and file letters
_LIT = {  # each ground, lightened
    "on #2a7f8c": "on #4fb0be",
    "on #2f5d3a": "on #4f9160",
    "on #1b3f73": "on #3d6cb4",
    "on #2a5fa8": "on #5590e0",
}
_DINK_MARKS = {"green": "+", "yellow": "v", "purple": "!"}


class _Mark(NamedTuple):
    """What a choice puts on a square."""

    text: str
    style: str
    place: str = ""
    has_cursor: bool = False


def draw(scene: Scene[Pickleball], room: Size) -> Picture:
    state, marks = scene.state, _marks(scene)
    files = range(state.rules.width + 2)
    width, height = next(
        (
            scale
            for scale in _SCALES
            if len(files) * scale.width + _MARGIN.width <= room.width
            and RANKS * scale.height + _MARGIN.height <= room.height
        ),
        _SCALES[-1],
    )
    picture = Picture()
    for rank in range(RANKS, 0, -1):
        row = len(picture.lines)
        picture.add(row, *_block(f"{rank:>2} ", palette.FAINT, _MARGIN.width, height))
        for square in (Square(file, rank) for file in files):
            mark = marks.get(square)
            text, style = _look(state, square, mark, width)
            picture.add(row, *_block(text, style, width, height), place=mark.place if mark else "")
        if rank == RANKS // 2 + 1:
            net = "●" + "═" * (width * state.rules.width) + "●"
            picture.add(row + height, Text(" " * (_MARGIN.width + width - 1) + net, "bold"))
    letters = "".join(f"{chr(ord('a') + file):^{width}}" for file in files)
    picture.add(len(picture.lines), Text(" " * _MARGIN.width + letters, palette.FAINT))
    return picture


def _block(text: str, style: str | Style, width: int, height: int) -> list[Text]:
    rows = [text if row == (height - 1) // 2 else "" for row in range(height)]
    return [Text(f"{row:^{width}}", style) for row in rows]


def _look(
    state: Pickleball, square: Square, mark: _Mark | None, width: int
) -> tuple[str, str | Style]:
    plain = cell(state, square)
    if mark is None:
        return plain.plain, plain.style
    seat = pawn_on(state, square)
    has_piece = seat or square == state.ball or square in state.tokens
    text = plain.plain.strip() if has_piece else mark.text
    if mark.has_cursor:
        text = f"[{text}]" if len(text) + 2 <= width else f">{text}"[:width]
        is_shot = mark.style.startswith("grey0") and not seat
        return text, f"bold {mark.style}" if is_shot else palette.CURSOR
    return (plain.plain, paddle_style(state, seat)) if seat else (text, mark.style)


def _marks(scene: Scene[Pickleball]) -> dict[Square, _Mark]:
    state, marks = scene.state, {}
    if scene.prompt.with_tap("hold") and (landing := serving.landing_if_held(state)):
        marks[landing] = _Mark("◎", f"bold yellow1 {_LIT[ground(state, landing)[1]]}", "hold")
    colors = scene.view.colors
    for aim in scene.view.aims:
        if (choice := scene.prompt.named(aim.tap)) and aim.path:
            *way, end = (SQUARES[square] for square in aim.path)
            marks |= dict.fromkeys(way, _Mark(aiming.arrow(state, aim.tap), choice.style, aim.tap))
            marks[end] = _Mark(choice.key, choice.style, aim.tap, scene.cursor == aim.tap)
    for choice in scene.prompt.choices:
        if square := SQUARES.get(choice.name):
            if choice.tap in colors:
                text, style = _DINK_MARKS[colors[choice.tap]], choice.style
            else:
                text = "x" if choice.is_unwise else "+"
                style = f"bold grey100 {_LIT[ground(state, square)[1]]}"
            marks[square] = _Mark(text, style, choice.name, scene.cursor == choice.name)
    return marks
