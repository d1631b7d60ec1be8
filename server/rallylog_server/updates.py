"""The bytes of an update, built once for all the watchers who see the same."""

from collections.abc import Hashable
from datetime import timedelta

from rallylog_engine import Detail, Match
from rallylog_engine.toolkit import MIB, Viewer, seen_event, with_outage
from rallylog_server.presenting import view_for
from rallylog_wire.toolkit import encoded_event, encoded_seats, encoded_update, encoded_view

_MOST_BYTES = 2 * MIB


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
        key = match.hash, len(folded), viewer.seats, viewer.sees, detail, outage, is_latest
        if update := self._kept.get(key):
            return update
        if detail is Detail.PRESENTATION:  # Its words and choices depend on the seats held.
            view = _view(match, viewer, detail, outage, is_latest)
        else:
            view = self._view_without_seats(match, viewer.sees, detail, outage, is_latest)
            view += b"" if detail is Detail.RECEIPT else encoded_seats(viewer.seats)
        events = [self._event(each, viewer) for each in folded]
        return self._keep(key, encoded_update(view, events, is_latest))

    def _view_without_seats(
        self,
        match: Match,
        sees: tuple[str, ...],
        detail: Detail,
        outage: timedelta,
        is_latest: bool,
    ) -> bytes:
        """Where nothing is secret, one serves the players and the spectators alike."""
        key = match.hash, detail, outage, is_latest
        if sees != match.seats:
            return _view(match, Viewer((), sees), detail, outage, is_latest)
        return self._kept.get(key) or self._keep(
            key, _view(match, Viewer((), sees), detail, outage, is_latest)
        )

    def _event(self, match: Match, viewer: Viewer) -> bytes:
        """An event has two forms at most: as it is stored, and with its secrets hidden."""
        event = seen_event(match, viewer)
        key = match.hash, event.body is match.event.body
        return self._kept.get(key) or self._keep(key, encoded_event(event))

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
    return encoded_view(with_outage(view_for(match, viewer, detail, past), outage), detail)
