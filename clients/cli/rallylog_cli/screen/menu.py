"""The menu: what to play, and with whom."""

from functools import partial

from rich.text import Text
from textual.geometry import Size
from textual.message import Message

from rallylog_arena.toolkit import GUEST
from rallylog_cli import home
from rallylog_cli.screen import palette
from rallylog_cli.screen.choices import Choice, Prompt
from rallylog_cli.screen.choosing import ChoosingScreen
from rallylog_cli.screen.controls import button_bar
from rallylog_cli.screen.dialogs import TypeIn
from rallylog_cli.screen.form import Form
from rallylog_cli.screen.games.kit import Setting
from rallylog_cli.screen.picture import Picture, cut, wrapped
from rallylog_engine import Refusal

_WIDTH, _LABEL_WIDTH = 78, 16
_MOST_ROWS = 10
_HELP = "Arrows or the mouse choose. Enter presses a button, as does its key."


def _button(action: str, key: str, label: str, about: str) -> Choice:
    return Choice(action, action=action, key=key, label=label, about=about)


_PLAY = _button("play", "p", "Play", "Start a match with these choices.")
_HOST = _button("play", "h", "Host", "Start a match, and get an invite for each guest.")
_BUTTONS = (
    _button("more", "o", "More", "Points, cards and the other settings."),
    _button("situations", "s", "Situations", "Cards that start a rally with something to learn."),
    _button("matches", "m", "Matches", "Resume or review an earlier match."),
    _button("join", "j", "Join", "Take the seat that an invite is for."),
    _button("rules", "r", "Rules", "How this game is played."),
    _button("quit", "q", "Quit", "Every match is already saved."),
)
_EVENT = _button("event", "e", "Event", "Your next game in the tournament that you joined.")
_DONE = _button("more", "escape", "Done", "Back to the menu.")


class MenuScreen(ChoosingScreen):
    class Chosen(Message):
        def __init__(self, action: str) -> None:
            super().__init__()
            self.action = action

    def __init__(self, form: Form) -> None:
        super().__init__()
        self.form = form
        self.trouble = ""
        self._shows_more = False

    def on_mount(self) -> None:
        self.point_at(_PLAY.name)

    @property
    def _rows(self) -> list[Setting]:
        return list(self.form.kit.more_settings) if self._shows_more else self.form.main_rows()

    def redraw(self) -> None:
        hosts = GUEST in self.form.lineup(self.form.setup()).values()
        buttons = [_DONE] if self._shows_more else [_HOST if hosts else _PLAY, *_BUTTONS]
        if home.event_invite() and not self._shows_more:
            buttons.insert(1, _EVENT)
        options = [
            Choice(_place(row, option), draft=(row, option), about=row.about)
            for row in self._rows
            for option in row.options or [""]
        ]
        self.prompt = Prompt((*options, *buttons))
        self.drawing.show(self._paint)

    async def choose(self, choice: Choice) -> None:
        self.trouble = ""
        if choice.action == "more":
            self._shows_more = not self._shows_more
            self.point_at(choice.name)
        elif choice.action:
            self.post_message(self.Chosen(choice.action))
        elif (row := choice.draft[0]).options:
            self._set(*choice.draft)
        else:
            dialog = TypeIn(
                row.label, f"{row.about} Leave it empty for the usual.", self.form.value(row)
            )
            self.app.push_screen(dialog, partial(self._set, row))

    async def press_arrow(self, arrow: str) -> None:
        """Up and down go from row to row, and left and right change the row's value."""
        self.trouble = ""
        rows, choice = self._rows, self.prompt.named(self.cursor)
        at = rows.index(choice.draft[0]) if choice and choice.draft else len(rows)
        if arrow in ("up", "down"):
            at = (at + (1 if arrow == "down" else -1)) % (len(rows) + 1)
            first_button = next(each.name for each in self.prompt.choices if each.action)
            self.point_at(self._current(rows[at]) if at < len(rows) else first_button)
            return
        if choice is None:
            return
        row = choice.draft and choice.draft[0]
        beside = [each for each in self.prompt.choices if (each.draft and each.draft[0]) == row]
        to = beside[(beside.index(choice) + (1 if arrow == "right" else -1)) % len(beside)]
        self.point_at(to.name)
        if row and row.options:
            self._set(*to.draft)

    def _current(self, row: Setting) -> str:
        value = self.form.value(row)
        return _place(row, value if value in row.options else (*row.options, "")[0])

    def _set(self, row: Setting, value: str | None) -> None:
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
        buttons = [choice for choice in self.prompt.choices if choice.action]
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

    def _paint_row(self, page: Picture, at: int, row: Setting) -> None:
        value = self.form.value(row)
        has_cursor = self.cursor.startswith(_place(row, ""))
        label = f"{'▸' if has_cursor else ' '} {row.label}".ljust(_LABEL_WIDTH)
        page.add(at, Text(label, palette.ACCENT if has_cursor else ""))
        if not row.options:
            text = cut(Text(f" {value} ", palette.BUTTON), _WIDTH - _LABEL_WIDTH)
            page.add(at, text, place=_place(row, ""))
        for option in row.options:
            name = option.replace("-", " ") or "usual"
            style = (row.styles or {}).get(option, palette.CARD)
            text = Text(f"[{name}]", style) if option == value else Text(f" {name} ", palette.FAINT)
            if self.cursor == _place(row, option):
                text.stylize("underline")
            page.add(at, text, place=_place(row, option))
            page.add(at, Text(" "))


def _place(row: Setting, option: str) -> str:
    return f"{row.name}={option}"
