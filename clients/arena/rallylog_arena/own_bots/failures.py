"""Why a bot could not give a tap."""

import signal
import traceback
from pathlib import Path
from typing import NamedTuple

from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import quoted

LONGEST_TRACEBACK = 20_000


class Failure(NamedTuple):
    cause: str  # one line, which follows the bot's name
    traceback: str = ""  # or the last lines of a command's stderr
    is_seat_lost: bool = False  # The store is at fault, and not the bot.
    is_timeout: bool = False

    def as_refusal(self, subject: str) -> Refusal:
        """Gives the error for a command that cannot go on without this bot."""
        refusal = Refusal(Reason.BAD_SETTING, f"{subject} {self.cause}")
        for line in self.traceback.splitlines():
            refusal.add_note(f"  {line}")
        return refusal


class BotFailed(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


def raised(fault: BaseException) -> Failure:
    frames = fault.__traceback__.tb_next if fault.__traceback__ else None  # without our own
    said = f"{type(fault).__name__}: {str(fault)[:80]}".removesuffix(": ")
    for frame in traceback.extract_tb(frames)[-1:]:
        said += f" ({Path(frame.filename).name}, line {frame.lineno})"
    lines = traceback.format_exception(type(fault), fault, frames)
    return Failure(printable(f"raised {said}."), "".join(lines)[-LONGEST_TRACEBACK:])


def refused_tap(tap: str, refusal: Refusal) -> Failure:
    return Failure(printable(f"tapped {quoted(tap)}: {refusal.message}"))


def too_slow(seconds: float, traceback: str) -> Failure:
    return Failure(f"did not answer within {seconds:g} s.", traceback, is_timeout=True)


def how_it_ended(status: int) -> str:
    if status >= 0:
        return f"ended its process, with exit status {status}."
    return f"was killed by signal {-status} ({signal.strsignal(-status)})."


def cannot_be_loaded(name: str) -> str:
    """Gives the words that come before the cause."""
    return f"{name} cannot be loaded: it"


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)
