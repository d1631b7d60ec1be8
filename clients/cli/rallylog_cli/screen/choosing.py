"""A screen on which choices are made, by mouse and by keyboard alike."""

from collections.abc import Sequence

from textual import events
from textual.app import ComposeResult
from textual.screen import Screen

from rallylog_cli.screen.controls import ARROWS, neighbor
from rallylog_cli.screen.picture import Drawing
from rallylog_present.toolkit import Choice, Prompt


class ChoosingScreen(Screen[None], inherit_bindings=False):
    """A subclass keeps `prompt` and `tools` current, and says what `choose` and `redraw` do."""

    def __init__(self) -> None:
        super().__init__()
        self.drawing = Drawing()
        self.prompt = Prompt()
        self.tools: Sequence[Choice] = ()  # They have keys, and the cursor skips them.
        self.cursor = ""
        self._typed = ""  # of a square's name

    def compose(self) -> ComposeResult:
        yield self.drawing

    async def choose(self, choice: Choice) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        raise NotImplementedError

    def point_at(self, name: str) -> None:
        self.cursor = name
        self.redraw()

    async def press_arrow(self, arrow: str) -> None:
        places = {n: region for n, region in self.drawing.regions().items() if self.prompt.named(n)}
        self.point_at(neighbor(places, self.cursor, arrow))

    async def on_drawing_pointed(self, pointed: Drawing.Pointed) -> None:
        if choice := self.prompt.named(pointed.place):
            self.point_at(choice.name)
        choice = choice or Prompt(tuple(self.tools)).named(pointed.place)
        if choice and pointed.is_click:
            await self.choose(choice)

    async def on_key(self, event: events.Key) -> None:
        key = event.character.lower() if event.is_printable and event.character else event.key
        typed, self._typed = self._typed, ""
        if key in ARROWS:
            await self.press_arrow(key)
        elif key in ("tab", "shift+tab"):
            self._cycle(1 if key == "tab" else -1)
        elif key in ("enter", " "):
            if choice := self.prompt.named(self.cursor):
                await self.choose(choice)
        elif typed and key.isdigit():
            self._type(typed + key)
        elif choice := Prompt((*self.prompt.choices, *self.tools)).with_key(key):
            await self.choose(choice)
        elif key.isalpha():
            self._type(key)

    def _cycle(self, by: int) -> None:
        drawn = self.drawing.regions()
        if names := [choice.name for choice in self.prompt.choices if choice.name in drawn]:
            at = names.index(self.cursor) + by if self.cursor in names else 0
            self.point_at(names[at % len(names)])

    def _type(self, start: str) -> None:
        squares = [c.name for c in self.prompt.choices if c.name[1:].isdigit()]
        if fitting := [name for name in squares if name.startswith(start)]:
            self._typed = start
            self.point_at(
                min(fitting, key=lambda name: (name != start, name[1:] != self.cursor[1:]))
            )
