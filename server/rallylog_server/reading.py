"""Reading a match, always after checking the cache against the store."""

import asyncio
from collections.abc import AsyncIterator

from rallylog_engine import Detail, Reason, Refusal, SeenEvent, Summary, View
from rallylog_engine.views import seen_event, summary_of, view_of
from rallylog_replay import line_of, write_record
from rallylog_replay.archives import entry_line, header_line
from rallylog_server.cache import Cache
from rallylog_server.playing import Seen, check_known

MOST_IN_A_PAGE = 200
_PIECE_BYTES = 512 * 1024


async def get_view(
    cache: Cache, player: str, match_id: str, step: int | None, detail: Detail
) -> View:
    table = await cache.fresh(match_id)
    match = table.log.now
    at = None if step is None else match.line.back_to(step)
    return view_of(match, table.viewer(player), detail, at)


async def get_summary(cache: Cache, match_id: str) -> Summary:
    table = await cache.fresh(match_id)
    return summary_of(table.log.now, table.private.imported)


async def read_line(
    cache: Cache, player: str, match_id: str, first: int, seq: int | None, size: int, detail: Detail
) -> tuple[list[View], bool]:
    """A page of views, and whether more follow."""
    table = await cache.fresh(match_id)
    match, viewer = table.log.now if seq is None else table.log.at(seq), table.viewer(player)
    last = match.line.back_to(max(first, min(first + size - 1, match.line.number)))
    views = [view_of(match, viewer, detail, step) for step in last.since(first)]
    return views, last is not match.line


async def read_events(
    cache: Cache, player: str, match_id: str, after: Seen | None, size: int
) -> tuple[list[SeenEvent], bool]:
    """A page of events, and whether more follow."""
    table = await cache.fresh(match_id)
    if after:
        check_known(table, after)
    seq, viewer = after.seq if after else 0, table.viewer(player)
    events = [seen_event(match, viewer) for match in table.log.after(seq, size)]
    return events, seq + size < len(table.log)


async def export(cache: Cache, player: str, match_id: str, as_record: bool) -> AsyncIterator[bytes]:
    table = await cache.fresh(match_id)
    match = table.log.now
    table.viewer(player).check_sees_all(match, "export")
    if as_record:
        data = (await asyncio.to_thread(write_record, line_of(match))).encode()
        for start in range(0, len(data), _PIECE_BYTES):
            yield data[start : start + _PIECE_BYTES]
        return
    # From the store, not the cache, so that an audit judges what is really kept.
    yield header_line(match.id, match.seq, match.hash)
    for seq in range(1, match.seq + 1, MOST_IN_A_PAGE):
        count = min(MOST_IN_A_PAGE, match.seq + 1 - seq)
        entries = await cache.store.read(match_id, seq, count)
        if not entries:
            raise Refusal(Reason.LOG_GONE, f"The log of match {match_id} vanished as it was read.")
        yield b"".join(map(entry_line, entries))
