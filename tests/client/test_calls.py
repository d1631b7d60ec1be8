"""Every method of the SDK, against a server that stays up."""

import asyncio
from random import Random

import grpc
import pytest

from rallylog_client import (
    AsyncClient,
    Client,
    Detail,
    IllegalTap,
    Invite,
    Reason,
    Refusal,
    Unreadable,
    UnreadableTap,
    play_stream,
)
from rallylog_engine import Offer, Result
from rallylog_engine.events import Undone
from rallylog_engine.limits import MIB
from rallylog_replay import read_record
from rallylog_server.catalogue import listing
from tests.support.records import SAMPLES
from tests.support.tampering import cut_log, edit_log
from tests.support.waiting import free_port


async def every(items):
    return [item async for item in items]


async def reason(call):
    with pytest.raises(Refusal) as refusal:
        await call
    return refusal.value.reason


def at_random(seed):
    rng = Random(seed)
    return lambda view: rng.choice(view.legal)


async def test_two_players_tap_offer_accept_and_resign(connect, address):
    ann, bob = connect(address), connect(address)
    new = await ann.create("pickleball", {"points": 3}, seats=["S"], labels={"south": "Ånn"})
    assert new.invites["N"].address == address
    assert (await bob.join(str(new.invites["N"]))).seats == ("N",)
    view = await bob.tap(await ann.tap(new.view, "stand h1"), "stand f11")
    assert (view.next, view.my_turn, str(view.position.players["N"].pawn)) == ("S", False, "f11")
    view = await ann.undo(view)
    assert view.offer == Offer("S", 0)
    assert (await bob.answer_offer(view, accept=True)).position == new.view.position
    assert (await bob.resign(new.match)).result == Result("S", "resignation")
    summary = await ann.summary(view)
    assert summary.holders == {"S": ann.player, "N": bob.player}
    assert summary.created.labels == {"south": "Ånn"}


async def test_a_key_is_the_player_on_any_client(connect, address):
    first = connect(address)
    new = await first.create("dice-tennis")
    assert (await connect(address, first.key).view(new.match)) == new.view
    assert not (await connect(address).view(new.match)).legal


async def test_refusals_are_typed_and_carry_the_legal_taps(connect, address):
    client = connect(address)
    view = (await client.create("pickleball")).view
    for tap, kind in (("stand a9", IllegalTap), ("stnad", UnreadableTap)):
        with pytest.raises(kind) as refusal:
            await client.tap(view, tap)
        assert refusal.value.legal == view.legal
    await client.tap(view, "stand h1")
    assert await reason(client.tap(view, "stand f11")) is Reason.STALE
    assert (await client.tap(view.match, "stand f11", detail=Detail.TURN)).position is None
    assert await reason(anext(client.watch("abcdefgh2345"))) is Reason.NO_MATCH


async def test_arguments_that_no_request_can_carry_are_refused(connect, address):
    client = connect(address)
    match = (await client.create("pickleball")).match
    for call in (
        client.view(match, at=-1),
        client.view(match, at=2**40),
        client.tap(match, "stand \udcff"),  # what Python makes of a bad byte on a command line
        client.create("pickleball", labels={"south": "\udcff"}),
        client.create("pickleball", undo="sometimes"),
        client.undo(match, taps=0),
        client.branch(match, at=1, rally=1),
        client.import_file("game: \udcff", "record"),
        anext(client.line(match, start=-1)),
        anext(client.watch("\udcff")),
    ):
        assert await reason(call) is Reason.BAD_REQUEST


async def test_too_much_is_refused_by_its_limit_and_harms_no_other_call(connect, address):
    client = connect(address)
    view = (await client.create("pickleball")).view
    updates = client.watch(view, after=view)
    await anext(updates)
    with pytest.raises(Refusal, match="8 MiB"):
        await client.import_file(b" " * 30 * MIB, "record")
    assert await reason(client.create("pickleball", situation_toml=" " * 5 * MIB)) is Reason.LIMIT
    view = await client.tap(view, "stand h1")
    assert (await anext(updates)).view == view


async def test_files_and_pages(connect, address):
    client, data = connect(address), (SAMPLES / "basic-singles.rally").read_bytes()
    view = (await client.import_file(data + b"\n" * MIB, "record")).view
    steps = read_record(data).opening.line.since(0)
    assert [each.position for each in await every(client.line(view))] == [s.state for s in steps]
    events = await every(client.events(view))
    assert [event.seq for event in events] == list(range(1, view.seq + 1))
    assert await every(client.events(view, after=events[-3])) == events[-2:]
    assert (await client.view(view, at=7)).position == steps[7].state

    archive = await client.export(view)
    assert (await client.import_file(archive, "archive")).view == view
    branches = [
        await client.branch(view, rally=2, seats=[]),
        await client.branch_file(archive, "archive", rally=2, seats=[]),
        await client.branch_file(await client.export(view, "record"), "record", rally=2, seats=[]),
    ]
    assert {(b.view.step, *b.invites) for b in branches} == {
        (steps[-1].before_rally(2).number, "S", "N")
    }


