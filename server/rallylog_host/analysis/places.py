"""Finding the place that a request names, without holding up a tap."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from rallylog.v1 import analysis_service_pb2 as pb
from rallylog_engine import Reason, Refusal
from rallylog_host.analysis.lanes import Lane
from rallylog_host.analysis.place_sources import PlaceSource, in_chapter, in_match
from rallylog_host.analysis.questions import Work
from rallylog_host.analysis.spots import Spot, work_at, work_in_text
from rallylog_host.studies.reading import as_it_stood, open_study
from rallylog_replay.toolkit import Tree, check_may_analyse
from rallylog_server.toolkit import SENDER, Cache, Caller, Turns

T = TypeVar("T")

MOST_EVENTS = 20_000  # A game of doubles to 11 has about 2,500.
_PIECE_SECONDS = 0.002
_REST_SECONDS = 0.002


class Places:
    def __init__(self, cache: Cache, reading: Lane) -> None:
        self._cache = cache
        self._reading = reading
        self._long_work = Turns(1)

    async def at(
        self,
        caller: Caller,
        place: pb.Place,
        work: Callable[[Spot], Work[T]],
        needs_tree: bool = False,
    ) -> T:
        """Does `work` at the place. A record is read by an analyst, so `work` must pickle."""
        match place.WhichOneof("source"):
            case "match_id":
                source = await self._in_a_match(caller, place)
                if needs_tree and source.opening.annotations:
                    source = await self._with_tree(source)
                return await self._in_pieces(work_at(source, place, work))
            case "chapter":
                source = await self._in_a_chapter(caller, place)
                return await self._in_pieces(work_at(source, place, work))
            case "record" | "file":
                return await self._reading.call(partial(work_in_text, place, work))
            case _:
                cause = "A `place` needs a `match_id`, a `record`, a `file` or a `chapter`."
                raise Refusal(Reason.BAD_REQUEST, cause)

    async def _in_a_match(self, caller: Caller, place: pb.Place) -> PlaceSource:
        table = await self._cache.fresh(place.match_id)
        if not table.private.imported:
            check_may_analyse(table.log.now)
        if len(table.log) > MOST_EVENTS:
            raise Refusal(
                Reason.LIMIT,
                f"A server analyses matches of at most {MOST_EVENTS:,} events. "
                "Give this one to `rallylog review` or `rallylog whatif`.",
            )
        return in_match(table.log, table.viewer(caller.player), place)

    async def _with_tree(self, source: PlaceSource) -> PlaceSource:
        heavy = self._cache.heavy
        async with heavy.job(is_long=False):
            return source._replace(tree=await heavy.in_thread(lambda: Tree.of(source.opening)))

    async def _in_a_chapter(self, caller: Caller, place: pb.Place) -> PlaceSource:
        study = await open_study(self._cache, caller, place.chapter.study_id)
        if place.HasField("seq"):
            study = await as_it_stood(self._cache, study, place.seq)
        tree = study.state.chapter(place.chapter.chapter).tree
        return await self._cache.heavy.slices.run(
            lambda: in_chapter(tree, place.chapter, study.seq)
        )

    async def _in_pieces(self, work: Work[T]) -> T:
        """Long work takes turns and rests, so that all of it leaves the loop half free."""
        results: list[T] = []

        def do_a_piece() -> None:
            end = time.perf_counter() + _PIECE_SECONDS
            try:
                while time.perf_counter() < end:
                    next(work)
            except StopIteration as stop:
                results.append(stop.value)

        slices = self._cache.heavy.slices
        await slices.run(do_a_piece)
        while not results:
            async with self._long_work.turn(SENDER.get()):
                await asyncio.sleep(_REST_SECONDS)
                await slices.run(do_a_piece)
        return results[0]
