"""The web edge, as scripts and pages reach it."""

import asyncio
import base64
import json
import ssl
import sys
from contextlib import asynccontextmanager, suppress

import aiohttp
import pytest
from google.protobuf.json_format import MessageToDict
from structlog.testing import capture_logs

from rallylog.v1 import match_service_pb2 as pb
from rallylog.v1 import refusal_pb2
from rallylog_client import AsyncClient
from rallylog_engine import Refusal
from rallylog_host import HostOptions, hosting
from rallylog_server import ServerOptions, WebOptions
from rallylog_server.service import streams, visits
from rallylog_server.tally import TALLY
from rallylog_server.web import connections, sockets
from rallylog_web import APP_FOLDERS
from tests.support.certificates import certificates
from tests.support.secrecy import comparable
from tests.support.waiting import eventually
from tests.support.web import MATCHES, WebClient, WebServer, reason_in

ANN, BOB = "the-key-of-player-ann", "the-key-of-player-bob"
NEW = {"game": "pickleball", "requestId": "new"}


@pytest.fixture
def serve(sqlite_url):
    @asynccontextmanager
    async def serve(listen="127.0.0.1:0", **options):
        web = WebOptions(listen=listen, hosts=("Club.test",), folders=APP_FOLDERS)
        host_options, urls = HostOptions(web=web, analysis_workers=1), []
        server = hosting(
            sqlite_url, "127.0.0.1:0", ServerOptions(**options), host_options, urls.append
        )
        async with server as address, WebClient(urls[0], ANN) as client:
            client.grpc_address = address
            yield client

    return serve


@pytest.fixture
async def web(serve):
    async with serve() as client:
        yield client


async def created(web, **fields):
    status, answer = await web.post("CreateMatch", NEW | fields)
    assert status == 200, answer
    return answer["view"]["matchId"]


async def test_a_post_takes_effect_once_and_a_refusal_is_an_error_of_connect(web):
    tap = {"match_id": await created(web), "tap": "stand h1", "requestId": "tap"}
    first, again = [await web.post("Tap", tap) for _ in range(2)]
    assert first == again
    assert first[1]["view"]["step"] == 1
    status, error = await web.post("Tap", tap | {"requestId": "other"})
    assert (status, error["code"]) == (400, "failed_precondition")
    refusal = refusal_pb2.Refusal.FromString(base64.b64decode(error["details"][0]["value"] + "=="))
    assert (refusal.reason, refusal.message) == (refusal_pb2.REASON_ILLEGAL_TAP, error["message"])


async def test_a_file_goes_in_by_post_and_comes_out_on_the_socket(web):
    record = base64.b64encode(b"game: pickleball\nS stand h1").decode()
    file = {"format": "FILE_FORMAT_RECORD"}
    _, made = await web.post("Import", file | {"requestId": "a", "data": record})
    async with web.socket() as opened:
        await opened.call(1, "Export", file | {"matchId": made["view"]["matchId"]})
        assert b"stand h1" in base64.b64decode((await opened.read())["response"]["data"])
        assert await opened.read() == {"tag": 1, "done": True}


async def test_a_large_response_is_the_same_in_json_as_in_bytes(web):
    asked = pb.GetViewRequest(match_id=await created(web), detail=4, showing={"court": True})
    binary = web.session.post(
        f"{web.url}{MATCHES[1:]}GetView",
        data=asked.SerializeToString(),
        headers={"Content-Type": "application/proto", "Authorization": f"Bearer {ANN}"},
    )
    async with binary as response:
        expected = pb.GetViewResponse.FromString(await response.read())
    assert expected.ByteSize() > 4_000
    _, answer = await web.post("GetView", MessageToDict(asked))
    assert answer == MessageToDict(expected, always_print_fields_with_no_presence=True)


