"""The bytes of an update, built once for all the watchers who see the same."""

from collections.abc import Hashable
from datetime import timedelta

from rallylog_engine import Detail, Match
from rallylog_engine.toolkit import MIB, Viewer, seen_event, with_outage
from rallylog_server.presenting import view_for
from rallylog_wire.toolkit import encoded_event, encoded_seats, encoded_update, encoded_view

_MOST_BYTES = 2 * MIB
# A receipt names no seats, and a presentation's words and choices depend on them.
_SAME_FOR_EVERY_SEAT = Detail.TURN, Detail.POSITION


class Updates:
    """A hash stands for a whole log, so what is kept under it never goes out of date."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, bytes] = {}
        self._bytes = 0

    def of(
        self,
        folded: list[Match],
        match: Match,
        viewer: Viewer,
        detail: Detail,
        outage: timedelta,
        is_latest: bool,
    ) -> bytes:
        """Gives a `WatchResponse` with the events of `folded`, which lead up to `match`."""
        key = None
        if not viewer.seats:  # A player's update has their seats, so nobody else can use it whole.
            key = match.hash, len(folded), viewer.sees, detail, outage, is_latest
            if update := self._kept.get(key):
                return update
        if viewer.sees == match.seats and detail in _SAME_FOR_EVERY_SEAT:
            view = self._open_view(match, detail, outage, is_latest) + encoded_seats(viewer.seats)
        else:
            view = _view(match, viewer, detail, outage, is_latest)
        update = encoded_update(view, self._events(folded, viewer), is_latest)
        return self._keep(key, update) if key else update

    def _open_view(self, match: Match, detail: Detail, outage: timedelta, is_latest: bool) -> bytes:
        """Where nothing is secret, one view serves the players and the spectators alike."""
        key = match.hash, detail, outage, is_latest
        return self._kept.get(key) or self._keep(
            key, _view(match, Viewer((), match.seats), detail, outage, is_latest)
        )

    def _events(self, folded: list[Match], viewer: Viewer) -> bytes:
        """An event has two forms at most: as it is stored, and with its secrets hidden."""
        events = []
        for match in folded:
            event = seen_event(match, viewer)
            key = match.hash, event.body is match.event.body
            events.append(self._kept.get(key) or self._keep(key, encoded_event(event)))
        return b"".join(events)

    def _keep(self, key: Hashable, data: bytes) -> bytes:
        """Watchers wake together, so only the newest is of use, and the rest can go all at once."""
        self._bytes += len(data)
        if self._bytes > _MOST_BYTES:
            self._kept, self._bytes = {}, len(data)
        self._kept[key] = data
        return data


def _view(
    match: Match, viewer: Viewer, detail: Detail, outage: timedelta, is_latest: bool
) -> bytes:
    past = None if is_latest else match.line  # so that it has no prompt
    view = view_for(match, viewer, detail, past)
    return encoded_view(with_outage(view, outage) if outage else view, detail)
