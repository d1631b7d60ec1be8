"""A watcher is a cursor into a cached log, so a slow one holds no queue of updates."""

from collections.abc import Callable
from datetime import timedelta

from rallylog_engine import Detail, Match
from rallylog_engine.toolkit import Viewer
from rallylog_server.cache import Cache
from rallylog_server.reading import MOST_IN_A_PAGE
from rallylog_server.table import Seen


class Watcher:
    """Call `start`. After each `wake`, call `next_update` once. Then `stop`."""

    def __init__(
        self,
        cache: Cache,
        player: str,
        match_id: str,
        after: Seen | None,
        detail: Detail,
        wake: Callable[[], None],
        follows_clock: bool = False,
    ) -> None:
        self.match = match_id
        self._detail = detail
        self._most_events = 1 if detail is Detail.PRESENTATION else MOST_IN_A_PAGE
        self._cache = cache
        self._player = player
        self._table = cache.table(match_id)
        self._seen = after
        self._wake = wake
        self._follows_clock = follows_clock
        self._outage = timedelta(0)  # that the last update allowed for
        self._viewer = Viewer((), ())
        self._holders: object = None  # that the viewer goes by
        self._revealed: object = None
        self._is_ready = False
        self._is_stopped = False
        self._has_greeted = False
        cache.watch(self._table, self._wake_if_ready)

    async def start(self) -> None:
        await self._cache.fresh(self._table.id)
        self._is_ready = not self._is_stopped  # It may have been stopped meanwhile.
        self._wake_if_ready()

    def stop(self) -> None:
        self._is_ready, self._is_stopped = False, True
        self._cache.unwatch(self._table, self._wake_if_ready)

    def next_update(self) -> bytes | None:
        """Gives a `WatchResponse`. Raises a refusal if the log that the watcher knew is gone."""
        if not self._is_ready:
            return None
        table, seen = self._table, self._seen
        if table.parked_at:
            if not (self._has_greeted and seen == table.parked_at):
                self._cache.unpark(table)
            return None
        if seen:
            table.check_has(seen)
        else:
            table.check_exists()
        seq, now = seen.seq if seen else 0, table.log.now
        if seq < now.event.seq:
            folded = table.log.rest_of_command(seq, self._most_events)
        elif self._has_greeted and not self._has_deadline_moved():
            return None
        else:
            folded = []
        match = folded[-1] if folded else now
        self._seen, self._has_greeted = Seen(seq + len(folded), match.hash), True
        self._outage = self._cache.outages.excused(match)
        if match is not now:
            self._wake()
        return self._cache.updates.of(
            folded, match, self._viewer_at(now), self._detail, self._outage, match is now
        )

    def _viewer_at(self, now: Match) -> Viewer:
        """A step changes neither who holds the seats nor whether the secrets are out."""
        if now.holders is not self._holders or now.revealed is not self._revealed:
            self._holders, self._revealed = now.holders, now.revealed
            self._viewer = self._table.viewer(self._player)
        return self._viewer

    def _has_deadline_moved(self) -> bool:
        now = self._table.log.now
        return self._follows_clock and self._cache.outages.excused(now) != self._outage

    def _wake_if_ready(self) -> None:
        if self._is_ready:
            self._wake()
