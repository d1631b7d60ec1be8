"""Questions and pages over a screen. Escape closes each, with None."""

import asyncio
from collections.abc import Callable, Sequence
from typing import ClassVar, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import HorizontalGroup, VerticalGroup, VerticalScroll
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Input, Markdown, OptionList, Static

from rallylog_cli import terminal
from rallylog_cli.screen.threads import off_loop
from rallylog_engine import Refusal

T = TypeVar("T")

_LOOK_SECONDS = 0.5


def _safe(text: str | Text) -> Text:
    text = Text(text) if isinstance(text, str) else text.copy()
    text.plain = terminal.safe(text.plain)
    return text


class Dialog(ModalScreen[T | None]):
    DEFAULT_CSS = """
    Dialog { align: center middle; }
    Dialog > VerticalGroup {
        width: 100%; max-width: 96; max-height: 100%;
        padding: 0 1; border: round $primary; background: $surface;
    }
    Dialog Static { margin-bottom: 1; }
    Dialog Button { margin-right: 2; background: $panel; }
    Dialog Button:focus { background: $primary; color: $background; text-style: bold; }
    Dialog Input { margin-bottom: 1; }
    Dialog OptionList, Dialog VerticalScroll { height: auto; max-height: 80vh; margin-bottom: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        ("escape", "dismiss(None)"),
        ("left", "app.focus_previous"),
        ("right", "app.focus_next"),
    ]

    def __init__(self, title: str, text: str = "", answers: Sequence[str] = ()) -> None:
        super().__init__()
        self.heading, self.text, self._answers = title, text, answers

    def compose(self) -> ComposeResult:
        with VerticalGroup() as box:
            box.border_title = _safe(self.heading)
            if self.text:
                yield Static(_safe(self.text))
            yield from self.contents()
            with HorizontalGroup():
                for answer in self._answers:
                    yield Button(answer, name=answer, compact=True)

    def contents(self) -> Sequence[Widget]:
        return ()

    def on_button_pressed(self, pressed: Button.Pressed) -> None:
        self.dismiss(self.answer_for(pressed.button.name or ""))

    def answer_for(self, button: str) -> T | None:
        return None


class Ask(Dialog[str]):
    """Gives the answer's text. The first has the focus, so it should be the harmless one."""

    def answer_for(self, button: str) -> str:
        return button


class TypeIn(Dialog[str]):
    def __init__(self, title: str, text: str, value: str = "") -> None:
        super().__init__(title, text, ("OK", "Cancel"))
        self._input = Input(value, compact=True)

    def contents(self) -> Sequence[Widget]:
        return (self._input,)

    def answer_for(self, button: str) -> str | None:
        return self._input.value.strip() if button == "OK" else None

    def on_input_submitted(self) -> None:
        self.dismiss(self.answer_for("OK"))


class Pick(Dialog[int]):
    """Gives the index of a row."""

    def __init__(self, title: str, rows: Sequence[str | Text]) -> None:
        super().__init__(title, answers=("Back",))
        self._rows = rows

    def contents(self) -> Sequence[Widget]:
        return (OptionList(*map(_safe, self._rows), compact=True),)

    def on_option_list_option_selected(self, selected: OptionList.OptionSelected) -> None:
        self.dismiss(selected.option_index)


class Wait(Dialog[T]):
    """Gives the first thing that `look` finds. It may block, and is tried again if it fails."""

    def __init__(self, title: str, text: str, look: Callable[[], T | None]) -> None:
        super().__init__(title, text, ("Back",))
        self._look = look

    def on_mount(self) -> None:
        self.run_worker(self._keep_looking())

    async def _keep_looking(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            try:
                found, text = await off_loop(self._look), self.text
            except Refusal as refusal:
                found, text = None, refusal.message
            if found:
                self.dismiss(found)
                return
            self.query_one(Static).update(_safe(text))


class Page(Dialog[None]):
    def __init__(self, title: str, markdown: str) -> None:
        super().__init__(title, answers=("Back",))
        self._markdown = markdown

    def contents(self) -> Sequence[Widget]:
        return (VerticalScroll(Markdown(self._markdown, open_links=False)),)
