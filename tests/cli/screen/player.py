"""A person at the screen: real keys and clicks, against a real server."""

from contextlib import asynccontextmanager

from textual import events
from textual.widgets import Button

from rallylog_cli.connecting import Where
from rallylog_cli.screen.app import GameApp
from rallylog_cli.screen.dialogs import Dialog
from rallylog_cli.screen.table import TableScreen
from rallylog_cli.screen.venue import Venue
from tests.support.waiting import eventually


@asynccontextmanager
async def at_the_screen(where=None, match=None, size=(80, 24)):
    with Venue(where or Where()) as venue:
        app = GameApp(venue, match, bot_pause=0)
        async with app.run_test(size=size) as pilot:
            player = Player(app, pilot)
            await (player.sits_down() if match else player.sees("rallylog"))
            yield player
        if app.failure:
            raise app.failure


class Player:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def table(self):
        return self.app.table

    @property
    def now(self):
        return self.table.known.now

    @property
    def text(self):
        """What is on the screen."""
        if self.app.failure:
            raise self.app.failure
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def sees(self, words):
        await eventually(lambda: words in " ".join(self.text.replace("│", " ").split()))

    async def sits_down(self, instead_of=None):
        await eventually(lambda: self.text and self.table is not instead_of)
        await eventually(lambda: self.table.drawing.regions() or self.is_asked)

    @property
    def is_asked(self):
        return isinstance(self.app.screen, Dialog)

    async def presses(self, *keys):
        await self.pilot.press(*keys)

    async def clicks(self, *places):
        for place in places:
            await eventually(lambda place=place: place in self.app.screen.drawing.regions())
            region = self.app.screen.drawing.regions()[place]
            await self.pilot.click(offset=region.offset)

    async def answers(self, answer):
        await eventually(lambda: self.is_asked and self.app.screen.query(Button))
        await self.sees(answer)
        await self.pilot.click(next(b for b in self.app.screen.query(Button) if b.name == answer))

    async def types_in(self, text):
        await self.sees("Cancel")
        await self.presses("ctrl+u")
        self.app.post_message(events.Paste(text))
        await self.sees(text[-20:])
        await self.presses("enter")

    async def sets(self, name, text):
        await self.clicks("more", f"{name}=")
        await self.types_in(text)
        await eventually(lambda: not self.is_asked)
        await self.clicks("more")

    async def starts(self, *options):
        await self.clicks(*options)
        before = self.table
        await self.clicks("play")
        await self.sits_down(instead_of=before)

    async def has_a_choice(self):
        def is_ready():
            table = self.table
            is_current = table.known is table.sitting.snapshot and not table.is_busy
            return self.text and is_current and table.prompt.choices

        await eventually(is_ready)
        assert isinstance(self.app.screen, TableScreen)

    async def takes(self, choice, by):
        """With the mouse, or with its key, its square's name or the Tab key."""
        if by == "clicks":
            await self.clicks(choice.name)
        elif choice.key:
            await self.presses(choice.key)
        else:
            is_typed = choice.name[1:].isdigit() and not self.table.prompt.with_key(choice.name[0])
            await self.presses(*choice.name if is_typed else ())
            while self.table.cursor != choice.name:
                await self.presses("tab")
            await self.presses("enter")

    async def plays(self, rng, by, until):
        """Any choice that the screen offers, until the prompt has the action `until`."""
        while True:
            await self.has_a_choice()
            if self.table.prompt.named(until):
                return
            before, drawn = self.now, self.table.drawing.regions()
            choices = [c for c in self.table.prompt.choices if c.name in drawn]
            sending = [c for c in choices if c.tap and not c.is_unwise]
            choice = rng.choice(sending if sending and rng.random() < 0.8 else choices)
            if by == "keys" and choice.key:
                choice = self.table.prompt.with_key(choice.key)
            await self.takes(choice, by)
            if choice.tap:
                await eventually(lambda seq=before.seq: self.text and self.now.seq > seq)
                assert self.table.known.line[before.step + 1].tap == choice.tap
