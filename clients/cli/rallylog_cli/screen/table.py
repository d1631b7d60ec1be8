"""The table: one match, played or looked back on."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from textual.message import Message

from rallylog_arena.toolkit import Sitting
from rallylog_cli.screen import advice, prompts, telling
from rallylog_cli.screen.choices import Choice, Prompt
from rallylog_cli.screen.choosing import ChoosingScreen
from rallylog_cli.screen.dialogs import Ask, Page, Pick
from rallylog_cli.screen.games import KITS
from rallylog_cli.screen.games.kit import Scene
from rallylog_cli.screen.layout import Table, draw_table
from rallylog_cli.screen.threads import off_loop
from rallylog_cli.screen.venue import Ticket
from rallylog_client import Client, Reason, Refusal, View
from rallylog_client.calls import BranchLuck

_TYPE_AHEAD_SECONDS = 0.5


class TableScreen(ChoosingScreen):
    class Changed(Message):
        pass

    class Leave(Message):
        """For another match, for the next card or the event's next game, or else for the menu."""

        def __init__(self, match: str = "", onward: bool = False) -> None:
            super().__init__()
            self.match, self.onward = match, onward

    def __init__(self, sitting: Sitting, ticket: Ticket) -> None:
        super().__init__()
        self.sitting, self.ticket = sitting, ticket
        self.known = sitting.snapshot
        self.kit = KITS[self.known.summary.created.game]
        self.is_busy = False
        self.note = ""
        self._at: int | None = None  # the step looked back at
        self._draft: Any = None
        self._seated = ""  # of two people at one terminal, the one who is looking
        self._lessons: tuple[str, list[advice.Advice]] = ("", [])  # as of a hash

    def on_mount(self) -> None:
        self.sitting.start(lambda: self.post_message(self.Changed()))
        self._reconsider()
        if self.known.summary.created.clock:
            self.set_interval(0.5, self.redraw)
        if self.ticket.invites:
            self._start(self.do_invites())
        elif card := self.known.summary.created.situation:
            self._say(card["advice"] if not self.known.now.step else "")

    def on_unmount(self) -> None:
        self.sitting.close()

    def on_table_screen_changed(self) -> None:
        before, self.known = self.known.now, self.sitting.snapshot
        if self._at is not None:
            self._at = min(self._at, self.known.now.step)
        if self.known.now.hash == before.hash or self._at is not None:
            self.redraw()
        else:
            self._reconsider()

    # What is shown

    @property
    def view(self) -> View:
        return self.known.line[-1 if self._at is None else self._at]

    @property
    def unused_invites(self) -> dict[str, str]:
        free = self.known.summary.free_seats
        return {seat: text for seat, text in self.ticket.invites.items() if seat in free}

    @property
    def _is_shared(self) -> bool:
        """Whether two people with secrets from each other use this terminal."""
        now = self.known.now
        return self.kit.game.has_secrets and len(now.seats) > 1 and not now.result

    def _reconsider(self, draft: Any = None) -> None:
        if self._is_shared and self._at is None and self._seated != self.known.now.next:
            self._seated = ""
        self._draft, self.note = draft, ""
        self.prompt = self._prompt()
        self.point_at(self.prompt.start)

    def _prompt(self) -> Prompt:
        known, now = self.known, self.known.now
        if self._at is not None:
            return prompts.looking_back(known, self._at)
        if now.result:
            return prompts.finished(now, in_event=bool(self.ticket.event))
        if now.is_asked_to_undo:
            return prompts.undo_offer(now)
        if known.ends_situation and now.seats and not self.sitting.plays_on:
            return prompts.after_situation()
        if not now.my_turn:
            return prompts.waiting(known)
        if self._is_shared and not self._seated:
            return prompts.hand_over(now.next or "")
        return self.kit.prompt(now.position, now, self._draft)

    def redraw(self) -> None:
        known, state = self.known, self.view.position
        if self._is_shared:
            state = self.kit.game.seen_by(state, (self._seated,))
        self.tools = prompts.tools(known, bool(self.unused_invites))
        offer = self._at is None and known.now.offer and not known.now.is_asked_to_undo
        table = Table(
            self.kit,
            known,
            Scene(state, self.view, self.prompt, self._draft, self.cursor),
            self.tools,
            partial(telling.story, self.kit, known, self._at),
            self.note or ("The other side has been asked to agree to the undo." if offer else ""),
            self.sitting.trouble,
        )
        self.drawing.show(partial(draw_table, table))

    def _say(self, note: str) -> None:
        self.note = note
        self.redraw()

    def _look_at(self, step: int | None) -> None:
        self._at = None if step is None or step >= self.known.now.step else max(step, 0)
        self._reconsider()

    # What is done

    async def choose(self, choice: Choice) -> None:
        if choice.action:
            started = self._start(getattr(self, f"do_{choice.action}")())
        elif choice.tap and not self.is_busy:
            now = self.known.now
            started = self._start(self._send(lambda client: client.tap(now, choice.tap)))
        else:
            stays = self.cursor if choice.name == self.cursor else ""
            self._reconsider(choice.draft)
            if self.prompt.named(stays):
                self.point_at(stays)
            return
        # Keys pressed meanwhile are for the next position, unless the answer is slow to come.
        if choice.tap or choice.action == "undo":
            await asyncio.wait([started], timeout=_TYPE_AHEAD_SECONDS)
        else:
            await asyncio.sleep(0)

    async def press_arrow(self, arrow: str) -> None:
        if self._at is not None and arrow in ("left", "right"):
            await (self.do_step_back() if arrow == "left" else self.do_step_on())
        else:
            self.note = ""
            await super().press_arrow(arrow)

    def _start(self, work: Coroutine[Any, Any, None]) -> "asyncio.Task[None]":
        async def reported() -> None:
            try:
                await work
            except Refusal as refusal:
                self._say("" if refusal.reason is Reason.STALE else refusal.message)

        task = asyncio.create_task(reported())
        self.run_worker(task)
        return task

    async def _send(self, command: Callable[[Client], View]) -> None:
        self.is_busy = True
        try:
            await off_loop(self.sitting.send, command)
        finally:
            self.is_busy = False
        self.on_table_screen_changed()

    async def _ask(self, dialog: Any) -> Any:
        answer: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        self.app.push_screen(dialog, answer.set_result)
        return await answer

    async def do_undo(self) -> None:
        self._look_at(None)
        if not self.is_busy:
            # By id: a bot that taps meanwhile must not make the undo stale.
            await self._send(lambda client: client.undo(self.ticket.match))

    async def do_accept(self, accept: bool = True) -> None:
        now = self.known.now
        await self._send(lambda client: client.answer_offer(now, accept=accept))

    async def do_decline(self) -> None:
        await self.do_accept(accept=False)

    async def do_claim(self) -> None:
        await self._send(lambda client: client.claim(self.ticket.match))

    async def do_resign(self) -> None:
        question = Ask("Resign?", "A resignation cannot be undone.", ("Play on", "Resign"))
        if await self._ask(question) == "Resign":
            self._look_at(None)
            await self._send(lambda client: client.resign(self.ticket.match))

    async def do_hint(self) -> None:
        view = self.view
        is_open = view.legal and (not self._is_shared or view.next == self._seated)
        if not is_open or (self._at is None and not view.my_turn):
            self._say("There is nothing for you to decide here.")
            return
        self._say("Thinking…")
        hint = await off_loop(advice.hint, self.kit, view)
        if view is self.view:
            self._reconsider(
                self.kit.draft_for(view.position, hint.tap) if self._at is None else None
            )
            if choice := self.prompt.with_tap(hint.tap):
                self.cursor = choice.name
            self._say(hint.text)

    async def do_review(self) -> None:
        if self._is_shared:
            self._say("A review would show both players' dice. It opens when the match is over.")
            return
        if self._lessons[0] != (known := self.known).now.hash:
            self._say("Reviewing every decision…")
            self._lessons = known.now.hash, await off_loop(advice.lessons, self.kit, known)
        if not (lessons := self._lessons[1]):
            self._say("No decision so far was costly enough to grade.")
            return
        self._say("")
        row = await self._ask(
            Pick("The costliest decisions", [f"{each.text}\n" for each in lessons])
        )
        if row is not None:
            self._look_at(lessons[row].step)
            self.cursor = "branch"
            self._say(lessons[row].text)

    async def do_rules(self) -> None:
        await self._ask(Page("Rules", self.kit.rules.read_text("utf-8")))

    async def do_invites(self) -> None:
        invites = self.unused_invites
        lines = "\n\n".join(f"For {seat}:\n{invite}" for seat, invite in invites.items())
        text = f"Your guest runs `rallylog`, chooses Join, and pastes the invite.\n\n{lines}"
        if await self._ask(Ask("Invite", text, ("Back", "Copy"))) == "Copy":
            self.app.copy_to_clipboard("\n".join(invites.values()))

    async def do_sit_down(self) -> None:
        self._seated = self.known.now.next or ""
        self._reconsider()

    async def do_step_back(self) -> None:
        self._look_at(self.view.step - 1)

    async def do_step_on(self) -> None:
        self._look_at(self.view.step + 1)
        self._keep_cursor_on("step_on")

    async def do_rally_back(self) -> None:
        self._look_at(
            max((v.step for v in self.known.line[: self.view.step] if v.rally), default=0)
        )
        self._keep_cursor_on("rally_back")

    async def do_rally_on(self) -> None:
        self._look_at(
            next((v.step for v in self.known.line[self.view.step + 1 :] if v.rally), None)
        )
        self._keep_cursor_on("rally_on")

    def _keep_cursor_on(self, name: str) -> None:
        if self._at is not None:
            self.point_at(name)

    async def do_now(self) -> None:
        self._look_at(None)

    async def do_branch(self) -> None:
        await self._branch(self.view.step, "same")

    async def do_again(self) -> None:
        await self._branch(0, "fresh")

    async def _branch(self, step: int, luck: BranchLuck) -> None:
        self.post_message(self.Leave(await off_loop(self.sitting.branch, step, luck)))

    async def do_onward(self) -> None:
        self.post_message(self.Leave(onward=True))

    async def do_play_on(self) -> None:
        self.sitting.play_on()
        self._reconsider()

    async def do_leave(self) -> None:
        self.post_message(self.Leave())
