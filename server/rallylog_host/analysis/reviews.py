"""Reviews that are kept for the next to ask: a match's in the catalogue, a chapter's in memory."""

import asyncio
import hashlib
import zlib
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing, suppress
from functools import partial

import msgspec

from rallylog.v1 import analysis_service_pb2 as pb
from rallylog_engine import Match, Summary, Unavailable
from rallylog_host.analysis.questions import ReviewQuestion
from rallylog_host.keeping import Latest, Locks
from rallylog_server.toolkit import Cache

Responses = AsyncGenerator[bytes, None]

_CHAPTERS_KEPT = 32
_PROGRESS_SECONDS = 0.25

# Two serialized messages, joined, are read as one.
_CACHED = pb.ReviewLineResponse(cached=True).SerializeToString()


class KeptReviews:
    def __init__(self, cache: Cache) -> None:
        self._clerk = cache.clerk
        self._locks: Locks[str] = Locks()
        self._of_chapters: Latest[str, bytes] = Latest(_CHAPTERS_KEPT)
        self._progress: dict[str, bytes] = {}  # the last response of each that is being made

    def of(self, match: Match, version: bytes, make: Callable[[], Responses]) -> Responses:
        """A match's review holds for one log and one version of the analysis."""
        label = _label(match.hash, version)
        read, keep = partial(self._read, match.id, label), partial(self._keep, match.id, label)
        return self._made_once(match.hash, read, make, keep)

    async def kept(self, match: Summary, version: bytes) -> bytes:
        """Gives the last response of a match's review, or no bytes if it has yet to be made."""
        return await self._read(match.match, _label(match.hash, version))

    def of_chapter(
        self, study: str, question: ReviewQuestion, make: Callable[[], Responses]
    ) -> Responses:
        """A chapter's review goes by its line, so a new note or variation leaves it standing."""
        setup = question.setup
        rules = setup.game.name, setup.game.rules_version, setup.settings, setup.situation
        name = hashlib.sha256(msgspec.json.encode([study, rules, question.steps])).hexdigest()

        async def read() -> bytes:
            return self._of_chapters.get(name) or b""

        async def keep(response: bytes) -> None:
            self._of_chapters.keep(name, response)

        return self._made_once(name, read, make, keep)

    async def _made_once(
        self,
        name: str,
        read: Callable[[], Awaitable[bytes]],
        make: Callable[[], Responses],
        keep: Callable[[bytes], Awaitable[None]],
    ) -> Responses:
        """Yields the kept review, or else what `make` does, whose last response is then kept.

        When a match ends or a study is shared, many ask at once. One of them has it made, and the
        others are told of its progress.
        """
        while progress := self._progress.get(name):
            yield progress
            await asyncio.sleep(_PROGRESS_SECONDS)
        async with self._locks.of(name):
            if kept := await read():
                last = kept + _CACHED
            else:
                try:
                    async with aclosing(make()) as responses:
                        async for response in responses:
                            if pb.ReviewLineResponse.FromString(response).HasField("review"):
                                last = response
                            else:
                                self._progress[name] = response
                                yield response
                finally:
                    self._progress.pop(name, None)
                await keep(last)
        yield last

    async def _read(self, match: str, label: bytes) -> bytes:
        """Gives no bytes for a review that is missing, stale or damaged."""
        kept = await self._clerk.review(match)
        with suppress(zlib.error):
            if kept.startswith(label):
                return zlib.decompress(kept.removeprefix(label))
        return b""

    async def _keep(self, match: str, label: bytes, response: bytes) -> None:
        packed = await asyncio.to_thread(zlib.compress, response)
        with suppress(Unavailable):  # The caller gets the review all the same.
            await self._clerk.keep_review(match, label + packed)


def _label(match_hash: str, version: bytes) -> bytes:
    return b"%s %s\n" % (match_hash.encode(), version)