async def test_a_bad_body_is_refused_with_its_cause_and_json_meets_the_same_limits(web):
    labels = {str(number): "" for number in range(3_000)}
    # A newer Python recurses as deep as its stack allows, so the JSON is read and then counted.
    too_deep = "nested" if sys.version_info < (3, 14) else "2,000 fields"
    for body, reason, words in [
        (b"{", "BAD_REQUEST", "truncated"),
        (b"[]", "BAD_REQUEST", "object"),
        (b'{"game": "\xff"}', "BAD_REQUEST", "cannot be read"),
        ({"gaem": "x"}, "BAD_REQUEST", "gaem"),
        ({"rules": "many"}, "BAD_REQUEST", "rules"),
        ({"rules": 1e300}, "BAD_REQUEST", "rules"),
        ({"seating": {"clock": 10**400}}, "BAD_REQUEST", "cannot be read"),
        ({"seating": {"undo": [1]}}, "BAD_REQUEST", "cannot be read"),
        ({"seating": {"seats": ["S"] * 200}}, "LIMIT", "`seating.seats` has too many"),
        ({"seed": "x" * 5_000}, "LIMIT", "`seed` has 5,000 bytes"),
        ({"labels": labels}, "LIMIT", "2,000 fields"),
        ({"seating": {"seats": ["S"] * 60_000}}, "LIMIT", "commas"),
        (b'{"a":' + b"[" * 15_000 + b"]" * 15_000 + b"}", "LIMIT", too_deep),
        ({"seed": "x" * 2**22}, "LIMIT", "1 MiB"),
        ({"seed": "x" * 500_000}, "LIMIT", "256 KiB"),
    ]:
        _, error = await web.post("CreateMatch", body)
        assert (reason_in(error), words in error["message"]) == (reason, True), error
    assert (await web.post("Watch", {}))[0] == 501
    assert (await web.post("Nothing", {}))[0] == 404
    assert (await web.post("GetView", {}, {"Content-Type": "text/plain"}))[0] == 415


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "club.TEST:80", "Origin": "https://club.test:80"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "other.test"}, 403),
        ({"Host": "club.test.other.test", "Origin": "http://club.test.other.test"}, 403),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
async def test_only_its_own_origin_and_known_names_are_answered(web, headers, status):
    assert (await web.post("ListMatches", {}, headers))[0] == status
    async with web.session.get(f"{web.url}connection/index.js", headers=headers) as response:
        assert response.status == status
    try:
        async with web.socket(headers=headers):
            assert status == 200
    except aiohttp.WSServerHandshakeError as refused:
        assert status == refused.status  # noqa: PT017


async def test_files_are_compressed_kept_and_under_a_policy_and_nothing_else_is_served(web):
    async with web.session.get(f"{web.url}connection/index.js") as response:
        headers = response.headers
        assert "class Connection" in await response.text()
    assert headers["Content-Encoding"] == "gzip"
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    again = web.session.get(response.url, headers={"If-None-Match": headers["ETag"]})
    async with again as response:
        assert response.status == 304
    for path in (
        "connection/",
        "connection/messages.d.ts",
        "shared/..%2Fscripts/main.js",
        "%00.js",
    ):
        async with web.session.get(web.url + path) as response:
            assert response.status == 404


async def test_play_frames_are_binary_or_json_and_a_bad_command_is_refused_alone(web):
    match = await created(web)
    async with web.socket() as binary, web.socket() as text:
        watch = pb.PlayRequest(commands=[pb.Command(tag=7, watch={"match_id": match})])
        await binary.raw.send_bytes(watch.SerializeToString())
        await binary.raw.receive_bytes()
        tap = {"matchId": match, "tap": "stand h1", "requestId": "a"}
        await text.raw.send_json({"commands": [{"tag": 1, "tpa": tap}, {"tag": 2, "tap": tap}]})
        [bad], [good] = [(await text.read())["replies"] for _ in range(2)]
        assert (bad["tag"], bad["refusal"]["reason"]) == (1, "REASON_BAD_REQUEST")
        [update] = pb.PlayResponse.FromString(await binary.raw.receive_bytes()).replies
        assert (update.tag, update.watch.view.hash) == (7, good["tap"]["view"]["hash"])
        await text.raw.send_json({"commands": [{}] * 1_001})
        assert (await text.read())["replies"][0]["refusal"]["reason"] == "REASON_LIMIT"


