"""Finding the place that a request names, without holding up a tap."""

import asyncio
import pickle
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeVar

from rallylog.v1 import analysis_service_pb2 as pb
from rallylog_engine import Reason, Refusal, Step
from rallylog_host.analysis.lanes import Lane
from rallylog_host.analysis.questions import RecordQuestion
from rallylog_host.analysis.spots import Spot, in_match
from rallylog_replay.toolkit import check_may_analyse
from rallylog_server.toolkit import SENDER, Cache, Caller, Turns

T = TypeVar("T")

MOST_EVENTS = 20_000  # A game of doubles to 11 has about 2,500.
_TRIED_AT_ONCE = 40
_REST_SECONDS = 0.004


class Places:
    def __init__(self, cache: Cache, quick: Lane) -> None:
        self._cache = cache
        self._quick = quick
        self._long_walks = Turns(1)

    async def at(self, caller: Caller, place: pb.Place, work: Callable[[Spot], T]) -> T:
        """Calls `work` on the place. A record is read by an analyst, so `work` must pickle."""
        match place.WhichOneof("source"):
            case "match_id":
                spot = await self._in_a_match(caller, place)
                return await self._cache.heavy.slices.run(lambda: work(spot))
            case "record":
                done: T = pickle.loads(await self._quick.answer(RecordQuestion(place, work)))
                return done
            case _:
                raise Refusal(Reason.BAD_REQUEST, "A `place` needs a `match_id` or a `record`.")

    async def _in_a_match(self, caller: Caller, place: pb.Place) -> Spot:
        table = await self._cache.fresh(place.match_id)
        if not table.private.imported:
            check_may_analyse(table.log.now)
        if len(table.log) > MOST_EVENTS:
            raise Refusal(
                Reason.LIMIT,
                f"A server analyses matches of at most {MOST_EVENTS:,} events. "
                "Give this one to `rallylog review` or `rallylog whatif`.",
            )
        source = in_match(table.log, table.viewer(caller.player), place)
        spot = await self._cache.heavy.slices.run(lambda: Spot(source, place))
        await self._walk(spot.walk())
        return spot

    async def _walk(self, steps: Iterator[Step]) -> None:
        """Long walks take turns and rest, so that together they leave the loop mostly free."""

        def has_more_after_a_piece() -> bool:
            return len(list(islice(steps, _TRIED_AT_ONCE))) == _TRIED_AT_ONCE

        slices = self._cache.heavy.slices
        has_more = await slices.run(has_more_after_a_piece)
        while has_more:
            async with self._long_walks.turn(SENDER.get()):
                await asyncio.sleep(_REST_SECONDS)
                has_more = await slices.run(has_more_after_a_piece)
