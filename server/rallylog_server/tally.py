"""What this process's servers have done, as plain numbers. `metrics.py` shows them to Prometheus.

Counting here costs a tenth of prometheus_client's locked counters, and a command that serves
itself does not have to import that.
"""

from bisect import bisect_left
from collections import Counter
from copy import deepcopy

from msgspec import Struct, field

BUCKET_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0)


class Timings(Struct):
    counts: list[int] = field(default_factory=lambda: [0] * (len(BUCKET_SECONDS) + 1))
    seconds: float = 0.0

    def add(self, seconds: float) -> None:
        self.counts[bisect_left(BUCKET_SECONDS, seconds)] += 1
        self.seconds += seconds


class Tally(Struct):
    calls: Counter[tuple[str, str]] = field(default_factory=Counter)  # by method and status
    taps: int = 0
    conflicts: int = 0
    repeats: int = 0
    store_reads: Timings = field(default_factory=Timings)
    store_writes: Timings = field(default_factory=Timings)
    streams: int = 0
    watchers: int = 0
    cached_matches: int = 0
    cached_events: int = 0
    cache_loads: int = 0

    def copy(self) -> "Tally":
        """Safe on another thread: `Counter.copy` does not let the counting one in."""
        calls = self.calls.copy()
        return deepcopy(self, {id(self.calls): calls})


TALLY = Tally()
