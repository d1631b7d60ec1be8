"""A match's review, kept in the catalogue. It holds for one log and one version of the analysis."""

import asyncio
import zlib
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from weakref import WeakValueDictionary

from rallylog.v1 import analysis_service_pb2 as pb
from rallylog_engine import Match, Unavailable
from rallylog_server.toolkit import Cache

# Two serialized messages, joined, are read as one.
_CACHED = pb.ReviewLineResponse(cached=True).SerializeToString()


class KeptReviews:
    def __init__(self, cache: Cache) -> None:
        self._clerk = cache.clerk
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def of(
        self, match: Match, version: bytes, make: Callable[[], AsyncGenerator[bytes, None]]
    ) -> AsyncGenerator[bytes, None]:
        """Yields the kept review, or else what `make` does, whose last response is then kept.

        When a match ends, many ask at once. One of them has it made, and the others wait for that.
        """
        label = b"%s %s\n" % (match.hash.encode(), version)
        async with self._locks.setdefault(match.hash, asyncio.Lock()):
            if not (last := await self._read(match.id, label)):
                async with aclosing(make()) as responses:
                    async for response in responses:
                        if pb.ReviewLineResponse.FromString(response).HasField("review"):
                            last = response
                        else:
                            yield response
                await self._keep(match.id, label, last)
        yield last

    async def _read(self, match: str, label: bytes) -> bytes:
        """Gives no bytes for a review that is missing, stale or damaged."""
        kept = await self._clerk.review(match)
        with suppress(zlib.error):
            if kept.startswith(label):
                return zlib.decompress(kept.removeprefix(label)) + _CACHED
        return b""

    async def _keep(self, match: str, label: bytes, response: bytes) -> None:
        packed = await asyncio.to_thread(zlib.compress, response)
        with suppress(Unavailable):  # The caller gets the review all the same.
            await self._clerk.keep_review(match, label + packed)