async def test_streams_share_a_socket_and_end_when_cancelled_or_when_it_closes(web):
    before = TALLY.streams
    async with web.socket() as opened:
        await opened.call(1, "Feed", {"follow": True})
        await opened.read()
        match = await created(web, game="dice-tennis", settings={"dice": "1", "points": "1"})
        assert match in json.dumps(await opened.read())
        await opened.raw.send_json({"cancel": 1})
        await eventually(lambda: TALLY.streams == before)
        asked = {"place": {"matchId": match}, "rollouts": 1}
        await opened.call(2, "/rallylog.v1.AnalysisService/WhatIf", asked)
        while "done" not in (frame := await opened.read()):
            comparison = frame["response"]["comparison"]
        assert comparison["finished"]
        for tag in range(1, 102):
            await opened.call(tag, "Watch", {"matchId": match})
        frames = [await opened.read() for _ in range(101)]
        assert [reason_in(each["error"]) for each in frames if "error" in each] == ["TOO_FAST"]
    await eventually(lambda: TALLY.streams == before)


async def test_the_access_key_guards_every_call_and_no_key_is_logged(serve):
    with capture_logs() as logs:
        async with serve(access_key="sesame") as web:
            status, error = await web.post("ListGames", {})
            assert (status, reason_in(error)) == (401, "NO_ACCESS")
            assert (await web.post("ListGames", {}, {"rallylog-access-key": "sesame"}))[0] == 200
            async with web.socket(accessKey="wrong") as opened:
                assert reason_in(opened.greeting["error"]) == "NO_ACCESS"
                assert (await opened.raw.receive()).type is aiohttp.WSMsgType.CLOSE
            async with web.socket(accessKey="sesame") as opened:
                await opened.call(1, "/rallylog.v1.WebService/MakeQrCode", {"link": f"#{ANN}"})
                assert (await opened.read())["response"]["rows"][4].startswith("00001111111")
    assert not any(secret in str(logs) for secret in (ANN, "sesame"))


async def test_a_clients_limits_count_across_edges_and_by_the_forwarded_address(serve):
    async with (
        serve(max_streams=1, trusted_proxies=("127.0.0.1",)) as web,
        AsyncClient(web.grpc_address, ANN) as client,
    ):
        match = await created(web)
        watch = client.watch(match)
        await anext(watch)
        for headers, told in [({}, "error"), ({"X-Forwarded-For": "127.0.0.9"}, "response")]:
            async with web.socket(headers=headers) as opened:
                await opened.call(1, "Watch", {"matchId": match})
                assert told in await opened.read()
        await watch.aclose()
    async with serve(max_commands_per_second=1) as web:
        answers = await asyncio.gather(*(web.post("ListMatches", {}) for _ in range(5)))
        assert {status for status, _ in answers} == {200, 429}


async def test_tls_holds_for_the_web_and_plain_text_needs_leave(serve, tmp_path):
    files = certificates(tmp_path)
    async with serve(tls_cert=files.cert, tls_key=files.key) as web:
        assert web.url.startswith("https://")
        with pytest.raises(aiohttp.ClientConnectorCertificateError):
            await web.post("ListGames", {})
        async with WebClient(web.url, ANN, ssl.create_default_context(cafile=files.ca)) as trusting:
            await created(trusting)
            async with trusting.socket() as opened:
                assert "welcome" in opened.greeting
    with pytest.raises(Refusal, match="--insecure"):
        async with serve("0.0.0.0:0"):
            pass


async def until_closed(web, data):
    reader, writer = await asyncio.open_connection(*web.place)
    writer.write(data)
    told = b""
    with suppress(ConnectionError):
        while piece := await reader.read(4096):
            told += piece
    writer.close()
    return told


