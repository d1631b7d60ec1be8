"""One client cannot take what others need. `make bench` has what that does to their taps' times."""

import asyncio
import threading
from collections import Counter
from contextlib import ExitStack, contextmanager

import psutil
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest
from grpc_health.v1.health_pb2_grpc import HealthStub
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

from rallylog.v1 import match_service_pb2 as pb
from rallylog_engine import Refusal
from rallylog_engine.limits import MIB
from rallylog_server import ServerOptions, serving_in_background, uploads
from rallylog_server.service import files, streams, visits
from rallylog_server.sharing import senders
from rallylog_server.sharing.addresses import Proxies
from rallylog_server.sharing.turns import Turns
from rallylog_server.tally import TALLY
from tests.server.test_access import Clock
from tests.support import hogs
from tests.support.processes import ServerProcess
from tests.support.raw import ARCHIVE, RECORD, Raw, command, reason_of, refused, request
from tests.support.waiting import until

LONG_STEPS = 6_000


@pytest.fixture
def store_url(sqlite_url):
    return sqlite_url


@pytest.fixture
def long(ann):
    return ann.upload(hogs.long_record(LONG_STEPS), RECORD).view


@pytest.fixture
def serve(store_url):
    """`serve(**options)` starts a server, and gives a function that makes its clients."""

    def start(**options):
        server = serving_in_background(store_url, options=ServerOptions(**options))
        address = stack.enter_context(server)

        def client(name=None, forwarded_for=None):
            raw = stack.enter_context(Raw(address, name))
            if forwarded_for:
                raw.metadata += (("x-forwarded-for", forwarded_for),)
            return raw

        return client

    with ExitStack() as stack:
        yield start


@contextmanager
def silent_import(raw):
    done = threading.Event()

    def pieces():
        yield request("Import", format=ARCHIVE)
        done.wait()

    call = raw.start("Import", pieces())  # grpcio cancels a call that nothing refers to.
    try:
        yield call
    finally:
        done.set()


def mib_of(server):
    return psutil.Process(server.pid).memory_info().rss / MIB


@pytest.mark.parametrize("rate", ["0", "1"])
def test_refused_requests_do_not_stay_in_memory(store_url, rate):
    huge = "x" * (4 * MIB - 1_000)
    with (
        ServerProcess(store_url, "--max-commands-per-second", rate) as server,
        Raw(server.address) as raw,
    ):
        health = HealthStub(raw.channel)
        reflection = reflection_pb2_grpc.ServerReflectionStub(raw.channel).ServerReflectionInfo
        question = reflection_pb2.ServerReflectionRequest(file_containing_symbol=huge)
        calls = [
            lambda: raw.GetView(match_id=huge),
            lambda: next(raw.Watch(match_id=huge)),
            lambda: next(health.Watch(HealthCheckRequest(service=huge))),
            lambda: next(reflection(iter([question]))),
        ]
        before = mib_of(server)
        assert "OK" not in {hogs.outcome(call) for call in calls for _ in range(60)}
        assert mib_of(server) - before < 120  # Each kind of call alone brought 240 MiB.


def test_silent_imports_hold_the_memory_of_one(store_url):
    with ServerProcess(store_url) as server, Raw(server.address, "hog") as raw:
        before, sizes, done = mib_of(server), [], threading.Event()

        def measure():
            while not done.wait(0.02):
                sizes.append(mib_of(server))

        (measuring := threading.Thread(target=measure)).start()
        answers = hogs.silent_imports(raw, None)
        done.set()
        measuring.join()
    assert answers["TOO_FAST"] >= 7
    assert max(sizes) - before < 250  # They sent 504 MiB.


