"""deploy/nginx.conf in the real nginx, on loopback."""

import asyncio
import re
import socket
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import grpc
import pytest

from rallylog_client import AsyncClient, Client, IllegalTap
from tests.support.certificates import certificates
from tests.support.waiting import DEADLINE_SECONDS, free_port, until
from tests.support.web import WebClient, WebServer

ROOT = Path(__file__).parents[1]


@pytest.fixture
def store_url(sqlite_url):
    return sqlite_url


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def nginx(server, folder, tls=False, web=False):
    """Only the addresses and the places of files differ from what is shipped.

    With `web`, `server` is a web edge, and so is the address that this gives.
    """
    port, text = free_port(), (ROOT / "deploy/nginx.conf").read_text()
    if tls:
        text = re.sub(r"# (listen|ssl_)", r"\1", re.sub(r"listen 127.*", "", text))
    ports = [free_port(), port] if web else [port, free_port()]
    text = re.sub(r"# listen.*", "", text)
    text = re.sub(r"listen [\d.:]+", lambda _: f"listen 127.0.0.1:{ports.pop(0)}", text)
    text = re.sub(r"server 127[\d.:]+", f"server {server}", text)
    text = text.replace("/etc/rallylog/tls", str(folder))
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    text = text.replace("http {", "http {" + "".join(f"{k}_temp_path {k};" for k in kinds))
    (folder / "nginx.conf").write_text(text)
    program = subprocess.check_output([ROOT / "scripts/need-nginx"], text=True).strip()
    settings = "daemon off; master_process off; pid nginx.pid; error_log stderr;"
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-g", settings]) as process:
        try:
            until(lambda: is_listening(port) or process.poll() is not None)
            assert process.poll() is None
            yield f"127.0.0.1:{port}"
        finally:
            process.kill()


async def test_a_file_and_a_play_stream_may_pass_a_mebibyte(address, tmp_path):
    with nginx(address, tmp_path) as proxy:
        async with AsyncClient(proxy, one_stream=True, patience=0) as client:
            record = "game: pickleball\n" + f"# {'long ' * 200}\n" * 1_500
            view = (await client.import_file(record, "record")).view
            labels = {f"label{number}": "x" * 200 for number in range(60)}
            for _ in range(100):
                await client.create("dice-tennis", labels=labels)
            assert (await client.tap(view, "stand h1")).step == 1


async def test_a_client_with_many_watches_can_still_tap(address, tmp_path):
    with nginx(address, tmp_path) as proxy:
        async with AsyncClient(proxy, patience=0) as client, asyncio.timeout(DEADLINE_SECONDS):
            view = (await client.create("pickleball")).view
            watches = [client.watch(view, after=view) for _ in range(150)]
            await asyncio.gather(*map(anext, watches))
            view = await client.tap(view, "stand h1")
            updates = await asyncio.gather(*map(anext, watches))
            assert {update.view.hash for update in updates} == {view.hash}


def test_with_tls_a_tap_and_a_refusal_come_through(address, tmp_path):
    ca = certificates(tmp_path).ca
    with nginx(address, tmp_path, tls=True) as proxy, Client(proxy, ca=ca, patience=0) as client:
        view = client.create("pickleball").view
        with pytest.raises(IllegalTap) as refused:
            client.tap(view, "stand a1")
        assert client.tap(view, refused.value.legal[0]).step == 1


async def test_with_tls_the_app_its_calls_and_its_socket_come_through(sqlite_url, tmp_path):
    tls = ssl.create_default_context(cafile=certificates(tmp_path).ca)
    with (
        WebServer(sqlite_url, "--trusted-proxy", "127.0.0.1") as server,
        nginx(urlsplit(server.url).netloc, tmp_path, tls=True, web=True) as proxy,
    ):
        own = {"Origin": f"https://{proxy}"}
        async with WebClient(f"https://{proxy}/", "the-key-of-player-ann", tls) as web:
            async with web.session.get(web.url) as page:
                assert (page.status, page.content_type) == (200, "text/html")
            _, made = await web.post("CreateMatch", {"game": "pickleball", "requestId": "1"}, own)
            async with web.socket(headers=own) as opened:
                await opened.call(1, "Watch", {"matchId": made["view"]["matchId"]})
                assert "view" in (await opened.read())["response"]
            assert (await web.post("ListGames", {}, {"Origin": "https://other.test"}))[0] == 403
            assert (await web.post("ListGames", {}, {"Host": "other.test"}))[0] == 403


def test_the_callers_address_comes_last_and_a_long_refusal_fits(tmp_path):
    def tell_the_header(request, context):
        header = dict(context.invocation_metadata())["x-forwarded-for"]
        context.abort(grpc.StatusCode.NOT_FOUND, header.rjust(6_000, "."))

    server = grpc.server(ThreadPoolExecutor(1))
    methods = {"Tell": grpc.unary_unary_rpc_method_handler(tell_the_header)}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("Mirror", methods)])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        with (
            nginx(f"127.0.0.1:{port}", tmp_path) as proxy,
            grpc.insecure_channel(proxy, [("grpc.enable_http_proxy", 0)]) as channel,
            pytest.raises(grpc.RpcError) as refused,
        ):
            channel.unary_unary("/Mirror/Tell")(b"", metadata=[("x-forwarded-for", "192.0.2.1")])
    finally:
        server.stop(None).wait()
    assert refused.value.details().lstrip(".") == "192.0.2.1, 127.0.0.1"
