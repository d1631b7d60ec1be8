"""Threads share the bots' caches: a Dask worker's, the runner's and the screen's."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from rallylog_bots.pickleball.strong.memo import Memo
from tests.support.records import SAMPLES

# In a process of its own, so that the threads find every cache empty and race to fill it.
SCRIPT = """
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from rallylog_replay import read_record

record, threads = read_record(Path(sys.argv[1]).read_bytes()).opening, int(sys.argv[2])
game, strategy = record.setup.game, record.setup.game.strategy()
states = [step.state for step in record.line.since(0)[:30] if game.legal(step.state)]

def options(_):
    return repr([strategy.options(game.seen_by(state, [state.next])) for state in states])

sys.setswitchinterval(1e-5)
with ThreadPoolExecutor(threads) as pool:
    print(*set(pool.map(options, range(threads))))
"""


@pytest.mark.parametrize("sample", ["dice-tennis", "advanced-doubles"])
def test_threads_value_each_tap_as_one_alone_does(sample):
    alone, together = (
        subprocess.check_output([sys.executable, "-c", SCRIPT, SAMPLES / f"{sample}.rally", count])
        for count in "14"
    )
    assert b"Chances" in alone
    assert alone == together


def test_threads_that_miss_a_memo_together_get_one_value():
    both_have_missed = Barrier(2, timeout=30)
    memo = Memo(lambda key: [key, both_have_missed.wait()])
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(memo.__getitem__, ["a1", "a1"])
    assert first is second is memo["a1"]
