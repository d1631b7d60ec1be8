"""What a person is told when a command fails, and the exit status."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from rich.text import Text

from rallylog_cli import terminal
from rallylog_engine import Reason, Refusal, Unavailable

REFUSED, WRONG_USAGE, UNREACHABLE = 1, 2, 3


class WrongUsage(Refusal):
    def __init__(self, message: str) -> None:
        super().__init__(Reason.BAD_REQUEST, message)


@contextmanager
def as_usage() -> Iterator[None]:
    """Inside, a bad request can only come from the command's own options."""
    try:
        yield
    except Refusal as refusal:
        if refusal.reason is Reason.BAD_REQUEST:
            raise WrongUsage(refusal.message) from None
        raise


def is_debugging() -> bool:
    return bool(os.environ.get("RALLYLOG_DEBUG"))


def report(failure: Exception) -> int:
    if is_debugging():
        raise failure
    if isinstance(failure, Refusal):
        message = failure.message
    elif isinstance(failure, OSError):
        message = f"{failure.filename}: {failure.strerror}." if failure.filename else str(failure)
    else:
        message = (
            f"This is a fault in rallylog ({type(failure).__name__}: {failure}). "
            "Run it again with RALLYLOG_DEBUG=1 to see where, and please report it."
        )
    terminal.tell(Text.assemble(("Error: ", "bold red"), message))
    if notes := getattr(failure, "__notes__", ()):
        terminal.tell(*notes)
    if isinstance(failure, WrongUsage):
        return WRONG_USAGE
    return UNREACHABLE if isinstance(failure, Unavailable) else REFUSED
