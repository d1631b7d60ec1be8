"""What a study's followers are sent: how it differs from what each of them has."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial

from rallylog.v1 import study_service_pb2 as pb
from rallylog_engine.toolkit import KIB
from rallylog_host.keeping import Latest, Locks
from rallylog_host.studies.messages import StudyJournal, entry_message, study_message
from rallylog_host.studies.reading import (
    MOST_ENTRIES,
    as_a_study,
    as_it_stood,
    off_the_loop,
    open_study,
)
from rallylog_replay.toolkit import STUDY, tree_change
from rallylog_server.toolkit import Cache, Caller, Seen

_MOST_KEPT = 64
_MOST_KEPT_BYTES = 64 * KIB


class Followers:
    """Many follow one study, so what changed between two of its entries is worked out once."""

    def __init__(self) -> None:
        self._kept: Latest[tuple[str, str], bytes] = Latest(_MOST_KEPT)
        self._locks: Locks[tuple[str, str]] = Locks()

    async def watch(
        self, cache: Cache, caller: Caller, request: pb.WatchStudyRequest
    ) -> AsyncGenerator[bytes, None]:
        now = await open_study(cache, caller, request.study_id)
        has_one = request.HasField("after")
        after = Seen(request.after.seq, request.after.hash) if has_one else Seen(now.seq, now.hash)
        sent, is_first = None, True
        with as_a_study(request.study_id):
            async with aclosing(cache.journals.follow(STUDY, request.study_id, after)) as all_news:
                async for news in all_news:
                    now = news.journal
                    now.state.check_may_read(caller.player)
                    if is_first and has_one:
                        sent = await as_it_stood(cache, now, after.seq)
                    if is_first or not (sent and sent.hash == now.hash):
                        yield await self._update(cache, caller, sent, now)
                    sent, is_first = now, False

    async def _update(
        self, cache: Cache, caller: Caller, sent: StudyJournal | None, now: StudyJournal
    ) -> bytes:
        """Two serialized messages, one after the other, read as one."""
        new = set(now.state.order).difference(sent.state.order if sent else ())

        def outline() -> bytes:
            study = study_message(now, caller.player, new)
            return pb.WatchStudyResponse(study=study).SerializeToString()

        if new:
            own = await off_the_loop(cache, now.state, outline)
        else:
            own = await cache.heavy.slices.run(outline)
        if sent is None or sent.hash == now.hash:
            return own
        return own + await self._changes(cache, sent, now)

    async def _changes(self, cache: Cache, sent: StudyJournal, now: StudyJournal) -> bytes:
        key = sent.hash, now.hash
        async with self._locks.of(key):
            if (kept := self._kept.get(key)) is not None:
                return kept
            changes = await off_the_loop(cache, now.state, partial(_changes, sent, now))
            if len(changes) <= _MOST_KEPT_BYTES:
                self._kept.keep(key, changes)
            return changes


def _changes(sent: StudyJournal, now: StudyJournal) -> bytes:
    study, response = now.state, pb.WatchStudyResponse()
    for chapter in study.chapters:
        if chapter.id in sent.state.order:
            change = tree_change(chapter.id, sent.state.chapter(chapter.id).tree, chapter.tree)
            if change:
                response.changes.append(change)
    response.entries.extend(entry_message(study, d) for d in study.since(sent.seq)[-MOST_ENTRIES:])
    return response.SerializeToString()
