"""Those who ask for a review that is being made."""

import asyncio
from types import SimpleNamespace

from rallylog.v1 import analysis_service_pb2 as pb
from rallylog_engine import Setup
from rallylog_host.analysis.questions import ReviewQuestion
from rallylog_host.analysis.reviews import KeptReviews


async def test_a_second_reader_is_told_the_progress_of_the_first_ones_review():
    reviews, may_finish, made = KeptReviews(SimpleNamespace(clerk=None)), asyncio.Event(), []

    async def make():
        made.append(True)
        yield pb.ReviewLineResponse(progress=0.5).SerializeToString()
        await may_finish.wait()
        yield pb.ReviewLineResponse(progress=1, review={}).SerializeToString()

    question = ReviewQuestion(Setup.of("dice-tennis"), [])
    first, second = (reviews.of_chapter("a study", question, make) for _ in range(2))
    assert await anext(first) == await anext(second)
    may_finish.set()
    lasts = [[each async for each in responses][-1] for responses in (first, second)]
    assert [pb.ReviewLineResponse.FromString(last).cached for last in lasts] == [False, True]
    assert len(made) == 1
