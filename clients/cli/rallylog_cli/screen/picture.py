"""Styled lines with named places to click, and the widget that shows them."""

from collections.abc import Callable, Iterable

from rich.text import Text
from textual import events
from textual.geometry import Offset, Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from rallylog_cli import terminal


class Picture:
    def __init__(self, lines: Iterable[Text] = ()) -> None:
        self.lines: list[Text] = []
        self.places: list[tuple[str, Region]] = []
        for line in lines:
            self.lines.append(Text().append_text(line))

    @property
    def width(self) -> int:
        return max((line.cell_len for line in self.lines), default=0)

    def add(self, row: int, *block: Text, place: str = "") -> None:
        """Puts the block's lines at the ends of the rows from `row` down."""
        self.lines += [Text() for _ in range(row + len(block) - len(self.lines))]
        if place:
            left = self.lines[row].cell_len
            self.places.append((place, Region(left, row, block[0].cell_len, len(block))))
        for line, text in zip(self.lines[row:], block, strict=False):
            line.append_text(text)

    def paste(self, other: "Picture", x: int, y: int) -> None:
        """Puts the other picture at that place, which must be right of all that its rows have."""
        for row, line in enumerate(other.lines, y):
            self.add(row, Text())
            self.add(row, Text(" " * (x - self.lines[row].cell_len)).append_text(line))
        self.places += [(name, region.translate((x, y))) for name, region in other.places]

    def place_at(self, offset: Offset) -> str:
        return next((name for name, region in self.places if region.contains_point(offset)), "")


def wrapped(text: Text, width: int) -> list[Text]:
    return list(text.wrap(terminal.console(), max(width, 1), no_wrap=False))


def cut(text: Text, width: int) -> Text:
    text = text.copy()
    text.truncate(max(width, 1), overflow="ellipsis")
    return text


class Drawing(Widget):
    """Shows whatever `paint` makes of its size. No text is read as markup or a control code."""

    ALLOW_SELECT = False

    class Pointed(Message):
        def __init__(self, place: str, is_click: bool) -> None:
            super().__init__()
            self.place = place
            self.is_click = is_click

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.picture = Picture()
        self._paint: Callable[[Size], Picture] = lambda size: Picture()
        self._hovered = ""

    def show(self, paint: Callable[[Size], Picture]) -> None:
        self._paint = paint
        self.on_resize()

    def on_resize(self) -> None:
        if self.size:
            self.picture = self._paint(self.size)
            self.refresh()

    def regions(self) -> dict[str, Region]:
        """Gives each place's region on the screen. A place in several parts gives its last."""
        corner = self.content_region.offset
        return {name: region.translate(corner) for name, region in self.picture.places}

    def render_line(self, y: int) -> Strip:
        line = self.picture.lines[y] if y < len(self.picture.lines) else Text()
        line.plain = terminal.safe(line.plain)
        strip = Strip(line.render(self.app.console)).apply_style(self.rich_style)
        return strip.adjust_cell_length(self.size.width, self.rich_style)

    def on_click(self, event: events.Click) -> None:
        if place := self._place_under(event):
            self.post_message(self.Pointed(place, is_click=True))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        place, before = self._place_under(event), self._hovered
        self._hovered = place
        if place and place != before:
            self.post_message(self.Pointed(place, is_click=False))

    def _place_under(self, event: events.MouseEvent) -> str:
        return self.picture.place_at(event.screen_offset - self.content_region.offset)
