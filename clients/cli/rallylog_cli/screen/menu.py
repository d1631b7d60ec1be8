"""The menu: what to play, and with whom."""

from enum import StrEnum, auto
from functools import partial

from rich.text import Text
from textual.geometry import Size
from textual.message import Message

from rallylog_arena.toolkit import GUEST
from rallylog_cli import home
from rallylog_cli.boards.colors import PADDLES
from rallylog_cli.screen import palette
from rallylog_cli.screen.choosing import ChoosingScreen
from rallylog_cli.screen.controls import button_bar
from rallylog_cli.screen.dialogs import TypeIn
from rallylog_cli.screen.form import Form
from rallylog_cli.screen.picture import Picture, cut, wrapped
from rallylog_engine import Refusal
from rallylog_present.toolkit import Choice, MenuRow, Prompt

_WIDTH, _LABEL_WIDTH = 78, 16
_MOST_ROWS = 10
_MORE = "more"  # names the button that turns between the two pages of rows
_HELP = "Arrows or the mouse choose. Enter presses a button, as does its key."


class MenuAction(StrEnum):
    PLAY = auto()
    EVENT = auto()
    SITUATIONS = auto()
    MATCHES = auto()
    JOIN = auto()
    RULES = auto()
    QUIT = auto()


def _button(name: str, key: str, label: str, about: str) -> Choice:
    return Choice(name, key=key, label=label, about=about)


_PLAY = _button(MenuAction.PLAY, "p", "Play", "Start a match with these choices.")
_HOST = _button(MenuAction.PLAY, "h", "Host", "Start a match, and get an invite for each guest.")
_BUTTONS = (
    _button(_MORE, "o", "More", "Points, cards, a clock and the other settings."),
    _button(
        MenuAction.SITUATIONS,
        "s",
        "Situations",
        "Cards that start a rally with something to learn.",
    ),
    _button(MenuAction.MATCHES, "m", "Matches", "Resume or review an earlier match."),
    _button(MenuAction.JOIN, "j", "Join", "Take the seat that an invite is for."),
    _button(MenuAction.RULES, "r", "Rules", "How this game is played."),
    _button(MenuAction.QUIT, "q", "Quit", "Every match is already saved."),
)
_EVENT = _button(
    MenuAction.EVENT, "e", "Tournament", "Your next game in the tournament that you joined."
)
_DONE = _button(_MORE, "escape", "Done", "Back to the menu.")


