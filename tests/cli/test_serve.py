"""`rallylog serve`, as an operator runs it."""

import json
import re
from random import Random
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families
from structlog.testing import capture_logs

from rallylog_cli.main import LazyCommands
from rallylog_client import Client, Refusal
from rallylog_host.serving import processes
from rallylog_host.serving.toolkit import ServerPlan
from rallylog_server import ServerOptions
from tests.support.certificates import certificates
from tests.support.command import User
from tests.support.processes import ServerProcess
from tests.support.raw import Raw, request
from tests.support.redis_processes import RedisProcess
from tests.support.waiting import DEADLINE_SECONDS, until


def scrape(server):
    [url] = [line["url"] for line in server.logs if line["event"] == "serving metrics"]
    with build_opener(ProxyHandler({})).open(url, timeout=DEADLINE_SECONDS) as page:
        families = text_string_to_metric_families(page.read().decode())
    samples = [sample for family in families for sample in family.samples]
    return lambda name, **labels: [
        s.value
        for s in samples
        if s.name == f"rallylog_{name}" and labels.items() <= s.labels.items()
    ]


def workers_of(server):
    return [p for p in psutil.Process(server.pid).children() if "spawn_main" in str(p.cmdline())]


def test_each_option_is_also_a_variable():
    for option in LazyCommands().get_command(None, "serve").params:
        name = f"RALLYLOG_{option.name.upper()}"
        assert option.envvar == name or f"env: {name}" in option.help


def test_a_server_and_its_users_set_up_by_variables(sqlite_url, tmp_path):
    tls = certificates(tmp_path)
    env = {"RALLYLOG_TLS_CERT": str(tls.cert), "RALLYLOG_TLS_KEY": str(tls.key)}
    with ServerProcess(sqlite_url, env=env | {"RALLYLOG_ACCESS_KEY": "sesame"}) as server:
        ann = User(tmp_path / "ann")
        flags = "--server", server.address, "--ca", tls.ca
        assert "--access-key" in ann.refused("new", "pickleball", *flags)
        said = ann("new", "pickleball", "--seat", "S", *flags, "--access-key", "sesame").out
        invite = re.search(r"rallylog join (\S+) --ca \S+ --access-key KEY", said)[1]
        assert "sesame" not in said
        bob = User(tmp_path / "bob", RALLYLOG_CA=str(tls.ca), RALLYLOG_ACCESS_KEY="sesame")
        assert bob.json("join", invite)["seats"] == ["N"]
        assert bob.new("dice-tennis")  # on his own store, which has no certificate


def test_metrics(redis_url):
    with (
        ServerProcess(redis_url, "--metrics", "127.0.0.1:0") as server,
        ServerProcess(redis_url) as other,
        Raw(server.address, "ann") as ann,
        Raw(other.address, "ann") as elsewhere,
    ):
        view = elsewhere.tap(ann.create(), "stand h1")
        elsewhere.Undo(match_id=view.match_id)
        tap = request("Tap", match_id=view.match_id, tap="stand g1")
        view = [ann.send("Tap", tap) for _ in range(2)][-1].view
        with pytest.raises(Exception, match="FAILED_PRECONDITION"):
            ann.tap(view, "pass")
        stream = ann.watch(view)
        metric = scrape(server)
        for name in ("taps_total", "conflicts_total", "repeats_total", "watchers", "streams"):
            assert metric(name) == [1], name
        assert (metric("cached_matches"), metric("cached_events")) == ([1], [view.seq])
        assert metric("grpc_calls_total", method="Tap") == [1, 2]
        assert metric("grpc_calls_total", method="Tap", code="OK") == [2]
        assert metric("store_seconds_count", kind="write")[0] >= 3
        stream.cancel()
        until(lambda: scrape(server)("watchers") == [0])


def test_workers_share_a_port_and_a_dead_one_is_replaced(store_url):
    def play_a_little():
        with Client(server.address) as client:
            assert client.tap(client.create("pickleball").view, "stand h1").step == 1
        return scrape(server)("taps_total")

    with ServerProcess(store_url, "--workers", "2", "--metrics", "127.0.0.1:0") as server:
        until(lambda: min(play_a_little()) > 0)
        first, second = workers_of(server)
        first.kill()
        until(lambda: any(line["event"] == "a worker died" for line in server.logs))
        until(lambda: len(taps := play_a_little()) == 2 and min(taps) > 0)
        running = workers_of(server)
        assert second in running
        assert server.terminate() == 0
        assert not any(worker.is_running() for worker in running)
        assert {line["worker"] for line in server.logs if line["event"] == "stopped"} == {0, 1}


