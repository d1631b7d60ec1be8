"""The table: one match, played or looked back on."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, assert_never

from msgspec.structs import replace
from textual.message import Message

from rallylog_arena.toolkit import Sitting
from rallylog_cli.screen import advice, prompts, telling
from rallylog_cli.screen.choosing import ChoosingScreen
from rallylog_cli.screen.dialogs import Ask, Page, Pick
from rallylog_cli.screen.layout import Display, draw_table
from rallylog_cli.screen.prompts import Action
from rallylog_cli.screen.threads import off_loop
from rallylog_cli.screen.venue import Ticket
from rallylog_client import Client, Detail, Reason, Refusal, View
from rallylog_client.toolkit import BranchLuck
from rallylog_engine.toolkit import ClockEvent
from rallylog_present.toolkit import PRESENTERS, Choice, Prompt, Selection

_TYPE_AHEAD_SECONDS = 0.5


class TableScreen(ChoosingScreen):
    class Changed(Message):
        pass

    class Leave(Message):
        """Asks for `match`, or `onward` for the next card or game, or else for the menu."""

        def __init__(self, match: str = "", onward: bool = False) -> None:
            super().__init__()
            self.match, self.onward = match, onward

    def __init__(self, sitting: Sitting, ticket: Ticket) -> None:
        super().__init__()
        self.sitting, self.ticket = sitting, ticket
        self.known = sitting.snapshot
        self.presenter = PRESENTERS[self.known.summary.created.game]
        self._court = self.presenter.court(self.known.now)
        self.is_busy = False
        self.note = self.why = ""
        self._at: int | None = None  # the step looked back at
        self._seated = ""  # of two people at one terminal, the one who is looking
        self._lessons: tuple[str, list[advice.Advice]] = ("", [])  # as of a hash

    def on_mount(self) -> None:
        self.sitting.start(lambda: self.post_message(self.Changed()))
        self._reconsider()
        if self.known.summary.created.time_control:
            self.set_interval(0.25, self.redraw)
        if self.ticket.invites:
            self._start(self._show_invites())
        elif card := self.known.summary.created.situation:
            self._say(card["advice"] if not self.known.now.step else "")

    def on_unmount(self) -> None:
        self.sitting.close()

    def on_table_screen_changed(self) -> None:
        before, self.known = self.known.now, self.sitting.snapshot
        if self._at is not None:
            self._at = min(self._at, self.known.now.step)
        is_same_turn = (self.known.now.step, self.known.now.seats) == (before.step, before.seats)
        event = self.known.last_event
        # A change of the clocks alone must not cost a player the dice that they have picked.
        is_only_time = (
            is_same_turn and before.my_turn and event and isinstance(event.body, ClockEvent)
        )
        if self.known.now.hash == before.hash or self._at is not None or is_only_time:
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
        """Says whether two people with secrets from each other use this terminal."""
        now = self.known.now
        return self.presenter.game.has_secrets and len(now.seats) > 1 and not now.result

    def _reconsider(self, selection: Selection | None = None) -> None:
        if self._is_shared and self._at is None and self._seated != self.known.now.next:
            self._seated = ""
        self.note = ""
        self.prompt = self._prompt(selection or Selection())
        self.point_at(self.prompt.start)

    def _prompt(self, selection: Selection) -> Prompt:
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
            return prompts.hand_over(now.next or "", self.presenter.guide.secrets)
        return self.presenter.prompt(now, selection)

    def redraw(self) -> None:
        known, view = self.known, self.view
        if self._is_shared:
            position = self.presenter.game.seen_by(view.position, (self._seated,))
            view = replace(view, position=position)
        self.tools = prompts.tools(known, bool(self.unused_invites))
        offer = self._at is None and known.now.offer and not known.now.is_asked_to_undo
        display = Display(
            known,
            view,
            self._court,
            self.presenter.present(view),
            self.prompt,
            self.cursor,
            self.tools,
            partial(telling.story, self.presenter, known, self._at),
            self.note or ("The other side has been asked to agree to the undo." if offer else ""),
            self.sitting.trouble,
            self.why if self.note else "",
        )
        self.drawing.show(partial(draw_table, display))

    def _say(self, note: str, why: str = "") -> None:
        self.note, self.why = note, why
        self.redraw()

    def _look_at(self, step: int | None) -> None:
        self._at = None if step is None or step >= self.known.now.step else max(step, 0)
        self._reconsider()

    # What is done

    async def choose(self, choice: Choice) -> None:
        if choice.tap and not self.is_busy:
            now, detail = self.known.now, Detail.RECEIPT  # The watch brings the view.
            sending = self._send(lambda client: client.tap(now, choice.tap, detail=detail))
            started = self._start(sending)
        elif not choice.tap and choice.selection is None:
            started = self._start(self._carry_out(Action(choice.name)))
        else:
            stays = self.cursor if choice.name == self.cursor else ""
            self._reconsider(choice.selection)
            if self.prompt.named(stays):
                self.point_at(stays)
            return
        # Keys pressed meanwhile are for the next position, unless the answer is slow to come.
        if choice.tap or choice.name == Action.UNDO:
            await asyncio.wait([started], timeout=_TYPE_AHEAD_SECONDS)
        else:
            await asyncio.sleep(0)

    async def press_arrow(self, arrow: str) -> None:
        if self._at is not None and arrow in ("left", "right"):
            await self._carry_out(Action.STEP_BACK if arrow == "left" else Action.STEP_ON)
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

    async def _carry_out(self, action: Action) -> None:
        now, step, line = self.known.now, self.view.step, self.known.line
        match action:
            case Action.UNDO:
                self._look_at(None)
                if not self.is_busy:
                    # By id: a bot that taps meanwhile must not make the undo stale.
                    await self._send(lambda client: client.undo(self.ticket.match))
            case Action.ACCEPT | Action.DECLINE:
                accept = action is Action.ACCEPT
                await self._send(lambda client: client.answer_offer(now, accept=accept))
            case Action.CLAIM:
                await self._send(lambda client: client.claim(self.ticket.match))
            case Action.GIVE_TIME:
                await self._give_time()
            case Action.PAUSE:
                await self._send(lambda client: client.pause(self.ticket.match))
            case Action.RESUME:
                await self._send(lambda client: client.resume(self.ticket.match))
            case Action.RESIGN:
                await self._resign()
            case Action.HINT:
                await self._hint()
            case Action.REVIEW:
                await self._review()
            case Action.RULES:
                await self._ask(Page("Rules", self.presenter.guide.rules_and_signs))
            case Action.INVITES:
                await self._show_invites()
            case Action.SIT_DOWN:
                self._seated = now.next or ""
                self._reconsider()
            case Action.STEP_BACK:
                self._step_to(step - 1, action)
            case Action.STEP_ON:
                self._step_to(step + 1, action)
            case Action.RALLY_BACK:
                self._step_to(max((v.step for v in line[:step] if v.rally), default=0), action)
            case Action.RALLY_ON:
                self._step_to(next((v.step for v in line[step + 1 :] if v.rally), None), action)
            case Action.NOW:
                self._look_at(None)
            case Action.BRANCH:
                await self._branch(step, "same")
            case Action.AGAIN:
                await self._branch(0, "fresh")
            case Action.PLAY_ON:
                self.sitting.play_on()
                self._reconsider()
            case Action.ONWARD | Action.LEAVE:
                self.post_message(self.Leave(onward=action is Action.ONWARD))
            case _:
                assert_never(action)

    async def _resign(self) -> None:
        question = Ask("Resign?", "A resignation cannot be undone.", ("Play on", "Resign"))
        if await self._ask(question) == "Resign":
            self._look_at(None)
            await self._send(lambda client: client.resign(self.ticket.match))

    async def _give_time(self) -> None:
        side, seconds = "", prompts.GIVEN_SECONDS
        if self.known.is_arbiter:
            side = await self._ask(
                Ask("Add time", f"Who gets {seconds} s?", ("Nobody", "South", "North"))
            )
            if side in (None, "Nobody"):
                return
        await self._send(lambda client: client.add_time(self.ticket.match, seconds, side))

    async def _hint(self) -> None:
        view = self.view
        is_open = view.legal and (not self._is_shared or view.next == self._seated)
        if not is_open or (self._at is None and not view.my_turn):
            self._say("There is nothing for you to decide here.")
            return
        self._say("Thinking…")
        hint = await off_loop(advice.hint, self.presenter, view)
        if view is self.view:
            self._reconsider(
                self.presenter.selection_for(view, hint.tap) if self._at is None else None
            )
            if choice := self.prompt.with_tap(hint.tap):
                self.cursor = choice.name
            self._say(hint.text, hint.why)

    async def _review(self) -> None:
        if self._is_shared:
            hidden = f"both players' {self.presenter.guide.secrets}"
            self._say(f"A review would show {hidden}. It opens when the match is over.")
            return
        if self._lessons[0] != (known := self.known).now.hash:
            self._say("Reviewing every decision…")
            self._lessons = known.now.hash, await off_loop(advice.lessons, self.presenter, known)
        if not (lessons := self._lessons[1]):
            self._say("No decision so far was costly enough to grade.")
            return
        self._say("")
        row = await self._ask(
            Pick("The costliest decisions", [f"{each.text}\n{each.why}\n" for each in lessons])
        )
        if row is not None:
            self._look_at(lessons[row].step)
            self.cursor = Action.BRANCH
            self._say(lessons[row].text)

    async def _show_invites(self) -> None:
        invites = self.unused_invites
        lines = "\n\n".join(f"For {seat}:\n{invite}" for seat, invite in invites.items())
        text = f"Your guest runs `rallylog`, chooses Join, and pastes the invite.\n\n{lines}"
        if await self._ask(Ask("Invite", text, ("Back", "Copy"))) == "Copy":
            self.app.copy_to_clipboard("\n".join(invites.values()))

    def _step_to(self, step: int | None, button: Action) -> None:
        """The cursor stays on the button, so that Enter takes another such step."""
        self._look_at(step)
        if self._at is not None:
            self.point_at(button)

    async def _branch(self, step: int, luck: BranchLuck) -> None:
        self.post_message(self.Leave(await off_loop(self.sitting.branch, step, luck)))
