"""Days and times as people type them."""

import re
from datetime import UTC, date, datetime, time, timedelta

from rallylog_cli.failures import WrongUsage
from rallylog_engine.toolkit import quoted

_DAYS_BACK = {"today": 0, "yesterday": 1}
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_AGO = re.compile(r"([0-9]+) ?(m|min|minutes?|h|hours?|d|days?|w|weeks?)( ago)?")


def read_period(text: str, now: datetime) -> tuple[datetime, datetime]:
    """Gives the start and the end of a day or a month. For a moment, the two are the same.

    A date or time with no zone is UTC, as `list` shows it. `today` goes by this machine's zone.
    """
    try:
        start, end = _period(" ".join(text.lower().split()), now)
        return start.astimezone(UTC), end.astimezone(UTC)
    except (ValueError, OverflowError):
        raise WrongUsage(
            f"{quoted(text)} is not a time. Write it like 2026-05-17, '2026-05-17 18:30', "
            "2026-05, today, yesterday or '3 days ago'."
        ) from None


def _period(text: str, now: datetime) -> tuple[datetime, datetime]:
    if text in _DAYS_BACK:
        start = datetime.combine(now.astimezone().date() - timedelta(_DAYS_BACK[text]), time())
        return start, start + timedelta(days=1)
    if ago := _AGO.fullmatch(text):
        moment = now - timedelta(**{_UNITS[ago[2][0]]: int(ago[1])})
        return moment, moment
    if re.fullmatch(r"[0-9]{4}-[0-9]{2}", text):
        start = datetime.combine(date.fromisoformat(f"{text}-01"), time(), UTC)
        return start, (start + timedelta(days=31)).replace(day=1)
    if " " not in text and "t" not in text:
        start = datetime.combine(date.fromisoformat(text), time(), UTC)
        return start, start + timedelta(days=1)
    moment = datetime.fromisoformat(text.upper())
    moment = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return moment, moment
