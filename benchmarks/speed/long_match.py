"""Whether a tap or an undo costs more late in a long match."""

import time
from random import Random
from statistics import median

from benchmarks.speed.report import Row, interleaved
from benchmarks.speed.serving import durable_server
from rallylog_client import Client, Detail


def _played_to(client, seq, rng):
    """One rally would end a short game, so a long one has 99 points, and taps taken back."""
    view = client.create("dice-tennis", {"points": 99}).view
    while view.seq < seq:
        view = client.tap(view, rng.choice(view.legal), detail=Detail.TURN)
        if view.step > view.seq / 10:
            view = client.undo(view, detail=Detail.TURN)
    return view.match


def _tap_and_undo_us(client, match):
    view, taps, undos = client.view(match), [], []
    for _ in range(30):
        began = time.perf_counter()
        view = client.tap(view, view.legal[0])
        tapped = time.perf_counter()
        view = client.undo(view)
        taps.append(tapped - began)
        undos.append(time.perf_counter() - tapped)
    return median(taps) * 1e6, median(undos) * 1e6


def early_against_late():
    rng = Random(1)
    with durable_server() as (server, _), Client(server.address) as client:
        long = _played_to(client, 20_000, rng)
        late, early = interleaved(
            lambda: _tap_and_undo_us(client, long),
            lambda: _tap_and_undo_us(client, _played_to(client, 170, rng)),
        )
    for place, what in enumerate(("a tap", "an undo")):
        figures = ([pair[place] for pair in each] for each in (late, early))
        yield Row(f"{what} at event 20,000, µs, against event 200", *figures, at_most=2)
