"""The one way to name a bot: a level, `module:function`, or a command."""

import re
import shlex
from typing import Literal, NamedTuple

from rallylog_bots.toolkit import LEVELS
from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import did_you_mean, listed, quoted

FUNCTION_NAME = re.compile(r"\w[\w.]*:\w[\w.]*")


class BotName(NamedTuple):
    kind: Literal["level", "function", "command"]
    text: str
    folder: str = "."  # A module is looked for here first, and a command runs here.


def read_bot(written: str, folder: str = ".") -> BotName:
    """A command has a space or a slash in it, so that a misspelt level is never run."""
    text = written.strip()
    if text.lower() in LEVELS:
        return BotName("level", text.lower(), folder)
    if FUNCTION_NAME.fullmatch(text):
        return BotName("function", text, folder)
    if found := re.fullmatch(r"(?:\S*/)?(\w+?)(?:\.py)?\s*:\s*(\w+)", text):
        raise _no_bot(text, f" Name a function as {found[1]}:{found[2]}, from its folder.")
    if " " not in text and "/" not in text:
        raise _no_bot(text, did_you_mean(text.lower(), LEVELS))
    try:
        shlex.split(text)
    except ValueError as fault:
        raise _no_bot(text, f" As a command it cannot be read: {str(fault).lower()}.") from None
    return BotName("command", text, folder)


def _no_bot(text: str, hint: str) -> Refusal:
    kinds = f"Choose {listed(LEVELS)}, a module:function, or a command like 'node bot.js' or ./bot."
    return Refusal(Reason.BAD_REQUEST, f"There is no bot {quoted(text)}.{hint} {kinds}")