def test_a_frame_of_long_branches_fills_the_queue_and_no_other_clients(ann, bob, long):
    with ann.play() as play:
        play.send(*(command(tag, "Branch", match_id=long.match_id) for tag in range(1, 17)))
        refusals = play.read(8)
        assert hogs.outcomes(refusals) == {"TOO_FAST": 8}
        assert "8 waiting jobs" in refusals[0].refusal.message
        assert bob.Branch(match_id=long.match_id).view.step == long.step
        assert hogs.outcomes(play.read(8)) == {"OK": 8}
    assert ann.Branch(match_id=long.match_id).view.step == long.step


def test_an_import_is_a_stream_like_any_other(serve):
    ann = serve(max_streams=1)("ann")
    view, before = ann.create(), TALLY.streams
    with silent_import(ann):
        until(lambda: TALLY.streams > before)
        refused("RESOURCE_EXHAUSTED", "LIMIT", ann.watch, view)
        refused("RESOURCE_EXHAUSTED", "LIMIT", ann.upload, b"game: pickleball", RECORD)


def test_an_import_that_falls_silent_is_ended(ann, monkeypatch):
    monkeypatch.setattr(visits, "SILENT_SECONDS", 0.2)
    with silent_import(ann) as call:
        assert "0.2 seconds" in refused("UNAVAILABLE", "UNAVAILABLE", call.result).message


def test_an_import_that_only_trickles_is_ended(ann, monkeypatch):
    monkeypatch.setattr(files, "FILE_SECONDS", 0)
    refusal = refused("UNAVAILABLE", "UNAVAILABLE", ann.upload, b"game: pickleball", RECORD)
    assert "must come in" in refusal.message


@pytest.mark.parametrize("method", ["Export", "Watch"])
def test_a_stream_that_is_not_read_is_ended_and_no_longer_counted(
    address, long, monkeypatch, method
):
    monkeypatch.setattr(streams, "STALL_SECONDS", 0.2)
    ended, before = TALLY.calls[method, "UNAVAILABLE"], TALLY.streams
    fields = {"format": ARCHIVE} if method == "Export" else {}
    with Raw(address, "ann", hogs.NARROW) as slow:
        call = slow.send(method, request(method, match_id=long.match_id, **fields))
        until(lambda: TALLY.calls[method, "UNAVAILABLE"] > ended)
        until(lambda: TALLY.streams == before)
        assert "stopped reading" in refused("UNAVAILABLE", "UNAVAILABLE", list, call).message


def test_a_stream_has_100_watches_of_one_match(ann):
    view, other = ann.create(), ann.create()
    with ann.play() as play:
        watches = [command(tag, "Watch", match_id=view.match_id) for tag in range(1, 102)]
        replies = play.ask(*watches, command(102, "Watch", match_id=other.match_id))
        assert [reply.tag for reply in replies if reply.HasField("refusal")] == [101]
        assert reason_of(replies[100].refusal) == "LIMIT"
        play.send(pb.Command(tag=1, unwatch={}))
        assert play.ask(watches[100])[0].HasField("watch")


def test_a_large_file_is_refused_by_its_line_as_a_small_one_is(ann):
    record = hogs.long_record(LONG_STEPS)
    refusal = refused("INVALID_ARGUMENT", "BAD_FILE", ann.upload, record + b"S shout\n", RECORD)
    assert f"line {len(record.splitlines()) + 1}" in refusal.message.replace(",", "")


def test_the_server_outlives_the_process_that_reads_a_large_file(ann, monkeypatch):
    record = hogs.long_record(LONG_STEPS)
    with monkeypatch.context() as patch:
        patch.setattr(uploads, "_CHILD", "import os; os._exit(1)")
        assert "died" in refused("UNAVAILABLE", "UNAVAILABLE", ann.upload, record, RECORD).message
    assert ann.upload(record, RECORD).view.step >= LONG_STEPS


def creates(*clients):
    return Counter(hogs.outcome(client.create) for client in clients)


