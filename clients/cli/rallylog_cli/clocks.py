"""Clocks as people read them. They go by this machine's time, which may differ from the store's."""

from datetime import UTC, datetime
from math import ceil

from rallylog_engine import Bank, View
from rallylog_engine.toolkit import SIDES, side_of


def terms_text(clock: float | Bank) -> str:
    if not isinstance(clock, Bank):
        return f"{clock:,g} s a tap"
    increment = f" and {clock.increment:,g} s a turn" if clock.increment else ""
    return f"{time_text(clock.seconds)} a side{increment}"


def time_text(seconds: float) -> str:
    minutes, seconds = divmod(ceil(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def seconds_left(view: View, side: str) -> float:
    now = datetime.now(UTC)
    if view.clock is None and view.deadline:  # A server of release 1.0.0 sends only this.
        return max((view.deadline - now).total_seconds(), 0)
    return view.seconds_left(side, now) or 0


def clock_text(view: View, clock: float | Bank) -> str:
    parts = [f"Clock: {terms_text(clock)}."]
    if isinstance(clock, Bank):
        times = (f"{side} has {time_text(seconds_left(view, side))}" for side in SIDES)
        parts.append(f"{' and '.join(times)}.")
    if view.clock and view.clock.paused:
        parts.append("It is paused.")
    elif view.deadline is None:
        parts.append("It is not running." if view.step else "It runs once every seat is taken.")
    elif not (left := seconds_left(view, side_of(view.next or "S"))):
        parts.append(f"{view.next} is out of time.")
    elif not isinstance(clock, Bank):
        parts.append(f"{view.next} has {left:,.0f} s left.")
    return " ".join(parts)
