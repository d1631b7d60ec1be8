"""A court of lanes: the two halves, and each player's dice behind them."""

from rich.text import Text
from textual.geometry import Size

from rallylog_cli.boards.colors import BALL, LANE, paddle_style
from rallylog_cli.screen import palette
from rallylog_cli.screen.picture import Picture
from rallylog_present.toolkit import Court, Prompt, Scene, die_name

_SCALES = (Size(13, 7), Size(11, 5), Size(9, 3))  # of a square
_OTHER_ROWS = 9  # two rows of dice with their captions, and the net
_DIE_WIDTH = 5
_IN_REACH, _LIT = "on #3d8a4b", "on #58a866"


def draw(
    court: Court, scene: Scene, prompt: Prompt, cursor: str, room: Size, to_tap: str | None
) -> Picture:
    fitting = (
        scale
        for scale in _SCALES
        if len(court.files) * scale.width <= room.width
        and 2 * scale.height + _OTHER_ROWS <= room.height
    )
    scale = next(fitting, _SCALES[-1])
    width = len(court.files) * scale.width
    parts = [
        _dice(scene, "N", prompt if to_tap == "N" else Prompt(), cursor),
        _half(court, scene, "N", prompt, cursor, scale),
        Picture([Text("●" + "═" * (width - 2) + "●", "bold")]),
        _half(court, scene, "S", prompt, cursor, scale),
        _dice(scene, "S", prompt if to_tap == "S" else Prompt(), cursor),
    ]
    picture, width = Picture(), max(part.width for part in parts)
    for part in parts:
        picture.paste(part, (width - part.width) // 2, len(picture.lines))
    return picture


def _half(
    court: Court, scene: Scene, seat: str, prompt: Prompt, cursor: str, scale: Size
) -> Picture:
    picture, middle = Picture(), scale.height // 2
    cells, to_net = (court.rows[0], 1) if seat == "N" else (court.rows[1], -1)
    for file, cell in zip(court.files, cells, strict=True):
        choice = prompt.named(cell.name)
        ground = _LIT if choice else _IN_REACH if cell.name in scene.seats[seat].reach else LANE
        marks = {middle - to_net * middle: Text(file, "grey85")}
        if choice:
            marks[middle] = Text(choice.sign)
            if cursor == cell.name:
                marks[middle] = Text(f"[{choice.sign}]", palette.CURSOR)
        if scene.seats[seat].square == cell.name:
            marks[middle] = Text(f"  {seat}  ", paddle_style(court, seat))
        if scene.ball_square == cell.name:
            marks[middle + to_net] = Text("●", BALL)
        block = [
            _centred(marks.get(row, Text()), scale.width, ground) for row in range(scale.height)
        ]
        picture.add(0, *block, place=cell.name if choice else "")
    return picture


def _centred(mark: Text, width: int, ground: str) -> Text:
    left = (width - 2 - mark.cell_len) // 2
    inside = Text.assemble(" " * left, mark, " " * (width - 2 - left - mark.cell_len))
    return Text.assemble(("▏", "grey70"), inside, ("▕", "grey70"), style=f"grey100 {ground}")


def _dice(scene: Scene, seat: str, prompt: Prompt, cursor: str) -> Picture:
    faces = [face for pile in scene.seats[seat].hands for face in pile.faces.split()]
    picture = Picture([Text()] * 4)
    for position, face in enumerate(faces):
        name = die_name(position)
        is_open, is_picked = prompt.named(name) is not None, name in prompt.picked
        style = palette.FAINT if face == "?" else palette.WARNING if is_picked else "bold"
        top, side, bottom = ("╔═══╗", "║", "╚═══╝") if is_picked else ("╭───╮", "│", "╰───╯")
        has_cursor = is_open and cursor == name
        inside = Text(f"[{face}]", palette.CURSOR) if has_cursor else Text(f" {face} ")
        block = [
            Text(top, style),
            Text.assemble(side, inside, side, style=style),
            Text(bottom, style),
        ]
        caption = Text(f"{prompt.captions.get(name, ''):^{_DIE_WIDTH}}", palette.ACCENT)
        rows = [*block, caption] if seat == "N" else [caption, *block]
        picture.add(0, *rows, place=name if is_open else "")
    return picture
