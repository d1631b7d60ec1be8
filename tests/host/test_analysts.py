"""Where analysis runs: its processes, their lines, and the reviews that it keeps."""

import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

import psutil
import pytest

from rallylog_client import Refusal
from rallylog_host import HostOptions, hosting_in_background
from rallylog_host.analysis import service
from rallylog_host.analysis.rotation import Rotation, Share, Withdrawn
from tests.cli.test_workers import Dask
from tests.support.analysis import analysts, ask, begin
from tests.support.command import User
from tests.support.processes import ServerProcess
from tests.support.raw import RECORD, Raw, refused
from tests.support.records import SAMPLES
from tests.support.waiting import until

DICE = (SAMPLES / "dice-tennis.rally").read_text()
SHORT = b"game: dice-tennis\ndice: 2\n* roll 2 3; S keep; * roll 1 5; N keep"
SMALL = {"record": SHORT.decode(), "step": 1}
ENDLESS = {"place": {"record": DICE, "step": 27}, "rollouts": 10_000}


@contextmanager
def hosted(url, **options):
    host_options = HostOptions(**(options or {"analysis_workers": 1}))
    with (
        hosting_in_background(url, host_options=host_options) as address,
        Raw(address, "ann") as raw,
    ):
        yield raw


def test_a_host_that_only_plays_loads_no_analysis_and_starts_no_process(sqlite_url):
    program = f"""if True:
        import psutil, sys
        from rallylog_client import Client
        from rallylog_host import hosting_in_background
        with hosting_in_background({sqlite_url!r}) as address, Client(address) as ann:
            view = ann.create("dice-tennis").view
            ann.try_steps(ann.tap(view, "keep"))
            assert not psutil.Process().children()
        assert not {{"rallylog_replay.analysis", "numpy"}} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", program], check=True)


def test_full_lines_refuse_and_quick_questions_pass_and_leaving_stops_the_work(
    sqlite_url, monkeypatch
):
    monkeypatch.setattr(service, "MOST_IN_THE_LONG_LANE", 9)
    with hosted(sqlite_url) as ann, Raw(ann.address, "bob") as bob, Raw(ann.address, "cy") as cy:
        streams = [begin(ann, "WhatIf", **ENDLESS) for _ in range(8)]
        assert not any(next(stream).comparison.finished for stream in streams)
        refusal = refused("RESOURCE_EXHAUSTED", "TOO_FAST", ask, ann, "ReviewLine", place=SMALL)
        assert "8 what-ifs" in refusal.message

        assert ask(ann, "GetOptions", place=SMALL).comparison.options
        assert ask(bob, "WhatIf", place=SMALL, rollouts=1).comparison.finished
        next(bobs := begin(bob, "WhatIf", **ENDLESS))
        refused("RESOURCE_EXHAUSTED", "TOO_FAST", ask, cy, "WhatIf", place=SMALL)

        reading, quick, long = sorted(analysts(), key=psutil.Process.nice)
        assert reading.nice() == quick.nice()
        own = psutil.Process().nice()
        assert (quick.nice(), long.nice()) == (min(own + 3, 19), min(own + 10, 19))
        busy = long.num_threads()
        for stream in (*streams, bobs):
            stream.cancel()
        until(lambda: long.num_threads() == busy - 9)
        assert ask(ann, "WhatIf", place=SMALL, rollouts=1).comparison.finished
    assert not analysts()


def test_an_analyst_that_dies_is_replaced_and_a_server_that_stops_takes_its_workers(sqlite_url):
    with ExitStack() as stack:
        server = stack.enter_context(ServerProcess(sqlite_url, "--analysis-workers", "2"))
        ann = stack.enter_context(Raw(server.address, "ann"))

        def at_work():
            next(stream := begin(ann, "WhatIf", **ENDLESS))
            [analyst] = [each for each in analysts(server.pid) if each.cmdline()[-1] == "2"]
            until(lambda: len(analyst.children()) == 3)
            return stream, [analyst, *analyst.children()]

        def have_ended(processes):
            alive = psutil.wait_procs(processes, 0)[1]
            return all(process.status() == psutil.STATUS_ZOMBIE for process in alive)

        stream, processes = at_work()
        processes[0].kill()
        assert "died" in refused("UNAVAILABLE", "UNAVAILABLE", list, stream).message
        until(lambda: have_ended(processes))

        stream, processes = at_work()
        next(each for each in processes if "spawn_main" in str(each.cmdline())).kill()
        assert "killed" in refused("UNAVAILABLE", "UNAVAILABLE", list, stream).message
        until(lambda: have_ended(processes))

        stream, processes = at_work()
        psutil.Process(server.pid).terminate()
        assert "stopping" in refused("UNAVAILABLE", "UNAVAILABLE", list, stream).message
        until(lambda: have_ended(processes))


def test_a_review_is_kept_in_the_store_for_its_log_and_its_evaluator(store_url, monkeypatch):
    def review(raw, **place):
        return ask(raw, "ReviewLine", place={"match_id": view.match_id, **place})

    with hosted(store_url) as ann:
        view = ann.upload(SHORT, RECORD).view
        at_once = [begin(ann, "ReviewLine", place={"match_id": view.match_id}) for _ in range(3)]
        first, *others = sorted((list(each)[-1] for each in at_once), key=lambda r: r.cached)
        assert [each.cached for each in (first, *others)] == [False, True, True]
        assert len(review(ann, step=2).review.steps) == 3
        assert not review(ann, tried=[view.legal[0]]).cached
    with hosted(store_url) as ann:
        again = review(ann)
        assert (again.cached, again.review, again.account) == (True, first.review, first.account)
        ann.tap(view, view.legal[0])
        assert [review(ann).cached, review(ann).cached] == [False, True]

        async def newer(self, game):
            return b"newer"

        monkeypatch.setattr(service.Analysis, "_version_for", newer)
        assert [review(ann).cached, review(ann).cached] == [False, True]


def test_a_cluster_gives_the_same_figures_and_its_loss_is_told(sqlite_url):
    with hosted(sqlite_url) as ann:
        here = ask(ann, "WhatIf", place=SMALL, rollouts=8)
    with ExitStack() as stack:
        dask = Dask(stack)
        ann = stack.enter_context(hosted(sqlite_url, scheduler=dask.address))
        assert ask(ann, "WhatIf", place=SMALL, rollouts=8) == here
        assert not any(analyst.children() for analyst in analysts())
        next(stream := begin(ann, "WhatIf", **ENDLESS))
        dask.scheduler.kill()
        assert "Dask" in refused("UNAVAILABLE", "UNAVAILABLE", list, stream).message
        assert ask(ann, "GetOptions", place=SMALL).comparison.options


def test_workers_and_a_scheduler_are_not_both_taken():
    with pytest.raises(Refusal, match="not both"):
        HostOptions(analysis_workers=2, scheduler="tcp://127.0.0.1:1")


def test_clients_take_turns_and_so_do_their_questions_and_withdrawn_jobs_never_run():
    ran, gate = [], threading.Event()
    with ThreadPoolExecutor(1) as executor:
        rotation = Rotation(executor, 1)
        first, second, bobs, left = (Share(rotation, client) for client in (1, 1, 2, 3))
        until(left.submit(gate.wait).running)
        dropped = left.submit(ran.append, "left")
        named = [(first, "1"), (second, "2"), (bobs, "b")]
        jobs = [share.submit(ran.append, name) for share, name in named for _ in range(2)]
        left.withdraw()
        gate.set()
        assert [job.result() for job in jobs] == [None] * 6
    assert "".join(ran) == "1b2b12"
    assert isinstance(dropped.exception(), Withdrawn)
    with pytest.raises(Withdrawn):
        left.submit(print)


def test_pruning_a_match_drops_its_review(sqlite_url, tmp_path):
    def kept():
        with closing(sqlite3.connect(tmp_path / "store.db")) as store:
            return dict(store.execute("SELECT * FROM catalogue")).get(f"review:{match}")

    with hosted(sqlite_url) as ann:
        match = ann.upload(SHORT, RECORD).view.match_id
        ann.Resign(match_id=match)
        ask(ann, "ReviewLine", place={"match_id": match})
    assert kept()
    User(tmp_path / "home")("backup", "-o", tmp_path / "saved", "--prune", "--store", sqlite_url)
    assert not kept()
