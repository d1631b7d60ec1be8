"""Each call of `AnalysisService`, from its request to its responses."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from functools import partial
from typing import Any

from rallylog.v1 import analysis_service_pb2 as pb
from rallylog_engine import Game, Reason, Refusal, Summary
from rallylog_engine.toolkit import check_length, setup_of
from rallylog_host.analysis.lanes import Lane
from rallylog_host.analysis.places import Places
from rallylog_host.analysis.questions import OptionsQuestion, VersionQuestion, WhatIfQuestion
from rallylog_host.analysis.reviews import KeptReviews
from rallylog_host.analysis.spots import Spot
from rallylog_host.handlers import apart_from_taps, open_calls
from rallylog_host.options import HostOptions
from rallylog_server.toolkit import (
    Cache,
    Caller,
    Method,
    Reception,
    Single,
    Streamed,
    YieldedStream,
    detail_of,
    methods_of,
    showing_of,
)

MOST_ASKED = 8
MOST_ROLLOUTS = 10_000

QUICK_QUESTIONS = open_calls(32, "open single calls of analysis")
LONG_QUESTIONS = open_calls(8, "what-ifs and reviews at once")
MOST_IN_THE_QUICK_LANE = 256
MOST_IN_THE_LONG_LANE = 64

_READINGS_AT_ONCE = 4  # so that a step is not kept waiting while a large file is read
_LONG_NICENESS = 10  # It gives way to the other lanes too.


@asynccontextmanager
async def analysis_part(options: HostOptions, reception: Reception) -> AsyncIterator["Analysis"]:
    quick = Lane(MOST_IN_THE_QUICK_LANE)
    reading = Lane(MOST_IN_THE_QUICK_LANE, _READINGS_AT_ONCE)
    long = Lane(
        MOST_IN_THE_LONG_LANE,
        MOST_IN_THE_LONG_LANE,  # They all begin at once, and it is their jobs that take turns.
        niceness=_LONG_NICENESS,
        workers=options.analysis_workers,
        scheduler=options.scheduler,
    )
    analysis = Analysis(reception.cache, reading, quick, long)
    reception.offer(analysis.methods())
    try:
        yield analysis
    finally:
        await reading.close()
        await quick.close()
        await long.close()


class Analysis:
    def __init__(self, cache: Cache, reading: Lane, quick: Lane, long: Lane) -> None:
        self._cache = cache
        self._quick = quick
        self._long = long
        self._places = Places(cache, reading)
        self._reviews = KeptReviews(cache)
        self._versions: dict[Game[Any], bytes] = {}

    def methods(self) -> list[Method]:
        single = partial(apart_from_taps, QUICK_QUESTIONS)
        what_if = partial(YieldedStream, pb.WhatIfRequest, self._what_if)
        review = partial(YieldedStream, pb.ReviewLineRequest, self._review)
        handlers: dict[str, Single | Streamed] = {
            "TrySteps": single(self._try_steps),
            "GetOptions": single(self._get_options),
            "WhatIf": Streamed(what_if, LONG_QUESTIONS),
            "ReviewLine": Streamed(review, LONG_QUESTIONS),
            "GetTree": single(self._get_tree),
            "MakeCard": single(self._make_card),
        }
        return methods_of(pb.DESCRIPTOR.services_by_name["AnalysisService"], handlers)

    async def kept_review(self, match: Summary) -> bytes:
        """Gives a serialized `ReviewLineResponse`, or no bytes. It loads no log."""
        version = await self._version_for(setup_of(match.created).game)
        return await self._reviews.kept(match, version)

    def review_of(self, match_id: str) -> AsyncGenerator[bytes, None]:
        """Gives what `ReviewLine` gives a spectator."""
        request = pb.ReviewLineRequest(place=pb.Place(match_id=match_id))
        return self._review(self._cache, Caller(), request)

    async def _try_steps(
        self,
        cache: Cache,
        caller: Caller,
        request: pb.TryStepsRequest,
        response: pb.TryStepsResponse,
    ) -> None:
        show = partial(Spot.shown, detail=detail_of(request), showing=showing_of(request))
        response.CopyFrom(await self._places.at(caller, request.place, show))

    async def _get_tree(
        self, cache: Cache, caller: Caller, request: pb.GetTreeRequest, response: pb.GetTreeResponse
    ) -> None:
        if request.place.HasField("chapter"):
            request.place.chapter.ClearField("node")
        listing = partial(Spot.tree, with_record=request.place.HasField("file"))
        response.CopyFrom(await self._places.at(caller, request.place, listing, needs_tree=True))

    async def _make_card(
        self,
        cache: Cache,
        caller: Caller,
        request: pb.MakeCardRequest,
        response: pb.MakeCardResponse,
    ) -> None:
        card = partial(Spot.card, title=request.title, advice=request.advice)
        response.CopyFrom(await self._places.at(caller, request.place, card))

    async def _get_options(
        self,
        cache: Cache,
        caller: Caller,
        request: pb.GetOptionsRequest,
        response: pb.GetOptionsResponse,
    ) -> None:
        known = await self._places.at(caller, request.place, Spot.knowledge)
        response.ParseFromString(await self._quick.answer(OptionsQuestion(known)))

    async def _what_if(
        self, cache: Cache, caller: Caller, request: pb.WhatIfRequest
    ) -> AsyncGenerator[bytes, None]:
        _check_what_if(request)
        known = await self._places.at(caller, request.place, Spot.knowledge)
        asked, rollouts = tuple(request.asked), request.rollouts or None
        question = WhatIfQuestion(known, asked, rollouts, request.seed or "0")
        async with aclosing(self._long.ask(question)) as responses:
            async for response in responses:
                yield response

    async def _review(
        self, cache: Cache, caller: Caller, request: pb.ReviewLineRequest
    ) -> AsyncGenerator[bytes, None]:
        question, match = await self._places.at(caller, request.place, Spot.to_review)
        make = partial(self._long.ask, question)
        if match:
            version = await self._version_for(match.setup.game)
            found = self._reviews.of(match, version, make)
        elif request.place.HasField("chapter"):
            found = self._reviews.of_chapter(request.place.chapter.study_id, question, make)
        else:
            found = make()
        async with aclosing(found) as responses:
            async for response in responses:
                yield response

    async def _version_for(self, game: Game[Any]) -> bytes:
        if game not in self._versions:
            self._versions[game] = await self._quick.answer(VersionQuestion(game))
        return self._versions[game]


def _check_what_if(request: pb.WhatIfRequest) -> None:
    if len(request.asked) > MOST_ASKED:
        raise Refusal(Reason.LIMIT, f"`asked` has too many entries. The limit is {MOST_ASKED}.")
    if request.rollouts > MOST_ROLLOUTS:
        raise Refusal(Reason.LIMIT, f"`rollouts` is too high. The limit is {MOST_ROLLOUTS:,}.")
    check_length("The seed", request.seed)
    for taps in request.asked:
        check_length("An entry of `asked`", taps)
