"""The watches of one `Play` stream, and whose turn it is to send an update."""

from collections import Counter, OrderedDict
from collections.abc import Callable, Sequence
from functools import partial

from rallylog.v1 import match_service_pb2 as pb
from rallylog_engine import Reason, Refusal
from rallylog_server.service import calls
from rallylog_server.service.visits import Visit
from rallylog_server.sharing.senders import WATCHES
from rallylog_server.watching import Watcher

MOST_WATCHES_OF_A_MATCH = 100
_ENDED_AT_ONCE = 50  # in one pass of the loop


class PlayWatches:
    def __init__(self, visit: Visit, tell_news: Callable[[], None]) -> None:
        self.by_tag: dict[int, Watcher] = {}
        self.woken: OrderedDict[int, None] = OrderedDict()  # tags, which get a turn in this order
        self._visit = visit
        self._tell_news = tell_news
        self._counts: Counter[str] = Counter()  # by match

    def add(self, tag: int, request: pb.WatchRequest) -> Watcher:
        def wake() -> None:
            self.woken[tag] = None
            self._tell_news()

        cache, caller, sender, _ = self._visit
        if self._counts[request.match_id] >= MOST_WATCHES_OF_A_MATCH:
            raise Refusal(
                Reason.LIMIT,
                f"A stream has at most {MOST_WATCHES_OF_A_MATCH} watches of one match. "
                "One is enough to get every update.",
            )
        sender.hold(WATCHES)
        try:
            watcher = self.by_tag[tag] = calls.watcher(cache, caller, request, wake)
        except Refusal:
            sender.release(WATCHES)
            raise
        self._counts[watcher.match] += 1
        return watcher

    def end(self, tag: int) -> None:
        if watcher := self.by_tag.pop(tag, None):
            self._stop([watcher])
            self._counts[watcher.match] -= 1
            if not self._counts[watcher.match]:
                del self._counts[watcher.match]
        self.woken.pop(tag, None)
        self._tell_news()

    def end_all(self) -> None:
        watchers, self.by_tag = list(self.by_tag.values()), {}
        self._stop(watchers[:_ENDED_AT_ONCE])
        for start in range(_ENDED_AT_ONCE, len(watchers), _ENDED_AT_ONCE):
            rest = watchers[start : start + _ENDED_AT_ONCE]
            self._visit.cache.heavy.slices.later(partial(self._stop, rest))

    def _stop(self, watchers: Sequence[Watcher]) -> None:
        for watcher in watchers:
            watcher.stop()
        self._visit.sender.release(WATCHES, len(watchers))
