"""One open match: its line kept up to date, the player's commands, and the player's own bots."""

import threading
from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from msgspec.structs import replace

from rallylog_arena.house import PERSON, HouseBots, Lineup, seating
from rallylog_client import Client, Reason, Refusal, SeenEvent, Summary, Unavailable, View
from rallylog_client.toolkit import BranchLuck
from rallylog_engine import Seated, SeatMoved, SeedRevealed
from rallylog_engine.toolkit import setup_of
from rallylog_replay.toolkit import allows_help

_QUIET_SECONDS = 0.5  # The player is told when the server has been away for this long.


class Snapshot(NamedTuple):
    """A match at one moment. It never changes, so it can be drawn while the next is fetched."""

    summary: Summary
    line: list[View]
    bots: dict[str, str]  # levels by seat
    last_event: SeenEvent | None = None
    is_arbiter: bool = False

    @property
    def now(self) -> View:
        return self.line[-1]

    @property
    def lineup(self) -> Lineup:
        """Gives the lineup of a branch or a rematch, in which the player takes a guest's seat."""
        seats = (*self.summary.holders, *self.summary.free_seats)
        return {seat: self.bots.get(seat, PERSON) for seat in seats}

    @property
    def allows_help(self) -> bool:
        return allows_help(self.summary, self.now)

    @property
    def ends_situation(self) -> bool:
        is_first = self.now.rally and not any(view.rally for view in self.line[:-1])
        return bool(self.summary.created.situation and is_first and not self.now.result)


class Sitting:
    """Follows a match on one thread, and plays the player's bots on another.

    They call `changed` after `snapshot` or `trouble` has changed. When the sitting is closed,
    `keep_receipt` is given the last view.
    """

    def __init__(
        self, client: Client, match: str, bot_pause: float, keep_receipt: Callable[[View], object]
    ) -> None:
        self.trouble = ""
        self.plays_on = False  # The player has chosen to go on after a Situation's rally.
        self._client = client.with_patience(_QUIET_SECONDS)
        self._patient = client.with_patience(None)
        self._bots = HouseBots(self._patient)
        self._match = match
        self._bot_pause, self._keep_receipt = bot_pause, keep_receipt
        self._changed: Callable[[], object] = lambda: None
        self._has_news = threading.Condition()
        self._bots_turn = threading.Event()
        self._closed = threading.Event()
        self.snapshot = self._load()

    def start(self, changed: Callable[[], object]) -> None:
        self._changed = changed
        self._bots_turn.set()
        for work in (self._follow, self._play_bots):
            threading.Thread(target=work, name="sitting", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self._bots_turn.set()
        self._client.close()
        if not self.snapshot.summary.imported:
            self._keep_receipt(self.snapshot.now)

    def send(self, command: Callable[[Client], View]) -> None:
        """Sends a command, which waits for an absent server and takes effect once."""
        self._wait_to_show(command(self._patient))

    def play_on(self) -> None:
        self.plays_on = True
        self._bots_turn.set()

    def branch(self, step: int, luck: BranchLuck) -> str:
        lineup = self.snapshot.lineup
        is_rematch = step == 0 and luck == "fresh"
        clock = self.snapshot.summary.created.time_control if is_rematch else None
        made = self._client.branch(self._match, at=step, luck=luck, clock=clock, **seating(lineup))
        HouseBots(self._client).seat(made, lineup)
        return made.match

    def _load(self) -> Snapshot:
        line = list(self._client.line(self._match))
        summary = self._client.summary(self._match)
        setup_of(summary.created)  # refuses a match that this release could not draw
        is_arbiter = summary.creator == self._client.player and not line[-1].seats
        return Snapshot(summary, line, self._bots.levels(summary), is_arbiter=is_arbiter)

    def _wait_to_show(self, receipt: View) -> None:
        """Waits briefly until the watch has brought a command's events."""
        with self._has_news:
            self._has_news.wait_for(lambda: self.snapshot.now.seq >= receipt.seq, _QUIET_SECONDS)

    def _show(self, snapshot: Snapshot) -> None:
        with self._has_news:
            self.snapshot, self.trouble = snapshot, ""
            self._has_news.notify_all()
        self._bots_turn.set()
        self._changed()

    def _caught_up(self, known: Snapshot, events: list[SeenEvent], now: View) -> Snapshot:
        """Gives the snapshot after `events`, from the view that the watch sent with the last."""
        if not events:  # An outage may have moved the deadline.
            has_moved = now.seq == known.now.seq and now.deadline != known.now.deadline
            return known._replace(line=[*known.line[:-1], now]) if has_moved else known
        if any(isinstance(event.body, Seated | SeatMoved | SeedRevealed) for event in events):
            return self._load()._replace(last_event=events[-1])  # Secrets may have opened.
        start = min(known.now.step + 1, *(event.step for event in events))
        # A watch has no view of the steps inside a command, such as a tap before its draw.
        fresh = [now] if start == now.step else self._client.line(self._match, start, seq=now.seq)
        past = [*known.line[:-1], replace(known.now, offer=None, deadline=None, clock=None)]
        return known._replace(line=[*past[:start], *fresh], last_event=events[-1])

    def _follow(self) -> None:
        is_log_gone = False
        while not self._closed.is_set():
            try:
                if is_log_gone:
                    self._show(self._load())
                    is_log_gone = False
                self._watch()
            except Refusal as refusal:
                if refusal.reason is Reason.LOG_GONE and not is_log_gone:
                    is_log_gone = True
                else:
                    self._report(refusal)
                    self._closed.wait(_QUIET_SECONDS)

    def _watch(self) -> None:
        events: list[SeenEvent] = []
        updates = self._client.watch(self._match, self.snapshot.now, follow_clock=True)
        with closing(updates):
            for update in updates:
                known = self.snapshot  # After a new load it may be ahead of the watch.
                events += [event for event in update.events if event.seq > known.now.seq]
                if update.latest:
                    self._show(self._caught_up(known, events, update.view))
                    events = []

    def _play_bots(self) -> None:
        while self._bots_turn.wait() and not self._closed.is_set():
            self._bots_turn.clear()
            known = self.snapshot
            if not (known.now.next in known.bots or known.now.offer):
                continue
            if known.ends_situation and not self.plays_on:
                continue
            self._closed.wait(self._bot_pause)
            if known is not self.snapshot:
                continue
            try:
                if view := next(self._bots.answer(known.summary, known.now), None):
                    self._wait_to_show(view)
            except Refusal as refusal:
                self._report(refusal)

    def _report(self, refusal: Refusal) -> None:
        if not self._closed.is_set():
            self.trouble = refusal.message
            if isinstance(refusal, Unavailable):  # Its advice on how to connect no longer applies.
                first_sentence = refusal.message.partition(". ")[0].rstrip(".")
                self.trouble = f"{first_sentence}. Waiting for it: nothing is lost."
            self._changed()
