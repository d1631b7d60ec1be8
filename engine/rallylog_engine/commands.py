"""Commands: what a player asks for, turned into the events that record it."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import Any, Literal

from msgspec import Struct

from rallylog_engine import clock, undo
from rallylog_engine.banks import whole_ms
from rallylog_engine.errors import IllegalTap, Reason, Refusal, UnreadableTap, listed, quoted
from rallylog_engine.events import (
    Body,
    Drawn,
    Ending,
    Entry,
    Event,
    Outage,
    Paused,
    Resigned,
    Resumed,
    Ruled,
    Seated,
    SeatMoved,
    SeedRevealed,
    SinceFormat2,
    Tapped,
    TimeAdded,
    TimedOut,
    UndoDeclined,
    Undone,
    UndoOffered,
    chain_hash,
    encode_event,
)
from rallylog_engine.fold import check_in_play, fold
from rallylog_engine.game import CHANCE, Game, State, other_side, side_of
from rallylog_engine.labels import one_line
from rallylog_engine.limits import MAX_EVENTS, check_length
from rallylog_engine.luck import Seed
from rallylog_engine.match import Match
from rallylog_engine.notation import split_seat

_MS = timedelta(milliseconds=1)


class Cause(Struct, frozen=True, gc=False):
    """A command's cause is who asked, in which request, and the store's time."""

    player: str
    request: str
    time: datetime


def read_side(text: str) -> Literal["S", "N"]:
    if (side := text.strip().upper()) not in ("S", "SOUTH", "N", "NORTH"):
        raise Refusal(Reason.BAD_REQUEST, f"A side is S or N, not {quoted(text)}.")
    return "S" if side[0] == "S" else "N"


def read_tap_of(game: Game[Any], state: State, text: str) -> str:
    """Puts a tap of the seat that is next into canonical form. It may start with that seat."""
    if text in (legal := game.legal(state)):
        return text
    check_length("A tap", text)
    named, text = split_seat(text)
    if named not in (None, state.next):
        raise IllegalTap(f"It is {state.next}'s turn, and the tap names {named}.", legal)
    try:
        return game.read(text)
    except UnreadableTap as unreadable:
        raise UnreadableTap(unreadable.message, legal) from None


class Draft:
    """Holds the events of one command, folded but not stored. Dropping it changes nothing."""

    def __init__(self, match: Match, cause: Cause, seed: Seed, luck: Mapping[str, str]) -> None:
        self.match = match
        self.entries: list[Entry] = []
        self.folded: list[Match] = []
        self._cause = cause
        self._seed = seed
        self._luck = luck
        self._outage_ms = 0

    def excuse(self, outage: timedelta) -> None:
        """Leave that much of the running clock's time uncharged. Call it before the command."""
        self._outage_ms = outage // _MS

    def tap(self, text: str) -> None:
        """Tap for the seat that is next. The text may start with that seat's name."""
        match = self.match
        game, state = match.setup.game, match.line.state
        check_in_play(match)
        seat = state.next or ""
        # Before anything else: what is legal may be this seat's secret.
        if match.holders.get(seat) != self._cause.player:
            held = listed(self._own_seats(), "and")
            raise Refusal(Reason.NOT_YOUR_TURN, f"It is {seat}'s turn, and you hold {held}.")
        self.step(seat, read_tap_of(game, state, text))
        self.finish()

    def undo(self, taps: int = 1) -> None:
        """Take back the player's last taps, or offer to if the policy wants consent."""
        match, player = self.match, self._cause.player
        self._own_seats()
        undo.check_policy(match)
        to_step = undo.step_before_taps(match, player, taps)
        offered = undo.needs_consent(match, player, to_step)
        self.add(UndoOffered(to_step) if offered else Undone(to_step))

    def answer_offer(self, accept: bool) -> None:
        self._own_seats()
        offer = undo.offer_to(self.match, self._cause.player)
        self.add(Undone(offer.to_step) if accept else UndoDeclined())

    def resign(self, side: str = "") -> None:
        """Resign for a side. One who holds both and names none resigns for the one that is next."""
        sides = {side_of(seat) for seat in self._own_seats()}
        check_in_play(self.match)
        if not side:
            side = sides.pop() if len(sides) == 1 else side_of(self.match.line.state.next or "S")
        self.add(Resigned(read_side(side)))
        self.finish()

    def claim(self) -> None:
        check_in_play(self.match)
        now = max(self._cause.time, self.match.event.time) - self._outage_ms * _MS
        self.add(TimedOut(read_side(clock.late_side(self.match, self._cause.player, now))))
        self.finish()

    def pause(self) -> None:
        self.add(Paused(2))

    def resume(self) -> None:
        self.add(Resumed(2))

    def add_time(self, side: str, seconds: float) -> None:
        """Give a side time. A player who names none gives it to the other side."""
        if not side:
            own = self.match.sides_of(self._cause.player)
            if len(own) != 1:
                raise Refusal(Reason.BAD_REQUEST, "Name the side that gets the time: S or N.")
            side = other_side(own.pop())
        self.add(TimeAdded(2, read_side(side), whole_ms(seconds, "Added time", "seconds")))

    def move_seat(self, name: str, player: str) -> None:
        """Give a seat, or both seats of a side, to another player."""
        seats = self.match.setup.seats_named(name)
        for seat in [seat for seat in seats if self.match.holders.get(seat) != player] or seats:
            self.add(SeatMoved(2, seat, player))

    def rule(self, winner: str | None, reason: str) -> None:
        """Record the arbiter's ruling. With no winner the match is void."""
        side = None if winner is None else read_side(winner)
        self.add(Ruled(side, one_line("The reason", reason)))
        self.finish()

    def sit(self, seats: Iterable[str]) -> None:
        """Take the seats. Those that the player already holds add no event."""
        for seat in seats:
            holder = self.match.holders.get(seat)
            if holder is None:
                self.add(Seated(seat))
            elif holder != self._cause.player:
                cause = f"Someone else has already taken seat {seat}."
                if self.match.arbiter and not self.match.result:
                    cause += (
                        " If it is yours on another device, the arbiter can move it to this one, "
                        f"whose player id is {self._cause.player}"
                    )
                raise Refusal(Reason.SEAT_TAKEN, cause)

    def seat_other(self, seat: str, player: str) -> None:
        """Seat another player, such as a bot, in the same append. The event is that player's."""
        own, self._cause = self._cause, Cause(player, self._cause.request, self._cause.time)
        self.sit([seat])
        self._cause = own

    def step(self, by: str, tap: str) -> None:
        game, state = self.match.setup.game, self.match.line.state
        body = Drawn(game.draw(state).key, tap) if by == CHANCE else Tapped(by, tap)
        self.add(body, secret=game.secret_of(state, tap) is not None)

    def complete_draws(self) -> None:
        game = self.match.setup.game
        while self.match.owes_a_draw:
            draw = game.draw(self.match.line.state)
            try:
                self.step(CHANCE, self._luck.get(draw.key) or self._seed.outcome(draw))
            except IllegalTap:
                raise Refusal(
                    Reason.DAMAGED_LOG,
                    f"The luck given for {draw.key} is impossible here. "
                    "Branch the match with fresh luck to play on.",
                ) from None

    def finish(self) -> None:
        self.complete_draws()
        if self.match.result and not self.match.revealed:
            self.add(SeedRevealed(self._seed.text, self._seed.salt))

    def add(self, body: Body, secret: bool = False) -> None:
        if self._outage_ms:
            self._record_outage_before(body)
        last, cause = self.match, self._cause
        seq = last.event.seq + 1
        if seq > MAX_EVENTS and not isinstance(body, SeedRevealed if last.result else Ending):
            raise Refusal(
                Reason.LIMIT,
                f"A match has at most {MAX_EVENTS:,} events. A full one can still be resigned, "
                "or branched from an earlier step.",
            )
        time = max(cause.time, last.event.time)
        nonce = self._seed.nonce(seq) if secret else ""
        event = Event(seq, time, body, cause.player, cause.request, nonce)
        data = encode_event(event)
        hash = chain_hash(last.hash, data)
        self.match = fold(last, event, hash)
        self.entries.append(Entry(data, hash))
        self.folded.append(self.match)

    def _record_outage_before(self, body: Body) -> None:
        """An outage alone never takes a log out of format 1.

        Under seconds a tap it need not: the next tap starts afresh, and a claim only comes later.
        """
        ms, self._outage_ms = self._outage_ms, 0
        is_needed = self.match.created.bank_ms or isinstance(body, SinceFormat2)
        if is_needed and self.match.seq < MAX_EVENTS:
            self.add(Outage(2, ms))

    def _own_seats(self) -> tuple[str, ...]:
        if seats := self.match.seats_of(self._cause.player):
            return seats
        raise Refusal(Reason.NO_SEAT, "You hold no seat in this match. Join it with an invite.")
