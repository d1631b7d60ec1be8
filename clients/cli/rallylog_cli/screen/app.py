"""The application: the ways from the menu to a table, and back."""

from collections.abc import Coroutine
from functools import partial
from typing import Any, ClassVar

from rich.text import Text
from textual.app import App
from textual.binding import Binding, BindingType

from rallylog_arena.toolkit import GUEST, PERSON, Lineup, Sitting
from rallylog_cli import clocks, home, receipts, terminal, words
from rallylog_cli.screen import palette
from rallylog_cli.screen.dialogs import Ask, Page, Pick, TypeIn, Wait
from rallylog_cli.screen.form import Form
from rallylog_cli.screen.menu import MenuAction, MenuScreen
from rallylog_cli.screen.table import TableScreen
from rallylog_cli.screen.threads import off_loop
from rallylog_cli.screen.tournaments import next_tournament_game
from rallylog_cli.screen.venue import Ticket, Venue
from rallylog_client import Invite, Refusal, Summary
from rallylog_engine.toolkit import setup_of, side_of
from rallylog_replay import Card, built_in_cards
from rallylog_wire import Address

BOT_PAUSE = 0.35  # seconds before each tap, so that a player can follow it

_LISTEN = (
    "Your guest needs a server to reach. On the network, anyone who can reach this machine could "
    "watch its matches and start their own, and nothing is encrypted. It stops when you quit."
)

_FOLLOW_SECONDS = 10  # at a time, since a wait on the feed cannot be called off


