"""deploy/nginx.conf in the real nginx, on loopback."""

import asyncio
import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import grpc
import pytest

from rallylog_client import AsyncClient, Client, IllegalTap
from tests.support.certificates import certificates
from tests.support.waiting import DEADLINE_SECONDS, free_port, until

ROOT = Path(__file__).parents[1]


@pytest.fixture
def store_url(sqlite_url):
    return sqlite_url


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def nginx(server, folder, tls=False):
    """Only the addresses and the places of files differ from what is shipped."""
    port, text = free_port(), (ROOT / "deploy/nginx.conf").read_text()
    if tls:
        text = re.sub(r"# (listen|ssl_)", r"\1", re.sub(r"listen 127.*", "", text))
    text = re.sub(r"listen [\d.:]+", f"listen 127.0.0.1:{port}", text)
    text = text.replace("127.0.0.1:7411", server).replace("/etc/rallylog/tls", str(folder))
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
