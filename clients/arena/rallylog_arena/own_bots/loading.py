"""Turning a bot's name into a function from a view to a tap."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from importlib.util import find_spec
from math import inf
from pkgutil import resolve_name
from typing import Protocol

from rallylog_arena.own_bots.failures import BotFailed, Failure, cannot_be_loaded, raised
from rallylog_arena.own_bots.names import BotName
from rallylog_arena.own_bots.programs import Program
from rallylog_engine import View

SECONDS_TO_LOAD = 60.0


class OwnBot(Protocol):
    def __call__(self, view: View) -> str:
        """Raises BotFailed if the bot gives no tap."""

    def close(self) -> None: ...


def load(
    name: BotName,
    seconds_to_load: float = SECONDS_TO_LOAD,
    seconds_a_tap: float = inf,
    own_group: bool = False,
) -> OwnBot:
    """Raises BotFailed. Only a command is timed here: a function must be killed from outside."""
    if name.kind == "command":
        return Program(name, seconds_to_load, seconds_a_tap, own_group)
    return _Function(name)


@contextmanager
def loaded_here(name: BotName) -> Iterator[Callable[[View], str]]:
    """Runs a bot for a command that has no other. Its failure ends that command, as a refusal."""

    def choose(view: View) -> str:
        with redirect_stdout(sys.stderr):
            return bot(view)

    try:
        with redirect_stdout(sys.stderr):
            bot = load(name, own_group=True)
    except BotFailed as failed:
        raise failed.failure.as_refusal(cannot_be_loaded(name.text)) from None
    try:
        yield choose
    except BotFailed as failed:
        raise failed.failure.as_refusal(name.text) from None
    finally:
        bot.close()


class _Function:
    def __init__(self, name: BotName) -> None:
        sys.path.insert(0, name.folder)
        module = name.text.partition(":")[0].partition(".")[0]
        if module not in sys.modules and find_spec(module) is None:
            raise BotFailed(Failure(f"needs {module}.py in {name.folder}, or installed."))
        try:
            self._choose = resolve_name(name.text)
        except (Exception, SystemExit) as fault:
            raise BotFailed(raised(fault)) from None
        if not callable(self._choose):
            raise BotFailed(Failure("is not a function from a view to a tap."))

    def __call__(self, view: View) -> str:
        try:
            tap = self._choose(view)
        except (Exception, SystemExit) as fault:
            raise BotFailed(raised(fault)) from None
        if not isinstance(tap, str):
            raise BotFailed(Failure(f"returned {type(tap).__name__}, and a tap is a string."))
        return tap

    def close(self) -> None:
        pass
