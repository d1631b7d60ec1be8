"""The log of a server process: JSON lines on stderr."""

import logging
import sys

import structlog


class _FromLibraries(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        failure = record.exc_info and record.exc_info[0]
        structlog.get_logger().warning(
            "a library complains",
            library=record.name,
            place=f"{record.filename}:{record.lineno}",
            failure=failure.__name__ if failure else None,
        )


def log_as_json(level: str, **always: object) -> None:
    # grpcio and asyncio write tracebacks of their own, whose text could hold anything.
    logging.lastResort = _FromLibraries(logging.WARNING)
    structlog.configure(
        processors=[
            lambda logger, level, event: {**event, **always},
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.format_exc_info,
            structlog.processors.JSONRenderer(),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
