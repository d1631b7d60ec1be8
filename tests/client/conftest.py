"""One set of tests for the blocking client, the asyncio client, and that on one stream."""

import asyncio
import inspect
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from rallylog_client import AsyncClient, Client


class Awaitable:
    """A blocking client that can be used like the asyncio one: each call runs on a thread."""

    def __init__(self, client):
        self._client = client
        self._threads = ThreadPoolExecutor(64)

    def __getattr__(self, name):
        member = getattr(self._client, name)
        if not callable(member):
            return member
        return partial(self._iterate if inspect.isgeneratorfunction(member) else self._run, member)

    async def _run(self, method, *arguments, **options):
        call = partial(method, *arguments, **options)
        return await asyncio.get_running_loop().run_in_executor(self._threads, call)

    async def _iterate(self, method, *arguments, **options):
        items = method(*arguments, **options)
        while (item := await self._run(next, items, None)) is not None:
            yield item


@pytest.fixture(params=["blocking", "asyncio", "one_stream"])
async def connect(request):
    clients = []

    def connect(address, key=None, **options):
        if request.param == "blocking":
            clients.append(Awaitable(Client(address, key, **options)))
        else:
            one_stream = request.param == "one_stream"
            clients.append(AsyncClient(address, key, one_stream=one_stream, **options))
        return clients[-1]

    yield connect
    for client in clients:
        await client.close()


@pytest.fixture
def store_url(sqlite_url):
    return sqlite_url
