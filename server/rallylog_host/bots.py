"""Has the server's bots think in a process of their own, so that they hold up no tap."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from rallylog_bots.toolkit import BotQuestion
from rallylog_host.analysis.lanes import Lane
from rallylog_server.toolkit import Reception, playing_bots


@asynccontextmanager
async def bots_part(reception: Reception) -> AsyncIterator[None]:
    lane = Lane()

    async def think(question: BotQuestion) -> str:
        return await lane.call(question.answer)

    try:
        async with playing_bots(think, reception):
            yield
    finally:
        await lane.close()
