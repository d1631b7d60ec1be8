"""The SDK when a server falls silent, and its connection stays open."""

import asyncio
import os
import signal

import pytest

from rallylog_client import AsyncClient, Unavailable, connection, play_stream
from rallylog_server import reading
from tests.support.processes import ServerProcess
from tests.support.relay import Relay
from tests.support.waiting import DEADLINE_SECONDS


@pytest.fixture
def quick_pings(monkeypatch):
    """The SDK's own options, with the waits of its pings a tenth as long."""
    options = [
        (name, value // 10 if "keepalive_time" in name or "ping_timeout" in name else value)
        for name, value in connection.CHANNEL_OPTIONS
    ]
    monkeypatch.setattr(connection, "CHANNEL_OPTIONS", options)
    # Well short of the minute that grpcio waits for a ping by default, and of a call's deadline.
    return connection.CALL_SECONDS * 0.75


def test_pings_are_no_more_frequent_than_any_release_of_the_server_allows():
    assert dict(connection.CHANNEL_OPTIONS)["grpc.keepalive_time_ms"] >= 10_000


async def test_a_call_and_a_watch_go_on_past_a_connection_that_swallows_everything(
    connect, address, quick_pings
):
    async with Relay(address) as relay:
        client = connect(relay.address)
        view = (await client.create("pickleball")).view
        updates = client.watch(view, after=view)
        await anext(updates)
        relay.swallow()
        async with asyncio.timeout(quick_pings):
            view, update = await asyncio.gather(client.tap(view, "stand h1"), anext(updates))
        assert (view.step, update.view.hash) == (1, view.hash)
        assert relay.connections > 1


async def test_an_upload_keeps_off_the_connection_whose_pings_it_would_delay(connect, address):
    async with Relay(address) as relay:
        client = connect(relay.address)
        record = await client.export((await client.create("pickleball")).view, "record")
        assert relay.connections == 1
        await client.import_file(record, "record")
        assert relay.connections == 2


async def test_a_call_and_a_watch_give_up_on_a_stopped_server(connect, store_url, quick_pings):
    with ServerProcess(store_url) as server:
        client = connect(server.address, patience=0)
        view = (await client.create("pickleball")).view
        updates = client.watch(view, after=view)
        await anext(updates)
        os.kill(server.pid, signal.SIGSTOP)
        await asyncio.to_thread(os.waitid, os.P_PID, server.pid, os.WSTOPPED)
        async with asyncio.timeout(quick_pings):
            waiting = client.view(view), anext(updates)
            failures = await asyncio.gather(*waiting, return_exceptions=True)
        assert list(map(type, failures)) == [Unavailable, Unavailable]


async def test_a_command_on_play_has_a_deadline_though_pings_are_answered(address, monkeypatch):
    get_view, stuck = reading.get_view, [True]

    async def stuck_once(*arguments):
        if stuck and stuck.pop():
            await asyncio.Event().wait()
        return await get_view(*arguments)

    monkeypatch.setattr(reading, "get_view", stuck_once)
    monkeypatch.setattr(play_stream, "CALL_SECONDS", 0.5)
    async with AsyncClient(address, one_stream=True) as client, asyncio.timeout(DEADLINE_SECONDS):
        view = (await client.create("pickleball")).view
        assert await client.view(view) == view
    assert not stuck


async def test_a_quiet_play_stream_that_is_owed_no_answer_stays_open(address, monkeypatch):
    async with AsyncClient(address, one_stream=True) as client:
        view = (await client.create("pickleball")).view
        updates = client.with_patience(0).watch(view, after=view)
        await anext(updates)
        monkeypatch.setattr(play_stream, "CALL_SECONDS", 1)
        await client.view(view)
        await asyncio.sleep(1.1)
        view = await client.tap(view, "stand h1")
        assert (await anext(updates)).view.hash == view.hash
