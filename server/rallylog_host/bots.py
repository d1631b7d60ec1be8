"""Has the server's bots think in a process of their own, so that they hold up no tap."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from rallylog_bots.toolkit import BotQuestion
from rallylog_host.analysis.lanes import Lane
from rallylog_server.toolkit import Reception, playing_bots

_MOST_QUESTIONS = 64
_NICENESS = "3"


@asynccontextmanager
async def bots_part(reception: Reception) -> AsyncIterator[None]:
    lane = Lane(_MOST_QUESTIONS, 1, [_NICENESS, "1"])

    async def think(question: BotQuestion) -> str:
        return (await lane.answer(question)).decode()

    try:
        async with playing_bots(think, reception):
            yield
    finally:
        await lane.close()
