"""The requests that ask about a whole store: listings, rallies and the feed. Nothing is sent."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import TypedDict, Unpack

from rallylog.v1 import catalogue_pb2 as pb
from rallylog.v1.match_service_pb2 import ListMatchesRequest, ListMatchesResponse
from rallylog_client.calls import Call, Page, number_of
from rallylog_client.values import Listed, Unreadable
from rallylog_engine import FoundRally, MatchFilter, RallyFilter
from rallylog_engine.toolkit import Status
from rallylog_wire import read_summary
from rallylog_wire.toolkit import (
    STATUSES,
    rally_filter_message,
    read_rally_facts,
    write_match_filter,
)


class FilterKeywords(TypedDict, total=False):
    """The arguments of `matches`, which `rallies` and `feed` take too."""

    creator: str
    labels: Mapping[str, str] | None
    status: Status | None
    holder: str
    invite: str
    game: str
    settings: Mapping[str, str | int] | None
    player: str
    origin: str
    since: datetime | None
    until: datetime | None
    open: bool


def matches(
    *,
    creator: str = "",
    labels: Mapping[str, str] | None = None,
    status: Status | None = None,
    holder: str = "",
    invite: str = "",
    game: str = "",
    settings: Mapping[str, str | int] | None = None,
    player: str = "",
    origin: str = "",
    since: datetime | None = None,
    until: datetime | None = None,
    open: bool = False,
) -> Call[Page[Listed]]:
    """Matches that pass every filter given, newest first: `matches(player="Ann", status="over")`.

    `creator` and `holder` are player ids, and `player` is a name on either side. `origin` finds a
    match's branches. A match was created at `since` or later, and before `until`. `open` finds
    those with a seat that anyone may take.
    """
    wanted = _match_filter(
        creator=creator,
        labels=labels,
        status=status,
        holder=holder,
        invite=invite,
        game=game,
        settings=settings,
        player=player,
        origin=origin,
        since=since,
        until=until,
        open=open,
    )
    return _listing(wanted)


def _listing(wanted: MatchFilter, token: str = "") -> Call[Page[Listed]]:
    def read(response: ListMatchesResponse, address: str) -> Page[Listed]:
        summaries = [*map(read_summary, response.matches)]
        if not response.cursor:
            summaries = [*filter(_ignored_by_first_release(wanted).passes, summaries)]
        token = response.next_page_token
        items: list[Listed] = [*summaries, *map(Unreadable, response.unreadable)]
        return Page(items, _listing(wanted, token) if token else None, response.cursor)

    request = ListMatchesRequest(page_token=token)
    write_match_filter(wanted, request)
    return Call(lambda stub: stub.ListMatches, request, read)


def rallies(
    *,
    side: str = "",
    won: bool | None = None,
    ended: str = "",
    min_shots: int = 0,
    max_shots: int | None = None,
    played: str | tuple[str, ...] | list[str] = (),
    **filters: Unpack[FilterKeywords],
) -> Call[Page[FoundRally | Unreadable]]:
    """Rallies that have ended, newest match first: `rallies(player="Ann", won=False, ended="net")`.

    It takes the filters of `matches` too. `won` is about `player`, or else about `side`. Each of
    `played`, such as "lob", was played by one side or the other.
    """
    plays = (played,) if isinstance(played, str) else tuple(played)
    wanted = RallyFilter(
        side=side, won=won, ended=ended, min_shots=min_shots, max_shots=max_shots, played=plays
    )
    of_matches = _match_filter(**filters)

    def page(token: str) -> Call[Page[FoundRally | Unreadable]]:
        request = pb.SearchRalliesRequest(rallies=rally_filter_message(wanted), page_token=token)
        write_match_filter(of_matches, request.matches)
        return Call(lambda stub: stub.SearchRallies, request, read)

    def read(response: pb.SearchRalliesResponse, address: str) -> Page[FoundRally | Unreadable]:
        items: list[FoundRally | Unreadable] = []
        for match in response.matches:
            summary = read_summary(match.summary)
            items += (FoundRally(summary, read_rally_facts(rally)) for rally in match.rallies)
        items += map(Unreadable, response.unreadable)
        return Page(items, page(response.next_page_token) if response.next_page_token else None)

    return page("")


def feed_request(after: str, follow: bool, **filters: Unpack[FilterKeywords]) -> pb.FeedRequest:
    request = pb.FeedRequest(after=after, follow=follow)
    write_match_filter(_match_filter(**filters), request.filter)
    return request


def _match_filter(**given: Unpack[FilterKeywords]) -> MatchFilter:
    number_of(STATUSES, given.get("status"), "status")
    since, until = given.get("since"), given.get("until")
    plain = {
        "labels": dict(given.get("labels") or {}),
        "settings": {name: str(value) for name, value in (given.get("settings") or {}).items()},
        "since": since and since.astimezone(UTC),
        "until": until and until.astimezone(UTC),
    }
    return MatchFilter(**{**given, **plain})  # type: ignore[arg-type]


def _ignored_by_first_release(wanted: MatchFilter) -> MatchFilter:
    """Gives the part of a filter that a 1.0.0 server passes over in silence."""
    return MatchFilter(
        game=wanted.game,
        settings=wanted.settings,
        player=wanted.player,
        origin=wanted.origin,
        since=wanted.since,
        until=wanted.until,
        open=wanted.open,
    ).settled()
