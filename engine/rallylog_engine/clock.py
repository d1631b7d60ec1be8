"""Clocks and the arbiter. There are no timers: a late tap stands unless someone has claimed."""

from datetime import datetime

from rallylog_engine.errors import Reason, Refusal
from rallylog_engine.game import other_side, side_of
from rallylog_engine.limits import MAX_CLOCK_SECONDS
from rallylog_engine.match import Match


def clock_ms(seconds: float | None) -> int:
    if seconds is None:
        return 0
    if not 0.001 <= seconds <= MAX_CLOCK_SECONDS:
        raise Refusal(
            Reason.BAD_SETTING,
            f"A clock is 0.001 to {MAX_CLOCK_SECONDS:,} seconds a tap, not {seconds:g}.",
        )
    return round(seconds * 1000)


def late_side(match: Match, claimant: str, now: datetime) -> str:
    """Gives the side that loses if this player claims a timeout now."""
    side = side_of(match.line.state.next or "S")
    if not match.created.clock_ms:
        raise Refusal(Reason.NO_TIMEOUT, "This match has no clock.")
    if match.arbiter not in (None, claimant):
        raise Refusal(Reason.NOT_ARBITER, "In this match only the arbiter can claim a timeout.")
    if not match.arbiter and other_side(side) not in match.sides_of(claimant):
        raise Refusal(
            Reason.NO_SEAT, f"It is {side}'s turn, so only side {other_side(side)} can claim."
        )
    if (deadline := match.deadline) is None:
        raise Refusal(Reason.NO_TIMEOUT, "The clock starts when every seat is taken.")
    if now <= deadline:
        left = (deadline - now).total_seconds()
        raise Refusal(Reason.NO_TIMEOUT, f"Side {side} still has {left:.1f} seconds.")
    return side


def check_is_arbiter(match: Match, player: str) -> None:
    if match.arbiter != player:
        message = "Only a match's arbiter can rule on it: its creator, if they hold no seat."
        if match.arbiter is None:
            message += " This match has none."
        raise Refusal(Reason.NOT_ARBITER, message)
