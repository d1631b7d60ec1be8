"""The clocks. There are no timers: a late tap stands unless someone has claimed.

How this works. `Match.times` has what each side had left at `Match.clock_from`. An event that
concerns the clocks first *settles* them: it charges the time since then to the side whose turn it
was. Seconds a tap are a bank that is filled again whenever the line changes, so pauses, added
time and outages are the same for both kinds of clock.
"""

from datetime import datetime, timedelta

from msgspec.structs import replace

from rallylog_engine.errors import Reason, Refusal
from rallylog_engine.events import ClockEvent, Created, Outage, Paused, Resumed, TimeAdded
from rallylog_engine.game import CHANCE, State, other_side, side_of
from rallylog_engine.match import Match, Times, is_director

_NO_TIME = timedelta(0)
_MS = timedelta(milliseconds=1)


def first_times(created: Created, start: State) -> Times | None:
    full = (created.bank_ms or created.clock_ms) * _MS
    return Times(full, full, _side_to_tap(start, "S")) if full else None


def settled(match: Match, now: datetime, outage: timedelta = _NO_TIME) -> Times | None:
    """Gives what each side has left at `now`. A side that is late has less than nothing."""
    times = match.times
    if times is None or not match.is_clock_running:
        return times
    spent = now - match.clock_from - outage
    return times.giving(times.turn, times.left(times.turn) - spent)


def after_step(match: Match, state: State, now: datetime, is_undo: bool = False) -> Times | None:
    """Gives the times once the line has changed, and ends in `state`.

    A turn earns one increment, however many taps it took. So both sides earn equally often,
    forced or needless taps earn nothing, and a bank tells nothing of what a seat could have done.
    """
    if (times := settled(match, now)) is None:
        return None
    created, side = match.created, times.turn
    following = _side_to_tap(state, side)
    if created.clock_ms:
        times = times.giving(side, created.clock_ms * _MS)
    else:
        earns = following != side and not is_undo and match.status == "playing" and not times.paused
        times = _adding(times, side, created.increment_ms if earns else 0)
    return times if following == side else replace(times, turn=following)


def _adding(times: Times, side: str, ms: int) -> Times:
    """A side that was late, and was let off, owes nothing."""
    return times.giving(side, max(times.left(side), _NO_TIME) + ms * _MS)


def _side_to_tap(state: State, otherwise: str) -> str:
    """A draw belongs to the turn that called it up."""
    return side_of(state.next) if state.next and state.next != CHANCE else otherwise


def after_clock_event(match: Match, body: ClockEvent, player: str, now: datetime) -> Times:
    outage = body.ms * _MS if isinstance(body, Outage) else _NO_TIME
    if (times := settled(match, now, outage)) is None:
        raise Refusal(Reason.NO_TIMEOUT, "This match has no clock.")
    match body:
        case Paused() | Resumed():
            check_is_arbiter(match, player, "pause or resume its clock")
            if times.paused == isinstance(body, Paused):
                state = "already paused" if times.paused else "not paused"
                raise Refusal(Reason.BAD_REQUEST, f"The clock is {state}.")
            return replace(times, paused=not times.paused)
        case TimeAdded(side=side, ms=ms):
            _check_may_act_on(match, player, side, "add time", f"give side {side} time")
            return _adding(times, side, ms)
        case Outage():
            if not match.is_clock_running or outage > now - match.clock_from:
                raise Refusal(Reason.DAMAGED_LOG, "The clock has not run for as long as that.")
            return times


def late_side(match: Match, claimant: str, now: datetime) -> str:
    """Gives the side that loses if this player claims a timeout now."""
    side = side_of(match.line.state.next or "S")
    if match.times is None:
        raise Refusal(Reason.NO_TIMEOUT, "This match has no clock.")
    _check_may_act_on(match, claimant, side, "claim a timeout", f"claim, as it is {side}'s turn")
    if (deadline := match.deadline) is None:
        raise Refusal(Reason.NO_TIMEOUT, _why_stopped(match, match.times))
    if now <= deadline:
        left = (deadline - now).total_seconds()
        raise Refusal(Reason.NO_TIMEOUT, f"Side {side} still has {left:.1f} seconds.")
    return side


def _why_stopped(match: Match, times: Times) -> str:
    if times.paused:
        return "The clock is paused."
    if match.status == "waiting":
        return "The clock starts when every seat is taken."
    return "No bank runs while the server plays a bot's turn."


def _check_may_act_on(match: Match, player: str, side: str, action: str, own_action: str) -> None:
    """A side's clock is the arbiter's business or, with no arbiter, the other side's."""
    if match.arbiter not in (None, player):
        raise Refusal(Reason.NOT_ARBITER, f"In this match only the arbiter can {action}.")
    if not match.arbiter and other_side(side) not in match.sides_of(player):
        raise Refusal(Reason.NO_SEAT, f"Only side {other_side(side)} can {own_action}.")


def check_is_arbiter(match: Match, player: str, action: str = "rule on it") -> None:
    if match.arbiter != player:
        message = f"Only a match's arbiter can {action}: its creator, if they hold no seat."
        if match.arbiter is None:
            message += " This match has none."
        elif is_director(match.arbiter):
            message += " Here that is the server, which acts on the tournament's commands."
        raise Refusal(Reason.NOT_ARBITER, message)
