"""A server with the web edge as a process of its own, and a plain client of that edge."""

import io
import json
import socket
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple
from urllib.parse import urlsplit

import aiohttp

from tests.support.processes import ServerProcess
from tests.support.waiting import until

MATCHES = "/rallylog.v1.MatchService/"


class WebServer(ServerProcess):
    """It serves the app at `url`. A restart keeps that port too."""

    def __init__(self, store_url, *options, **more):
        super().__init__(store_url, *options, "--web", "127.0.0.1:0", **more)
        self.url = ""

    def start(self):
        super().start()
        until(lambda: self._stdout.read_text().count("\n") == 2)
        self.url = self._stdout.read_text().splitlines()[1].removeprefix("web on ")
        self._command[-1] = urlsplit(self.url).netloc


def reason_in(error):
    return error["details"][0]["debug"]["reason"].removeprefix("REASON_")


def _path(method):
    return method if method.startswith("/") else MATCHES + method


class OpenSocket(NamedTuple):
    raw: aiohttp.ClientWebSocketResponse
    greeting: dict

    async def call(self, tag, method, request):
        await self.raw.send_json(
            {"call": {"tag": tag, "method": _path(method), "request": request}}
        )

    def hang_up(self):
        """A polite close would first read all that is waiting."""
        with suppress(OSError, AttributeError):  # It has closed already.
            self.raw.get_extra_info("socket").shutdown(socket.SHUT_RDWR)

    async def read(self):
        frame = await self.raw.receive()
        if frame.type is not aiohttp.WSMsgType.TEXT:
            raise ConnectionResetError("The socket has closed.")
        return frame.json()


class WebClient:
    def __init__(self, url, key="", tls=True):
        self.url, self.key = url, key
        self.place = urlsplit(url).hostname, urlsplit(url).port
        self.session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(ssl=tls, limit=0))

    async def __aenter__(self):
        return self

    async def __aexit__(self, *exception):
        await self.session.close()

    async def post(self, method, body, headers=None, key=None):
        """Gives the status and the answer. The body is bytes, or else is made into JSON."""
        sent = {"Content-Type": "application/json"} | (headers or {})
        if key := key or self.key:
            sent["Authorization"] = f"Bearer {key}"
        data = io.BytesIO(body if isinstance(body, bytes) else json.dumps(body).encode())
        async with self.session.post(self.url + _path(method)[1:], data=data, headers=sent) as got:
            return got.status, await got.json()

    @asynccontextmanager
    async def socket(self, headers=None, **hello):
        async with self.session.ws_connect(f"{self.url}socket", headers=headers) as raw:
            await raw.send_json({"hello": {"key": self.key} | hello})
            yield OpenSocket(raw, await OpenSocket(raw, {}).read())
