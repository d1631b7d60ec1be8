"""The log of a server that runs inside a command."""

import logging
from typing import Any

import structlog
from structlog.typing import EventDict

from rallylog_cli import terminal


def log_only_warnings() -> None:
    """Leaves out refused calls, because the command itself reports those."""

    def as_warning(logger: Any, level: str, event: EventDict) -> EventDict:
        if failure := event.get("exc_info"):
            terminal.tell(f"The server failed: {failure!r}")
        elif not {"call", "match"} & event.keys():
            details = [str(value) for name, value in event.items() if name != "event"]
            terminal.tell(": ".join(["Warning", event["event"], *details]))
        raise structlog.DropEvent

    structlog.configure(
        processors=[as_warning],
        wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING),
    )
