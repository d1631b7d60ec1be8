"""When a tournament's follower is told of it again."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import timedelta

from rallylog_host.club.bulletins import Bulletin, Bulletins, TournamentJournal
from rallylog_replay.tournaments.toolkit import TOURNAMENT
from rallylog_server.toolkit import Cache, Seen

_BETWEEN_UPDATES = 0.05  # in seconds, like the next two
_BETWEEN_SCORES = 0.5
_BETWEEN_LOOKS = 5.0
_TO_CREATE_MATCHES = timedelta(seconds=5)


async def follow(
    cache: Cache, bulletins: Bulletins, journal: TournamentJournal
) -> AsyncGenerator[Bulletin, None]:
    """Gives a bulletin whenever the journal grows, and now and then while a score may change."""
    seen, pause = Seen(journal.seq, journal.hash), None
    async with aclosing(cache.journals.follow(TOURNAMENT, journal.id, seen)) as all_news:
        coming = asyncio.ensure_future(anext(all_news))
        try:
            while True:
                bulletin = await bulletins.of(journal, timedelta(seconds=pause or 0))
                yield bulletin
                await asyncio.sleep(_BETWEEN_UPDATES)
                pause = _pause_after(bulletin, cache.store.now() - journal.events[-1].time)
                await asyncio.wait([coming], timeout=pause)
                if coming.done():
                    journal, coming = (
                        coming.result().journal,
                        asyncio.ensure_future(anext(all_news)),
                    )
        finally:
            coming.cancel()
            await asyncio.gather(coming, return_exceptions=True)


def _pause_after(bulletin: Bulletin, journal_age: timedelta) -> float | None:
    if bulletin.awaits_a_match and journal_age < _TO_CREATE_MATCHES:
        return _BETWEEN_UPDATES
    if bulletin.state.live_games:
        return _BETWEEN_SCORES
    return _BETWEEN_LOOKS if bulletin.state.is_started and not bulletin.state.is_over else None
