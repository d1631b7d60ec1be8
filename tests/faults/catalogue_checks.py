"""What must hold of the feed and the catalogue after the faults. The logs are the judge."""

from collections import defaultdict
from itertools import groupby

from rallylog_client import Client
from rallylog_engine import Ruled
from rallylog_replay import read_archive
from rallylog_server.toolkit import clerk_of
from tests.support.processes import ServerProcess
from tests.support.stores import on_store

_LISTINGS = (
    {},
    *({"status": status} for status in ("waiting", "playing", "over")),
    *({"game": game} for game in ("pickleball", "dice-tennis")),
    {"settings": {"points": 1}, "status": "over"},
    {"player": "Ann"},
)
_RALLY_SEARCHES = ({}, {"side": "S", "won": True}, {"ended": "missed"}, {"min_shots": 2})


def changes_in_logs(archives):
    """Gives each match's (kind, seq, hash), worked out here and not by the server's code."""
    return {match: list(_changes_in(read_archive(data))) for match, data in archives.items()}


def _changes_in(log):
    was_full = was_over = False
    for number, (_, run) in enumerate(groupby(log, key=lambda each: each.event.request)):
        *_, last = run = list(run)
        is_full, is_over = len(last.holders) == len(last.seats), bool(last.result)
        happened = {
            "created": number == 0,
            "began": is_full and not was_full,
            "ended": is_over and not was_over,
            "reopened": was_over and not is_over,
            "ruled": any(isinstance(each.event.body, Ruled) for each in run),
        }
        yield from ((kind, last.seq, last.hash) for kind, did in happened.items() if did)
        was_full, was_over = is_full, is_over


def faults_in_feed(reader, changes, expected):
    """A change may come twice. None may be missing, invented or out of its match's order."""
    told = defaultdict(dict)
    for change in changes:
        told[change.match][change.kind, change.seq, change.summary.hash] = None
    for match in sorted(told.keys() | expected.keys()):
        got, wanted = list(told[match]), expected.get(match, [])
        if missing := [change[:2] for change in wanted if change not in got]:
            yield f"{reader} lacks changes of {match}: {missing}."
        elif got != wanted:
            yield f"{reader} has {[c[:2] for c in got]} of {match}, which its log does not."


def faults_in_store(url, expected, followed):
    """Reads the feed from its start, and compares the catalogue with a rebuilt one."""
    with ServerProcess(url) as server, Client(server.address) as client:
        feed = list(client.feed(follow=False))
        problems = list(faults_in_feed("The feed", feed, expected))
        if followed != feed:
            problems.append("The follower was not told the feed as it stands, in its order.")
        kept = _catalogue(client, url, sorted(expected))
        on_store(url, _rebuild)
        rebuilt = _catalogue(client, url, sorted(expected))
        if list(client.feed(follow=False)) != feed:
            problems.append("Rebuilding the catalogue changed the feed.")
    differing = [name for name in kept if kept[name] != rebuilt[name]]
    return problems + [f"A rebuilt catalogue differs in {name}." for name in differing]


def _catalogue(client, url, matches):
    """Has the rows too, since a server mends its answers from the logs."""
    rows = on_store(url, _rows, matches)
    return {
        **{f"the row of {m}": _settled_part(row) for m, row in zip(matches, rows, strict=True)},
        **{f"the listing {asked}": list(client.matches(**asked)) for asked in _LISTINGS},
        **{
            f"the rallies {asked}": list(client.rallies(status="over", **asked))
            for asked in _RALLY_SEARCHES
        },
    }


def _settled_part(row):
    """The row of a match in play may lag behind its taps."""
    if row and row.summary.status == "playing":
        return row.item, row.invites, row.summary.created, row.summary.holders
    return row


async def _rows(store, matches):
    async with clerk_of(store) as clerk:
        return await clerk.rows(matches)


async def _rebuild(store):
    async with clerk_of(store) as clerk:
        await clerk.rebuild()
