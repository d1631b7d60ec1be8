"""The SDK while its server is away, is killed, or loses an answer."""

import asyncio
from random import Random

import grpc
import pytest

from rallylog_client import Unavailable
from rallylog_replay import Archive, audit
from rallylog_server import reading
from rallylog_server.edge import servicer
from rallylog_server.stores.sqlite_store import SqliteStore
from tests.support.processes import ServerProcess
from tests.support.waiting import eventually, free_port


async def test_with_no_server_every_kind_of_call_gives_up_as_unavailable(connect):
    client = connect(f"127.0.0.1:{free_port()}", patience=0.05)
    for call in (
        client.create("pickleball"),
        client.import_file("game: pickleball", "record"),
        client.export("abcdefgh2345"),
        anext(client.matches()),
        anext(client.watch("abcdefgh2345")),
    ):
        with pytest.raises(Unavailable, match=client.address):
            await call


async def test_a_write_whose_confirmation_was_lost_takes_effect_once(connect, address, monkeypatch):
    append, append_soon, lost = SqliteStore.append, SqliteStore.append_soon, []

    async def append_and_lose_the_answer(*arguments):
        if await append(*arguments):
            lost.append(arguments)
            raise Unavailable("The store did not confirm.")
        return False

    def append_soon_and_lose_the_answer(*arguments):
        *asked, then = arguments

        def lose(is_stored):
            lost.extend([asked] * is_stored)
            then(Unavailable("The store did not confirm.") if is_stored else False)

        append_soon(*asked, lose)

    monkeypatch.setattr(SqliteStore, "append", append_and_lose_the_answer)
    monkeypatch.setattr(SqliteStore, "append_soon", append_soon_and_lose_the_answer)
    client = connect(address)
    view = await client.tap((await client.create("pickleball")).view, "stand h1")
    view = await client.undo(await client.tap(view.match, "stand f11"))
    await client.import_file(await client.export(view, "record"), "record")
    assert (view.seq, view.step, len(lost)) == (6, 1, 5)
    assert len([match async for match in client.matches()]) == 2


async def test_a_status_with_no_refusal_in_it_is_a_broken_connection_and_is_resent(
    connect, address, monkeypatch
):
    """grpcio reports a write on a connection that has just died as a bare INTERNAL."""
    codes, get_summary = [grpc.StatusCode.INTERNAL, grpc.StatusCode.UNKNOWN], reading.get_summary

    async def failing_twice(*arguments):
        if codes:
            raise Unavailable("Not yet.")
        return await get_summary(*arguments)

    monkeypatch.setattr(reading, "get_summary", failing_twice)
    monkeypatch.setattr(servicer, "refuse", lambda call, _: call.abort(codes.pop(), "Broken."))
    client = connect(address)
    assert (await client.summary((await client.create("pickleball")).match)).seq == 3
    assert not codes


async def test_players_and_a_watcher_go_on_through_a_crash_and_a_clean_restart(connect, store_url):
    with ServerProcess(store_url) as server:
        ann, bob, spectator = (connect(server.address, patience=None) for _ in range(3))
        taps, seen, rng = [], [], Random(0)

        def choose(view):
            taps.append(view.seq)
            return rng.choice(view.legal)

        async def watch(match):
            async for update in spectator.watch(match):
                seen.extend(update.events)
                if update.view.result:
                    return

        # Too long to end by itself, so both restarts come in the middle of play.
        games = [await ann.create("dice-tennis", {"points": 99}, seats=["S"]) for _ in range(4)]
        for new in games:
            await bob.join(new.invites["N"])
        tasks = [watch(games[0].match)]
        tasks += [client.play(new.match, choose) for new in games for client in (ann, bob)]
        running = asyncio.gather(*tasks)

        async def some_more_taps():
            enough = len(taps) + 40
            await eventually(lambda: len(taps) > enough or running.done())
            assert not running.done(), running.result()

        for stop in (server.kill, server.terminate):
            await some_more_taps()
            await asyncio.to_thread(stop)
            creating = asyncio.ensure_future(ann.import_file("game: pickleball", "record"))
            await asyncio.to_thread(server.start)
            await creating
        await some_more_taps()
        for new in games:
            await ann.resign(new.match)
        await running

        events = [event async for event in spectator.events(games[0].match)]
        assert [(e.seq, e.hash) for e in seen] == [(e.seq, e.hash) for e in events]
        assert len([match async for match in ann.matches()]) == 6
        for new in games:
            assert audit(Archive(await ann.export(new.match))).ok