async def test_silent_connections_end(web, monkeypatch):
    monkeypatch.setattr(visits, "SILENT_SECONDS", 0.3)
    head = f"POST {MATCHES}GetView HTTP/1.1\r\nHost: localhost\r\n".encode()
    half = head + b"Content-Type: application/json\r\nContent-Length: 9\r\n\r\n{"
    told = await asyncio.gather(*(until_closed(web, each) for each in (b"", head, half)))
    assert [each[:12] for each in told] == [b"", b"", b"HTTP/1.1 503"]
    async with web.session.ws_connect(f"{web.url}socket") as silent:
        assert "hello" in (await silent.receive_json())["error"]["message"]


async def test_a_socket_that_reads_nothing_ends_and_so_does_one_with_a_huge_frame(web, monkeypatch):
    monkeypatch.setattr(streams, "STALL_SECONDS", 0.3)
    before, match = TALLY.streams, await created(web)
    async with web.socket() as opened:
        await opened.call(1, "Watch", {"matchId": match})
        await opened.read()
        with suppress(ConnectionError):
            while TALLY.streams > before:
                await opened.call(2, "ListGames", {})
                await asyncio.sleep(0.002)
        opened.hang_up()
    await eventually(lambda: TALLY.streams == before)
    async with web.socket() as opened:
        with suppress(ConnectionError):
            await opened.raw.send_bytes(bytes(sockets.MOST_FRAME_BYTES + 1))
        assert (await opened.raw.receive()).type.name in ("CLOSE", "CLOSED", "ERROR")


async def test_an_address_has_only_so_many_connections(web, monkeypatch):
    monkeypatch.setattr(connections, "MOST_OF_AN_ADDRESS", 2)
    request = b"GET /none HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
    async with web.socket(), web.socket():
        assert await until_closed(web, request) == b""
    told = b""
    while not told:  # until the server has seen them go
        told = await until_closed(web, request)
    assert told.startswith(b"HTTP/1.1 404")


async def frames_to_others(web, name, souths_dice):
    """Gives all that North and a spectator are sent while South rolls and stands."""
    record = f"game: dice-tennis\ndice: 3\n* roll {souths_dice}; S keep; * roll 2 2 5; N keep"
    start = {"format": "FILE_FORMAT_RECORD", "data": base64.b64encode(record.encode()).decode()}
    start |= {"requestId": name, "branch": {"step": 0}, "seating": {"openSeats": ["N"]}}
    match = {"matchId": (await web.post("Import", start))[1]["view"]["matchId"]}
    taps = [(ANN, "keep"), (BOB, "keep"), (ANN, "stand 3"), (BOB, "stand 2")]
    await web.post("JoinMatch", match | {"requestId": name}, key=BOB)
    for key, tap in taps:
        assert (await web.post("Tap", match | {"requestId": tap, "tap": tap}, key=key))[0] == 200
    told = []
    for key in (BOB, "", ANN):
        async with web.socket(key=key) as opened:
            await opened.call(1, "Watch", match | {"detail": "DETAIL_PRESENTATION"})
            told.append([(await opened.read())["response"]])
            while not told[-1][-1]["latest"]:
                told[-1].append((await opened.read())["response"])
    return [comparable(each, [match["matchId"], name]) for each in told]


async def test_no_frame_to_the_other_seat_or_a_spectator_has_a_hidden_die(web):
    *others, south = await frames_to_others(web, "game-one", "1 3 6")
    *same_others, other_south = await frames_to_others(web, "game-two", "2 4 4")
    assert others == same_others
    assert south != other_south
    assert "? ? ?" in str(others)


async def test_workers_share_the_web_port_and_tell_their_sockets_when_they_stop(sqlite_url):
    with WebServer(sqlite_url, "--workers", "2") as server:
        async with WebClient(server.url, ANN) as web, web.socket() as opened:
            await opened.call(1, "GetView", {"matchId": await created(web)})
            assert (await opened.read())["response"]["view"]["seats"] == ["S", "N"]
            stopping = asyncio.create_task(asyncio.to_thread(server.terminate))
            assert reason_in((await opened.read())["error"]) == "UNAVAILABLE"
            assert await stopping == 0
        assert {line["level"] for line in server.logs} == {"info"}
