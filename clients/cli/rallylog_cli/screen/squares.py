"""A court of squares, at the largest scale that fits, with whatever is on offer lit up."""

from typing import NamedTuple

from rich.style import Style
from rich.text import Text
from textual.geometry import Size

from rallylog_cli.boards.colors import BALL, GROUNDS
from rallylog_cli.boards.squares import square
from rallylog_cli.screen import palette
from rallylog_cli.screen.picture import Picture
from rallylog_present.toolkit import Cell, Court, Prompt, Scene

_SCALES = (Size(7, 3), Size(5, 2), Size(4, 2), Size(3, 1))  # of a square
_MARGIN = Size(3, 2)  # rank numbers; the net and file letters


class _Sign(NamedTuple):
    """What a choice puts on a square."""

    text: str
    color: str  # of a shot
    place: str
    has_cursor: bool = False
    ink: str = "bold grey100"  # for a sign that has no shot color


def draw(court: Court, scene: Scene, prompt: Prompt, cursor: str, room: Size) -> Picture:
    fitting = (
        scale
        for scale in _SCALES
        if len(court.files) * scale.width + _MARGIN.width <= room.width
        and len(court.ranks) * scale.height + _MARGIN.height <= room.height
    )
    width, height = next(fitting, _SCALES[-1])
    picture, signs = Picture(), _signs(prompt, cursor)
    for number, (rank, cells) in enumerate(zip(court.ranks, court.rows, strict=True)):
        if number == len(court.rows) // 2:
            picture.add(len(picture.lines), _net(cells, width))
        row = len(picture.lines)
        picture.add(row, *_block(f"{rank:>2} ", palette.FAINT, _MARGIN.width, height))
        for cell in cells:
            sign = signs.get(cell.name)
            text, style = _look(court, scene, cell, sign, width)
            picture.add(row, *_block(text, style, width, height), place=sign.place if sign else "")
    files = "".join(f"{file:^{width}}" for file in court.files)
    picture.add(len(picture.lines), Text(" " * _MARGIN.width + files, palette.FAINT))
    return picture


def _net(cells: list[Cell], width: int) -> Text:
    """The net spans the court and not the apron, which is as wide on each side."""
    inside = sum(not cell.ground.endswith("apron") for cell in cells)
    indent = _MARGIN.width + (len(cells) - inside) // 2 * width - 1
    return Text(" " * indent + "●" + "═" * (width * inside) + "●", "bold")


def _block(text: str, style: str | Style, width: int, height: int) -> list[Text]:
    rows = [text if row == (height - 1) // 2 else "" for row in range(height)]
    return [Text(f"{row:^{width}}", style) for row in rows]


def _look(
    court: Court, scene: Scene, cell: Cell, sign: _Sign | None, width: int
) -> tuple[str, str | Style]:
    plain, seat = square(court, scene, cell), scene.seat_on(cell.name)
    if sign is None or (seat and not sign.has_cursor):
        return plain.plain, plain.style
    has_piece = seat or cell.name in (scene.ball_square, *scene.token_squares)
    text = plain.plain.strip() if has_piece else sign.text
    style = palette.shot(sign.color) if sign.color else f"{sign.ink} {GROUNDS[cell.ground].lit}"
    if not sign.has_cursor:
        return text, style
    text = f"[{text}]" if len(text) + 2 <= width else f">{text}"[:width]
    return text, f"bold {style}" if sign.color and not seat else palette.CURSOR


def _signs(prompt: Prompt, cursor: str) -> dict[str, _Sign]:
    """Gives the signs by square. A square that is itself a choice hides a path that crosses it."""
    signs: dict[str, _Sign] = {}
    for choice in prompt.choices:
        signs |= dict.fromkeys(choice.path, _Sign(choice.sign, choice.color, choice.name, ink=BALL))
        if choice.path and choice.color:
            end = _Sign(choice.key, choice.color, choice.name, cursor == choice.name)
            signs[choice.path[-1]] = end
    return signs | {
        choice.name: _Sign(choice.sign, choice.color, choice.name, cursor == choice.name)
        for choice in prompt.choices
    }
