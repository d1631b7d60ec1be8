"""The analysis methods of both clients. A call that breaks off is made again from its start."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Generator, Sequence
from contextlib import aclosing, closing
from typing import TYPE_CHECKING, Any

import grpc

from rallylog.v1.analysis_service_pb2_grpc import AnalysisServiceStub
from rallylog.v1.presentation_pb2 import Showing
from rallylog_client import analysis_calls as calls
from rallylog_client.analysis_calls import AnyPlace
from rallylog_client.calls import built
from rallylog_client.connection import CALL_SECONDS, Connection
from rallylog_client.places import MadeCard, Reached
from rallylog_engine import Detail

if TYPE_CHECKING:
    from rallylog_replay.analysis import Comparison, Review
    from rallylog_replay.toolkit import Tree

Progress = Callable[[float], None]


class _WithAnalysis(Connection):
    _channels: list[Any]

    @property
    def _analysis(self) -> Any:
        return AnalysisServiceStub(self._channels[0])


class Analysing(_WithAnalysis):
    def try_steps(
        self, place: AnyPlace, *, detail: Detail = Detail.POSITION, showing: Showing | None = None
    ) -> Reached:
        """The view at a place, and the draw that is next there. Nothing is stored."""
        request = built(calls.try_steps, place, detail, showing)
        return calls.read_reached(self._ask(self._analysis.TrySteps, request))

    def options(self, place: AnyPlace) -> "Comparison":
        """What the evaluator makes of each tap at a place, at once. The first is the hint."""
        request = built(calls.options, place)
        return calls.read_comparison(self._ask(self._analysis.GetOptions, request))

    def what_if(
        self,
        place: AnyPlace,
        *,
        asked: Sequence[str] = (),
        rollouts: int | None = None,
        seed: str = "0",
    ) -> Generator["Comparison", None, None]:
        """Yields ever sharper options. The last are `finished`. Closing it stops the work."""
        request = built(calls.what_if, place, asked, rollouts, seed)
        with closing(self._hear(self._analysis.WhatIf, request)) as responses:
            yield from map(calls.read_comparison, responses)

    def review(self, place: AnyPlace, *, progress: Progress | None = None) -> "Review":
        """Grades the line that leads to a place. `progress` is told the share that is done."""
        for response in self._hear(self._analysis.ReviewLine, built(calls.review, place)):
            if progress:
                progress(response.progress)
        return calls.read_review(response)

    def tree(self, place: AnyPlace) -> "Tree":
        """The whole source of a place, with its notes and variations."""
        return calls.read_tree(self._ask(self._analysis.GetTree, built(calls.tree, place)))

    def make_card(self, place: AnyPlace, *, title: str = "", advice: str = "") -> MadeCard:
        """The position at a place of a pickleball game, as a Situation card."""
        request = built(calls.make_card, place, title, advice)
        return calls.read_card(self._ask(self._analysis.MakeCard, request))

    def _ask(self, method: Any, request: Any, seconds: float = CALL_SECONDS) -> Any:
        retries = self._retries()
        while True:
            try:
                with self._while_open():
                    return method(request, metadata=self._metadata, timeout=seconds)
            except grpc.RpcError as error:
                time.sleep(retries.pause_after(error))

    def _hear(self, method: Any, request: Any, resumes: bool = False) -> Generator[Any, None, None]:
        """A call that `resumes` loses nothing by a break, so each response renews its patience."""
        retries = self._retries()
        while True:
            try:
                with self._while_open():
                    stream = method(request, metadata=self._metadata)
                    try:
                        for response in stream:
                            if resumes:
                                retries.reset()
                            yield response
                        return
                    finally:
                        stream.cancel()
            except grpc.RpcError as error:
                time.sleep(retries.pause_after(error))


class AsyncAnalysing(_WithAnalysis):
    async def try_steps(
        self, place: AnyPlace, *, detail: Detail = Detail.POSITION, showing: Showing | None = None
    ) -> Reached:
        """The view at a place, and the draw that is next there. Nothing is stored."""
        request = built(calls.try_steps, place, detail, showing)
        return calls.read_reached(await self._ask(self._analysis.TrySteps, request))

    async def options(self, place: AnyPlace) -> "Comparison":
        """What the evaluator makes of each tap at a place, at once. The first is the hint."""
        request = built(calls.options, place)
        return calls.read_comparison(await self._ask(self._analysis.GetOptions, request))

    async def what_if(
        self,
        place: AnyPlace,
        *,
        asked: Sequence[str] = (),
        rollouts: int | None = None,
        seed: str = "0",
    ) -> AsyncGenerator["Comparison", None]:
        """Yields ever sharper options. The last are `finished`. Closing it stops the work."""
        request = built(calls.what_if, place, asked, rollouts, seed)
        async with aclosing(self._hear(self._analysis.WhatIf, request)) as responses:
            async for response in responses:
                yield calls.read_comparison(response)

    async def review(self, place: AnyPlace, *, progress: Progress | None = None) -> "Review":
        """Grades the line that leads to a place. `progress` is told the share that is done."""
        request = built(calls.review, place)
        async with aclosing(self._hear(self._analysis.ReviewLine, request)) as responses:
            async for response in responses:
                if progress:
                    progress(response.progress)
        return calls.read_review(response)

    async def tree(self, place: AnyPlace) -> "Tree":
        """The whole source of a place, with its notes and variations."""
        return calls.read_tree(await self._ask(self._analysis.GetTree, built(calls.tree, place)))

    async def make_card(self, place: AnyPlace, *, title: str = "", advice: str = "") -> MadeCard:
        """The position at a place of a pickleball game, as a Situation card."""
        request = built(calls.make_card, place, title, advice)
        return calls.read_card(await self._ask(self._analysis.MakeCard, request))

    async def _ask(self, method: Any, request: Any, seconds: float = CALL_SECONDS) -> Any:
        retries = self._retries()
        while True:
            try:
                with self._while_open():
                    return await method(request, metadata=self._metadata, timeout=seconds)
            except grpc.RpcError as error:
                await asyncio.sleep(retries.pause_after(error))

    async def _hear(
        self, method: Any, request: Any, resumes: bool = False
    ) -> AsyncGenerator[Any, None]:
        retries = self._retries()
        while True:
            try:
                with self._while_open():
                    stream = method(request, metadata=self._metadata)
                    try:
                        async for response in stream:
                            if resumes:
                                retries.reset()
                            yield response
                        return
                    finally:
                        stream.cancel()
            except grpc.RpcError as error:
                await asyncio.sleep(retries.pause_after(error))
