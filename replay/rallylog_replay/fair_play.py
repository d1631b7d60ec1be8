"""When a front end may help with a match that is still being played."""

from rallylog_engine import Summary, View


def allows_help(summary: Summary, now: View) -> bool:
    """A tournament game has no hints, review or branches until it is over."""
    return now.result is not None or "tournament" not in summary.created.labels
