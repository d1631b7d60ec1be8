"""Listings, rallies and the feed, in each client."""

import asyncio
from datetime import timedelta

import pytest

from rallylog_client import Client, Reason, Refusal, asynchronous, blocking
from rallylog_engine import MatchFilter
from rallylog_server.catalogue import listing
from tests.support.processes import ServerProcess
from tests.support.waiting import DEADLINE_SECONDS, eventually

CODE = "one-code-for-the-whole-event"


async def every(items):
    return [item async for item in items]


@pytest.fixture
def listings(monkeypatch):
    """The filter of each page that the server has listed."""
    asked, list_matches = [], listing.list_matches

    async def counted(cache, wanted, *more):
        page = await list_matches(cache, wanted, *more)
        asked.append(wanted)
        return page

    monkeypatch.setattr(listing, "list_matches", counted)
    return asked


@pytest.fixture(params=["today", "1.0.0"])
def release(request, monkeypatch):
    """A 1.0.0 server knows only five filters, and gives no cursor."""
    list_matches = listing.list_matches

    async def as_first_release(cache, wanted, *more):
        known = ("creator", "labels", "status", "holder", "invite")
        page = await list_matches(
            cache, MatchFilter(**{n: getattr(wanted, n) for n in known}), *more
        )
        page.cursor = ""
        return page

    if request.param == "1.0.0":
        monkeypatch.setattr(listing, "list_matches", as_first_release)


async def test_each_filter_holds_whatever_the_servers_release(release, connect, address):
    client = connect(address)
    first = await client.create("pickleball", {"points": 5}, labels={"north": "Åsa & Bo"})
    second = await client.create("dice-tennis")
    branch = await client.branch(first.match, at=0, labels={"north": "Cy"})
    time = (await client.summary(branch.match)).time

    async def found(**filters):
        return [each.match for each in await every(client.matches(**filters))]

    assert await found(game="dice-tennis") == [second.match]
    assert await found(settings={"points": 5}) == [branch.match, first.match]
    assert await found(player="åsa") == [first.match]
    assert await found(origin=first.match) == [branch.match]
    assert await found(since=time, game="pickleball") == [branch.match]
    assert await found(until=time - timedelta(hours=1)) == []
    with pytest.raises(Refusal, match="chess"):
        await found(game="chess")


async def test_a_filter_finds_the_scoring_that_a_match_does_not_name(connect, address):
    client = connect(address)
    usual = await client.create("pickleball")
    rally = await client.create("pickleball", {"scoring": "rally"})
    await client.create("dice-tennis")
    for scoring, view in (("Side-Out", usual), ("rally", rally)):
        found = await every(client.matches(settings={"scoring": scoring}))
        assert [each.match for each in found] == [view.match]
        assert (await client.view(view.match)).position.rules.rally_scoring == (view is rally)


async def test_next_match_gets_a_game_that_comes_while_it_waits(
    release, listings, connect, address
):
    client, invite = connect(address), f"event:{CODE}"
    assert await client.next_match(invite, wait=0.05) is None
    listings.clear()
    waiting = asyncio.ensure_future(client.next_match(invite, wait=1e12))
    await eventually(lambda: listings)
    new = await connect(address).create("dice-tennis", invites={"N": CODE}, seats=["S"])
    assert (await asyncio.wait_for(waiting, DEADLINE_SECONDS)).match == new.match


async def test_next_match_follows_the_feed_and_does_not_poll(
    listings, connect, address, monkeypatch
):
    for module in (blocking, asynchronous):
        monkeypatch.setattr(module, "POLL_SECONDS", 0)
    assert await connect(address).next_match(f"event:{CODE}", wait=0.3) is None
    assert len(listings) <= 3


async def test_rallies_come_through_every_page(connect, address, monkeypatch):
    monkeypatch.setattr(listing, "MOST_IN_A_PAGE", 2)
    with Client(address) as ann:
        new = ann.create("dice-tennis", {"points": 4}, labels={"south": "Ann"}, seed="1")
        ann.play(new.view, lambda view: view.legal[0])
        ends = [view for view in ann.line(new.match) if view.rally]
    client = connect(address)
    assert [f.rally.last_step for f in await every(client.rallies())] == [v.step for v in ends]
    lost = await every(client.rallies(player="Ann", won=False, ended="missed"))
    assert [f.rally.last_step for f in lost] == [v.step for v in ends if v.rally.winner == "N"]
    assert await every(client.rallies(played="lob")) == []


async def test_the_feed_goes_on_by_itself_after_the_server_is_killed(connect, store_url):
    with ServerProcess(store_url) as server:
        client = connect(server.address, patience=None)
        await client.create("pickleball")
        match = (await client.create("dice-tennis")).match
        feed = client.feed(game="dice-tennis")
        told = [await anext(feed), await anext(feed)]
        await asyncio.to_thread(server.restart)
        await client.resign(match)
        told.append(await anext(feed))
        await feed.aclose()
        assert [(c.match, c.kind) for c in told] == [
            (match, kind) for kind in ("created", "began", "ended")
        ]
        assert await every(client.feed(told[1].cursor, follow=False)) == told[2:]
        with pytest.raises(Refusal) as refused:
            await every(client.feed("1-00000000"))
        assert refused.value.reason is Reason.LOG_GONE
