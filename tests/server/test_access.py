"""TLS, the access key, and the limits on one client."""

import grpc
import pytest
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

from rallylog_client import AsyncClient, Client, Reason, Refusal, Unavailable
from rallylog_server import ServerOptions, serving, serving_in_background
from rallylog_server.sharing import senders
from tests.support.certificates import certificates
from tests.support.raw import Raw, command, health_of, reason_of, refusal_in, refused
from tests.support.waiting import until


@pytest.fixture
def tls(tmp_path):
    return certificates(tmp_path / "tls")


def with_tls(files, **more):
    return ServerOptions(tls_cert=files.cert, tls_key=files.key, **more)


async def test_both_clients_play_over_tls_with_the_access_key(sqlite_url, tls):
    async with serving(sqlite_url, options=with_tls(tls, access_key="sesame")) as address:
        for one_stream in (False, True):
            keys = {"ca": tls.ca, "access_key": "sesame", "one_stream": one_stream}
            async with AsyncClient(address, **keys) as client:
                other = client.with_key("the-key-of-another-player")
                assert (await other.tap((await other.create("pickleball")).view, "stand h1")).step


@pytest.mark.parametrize(
    ("host", "trusted", "hint"),
    [
        ("127.0.0.1", None, "If it uses TLS, pass --ca"),
        ("127.0.0.1", "another", "from that authority.*CERTIFICATE_VERIFY_FAILED"),
        ("127.0.0.1", "public", "from that authority.*CERTIFICATE_VERIFY_FAILED"),
        ("games.example", "own", "for this host name.*(?i:hostname verification|peer name)"),
    ],
)
def test_a_client_that_cannot_trust_the_server_is_told_why(
    sqlite_url, tmp_path, host, trusted, hint
):
    own, another = (certificates(tmp_path / name, host) for name in ("own", "another"))
    ca = {"own": own.ca, "another": another.ca}.get(trusted, trusted)
    with (
        serving_in_background(sqlite_url, options=with_tls(own)) as address,
        Client(address, ca=ca, patience=0) as client,
        pytest.raises(Unavailable, match=hint),
    ):
        client.create("pickleball")


def test_a_client_that_wants_tls_never_falls_back(sqlite_url, tls):
    with (
        serving_in_background(sqlite_url) as address,
        Client(address, ca=tls.ca, patience=0) as client,
        pytest.raises(Unavailable, match=r"With --ca it must use TLS.*(?i:handshake)"),
    ):
        client.create("pickleball")


def test_bad_tls_files_are_named(sqlite_url, tls, tmp_path):
    other = certificates(tmp_path / "other")
    for cert, key, cause in [
        (tls.cert, None, "both --tls-cert and --tls-key"),
        (tmp_path / "none.pem", tls.key, "Cannot read .*none.pem"),
        (tls.key, tls.key, "key.pem has no certificate"),
        (tls.cert, tls.cert, "cert.pem has no private key"),
        (tls.cert, other.key, "is not the key of"),
    ]:
        options = ServerOptions(tls_cert=cert, tls_key=key)
        with (
            pytest.raises(Refusal, match=cause),
            serving_in_background(sqlite_url, options=options),
        ):
            pass


@pytest.mark.parametrize("shown", [None, "sesam", "sesame "])
def test_without_the_access_key_only_health_answers(sqlite_url, shown):
    options = ServerOptions(access_key="sesame")
    with serving_in_background(sqlite_url, options=options) as address, Raw(address, "a") as raw:
        raw.metadata += (("rallylog-access-key", shown),) if shown else ()
        reflection = reflection_pb2_grpc.ServerReflectionStub(raw.channel).ServerReflectionInfo
        asking = iter([reflection_pb2.ServerReflectionRequest(list_services="")])
        for call in (
            raw.create,
            raw.ListMatches,
            lambda: raw.upload(b"{}"),
            lambda: next(raw.Watch(match_id="0" * 12)),
            lambda: next(raw.send("Play", iter([]))),
            lambda: next(reflection(asking, metadata=raw.metadata)),
        ):
            refused("UNAUTHENTICATED", "NO_ACCESS", call)
        assert health_of(raw.channel) == "SERVING"


def test_an_empty_access_key_does_not_open_the_door(sqlite_url):
    options = ServerOptions(access_key="")
    with (
        pytest.raises(Refusal, match="1 to 200"),
        serving_in_background(sqlite_url, options=options),
    ):
        pass


class Clock:
    now = 100.0

    def monotonic(self):
        return self.now


def test_a_client_past_its_rate_is_refused_and_no_other_is(sqlite_url, monkeypatch):
    monkeypatch.setattr(senders, "time", clock := Clock())
    options = ServerOptions(max_commands_per_second=3)
    with (
        serving_in_background(sqlite_url, options=options) as address,
        Raw(address, "ann") as ann,
        Raw(address, "bob") as bob,
        ann.play() as play,
    ):
        view = ann.tap(ann.create(), "stand h1", "stand f11")
        refusal = refused("RESOURCE_EXHAUSTED", "TOO_FAST", ann.tap, view, "pass")
        assert "3 commands a second" in refusal.message
        assert bob.view(view).step == 2
        clock.now += 0.7
        replies = play.ask(*(command(tag, "GetView", match_id=view.match_id) for tag in (1, 2, 3)))
        assert [reason_of(reply.refusal) for reply in replies] == ["UNSPECIFIED"] * 2 + ["TOO_FAST"]
        clock.now += 3600  # Waiting saves up no more than a second's worth.
        ann.tap(view, "pass", "draw"), ann.view(view)
        refused("RESOURCE_EXHAUSTED", "TOO_FAST", ann.view, view)


def test_the_rate_forgets_clients_that_have_left(monkeypatch):
    monkeypatch.setattr(senders, "time", clock := Clock())
    seen = senders.Senders(ServerOptions(max_commands_per_second=1))
    for number in range(20_000):
        clock.now += 0.1
        seen.count_command(seen.find(f"address {number}", f"player {number}"))
    assert len(seen._networks) < 2_000


def test_the_sdk_slows_down_to_the_rate(sqlite_url):
    options = ServerOptions(max_commands_per_second=10)
    with serving_in_background(sqlite_url, options=options) as address, Client(address) as client:
        assert len({client.create("pickleball").match for _ in range(16)}) == 16


def test_a_client_has_so_many_streams_and_gets_one_back_by_closing_one(sqlite_url):
    def may_watch(raw):
        try:
            return raw.watch(view)
        except grpc.RpcError as error:
            return not refusal_in(error).message

    with (
        serving_in_background(sqlite_url, options=ServerOptions(max_streams=2)) as address,
        Raw(address, "ann") as ann,
        Raw(address, "bob") as bob,
    ):
        view = ann.create()
        streams = [ann.watch(view), ann.watch(view)]
        assert "2 open streams" in refused("RESOURCE_EXHAUSTED", "LIMIT", ann.watch, view).message
        assert may_watch(bob)
        streams[0].cancel()
        until(lambda: may_watch(ann))


def test_the_sdk_gives_up_at_once_without_the_access_key(sqlite_url):
    with (
        serving_in_background(sqlite_url, options=ServerOptions(access_key="sesame")) as address,
        Client(address, patience=None) as client,
        pytest.raises(Refusal, match="--access-key") as refusal,
    ):
        client.create("pickleball")
    assert refusal.value.reason is Reason.NO_ACCESS
