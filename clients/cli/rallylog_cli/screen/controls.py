"""Buttons, and the cursor that moves among them and the squares."""

from collections.abc import Mapping, Sequence

from rich.cells import cell_len
from rich.text import Text
from textual.geometry import Region

from rallylog_cli.screen import palette
from rallylog_cli.screen.picture import Picture
from rallylog_present.toolkit import Choice

ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}

_KEY_NAMES = {"escape": "Esc"}
_CELL_SHAPE = 2  # A character is about twice as high as it is wide.


def button_rows(choices: Sequence[Choice], cursor: str, width: int) -> Picture:
    """Draws buttons two lines high. If they are too many for that, each loses its second line."""
    buttons = [choice for choice in choices if choice.label]
    for margin in (4, 2, 0):
        widths = [max(_title(each).cell_len, cell_len(each.brief)) + margin for each in buttons]
        if sum(widths) + len(buttons) <= width:
            picture = Picture([Text()] * 2)
            for button, room in zip(buttons, widths, strict=True):
                block = [_face(button, room, cursor, is_title) for is_title in (True, False)]
                picture.add(0, *block, place=button.name)
                picture.add(0, Text(" "), Text(" "))
            return picture
    return button_bar(buttons, cursor, width)


def button_bar(buttons: Sequence[Choice], cursor: str, width: int) -> Picture:
    picture, row = Picture([Text()]), 0
    for button in buttons:
        title = _title(button)
        if picture.lines[row].cell_len + title.cell_len + 2 > width:
            row += 1
        picture.add(row, _face(button, title.cell_len + 2, cursor), place=button.name)
        picture.add(row, Text(" "))
    return picture


def _title(button: Choice) -> Text:
    key = _KEY_NAMES.get(button.key, button.key)
    if not key or key == button.label.lower():
        return Text(button.label, "bold")
    return Text.assemble((key, "bold underline"), " ", button.label)


def _face(button: Choice, width: int, cursor: str, is_title: bool = True) -> Text:
    text = _title(button) if is_title else Text(button.brief)
    text.align("center", width)
    style = palette.CARD if button.is_card else palette.BUTTON
    if button.color:
        style = palette.shot(button.color)
    if button.name != cursor:
        return Text.assemble(text, style=f"{style} dim" if button.is_unwise else style)
    if is_title and text.plain.startswith(" "):  # The cursor must show without color too.
        text = Text.assemble("▸", text[1:])
    return Text.assemble(text, style=f"bold {style}" if button.color else palette.CURSOR)


def neighbor(places: Mapping[str, Region], start: str, arrow: str) -> str:
    """Finds the nearest place that way, best in line with `start`. With none, it gives `start`."""
    if start not in places:
        return next(iter(places), start)
    (right, down), (x, y) = ARROWS[arrow], places[start].center
    costs = {}
    for name, region in places.items():
        across, along = region.center[0] - x, (region.center[1] - y) * _CELL_SHAPE
        ahead, aside = across * right + along * down, abs(across * down + along * right)
        if ahead > 0 and not (right and aside > ahead):
            costs[name] = ahead + 4 * aside
    return min(costs, key=costs.__getitem__, default=start)
