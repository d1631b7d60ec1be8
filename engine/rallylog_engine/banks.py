"""A bank of time as people choose it and write it."""

import re

from msgspec import Struct

from rallylog_engine.errors import Reason, Refusal, quoted
from rallylog_engine.limits import MAX_CLOCK_SECONDS

_NUMBER = r"\s*([0-9]{1,9}(?:[.,][0-9]{1,6})?)\s*"
_ROUND_MINUTES = (1, 2, 3, 5, 7, 10, 15, 20, 30, 45, 60, 90, 120, 180, 240, 360, 480, 720)
# Each pace has a side's bank as a share of a whole game's usual length, and an increment.
_PACES = ((0.25, 2), (0.5, 5), (1.0, 10))


class Bank(Struct, frozen=True, gc=False):
    """Each side has `seconds` for the whole match, and gains `increment` seconds with each turn.

    `Bank(600, 5)` is written `10+5`.
    """

    seconds: float
    increment: float = 0

    def __str__(self) -> str:
        return f"{self.seconds / 60:g}+{self.increment:g}"


def read_clock(text: str) -> float | Bank:
    """Reads `10+5` as a bank of 10 minutes with 5 seconds a turn, and `30` as seconds a tap."""
    clock: float | Bank
    if found := re.fullmatch(rf"{_NUMBER}\+{_NUMBER}", text):
        minutes, increment = (float(number.replace(",", ".")) for number in found.groups())
        clock = Bank(minutes * 60, increment)
    else:
        try:
            clock = float(text)
        except ValueError:
            raise Refusal(
                Reason.BAD_SETTING,
                "A clock is minutes a side plus seconds a turn, such as `10+5`, or seconds a tap, "
                f"such as `30`. It cannot be {quoted(text)}.",
            ) from None
    kept = {name: ms / 1000 for name, ms in clock_members(clock).items()}  # as a log will have it
    return kept.get("clock_ms") or Bank(kept["bank_ms"], kept["increment_ms"])


def clock_members(clock: float | Bank | None) -> dict[str, int]:
    """Gives a clock as the members of a match's first event, or refuses one out of range."""
    if not isinstance(clock, Bank):
        return {"clock_ms": clock_ms(clock)}
    return {
        "bank_ms": whole_ms(clock.seconds, "A bank", "seconds"),
        "increment_ms": whole_ms(clock.increment, "An increment", "seconds", least=0),
    }


def clock_ms(seconds: float | None) -> int:
    return 0 if seconds is None else whole_ms(seconds, "A clock", "seconds a tap")


def whole_ms(seconds: float, what: str, unit: str, least: float = 0.001) -> int:
    if not least <= seconds <= MAX_CLOCK_SECONDS:
        raise Refusal(
            Reason.BAD_SETTING,
            f"{what} is {least:g} to {MAX_CLOCK_SECONDS:,} {unit}, not {seconds:g}.",
        )
    return round(seconds * 1000)


def banks_for(minutes: float) -> tuple[Bank, ...]:
    """Gives a quick, a usual and a slow bank for a game that people play in about that long."""
    return tuple(Bank(60 * _rounded_up(minutes * share), increment) for share, increment in _PACES)


def usual_bank(minutes: float) -> Bank:
    return banks_for(minutes)[1]


def _rounded_up(minutes: float) -> int:
    return next((each for each in _ROUND_MINUTES if each >= minutes), _ROUND_MINUTES[-1])
