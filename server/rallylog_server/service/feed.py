"""`Feed`: the store's changes from a cursor on, and then live."""

import asyncio
from functools import partial

from rallylog.v1 import catalogue_pb2 as pb
from rallylog_engine import MatchFilter
from rallylog_server.catalogue.feed import START, Told
from rallylog_server.service.streams import Stream
from rallylog_server.sharing.senders import MESSAGE_BYTES
from rallylog_wire.toolkit import change_message, read_match_filter

_CATCHING_UP_SECONDS = 0.1


class FeedStream(Stream):
    async def _serve(self) -> None:
        cache, _, sender, _ = self._visit
        asked, size = await self._visit.only_request(pb.FeedRequest, self._requests)
        wanted = read_match_filter(asked.filter).settled()
        with sender.holding(MESSAGE_BYTES, size), cache.feed.following(self._has_news.set):
            await self._send_from(asked.after.strip() or START, wanted, asked.follow)

    async def _send_from(self, cursor: str, wanted: MatchFilter, follow: bool) -> None:
        cache, sender = self._visit.cache, self._visit.sender
        is_whole, was_latest = False, None
        while not self._failure:
            async with sender.network.commands.turn(sender):
                if not is_whole:
                    is_whole = await cache.rounds.settle()
                    await cache.feed.look()
                page = await cache.feed.after(cursor)
            cursor = page[-1].change.cursor if page else cursor
            is_at_end = cursor == cache.feed.cursor
            response = await cache.heavy.slices.run(partial(_response, page, wanted))
            response.cursor, response.latest = cursor, is_whole and is_at_end
            # A follower that is up to date hears only of what passes its filter.
            if response.changes or was_latest is None or (not was_latest and (page or is_whole)):
                await self._send(self._held(response.SerializeToString()))
                was_latest = response.latest
            if response.latest and not follow:
                return
            if response.latest:
                await self._wait_for_news()
            elif is_at_end:
                await asyncio.sleep(_CATCHING_UP_SECONDS)
        raise self._failure


def _response(page: list[Told], wanted: MatchFilter) -> pb.FeedResponse:
    return pb.FeedResponse(
        changes=[change_message(told.change) for told in page if told.row.passes(wanted)]
    )
