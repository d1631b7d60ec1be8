"""Where the server's log lines go. That is for the program around it to decide."""

import logging
from typing import Any, cast

import structlog
from structlog.typing import FilteringBoundLogger

_THROUGH_LOGGING = structlog.wrap_logger(
    logging.getLogger("rallylog"),
    processors=[
        structlog.stdlib.filter_by_level,
        structlog.processors.format_exc_info,
        structlog.processors.KeyValueRenderer(key_order=["event"]),
    ],
    wrapper_class=structlog.stdlib.BoundLogger,
)


class _Log:
    """Uses structlog if the program has configured it, and otherwise the logger `rallylog`.

    Left to itself, structlog would print every line, debug ones too, on the program's stdout.
    """

    def __getattr__(self, level: str) -> Any:
        logger = structlog.get_logger() if structlog.is_configured() else _THROUGH_LOGGING
        return getattr(logger, level)


log = cast(FilteringBoundLogger, _Log())
