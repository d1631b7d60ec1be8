"""How much one client may ask of this server."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from rallylog_engine import Reason, Refusal
from rallylog_engine.errors import counted
from rallylog_server.options import ServerOptions

_FIRST_TIDYING = 1_000


class Limits:
    def __init__(self, options: ServerOptions) -> None:
        self._rate = options.max_commands_per_second
        self._most_streams = options.max_streams
        self._streams: Counter[str] = Counter()
        self._paid_until: dict[str, float] = {}  # when a client's commands so far are paid off
        self._tidy_at = _FIRST_TIDYING

    def count_command(self, client: str) -> None:
        if not self._rate:
            return
        now = time.monotonic()
        debt = max(self._paid_until.get(client, now) - now, 0) + 1 / self._rate
        if debt > 1 + 1e-6:
            raise Refusal(
                Reason.TOO_FAST,
                f"This server takes at most {counted(self._rate, 'command')} a second from one "
                "client. Wait a moment, and send it again.",
            )
        self._paid_until[client] = now + debt
        if len(self._paid_until) > self._tidy_at:
            self._paid_until = {c: until for c, until in self._paid_until.items() if until > now}
            self._tidy_at = _FIRST_TIDYING + 2 * len(self._paid_until)

    @contextmanager
    def open_stream(self, client: str) -> Iterator[None]:
        if 0 < self._most_streams <= self._streams[client]:
            raise Refusal(
                Reason.LIMIT,
                f"This server allows one client {counted(self._most_streams, 'open stream')}. "
                "Close one, or watch many matches on one `Play` stream.",
            )
        self._streams[client] += 1
        try:
            yield
        finally:
            self._streams[client] -= 1
            if not self._streams[client]:
                del self._streams[client]
