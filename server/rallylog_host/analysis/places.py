"""Finding the place that a request names, without holding up a tap."""

import pickle
from collections.abc import Callable
from itertools import islice
from typing import TypeVar

from rallylog.v1 import analysis_service_pb2 as pb
from rallylog_engine import Reason, Refusal
from rallylog_host.analysis.lanes import Lane
from rallylog_host.analysis.questions import RecordQuestion
from rallylog_host.analysis.spots import Spot, in_match
from rallylog_replay.toolkit import check_may_analyse
from rallylog_server.toolkit import Cache, Caller

T = TypeVar("T")

MOST_EVENTS = 20_000  # A game of doubles to 11 has about 2,500.
_TRIED_AT_ONCE = 20


async def at_place(
    cache: Cache, quick: Lane, caller: Caller, place: pb.Place, work: Callable[[Spot], T]
) -> T:
    """Calls `work` on the place. A record is read by an analyst, so `work` must pickle."""
    match place.WhichOneof("source"):
        case "match_id":
            return await _in_a_match(cache, caller, place, work)
        case "record":
            done: T = pickle.loads(await quick.answer(RecordQuestion(place, work)))
            return done
        case _:
            raise Refusal(Reason.BAD_REQUEST, "A `place` needs a `match_id` or a `record`.")


async def _in_a_match(
    cache: Cache, caller: Caller, place: pb.Place, work: Callable[[Spot], T]
) -> T:
    table, slices = await cache.fresh(place.match_id), cache.heavy.slices
    log, viewer = table.log, table.viewer(caller.player)
    if not table.private.imported:
        check_may_analyse(log.now)
    if len(log) > MOST_EVENTS:
        raise Refusal(
            Reason.LIMIT,
            f"A server analyses matches of at most {MOST_EVENTS:,} events. "
            "Give this one to `rallylog review` or `rallylog whatif`.",
        )
    source = in_match(log, viewer, place)  # now, as it was when the caller's right was checked
    spot = await slices.run(lambda: Spot(source, place))
    steps = spot.walk()
    while await slices.run(lambda: list(islice(steps, _TRIED_AT_ONCE))):
        pass
    return await slices.run(lambda: work(spot))