def test_fresh_keys_gain_only_the_free_places_and_take_nobodys(serve, monkeypatch):
    monkeypatch.setattr(senders, "time", clock := Clock())
    client = serve(max_commands_per_second=2, players_per_address=5)
    ann = client("ann")
    ann.create()
    assert creates(*map(client, "abcdefghijklmnopqrst")) == {"OK": 4 + 2, "TOO_FAST": 14}
    refusal = refused("RESOURCE_EXHAUSTED", "TOO_FAST", client("z").create)
    assert "keys past the first 5" in refusal.message
    assert creates(ann) == {"OK": 1}
    clock.now += 61
    assert creates(*map(client, "vwxyz" * 2)) == {"OK": 10}


def test_a_club_behind_one_router_has_a_limit_for_each_player(serve, monkeypatch):
    monkeypatch.setattr(senders, "time", Clock())
    client = serve(max_commands_per_second=1)
    assert creates(*(client(f"player-{number}") for number in range(64))) == {"OK": 64}


@pytest.mark.parametrize(("trusted", "let_in"), [((), 2), (("127.0.0.0/8",), 6)])
def test_only_a_trusted_proxy_may_say_where_a_call_is_from(serve, monkeypatch, trusted, let_in):
    monkeypatch.setattr(senders, "time", Clock())
    client = serve(max_commands_per_second=1, players_per_address=1, trusted_proxies=trusted)
    assert creates(*(client(f"p{n}", f"192.0.2.{n}") for n in range(6)))["OK"] == let_in


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "address"),
    [
        ("192.0.2.1", "192.0.2.9", "192.0.2.1"),
        ("10.0.0.1", "192.0.2.9, 192.0.2.1, 10.0.0.2", "192.0.2.1"),
        ("10.0.0.1", "nonsense", "10.0.0.1"),
        ("::ffff:192.0.2.1", "", "192.0.2.1"),
        ("2001:db8::1:2:3:4", "", "2001:db8::/64"),
    ],
)
def test_the_address_is_the_first_hop_that_is_not_trusted(peer, forwarded_for, address):
    assert Proxies(["10.0.0.0/8"]).address_of(peer, forwarded_for) == address


def test_those_who_hold_much_cannot_shut_out_one_who_holds_little():
    seen, watches = senders.Senders(ServerOptions()), senders.WATCHES
    for address, player in ["a1", "a2", "b1", "c1"]:
        seen.find(address, player).hold(watches, watches.most)
    with pytest.raises(Refusal, match="Your address"):
        seen.find("a", "3").hold(watches, 1_000)
    with pytest.raises(Refusal, match="This server has"):
        seen.find("d", "1").hold(watches, 1_000)
    seen.find("a", "3").hold(watches, 50)


async def test_addresses_take_turns_and_so_do_the_clients_at_one():
    seen, turns, order = senders.Senders(ServerOptions()), Turns(1), []

    async def job(name):
        async with turns.turn(seen.find(*name)):
            order.append(name)
            await asyncio.sleep(0)

    jobs = [asyncio.create_task(job(name)) for name in ["a1"] * 4 + ["a2", "b1", "c1"]]
    await asyncio.sleep(0)
    jobs.pop().cancel()
    await asyncio.gather(*jobs)
    assert order == ["a1", "a1", "b1", "a2", "a1", "a1"]


async def test_a_few_light_jobs_do_not_wait_behind_heavy_ones():
    seen, turns = senders.Senders(ServerOptions()), Turns(10, assured=3)
    hog, ann = (seen.find("10.0.0.1", name) for name in ("hog", "ann"))
    await turns.take(hog, 50)
    waiting = [asyncio.create_task(turns.take(hog, 50))]
    waiting += [asyncio.create_task(turns.take(ann)) for _ in range(4)]
    await asyncio.sleep(0)
    assert [task.done() for task in waiting] == [False, True, True, True, False]
    turns.give_back(ann)
    await asyncio.sleep(0)
    assert [task.done() for task in waiting] == [False, True, True, True, True]
    waiting[0].cancel()
