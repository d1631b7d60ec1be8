"""The tallies of a server's workers, for Prometheus."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import accumulate

from prometheus_client import CollectorRegistry, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.metrics_core import Metric
from prometheus_client.registry import Collector

from rallylog_server.toolkit import BUCKET_SECONDS, Tally, cannot_listen
from rallylog_wire import Address

Tallies = Callable[[], Mapping[int, Tally | None]]  # by worker; None if it did not answer

_COUNTERS = {
    "taps": "Taps that were stored.",
    "conflicts": "Appends that lost to another server's, and were decided again.",
    "repeats": "Commands that had already taken effect, and got their answer again.",
    "cache_loads": "Matches that had to be read and folded whole.",
}
_GAUGES = {
    "streams": "Open Watch, Play, Import and Export streams.",
    "watchers": "Watches, on streams of their own or on Play.",
    "cached_matches": "Matches in the cache.",
    "cached_events": "Events in those of them that are cached whole.",
}


class _TallyCollector(Collector):
    def __init__(self, tallies: Tallies) -> None:
        self._tallies = tallies

    def collect(self) -> Iterator[Metric]:
        answers = self._tallies()
        yield _workers_up(answers)
        tallies = {str(worker): tally for worker, tally in answers.items() if tally is not None}
        for kind, names in ((CounterMetricFamily, _COUNTERS), (GaugeMetricFamily, _GAUGES)):
            for name, meaning in names.items():
                family = kind(f"rallylog_{name}", meaning, labels=["worker"])
                for worker, tally in tallies.items():
                    family.add_metric([worker], getattr(tally, name))
                yield family
        yield _calls(tallies)
        yield _store_time(tallies)


def _workers_up(answers: Mapping[int, Tally | None]) -> Metric:
    meaning = "1 if the worker answered this scrape. If not, its other metrics are left out."
    family = GaugeMetricFamily("rallylog_worker_up", meaning, labels=["worker"])
    for worker, tally in answers.items():
        family.add_metric([str(worker)], int(tally is not None))
    return family


def _calls(tallies: Mapping[str, Tally]) -> Metric:
    meaning = "Finished calls, and commands on Play under their call's name."
    family = CounterMetricFamily(
        "rallylog_grpc_calls", meaning, labels=["worker", "method", "code"]
    )
    for worker, tally in tallies.items():
        for (method, code), count in sorted(tally.calls.items()):
            family.add_metric([worker, method, code], count)
    return family


def _store_time(tallies: Mapping[str, Tally]) -> Metric:
    meaning = "Round trips to the store. One carries a whole batch."
    family = HistogramMetricFamily("rallylog_store_seconds", meaning, labels=["worker", "kind"])
    bounds = [*map(str, BUCKET_SECONDS), "+Inf"]
    for worker, tally in tallies.items():
        for kind, timings in (("read", tally.store_reads), ("write", tally.store_writes)):
            buckets = list(zip(bounds, accumulate(timings.counts), strict=True))
            family.add_metric([worker, kind], buckets, timings.seconds)
    return family


@contextmanager
def serving_metrics(listen: str, tallies: Tallies) -> Iterator[str]:
    """Over plain HTTP, on a thread. Gives the address."""
    address, registry = Address.parse(listen), CollectorRegistry()
    registry.register(_TallyCollector(tallies))
    try:
        server, thread = start_http_server(address.port, address.host.strip("[]"), registry)
    except OSError:
        raise cannot_listen(address) from None
    try:
        yield str(Address(address.host, server.server_port))
    finally:
        server.shutdown()
        server.server_close()
        thread.join()
