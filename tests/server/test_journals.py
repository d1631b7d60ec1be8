"""Journals in a server, shown with a small kind of the tests' own."""

import asyncio
from contextlib import aclosing, contextmanager

import pytest

from rallylog_engine import Reason, Refusal
from rallylog_replay.toolkit import JOURNAL_KINDS
from rallylog_server import ServerOptions, lookout
from rallylog_server.journals import copies
from rallylog_server.journals.journals import Journals
from rallylog_server.table import Seen
from tests.support.journals import (
    ANN,
    BOB,
    DIARY,
    Admitted,
    Dismissed,
    Wrote,
    append,
    create,
    falsify,
    server_on,
)
from tests.support.tampering import cut_log, edit_log


@pytest.fixture
async def one(store_url):
    async with server_on(store_url) as server:
        yield server


@pytest.fixture
async def other(store_url):
    async with server_on(store_url) as server:
        yield server


@contextmanager
def refused(reason, words=None):
    with pytest.raises(Refusal, match=words) as caught:
        yield
    assert caught.value.reason is reason


async def listed(server, member=""):
    return [row.id for row in (await server.journals.page(DIARY, member)).rows]


async def test_a_repeat_gets_its_first_answer_from_any_server(one, other):
    diary = await create(one, "new", Wrote("a"))
    first = await append(one, diary, "r1", Wrote("b"), Wrote("c"))
    await append(one, diary, "r2", Wrote("d"))
    assert await create(other, "new", Wrote("a")) == diary
    assert await append(other, diary, "r1", Wrote("b"), Wrote("c")) == first
    assert first.journal.state.lines == ("a", "b", "c")
    assert (await other.journals.read(DIARY, diary)).state.lines == ("a", "b", "c", "d")
    assert await other.journals.read(DIARY, diary, seq=4) == first.journal
    with refused(Reason.REQUEST_REUSED):
        await append(other, diary, "r1", Wrote("b"))
    with refused(Reason.REQUEST_REUSED):
        await create(other, "new", Wrote("z"))
    assert await create(one, "new", Wrote("a"), by=BOB) != diary


async def test_a_command_is_decided_again_after_a_conflict(one, other):
    diary = await create(one, "new")

    def count(state):
        return [Wrote(str(len(state.lines)))]

    servers = [one, other] * 10
    await asyncio.gather(
        *(s.journals.append(DIARY, diary, ANN, f"r{n}", "", count) for n, s in enumerate(servers))
    )
    assert (await one.journals.read(DIARY, diary)).state.lines == tuple(map(str, range(20)))


async def test_one_request_sent_to_two_servers_at_once_takes_effect_once(one, other):
    [diary] = set(await asyncio.gather(*(create(s, "new", Wrote("a")) for s in (one, other))))
    answers = await asyncio.gather(*(append(s, diary, "r", Wrote("b")) for s in (one, other)))
    assert answers[0] == answers[1]
    assert (await one.journals.read(DIARY, diary)).state.lines == ("a", "b")
    assert await listed(one) == await listed(other, ANN.player) == [diary]


async def test_a_refused_command_stores_none_of_its_events(one):
    diary = await create(one, "new")
    with refused(Reason.NO_SEAT):
        await append(one, diary, "r", Dismissed(ANN.player), Wrote("a"))
    with refused(Reason.LIMIT, "256 KiB"):
        await append(one, diary, "r", Wrote("a" * 300_000))
    with refused(Reason.LIMIT, "512 KiB"):
        await append(one, diary, "r", *[Wrote("a" * 200_000)] * 3)
    assert (await append(one, diary, "r")).events == ()
    assert await one.store.length(diary) == 1


async def test_an_id_of_something_else_is_refused_clearly(one, monkeypatch):
    monkeypatch.setitem(JOURNAL_KINDS, "diary", DIARY)
    diary = await create(one, "new")
    with refused(Reason.NO_MATCH, "is a diary's id, and this needs a match's"):
        await one.fresh(diary)
    for wrong in ("abcdefgh1234", "diary-abcdefgh1234", "other" + diary[5:], "diary-{*}"):
        with refused(Reason.NO_MATCH, "There is no diary"):
            await append(one, wrong, "r", Wrote("a"))


