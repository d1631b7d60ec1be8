"""A program with a server inside it. It prints nothing, and neither may rallylog."""

import asyncio
import sys
from contextlib import suppress

from rallylog_client import AsyncClient, Client, IllegalTap, Unavailable
from rallylog_server import serving_in_background

ROUNDS = 30


async def play_a_little(client):
    view = (await client.create("pickleball")).view
    with suppress(IllegalTap):
        await client.tap(view, "stand a1")
    async for _ in client.watch(await client.tap(view, "stand h1")):
        break
    abandoned = asyncio.create_task(client.view(view))
    await asyncio.sleep(0)
    await asyncio.sleep(0)
    abandoned.cancel()


async def visit(address, one_stream):
    async with AsyncClient(address, one_stream=one_stream) as client:
        await play_a_little(client)


def clients_end_first(store):
    with serving_in_background(store) as address:
        for number in range(ROUNDS):
            asyncio.run(visit(address, one_stream=number % 2 == 0))


def a_client_is_never_closed(store):
    async def visit_and_leave(address):
        await play_a_little(AsyncClient(address, one_stream=True))

    for _ in range(ROUNDS // 3):
        with serving_in_background(store) as address, Client(address) as other:
            asyncio.run(visit_and_leave(address))
            other.create("pickleball")


def servers_end_first(store):
    async def outlive_a_server(one_stream):
        with serving_in_background(store) as address:
            client = AsyncClient(address, one_stream=one_stream, patience=0)
            updates = client.watch((await client.create("pickleball")).view)
            await anext(updates)
            await play_a_little(client)
        with suppress(Unavailable):
            await anext(updates)
        await client.close()

    for number in range(ROUNDS // 3):
        asyncio.run(outlive_a_server(one_stream=number % 2 == 0))


def the_server_is_elsewhere(address):
    for number in range(ROUNDS):
        asyncio.run(visit(address, one_stream=number % 2 == 0))


if __name__ == "__main__":
    globals()[sys.argv[1]](sys.argv[2])