class GameApp(App[None]):
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c,ctrl+q", "quit", priority=True)]

    def __init__(
        self, venue: Venue, match: str | None = None, bot_pause: float = BOT_PAUSE
    ) -> None:
        super().__init__()
        self.venue = venue
        self.menu = MenuScreen(Form())
        self.table: TableScreen | None = None  # the last one
        self.failure: Exception | None = None
        self._first_match = match
        self._bot_pause = bot_pause

    @property
    def parting_words(self) -> list[str]:
        if self.table is None or self.table.known.now.result:
            return []
        ticket = self.table.ticket
        command = terminal.command_line("play", ticket.match, *ticket.where.flags())
        invites = [f"Invite for {s}: {text}" for s, text in self.table.unused_invites.items()]
        return [f"Saved. To play on: {command}", *invites]

    async def on_mount(self) -> None:
        self.register_theme(palette.THEME)
        self.theme = palette.THEME.name
        await self.push_screen(self.menu)
        if self._first_match:
            self._start(self._resume(self._first_match))

    def _handle_exception(self, error: Exception) -> None:
        """Exits quietly, since Textual would print all local variables, the player's key too."""
        self.failure = self.failure or getattr(error, "error", error)
        self.exit()

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        async def reported() -> None:
            try:
                await work
            except Refusal as refusal:
                await self.push_screen_wait(Ask("That did not work", refusal.message, ("Back",)))

        if any(worker.node is self and not worker.is_finished for worker in self.workers):
            work.close()  # a second press, while the first is still being answered
        else:
            self.run_worker(reported())

    def on_menu_screen_chosen(self, chosen: MenuScreen.Chosen) -> None:
        ways = {
            MenuAction.PLAY: self._play_from_menu,
            MenuAction.EVENT: self._event_from_menu,
            MenuAction.SITUATIONS: self._situations_from_menu,
            MenuAction.MATCHES: self._matches_from_menu,
            MenuAction.JOIN: self._join_from_menu,
            MenuAction.RULES: self._rules_from_menu,
            MenuAction.QUIT: self._quit_from_menu,
        }
        self._start(ways[chosen.action]())

    def on_table_screen_leave(self, leave: TableScreen.Leave) -> None:
        if self.table is None or self.screen is not self.table:
            return
        if leave.match:
            self._start(self._open(Ticket(leave.match, self.table.ticket.where)))
        elif leave.onward and (event := self.table.ticket.event):
            self._start(self._next_game(self.table.ticket, event))
        elif leave.onward:
            known, cards = self.table.known, list(built_in_cards().values())
            names = [card.name for card in cards]
            name = known.summary.created.situation["name"]
            following = (names.index(name) + 1) % len(cards) if name in names else 0
            self._start(self._start_card(cards[following], known.lineup))
        else:
            self.pop_screen()

    async def _open(self, ticket: Ticket) -> None:
        client = ticket.where.client(self.venue.address_of(ticket))
        try:
            player = await off_loop(self.venue.player_at, ticket, client)
            sitting = await off_loop(Sitting, player, ticket.match, self._bot_pause, receipts.keep)
        except BaseException:
            client.close()
            raise
        while self.screen is not self.menu:
            await self.pop_screen()
        self.table = TableScreen(sitting, ticket)
        await self.push_screen(self.table)

    async def _resume(self, match: str) -> None:
        if self.venue.awaits_guests(await off_loop(self.venue.client.summary, match)):
            await self._agrees_to_host()
        await self._open(Ticket(match, self.venue.where))

    async def _agrees_to_host(self) -> bool:
        if not self.venue.guests_address:
            answers = ("No", "This machine only", "On the network")
            answer = await self.push_screen_wait(Ask("Listen for guests?", _LISTEN, answers))
            if answer in answers[1:]:
                await off_loop(self.venue.host, on_network=answer == answers[2])
        return bool(self.venue.guests_address)

    async def _start_match(
        self, game: str, settings: dict[str, str], lineup: Lineup, card: str = ""
    ) -> None:
        if GUEST not in lineup.values() or await self._agrees_to_host():
            clock = None if card else self.menu.form.bank()
            await self._open(await off_loop(self.venue.start, game, settings, lineup, card, clock))

    async def _start_card(self, card: Card, lineup: Lineup) -> None:
        """Starts a card. It has its own format, so a seat not in `lineup` goes by its side."""
        setup, by_side = card.setup(), {side_of(seat): player for seat, player in lineup.items()}
        seats = {
            seat: lineup.get(seat) or by_side.get(side_of(seat), PERSON) for seat in setup.seats
        }
        paddles = {n: text for n, text in self.menu.form.settings.items() if n.endswith("paddle")}
        await self._start_match(setup.game.name, paddles, seats, card.name)

    async def _play_from_menu(self) -> None:
        form = self.menu.form
        setup = form.setup()
        await self._start_match(setup.game.name, form.settings, form.lineup(setup))

    async def _situations_from_menu(self) -> None:
        cards, form = list(built_in_cards().values()), self.menu.form
        rows = [Text.assemble((card.title, "bold"), f"\n{card.advice}\n") for card in cards]
        if (row := await self.push_screen_wait(Pick("Situations", rows))) is not None:
            await self._start_card(cards[row], form.lineup(form.setup()))

    async def _matches_from_menu(self) -> None:
        if not (matches := await off_loop(self.venue.earlier)):
            await self.push_screen_wait(Ask("Matches", "You have played none yet.", ("Back",)))
            return
        rows = terminal.columns(map(_match_row, matches))
        if (row := await self.push_screen_wait(Pick("Matches", rows))) is not None:
            await self._resume(matches[row].match)

    async def _join_from_menu(self) -> None:
        if text := await self.push_screen_wait(TypeIn("Join", "Paste the invite.")):
            await self._join(Invite.parse(text.removeprefix("rallylog join ").split()[0]))

    async def _event_from_menu(self) -> None:
        await self._join(Invite.parse(home.event_invite()))

    async def _join(self, invite: Invite) -> None:
        is_far = bool(invite.address and not Address.parse(invite.address).is_loopback)
        if insecure := is_far and not (self.venue.where.insecure or self.venue.where.ca):
            warning = f"Your key for {invite.address} would go there unencrypted."
            question = Ask("Trust this network?", warning, ("No", "Yes"))
            if await self.push_screen_wait(question) != "Yes":
                return
        ticket = self.venue.ticket_for(invite, insecure)
        if ticket.event:
            home.keep_event_invite(str(invite))
            self.menu.redraw()
            await self._next_game(ticket, ticket.event)
        else:
            await off_loop(self.venue.join, ticket, invite.code)
            await self._open(ticket)

    async def _next_game(self, ticket: Ticket, event: Invite) -> None:
        if event.is_for_tournament:
            if match := await next_tournament_game(self, self.venue, ticket, event):
                await self._open(ticket._replace(match=match))
            return
        look = partial(self.venue.next_game, ticket, event)
        text = "Waiting for your next game. It appears here when it is drawn."
        waiting = Wait("Tournament", text, partial(look, _FOLLOW_SECONDS))
        if not (game := await off_loop(look) or await self.push_screen_wait(waiting)):
            return
        created = game.created
        pairing = words.title_text(setup_of(created), created.labels)
        if clock := created.time_control:
            pairing += f"\n\nYou have {clocks.terms_text(clock)} once both sides have sat down."
        question = Ask("Your next game", pairing, ("Sit down", "Later"))
        if await self.push_screen_wait(question) == "Sit down":
            await off_loop(self.venue.join, ticket := ticket._replace(match=game.match), event.code)
            await self._open(ticket)

    async def _rules_from_menu(self) -> None:
        await self.push_screen_wait(Page("Rules", self.menu.form.guide.rules_and_signs))

    async def _quit_from_menu(self) -> None:
        self.exit()


def _match_row(match: Summary) -> list[str]:
    created = match.created
    what = created.situation.get("title") or words.game_text(created.game, created.settings)
    when = f"{match.time.astimezone():%b %d %H:%M}"
    outcome = f"{match.result} (pruned)" if match.pruned else str(match.result or "resume")
    return [when, what, str(match.score), outcome]
