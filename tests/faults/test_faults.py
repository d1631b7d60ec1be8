"""A short run on each store, and three that show that the harness can fail."""

import pytest

from tests.faults import harness
from tests.faults.harness import STORES, run

MOST_PAUSE = 0.6


@pytest.mark.parametrize("store", STORES)
def test_nothing_is_lost_or_doubled(store):
    problems, faults, ledger = run(store, faults=8, seed=1, most_pause=MOST_PAUSE)
    assert problems == [], "\n".join(problems)
    kinds = {"redis": 7, "managed": 6, "sentinel": 8, "cluster": 7, "sqlite": 4}
    assert len(faults) == kinds[store]
    assert ledger.resent
    assert ledger.refused
    assert ledger.tournaments
    assert any(len(answers) == 2 for answers in ledger.edits.values())
    followed = {change.kind for change in ledger.follower.changes}
    assert followed == {"created", "began", "ended", "reopened", "ruled"}


@pytest.fixture
def sabotaged(tmp_path, monkeypatch):
    """Gives the environment of a server that runs `code` first. What it loses never arrives."""
    monkeypatch.setattr(harness, "CATCH_UP_SECONDS", 0)

    def environment(code):
        (tmp_path / "sitecustomize.py").write_text(code)
        return {"PYTHONPATH": str(tmp_path)}

    return environment


def test_without_the_repeat_check_a_command_that_took_effect_is_refused(sabotaged):
    code = """
import sys
from rallylog_engine import Log
caused_by = Log.caused_by
def forgetful(*asked):
    return [] if sys._getframe(1).f_code.co_name == "decide" else caused_by(*asked)
Log.caused_by = forgetful
from rallylog_replay.toolkit import Journal
Journal.caused_by = lambda *asked: ()
"""
    problems = run("redis", 14, seed=1, env=sabotaged(code), most_pause=MOST_PAUSE).problems
    assert any("was refused as stale, and is in a log" in problem for problem in problems)
    assert any("and the studies have" in problem for problem in problems)


def test_without_waiting_for_a_replica_a_failover_loses_answered_commands(sabotaged):
    code = """
import rallylog_server.stores.redis.pipeline as pipeline
begin = pipeline.Pipeline.__init__
pipeline.Pipeline.__init__ = lambda self, primaries, writes: begin(self, primaries, False)
"""
    problems = run("sentinel", faults=8, seed=1, env=sabotaged(code)).problems
    assert any("was answered with event" in problem for problem in problems)


def test_a_feed_that_drops_reopenings_and_a_deaf_study_are_found_out(sabotaged):
    code = """
import rallylog_server.catalogue.filings as filings
moments_of = filings.moments_of
def forgetful(log):
    for moment in moments_of(log):
        yield moment._replace(changes=[kind for kind in moment.changes if kind != "reopened"])
filings.moments_of = forgetful
from rallylog_server.journals.copies import JournalCopy
async def deaf(copy): pass
JournalCopy.refresh_for_watchers = deaf
"""
    problems = run("sqlite", faults=4, seed=1, env=sabotaged(code)).problems
    for reader in ("The follower", "The feed"):
        assert any(each.startswith(f"{reader} lacks") and "reopened" in each for each in problems)
    assert any(each.startswith("A follower of study-") for each in problems)
