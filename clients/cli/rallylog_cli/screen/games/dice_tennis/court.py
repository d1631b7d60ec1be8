"""The two halves, and each player's dice behind their screen."""

from rich.text import Text
from textual.geometry import Size

from rallylog_cli.boards.dice_tennis import COURT, MEEPLES, dice_text, has_ball
from rallylog_cli.screen import palette
from rallylog_cli.screen.games.dice_tennis.choices import die_place, square_place
from rallylog_cli.screen.games.kit import Scene
from rallylog_cli.screen.picture import Picture
from rallylog_engine.dice_tennis import HIDDEN, DiceTennis
from rallylog_engine.dice_tennis.rules import REACH
from rallylog_engine.dice_tennis.state import FACES

_SCALES = (Size(13, 7), Size(11, 5), Size(9, 3))  # of a square
_OTHER_ROWS = 9  # two rows of dice with their marks, and the net
_DIE_WIDTH = 5
_IN_REACH, _LIT = "on #3d8a4b", "on #58a866"


def draw(scene: Scene[DiceTennis], room: Size) -> Picture:
    fitting = (
        scale
        for scale in _SCALES
        if len(FACES) * scale.width <= room.width and 2 * scale.height + _OTHER_ROWS <= room.height
    )
    scale = next(fitting, _SCALES[-1])
    width = len(FACES) * scale.width
    parts = [
        _dice(scene, "N"),
        _half(scene, "N", scale),
        Picture([Text("●" + "═" * (width - 2) + "●", "bold")]),
        _half(scene, "S", scale),
        _dice(scene, "S"),
    ]
    picture = Picture()
    for part in parts:
        picture.paste(part, (width - part.width) // 2, len(picture.lines))
    return picture


def _half(scene: Scene[DiceTennis], seat: str, scale: Size) -> Picture:
    state, picture = scene.state, Picture()
    meeple, middle = state.players[seat].meeple, scale.height // 2
    to_net = 1 if seat == "N" else -1
    for square in FACES:
        place = square_place(square)
        is_open = seat == state.turn and scene.prompt.named(place) is not None
        is_near = meeple is not None and abs(meeple - square) <= REACH
        ground = _LIT if is_open else _IN_REACH if is_near else COURT
        marks = {middle - to_net * middle: Text(str(square), "grey85")}
        if is_open:
            marks[middle] = Text("[+]", palette.CURSOR) if scene.cursor == place else Text("+")
        if meeple == square:
            marks[middle] = Text(f"  {seat}  ", MEEPLES[seat])
        if has_ball(state, seat, square):
            marks[middle + to_net] = Text("●", "bold yellow1")
        block = [
            _centred(marks.get(row, Text()), scale.width, ground) for row in range(scale.height)
        ]
        picture.add(0, *block, place=place if is_open else "")
    return picture


def _centred(mark: Text, width: int, ground: str) -> Text:
    left = (width - 2 - mark.cell_len) // 2
    inside = Text.assemble(" " * left, mark, " " * (width - 2 - left - mark.cell_len))
    return Text.assemble(("▏", "grey70"), inside, ("▕", "grey70"), style=f"grey100 {ground}")


def _dice(scene: Scene[DiceTennis], seat: str) -> Picture:
    state, draft = scene.state, scene.draft if seat == scene.state.turn else None
    dice, picture = state.players[seat].dice, Picture([Text()] * 4)
    for position, face in enumerate(dice):
        place = die_place(position)
        is_open = seat == state.turn and scene.prompt.named(place) is not None
        is_picked = draft is not None and position in draft.picked
        style = palette.FAINT if face == HIDDEN else palette.WARNING if is_picked else "bold"
        has_cursor = is_open and scene.cursor == place
        top, side, bottom = ("╔═══╗", "║", "╚═══╝") if is_picked else ("╭───╮", "│", "╰───╯")
        number = dice_text([face])
        inside = Text(f"[{number}]", palette.CURSOR) if has_cursor else Text(f" {number} ")
        block = [
            Text(top, style),
            Text.assemble(side, inside, side, style=style),
            Text(bottom, style),
        ]
        hits = draft is not None and draft.face == face and position == dice.index(face)
        note = Text(f"{'hits' if hits else '':^{_DIE_WIDTH}}", palette.ACCENT)
        rows = [*block, note] if seat == "N" else [note, *block]
        picture.add(0, *rows, place=place if is_open else "")
    return picture
