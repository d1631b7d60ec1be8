"""Real server processes on one store: races, repeats, crashes and a clean stop."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from random import Random

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from rallylog.v1 import match_service_pb2 as pb
from rallylog_replay import Archive, Receipt, audit
from tests.support.processes import ServerProcess
from tests.support.raw import Raw, command, reason_of, receipt, refusal_in, refused, request
from tests.support.waiting import DEADLINE_SECONDS

ROUNDS = 25


@pytest.fixture
def two(store_url):
    """Ann on each of two servers, which start at the same moment on an empty store."""
    with ExitStack() as stack:
        servers = [ServerProcess(store_url), ServerProcess(store_url)]
        for server in servers:
            stack.callback(server.close)
            server.launch()
        for server in servers:
            server.start()
        yield [stack.enter_context(Raw(server.address, "ann")) for server in servers]


def at_once(raws, method, messages):
    """Each call's response, or the reason of its refusal."""
    calls = [raw.start(method, message) for raw, message in zip(raws, messages, strict=True)]
    return [reason_of(refusal_in(c.exception())) if c.exception() else c.result() for c in calls]


def test_of_two_different_taps_racing_for_one_step_exactly_one_wins(two):
    view, rng = two[0].create(settings={"points": "99"}), Random(0)
    races = 0
    while races < ROUNDS:
        if len(view.legal) == 1:
            view = two[0].tap(view, view.legal[0])
            continue
        races += 1
        rng.shuffle(two)
        taps = [
            request("Tap", match_id=view.match_id, seen=receipt(view), tap=tap)
            for tap in rng.sample(list(view.legal), 2)
        ]
        answers = at_once(two, "Tap", taps)
        assert answers.count("STALE") == 1
        [won] = [answer for answer in answers if answer != "STALE"]
        assert won.events[0].seq == view.seq + 1
        view = won.view
        assert [raw.view(view) for raw in two] == [view, view]
    assert audit(Archive(two[1].export(view)), [Receipt(view.hash, view.seq)]).ok


def test_a_request_sent_to_both_at_once_takes_effect_once_creating_included(two):
    def sent_to_both(method, **fields):
        first, second = at_once(two, method, [request(method, **fields)] * 2)
        assert first == second
        return first

    for _ in range(ROUNDS // 2):
        created = sent_to_both("CreateMatch", game="dice-tennis", seating=pb.Seating(seats=["S"]))
        match = {"match_id": created.view.match_id}
        sent_to_both("JoinMatch", code=created.invites["N"], **match)
        sent_to_both("Tap", tap="keep", **match)
        sent_to_both("Branch", **match)
        assert sent_to_both("Resign", **match).view.seq == two[0].view(created.view).seq == 8
    assert len(two[1].ListMatches().matches) == ROUNDS // 2 * 2


def test_a_watcher_on_one_sees_the_others_taps(two):
    view, rng = two[0].create(settings={"points": "99"}), Random(0)
    streams = [raw.watch(view) for raw in two]
    for _ in range(ROUNDS):
        answer = rng.choice(two).Tap(match_id=view.match_id, tap=rng.choice(view.legal))
        view = answer.view
        for update in map(next, streams):
            assert (update.events, update.view) == (answer.events, view)


def test_after_kill_9_and_a_restart_every_answered_tap_is_there(store_url):
    """Eight matches are in full flow at the kill. The tap that each had in flight is sent again."""
    in_full_flow = threading.Barrier(9)

    def play_until_the_crash(raw, seed):
        view, rng, answered = raw.create(settings={"points": "99"}), Random(seed), []
        while True:
            if len(answered) == 10:
                in_full_flow.wait(DEADLINE_SECONDS)
            tap = request("Tap", match_id=view.match_id, seen=receipt(view))
            tap.tap = rng.choice(view.legal)
            try:
                answered.append(raw.send("Tap", tap))
            except grpc.RpcError:
                return answered, tap
            view = answered[-1].view

    with ServerProcess(store_url) as server, ThreadPoolExecutor(8) as pool:
        with Raw(server.address, "ann") as ann:
            players = [pool.submit(play_until_the_crash, ann, seed) for seed in range(8)]
            try:
                in_full_flow.wait(DEADLINE_SECONDS)
                ann.ListMatches()
            finally:
                server.kill()
            outcomes = [player.result() for player in players]
        server.restart()
        with Raw(server.address, "ann") as ann:
            for answered, unanswered in outcomes:
                answered.append(ann.send("Tap", unanswered))
                view = answered[-1].view
                assert ann.events(view)[3:] == [e for answer in answered for e in answer.events]
                view = ann.Resign(match_id=view.match_id).view
                assert audit(Archive(ann.export(view))).ok  # so the seed survived too


def test_sigterm_ends_open_streams_with_unavailable_and_exits_cleanly(store_url):
    with ServerProcess(store_url) as server, Raw(server.address, "ann") as ann, ann.play() as play:
        view = ann.create()
        watch = ann.watch(view)
        play.ask(command(1, "Watch", match_id=view.match_id))
        health = health_pb2_grpc.HealthStub(ann.channel).Watch(health_pb2.HealthCheckRequest())
        assert next(health).status == health_pb2.HealthCheckResponse.SERVING
        with ThreadPoolExecutor(1) as pool:
            status = pool.submit(server.terminate)
            assert next(health).status == health_pb2.HealthCheckResponse.NOT_SERVING
            health.cancel()
            assert status.result() == 0
        assert "stopping" in refused("UNAVAILABLE", "UNAVAILABLE", next, watch).message
        assert "stopping" in refused("UNAVAILABLE", "UNAVAILABLE", play.read, 1).message
        assert server.logs[-1]["event"] == "stopped"
        assert "error" not in {entry["level"] for entry in server.logs}


def test_clients_that_leave_as_the_server_stops_leave_no_traceback_in_its_log(sqlite_url):
    with ServerProcess(sqlite_url) as server, ThreadPoolExecutor(1) as pool:
        with Raw(server.address, "ann") as ann:
            health = health_pb2_grpc.HealthStub(ann.channel)
            watches = [health.Watch(health_pb2.HealthCheckRequest()) for _ in range(300)]
            assert all(map(next, watches))
            status = pool.submit(server.terminate)
            next(watches[0])
        assert status.result() == 0
        assert server.logs[-1]["event"] == "stopped"