async def test_listing_goes_through_every_page(connect, address, store_url, monkeypatch):
    monkeypatch.setattr(listing, "MOST_IN_A_PAGE", 2)
    client = connect(address)
    games = ["pickleball", "dice-tennis", "dice-tennis", "dice-tennis", "pickleball"]
    ids = [(await client.create(game)).match for game in games]
    await client.resign(ids[0])
    assert [each.match for each in await every(client.matches())] == ids[::-1]
    assert [each.match for each in await every(client.matches(status="over"))] == ids[:1]
    edit_log(store_url, ids[2], lambda rows: rows[1:2])
    assert Unreadable(ids[2]) in await every(client.matches())


async def test_a_watch_tells_of_an_undo_and_of_a_log_that_is_gone(connect, address, store_url):
    client = connect(address)
    new = await client.create("pickleball")
    updates = client.watch(await client.tap(new.view, "stand h1"))
    assert [(await anext(updates)).latest for _ in range(2)] == [False, True]
    await client.undo(new.match)
    update = await anext(updates)
    assert (update.events[0].body, update.view.position) == (Undone(0), new.view.position)
    cut_log(store_url, new.match, keep=3)
    await client.view(new.match)
    assert await reason(anext(updates)) is Reason.LOG_GONE


async def test_bots_play_many_matches_at_once(connect, address):
    ann, bob = connect(address), connect(address)

    async def match(seed):
        game = ("pickleball", "dice-tennis")[seed % 2]
        new = await ann.create(game, {"points": 1}, seats=["S"], seed=str(seed))
        await bob.join(new.invites["N"])
        hers, his = await asyncio.gather(*(c.play(new.match, at_random(seed)) for c in (ann, bob)))
        assert hers.result.by == "score"
        assert (hers.result, hers.hash) == (his.result, his.hash)

    await asyncio.gather(*map(match, range(8)))


async def test_play_decides_again_when_an_undo_or_a_resignation_overtakes_it(connect, address):
    bot, asked = connect(address), []
    new = await bot.create("pickleball", seats=["N"], undo="free")
    with Client(address) as human:
        await asyncio.to_thread(lambda: human.tap(human.join(new.invites["S"]), "stand h1"))

        def choose(view):
            asked.append(view.tap)
            if len(asked) == 1:
                human.tap(human.undo(new.match), "stand g1")
            else:
                human.resign(new.match)
            return view.legal[0]

        assert (await bot.play(new.match, choose)).result == Result("N", "resignation")
    assert asked == ["stand h1", "stand g1"]


async def test_a_closed_client_refuses_and_ends_its_watches(connect, address):
    client = connect(address)
    view = (await client.create("pickleball")).view
    updates = client.watch(view)
    await anext(updates)
    waiting = asyncio.ensure_future(anext(updates))
    await asyncio.sleep(0)
    await client.close()
    for call in (waiting, client.view(view), client.export(view), anext(client.watch(view))):
        with pytest.raises(Refusal, match="closed"):
            await call


async def test_a_watch_that_falls_behind_on_one_stream_loses_nothing(address, monkeypatch):
    monkeypatch.setattr(play_stream, "_MOST_UNREAD_UPDATES", 3)
    async with AsyncClient(address, one_stream=True) as client:
        view = (await client.create("pickleball", {"points": 1}, seed="1")).view
        updates, seqs, tap = client.watch(view), [], at_random(0)
        seqs += [event.seq for event in (await anext(updates)).events]

        async def choose(view):
            return tap(view)

        final = await client.play(view, choose, detail=Detail.TURN)
        assert final.seq > 10
        while seqs[-1] < final.seq:
            seqs += [event.seq for event in (await anext(updates)).events]
        assert seqs == list(range(1, final.seq + 1))


@pytest.mark.parametrize("kind", [Client, AsyncClient])
def test_a_bad_key_or_an_address_off_this_machine_is_refused_before_any_dialing(kind, monkeypatch):
    monkeypatch.delattr(grpc, "insecure_channel")
    monkeypatch.delattr(grpc.aio, "insecure_channel")
    with pytest.raises(Refusal, match="--insecure"):
        kind("192.0.2.1:7411")
    with pytest.raises(Refusal, match="16 to 200"):
        kind("127.0.0.1:1", "short")


def test_a_proxy_in_the_environment_does_not_capture_the_connection(address, monkeypatch):
    for name in ("no_proxy", "no_grpc_proxy", "grpc_proxy", "https_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    with Client(address, patience=0) as client:
        assert list(client.matches()) == []


@pytest.mark.parametrize(
    "invite",
    [
        Invite("abcdefgh2345", "code", "127.0.0.1:7411"),
        Invite("abcdefgh2345", "a:b@c", "[::1]:1"),
        Invite("abcdefgh2345", "code"),
    ],
    ids=str,
)
def test_an_invite_is_one_string(invite):
    assert Invite.parse(f" {invite}\n") == invite


@pytest.mark.parametrize("text", ["", "abcdefgh2345", "abc:code", "abcdefgh2345:code@host"])
def test_part_of_an_invite_is_refused(text):
    with pytest.raises(Refusal, match="HOST:PORT"):
        Invite.parse(text)


def test_a_match_is_created_under_the_rules_asked_for(address):
    with Client(address) as client:
        for more in ({}, {"situation": "lob"}):
            assert (
                client.summary(client.create("pickleball", rules=1, **more).match).created.rules
                == 1
            )
            with pytest.raises(Refusal, match="version 99 of the pickleball rules"):
                client.create("pickleball", rules=99, **more)