def test_a_stopped_worker_hangs_neither_the_metrics_nor_the_end(sqlite_url):
    def stop(worker):
        worker.suspend()
        until(lambda: worker.status() == psutil.STATUS_STOPPED)

    def scrape_with(workers_up):
        return until(lambda: sum((metric := scrape(server))("worker_up")) == workers_up and metric)

    with ServerProcess(sqlite_url, "--workers", "2", "--metrics", "127.0.0.1:0") as server:
        stopped = workers_of(server)[0]
        stop(stopped)
        try:
            for _ in range(5):
                metric = scrape_with(workers_up=1)
                assert (sorted(metric("worker_up")), metric("taps_total")) == ([0, 1], [0])
        finally:
            stopped.resume()

        # Its late answer, from before these taps, must not show.
        taps = 0
        while taps == 0 or min(metric("taps_total")) == 0:
            with Client(server.address) as client:
                client.tap(client.create("pickleball").view, "stand h1")
            taps += 1
            metric = scrape_with(workers_up=2)
            assert sum(metric("taps_total")) == taps

        stop(stopped)
        scrape_with(workers_up=1)
        assert server.terminate() == 0
        assert {line["worker"] for line in server.logs if line["event"] == "stopped"} == {0, 1}


def test_a_worker_that_will_not_stop_is_killed(sqlite_url, monkeypatch):
    monkeypatch.setattr(processes, "_STOP_SECONDS", 0.1)
    monkeypatch.setattr(processes._ServerProcess, "ask_to_stop", lambda worker: None)
    plan = ServerPlan(sqlite_url, "127.0.0.1:0", ServerOptions(), "error")
    with capture_logs() as logs, processes.ServerProcesses(plan, 1) as workers:
        pass
    assert workers.tallies() == {0: None}
    assert [line["event"] for line in logs] == ["a worker did not stop, and is killed"]


def test_workers_keep_their_port_from_others_and_free_it_if_their_parent_dies(sqlite_url, tmp_path):
    with ServerProcess(sqlite_url, "--workers", "2") as server:
        ran = User(tmp_path).run("serve", "--workers", "2", "--listen", server.address)
        assert (ran.status, "in use" in ran.err) == (3, True)
        server.kill()
        until(lambda: sum(line["event"] == "stopped" for line in server.logs) == 2)


def test_workers_that_cannot_start_say_why_once(tmp_path):
    options = "--listen", "127.0.0.1:0", "--workers", "2", "--tls-cert", tmp_path
    ran = User(tmp_path).run("serve", *options)
    assert ran == (2, "", "Error: TLS needs both --tls-cert and --tls-key.\n")


def test_the_log_has_ids_and_no_secret():
    with RedisProcess("requirepass hunter2") as redis:
        url = redis.url.replace("//", "//:hunter2@")
        with (
            ServerProcess(url, "--log-level", "debug", "--access-key", "sesame") as server,
            Client(server.address, access_key="sesame", patience=0) as ann,
            Client(server.address, access_key="almost-sesame") as stranger,
        ):
            made = ann.create("dice-tennis", seats=["S"], seed="chosen-seed", request_id="first")
            bob, invite = ann.with_key("the-key-of-player-bob"), made.invites["N"]
            bob.join(invite)
            view = ann.tap(made.match, Random(1).choice(ann.view(made.match).legal[1:]))
            for wrong in (
                lambda: ann.tap(view, "reroll 1 1 1 1 1 1 1 1 1"),
                lambda: ann.join(invite),
                lambda: bob.export(view),
                lambda: stranger.view(view),
                lambda: (redis.kill(), ann.tap(view, "keep")),
            ):
                with pytest.raises(Refusal):
                    wrong()
            logs = server.logs
    text = json.dumps(logs)
    for secret in ("hunter2", "sesame", "chosen-seed", ann.key, bob.key, invite.code, "roll "):
        assert secret not in text
    taps = [line for line in logs if line.get("call") == "Tap"]
    assert [(line["match"], len(line["request"]) > 8) for line in taps] == [(made.match, True)] * 2
    assert {"event": "match stored", "match": made.match, "request": "first"}.items() <= logs[
        1
    ].items()


def test_an_empty_variable_does_not_start_an_open_server(tmp_path):
    ran = User(tmp_path, RALLYLOG_ACCESS_KEY="").run("serve", "--listen", "127.0.0.1:0")
    assert (ran.status, "RALLYLOG_ACCESS_KEY is empty" in ran.err) == (2, True)