async def test_a_follower_resumes_and_goes_on_live_through_another_server(one, other):
    diary = await create(one, "new", *map(Wrote, map(str, range(250))))
    start = (await one.journals.read(DIARY, diary)).events[9]
    async with aclosing(other.journals.follow(DIARY, diary, Seen(10, start.hash))) as follower:
        pages = [await anext(follower), await anext(follower)]
        assert [page.events[-1].seq == page.journal.seq for page in pages] == [False, True]
        await append(one, diary, "r", Wrote("live"))
        pages.append(await anext(follower))
    assert [event.seq for page in pages for event in page.events] == list(range(11, 253))
    with refused(Reason.LOG_GONE):
        await anext(other.journals.follow(DIARY, diary, Seen(11, start.hash)))


async def test_the_store_has_the_last_word(store_url, monkeypatch):
    monkeypatch.setattr(lookout, "_SWEEP_SECONDS", 0.02)
    monkeypatch.setattr(copies, "READ_AT_ONCE", 2)
    async with server_on(store_url) as one, server_on(store_url) as other:
        diary = await create(one, "new", Wrote("a"), Wrote("b"))
        await append(one, diary, "r1", Wrote("lost"))
        await anext(follower := one.journals.follow(DIARY, diary))
        await asyncio.to_thread(cut_log, store_url, diary, keep=3)
        await append(other, diary, "r2", Wrote("kept"))
        with refused(Reason.LOG_GONE):
            await anext(follower)
        assert (await one.journals.read(DIARY, diary)).state.lines == ("a", "b", "kept")


async def test_a_full_cache_forgets_journals_and_followers_miss_nothing(one, other):
    one.journals.close()
    one.journals = Journals(one.clerk, one.heavy, one.quota, capacity=1)
    diaries = [await create(one, f"new{n}") for n in range(4)]
    followers = [one.journals.follow(DIARY, diary) for diary in diaries[:3]]
    for follower in followers:
        await anext(follower)
    waiting = asyncio.gather(*map(anext, followers))
    await one.journals.read(DIARY, diaries[3])
    assert [copy.id for copy in one.journals._copies.values() if copy.journal] == diaries[3:]
    for diary in diaries:
        await append(other, diary, "r", Wrote(diary))
    assert [news.events[0].body.line for news in await waiting] == diaries[:3]
    for follower in followers:
        await follower.aclose()
    assert len(one.journals._copies) <= 1


async def test_a_members_listing_follows_who_comes_and_goes(one, other):
    first, second, third = [await create(one, f"new{n}") for n in range(3)]
    await append(one, first, "r1", Admitted(BOB.player))
    await append(one, third, "r1", Admitted(BOB.player))
    assert await listed(other, BOB.player) == [third, first]
    await append(one, third, "r2", Dismissed(BOB.player))
    await append(one, first, "r2", Dismissed(BOB.player))
    await append(one, first, "r3", Admitted(BOB.player), Wrote("a"))
    page = await other.journals.page(DIARY, BOB.player, size=1)
    assert [(row.id, row.summary) for row in page.rows] == [(first, {"lines": 1})]
    assert not (await other.journals.page(DIARY, BOB.player, page.next)).rows
    page = await other.journals.page(DIARY, size=2)
    last = await other.journals.page(DIARY, cursor=page.next, size=2)
    assert [row.id for row in page.rows + last.rows] == [third, second, first]
    assert not last.next


async def test_a_listing_loads_only_what_has_changed(one, other):
    diaries = [await create(one, f"new{n}") for n in range(3)]
    await listed(one)
    await append(one, diaries[1], "r", Wrote("a"))
    assert await listed(other) == diaries[::-1]
    assert list(other.journals._copies) == [diaries[1]]


async def test_a_damaged_journal_is_refused_and_left_out_of_listings(one, other, store_url):
    damaged, sound = await create(one, "new1", Wrote("true")), await create(one, "new2")
    await asyncio.to_thread(edit_log, store_url, damaged, falsify)
    with refused(Reason.DAMAGED_LOG, "event 2: Its hash"):
        await other.journals.read(DIARY, damaged)
    assert await listed(other) == [sound]


async def test_what_is_stored_counts_against_the_quota(sqlite_url):
    async with server_on(sqlite_url, ServerOptions(max_mib_per_day=1)) as server:
        large = Wrote("a" * 250_000)
        diary = await create(server, "new", large, large, large, Admitted(BOB.player))
        with refused(Reason.LIMIT, "1 MiB a day"):
            await create(server, "another", large)
        await append(server, diary, "r1", large)
        with refused(Reason.LIMIT, "1 MiB a day"):
            await append(server, diary, "r2", large)
        await append(server, diary, "r2", large, by=BOB)
