"""`Watch`: one match's updates, on a stream of their own."""

from rallylog.v1 import match_service_pb2 as pb
from rallylog_server.service import calls
from rallylog_server.service.streams import Stream
from rallylog_server.sharing.senders import MESSAGE_BYTES, WATCHES


class WatchStream(Stream):
    async def _serve(self) -> None:
        cache, caller, sender, _ = self._visit
        asked, size = await self._visit.only_request(pb.WatchRequest, self._requests)
        with sender.holding(MESSAGE_BYTES, size), sender.holding(WATCHES):
            watcher = calls.watcher(cache, caller, asked, self._has_news.set)
            try:
                async with sender.network.commands.turn(sender):
                    await watcher.start()
                while True:
                    await self._wait_for_news()
                    if update := await cache.heavy.slices.run(watcher.next_update):
                        await self._send(self._held(update))
            finally:
                watcher.stop()