class MenuScreen(ChoosingScreen):
    class Chosen(Message):
        def __init__(self, action: MenuAction) -> None:
            super().__init__()
            self.action = action

    def __init__(self, form: Form) -> None:
        super().__init__()
        self.form = form
        self.trouble = ""
        self._shows_more = False
        self._options: dict[str, tuple[MenuRow, str]] = {}  # by the name of their choice

    def on_mount(self) -> None:
        self.point_at(_PLAY.name)

    @property
    def _rows(self) -> list[MenuRow]:
        return self.form.more_rows() if self._shows_more else self.form.main_rows()

    def redraw(self) -> None:
        hosts = GUEST in self.form.lineup(self.form.setup()).values()
        buttons = [_DONE] if self._shows_more else [_HOST if hosts else _PLAY, *_BUTTONS]
        if home.event_invite() and not self._shows_more:
            buttons.insert(1, _EVENT)
        self._options = {
            _place(row, option): (row, option)
            for row in self._rows
            for option in row.options or [""]
        }
        options = [Choice(name, about=row.about) for name, (row, _) in self._options.items()]
        self.prompt = Prompt((*options, *buttons))
        self.drawing.show(self._paint)

    async def choose(self, choice: Choice) -> None:
        self.trouble = ""
        row = self._row_of(choice.name)
        if choice.name == _MORE:
            self._shows_more = not self._shows_more
            self.point_at(choice.name)
        elif row is None:
            self.post_message(self.Chosen(MenuAction(choice.name)))
        elif row.options:
            self._set(*self._options[choice.name])
        else:
            dialog = TypeIn(
                row.label, f"{row.about} Leave it empty for the usual.", self.form.value(row)
            )
            self.app.push_screen(dialog, partial(self._set, row))

    async def press_arrow(self, arrow: str) -> None:
        """Up and down go from row to row, and left and right change the row's value."""
        self.trouble = ""
        rows, row = self._rows, self._row_of(self.cursor)
        names = [choice.name for choice in self.prompt.choices]
        if arrow in ("up", "down"):
            at = rows.index(row) if row else len(rows)
            at = (at + (1 if arrow == "down" else -1)) % (len(rows) + 1)
            first_button = next(name for name in names if name not in self._options)
            self.point_at(self._current(rows[at]) if at < len(rows) else first_button)
        elif self.cursor in names:
            beside = [name for name in names if self._row_of(name) == row]
            to = beside[(beside.index(self.cursor) + (1 if arrow == "right" else -1)) % len(beside)]
            self.point_at(to)
            if row and row.options:
                self._set(*self._options[to])

    def _row_of(self, name: str) -> MenuRow | None:
        """Gives None for a button."""
        return self._options[name][0] if name in self._options else None

    def _current(self, row: MenuRow) -> str:
        value = self.form.value(row)
        return _place(row, value if value in row.options else (*row.options, "")[0])

    def _set(self, row: MenuRow, value: str | None) -> None:
        try:
            if value is not None:
                self.form.set(row.name, value)
        except Refusal as refusal:
            self.trouble = refusal.message
        self.redraw()

    def _paint(self, size: Size) -> Picture:
        page = Picture(
            [
                Text.assemble(
                    ("● rallylog", palette.ACCENT),
                    ("   every tap can be undone, replayed and branched", palette.FAINT),
                ),
                Text(),
            ]
        )
        spacing = 2 if size.height >= 2 * _MOST_ROWS + 10 else 1
        for number, row in enumerate(self._rows):
            self._paint_row(page, 2 + number * spacing, row)
        bottom = 3 + _MOST_ROWS * spacing
        buttons = [choice for choice in self.prompt.choices if choice.label]
        page.paste(button_bar(buttons, self.cursor, _WIDTH), 0, bottom)
        choice = self.prompt.named(self.cursor)
        about = (
            Text(self.trouble, palette.WARNING)
            if self.trouble
            else Text(choice.about if choice else "")
        )
        page.paste(Picture(wrapped(about, _WIDTH)[:3]), 0, bottom + 2)
        page.paste(Picture([Text(_HELP, palette.FAINT)]), 0, bottom + 5)
        picture = Picture()
        picture.paste(
            page, max(size.width - _WIDTH, 0) // 2, max(size.height - len(page.lines), 0) // 2
        )
        return picture

    def _paint_row(self, page: Picture, at: int, row: MenuRow) -> None:
        value = self.form.value(row)
        has_cursor = self.cursor.startswith(_place(row, ""))
        label = f"{'▸' if has_cursor else ' '} {row.label}".ljust(_LABEL_WIDTH)
        page.add(at, Text(label, palette.ACCENT if has_cursor else ""))
        if not row.options:
            text = cut(Text(f" {value} ", palette.BUTTON), _WIDTH - _LABEL_WIDTH)
            page.add(at, text, place=_place(row, ""))
        for option in row.options:
            name = option.replace("-", " ") or "usual"
            style = PADDLES[option] if row.is_paddle else palette.CARD
            text = Text(f"[{name}]", style) if option == value else Text(f" {name} ", palette.FAINT)
            if self.cursor == _place(row, option):
                text.stylize("underline")
            page.add(at, text, place=_place(row, option))
            page.add(at, Text(" "))


def _place(row: MenuRow, option: str) -> str:
    return f"{row.name}={option}"
