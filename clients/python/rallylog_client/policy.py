"""What a seated player does next. Every play loop asks here, and nothing here does any I/O.

How this works: a `SeatedPlayer` holds the newest view and the `action` that follows from it. A
driver makes the `call_for` that action, and hands back what came of it: a view to `see`, an update
to `hear`, or a refusal to `recover` from. The first row that fits the view decides.

    the match is over                                         STOP
    an undo is on offer to a side that it accepts for         ACCEPT_OFFER
    its seat is next, and another key's view hides its taps   LOOK_AGAIN
    its seat is next                                          TAP
    otherwise                                                 WAIT

Some refusals only say that the view was out of date: another player got there first, or the store
lost the end of the log. They lead to LOOK_AGAIN, and any other is raised. After a refusal the
driver must drop its watch, because updates from the lost log may still be waiting in it.

A driver that has a watch open would get each view twice: in the answer, and in the watch. So it
asks for only a receipt in the answer, and the player waits until the watch has got that far.
"""

from collections.abc import Collection
from enum import Enum, auto
from typing import Protocol, TypeVar

from rallylog_client.values import Update
from rallylog_engine import Detail, Reason, Refusal, View
from rallylog_engine.toolkit import other_side, side_of

T_co = TypeVar("T_co", covariant=True)


class Action(Enum):
    TAP = auto()
    ACCEPT_OFFER = auto()
    WAIT = auto()
    LOOK_AGAIN = auto()
    STOP = auto()


_OVERTAKEN = (Reason.LOG_GONE, Reason.STALE, Reason.MATCH_OVER)
_OUT_OF_DATE = {
    Action.TAP: _OVERTAKEN,
    Action.ACCEPT_OFFER: (*_OVERTAKEN, Reason.NO_UNDO),
    Action.WAIT: (Reason.LOG_GONE,),
    Action.LOOK_AGAIN: (Reason.LOG_GONE,),
}


class SeatedPlayer:
    """A player has the seats that its views hold, or else `seats`, which may have a key each.

    The driver acts with the key of `seat`. `accepts_for` has the sides that accept an undo.
    `receipt` is the furthest point of the log that it knows of, from which a watch resumes.
    """

    def __init__(
        self, view: View, seats: Collection[str] | None = None, accepts_for: Collection[str] = ()
    ) -> None:
        self._seats, self._accepts_for = seats, accepts_for
        self.action, self.seat = Action.WAIT, ""
        self.see(view)

    def see(self, view: View) -> None:
        """Decide from a new view, or raise LOG_GONE if it shows that the seat was lost."""
        if self.action is Action.LOOK_AGAIN and self.seat and self.seat not in view.seats:
            self.action = Action.STOP  # Looking again would not bring the seat back.
            cause = f"The store has lost your seat in match {view.match}. Join it again."
            raise Refusal(Reason.LOG_GONE, cause)
        self.view = self.receipt = view
        self.action, self.seat = self._decide(view)

    def wait_for(self, receipt: View) -> None:
        """Wait for the view that goes with a command's receipt, or for a later one."""
        self.action, self.receipt = Action.WAIT, receipt

    def hear(self, update: Update) -> None:
        """Decide from a watch's update, unless it only repeats what the player has seen."""
        seq = update.view.seq
        if update.latest and seq > self.view.seq and seq >= self.receipt.seq:
            self.see(update.view)

    def recover(self, refusal: Refusal) -> None:
        """Decide from the refusal of the last action, or raise it if play cannot go on."""
        if refusal.reason not in _OUT_OF_DATE.get(self.action, ()):
            raise refusal
        self.action = Action.LOOK_AGAIN

    def _decide(self, view: View) -> tuple[Action, str]:
        seats = view.seats if self._seats is None else self._seats
        if view.result:
            return Action.STOP, ""
        if view.offer and (asked := other_side(view.offer.side)) in self._accepts_for:
            for seat in seats:
                if side_of(seat) == asked:
                    return Action.ACCEPT_OFFER, seat
        if view.next and view.next in seats:
            return Action.TAP if view.my_turn or view.legal else Action.LOOK_AGAIN, view.next
        return Action.WAIT, next(iter(seats), "")


class Calls(Protocol[T_co]):
    """Either client has these, and so has the module `calls`, which only describes them."""

    def tap(self, match: View, tap: str, /, *, detail: Detail) -> T_co: ...
    def answer_offer(self, match: View, /, *, accept: bool, detail: Detail) -> T_co: ...
    def view(self, match: View, /, *, detail: Detail) -> T_co: ...


def call_for(
    player: SeatedPlayer, calls: Calls[T_co], tap: str = "", detail: Detail = Detail.POSITION
) -> T_co:
    """Makes the call that the player's action needs. `tap` is what was chosen for a TAP."""
    match player.action:
        case Action.TAP:
            return calls.tap(player.view, tap, detail=detail)
        case Action.ACCEPT_OFFER:
            return calls.answer_offer(player.view, accept=True, detail=detail)
        case _:
            return calls.view(player.view, detail=detail)
