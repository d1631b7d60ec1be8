"""Reading a match, always after checking the cache against the store."""

from collections.abc import AsyncGenerator
from functools import partial
from itertools import islice

from rallylog.v1.presentation_pb2 import Showing
from rallylog_engine import DamagedLog, Detail, Entry, Reason, Refusal, SeenEvent, Summary, View
from rallylog_engine.toolkit import KIB, NO_HASH, chain_hash, seen_event, with_outage
from rallylog_replay import line_of, write_record
from rallylog_replay.toolkit import entry_line, header_line, record_lines
from rallylog_server.cache import Cache
from rallylog_server.catalogue.filings import CatalogueRow
from rallylog_server.markers import Pruned
from rallylog_server.presenting import view_for
from rallylog_server.table import Seen, Table

MOST_IN_A_PAGE = 200
BUILT_AT_ONCE = 10  # views or summaries
_LINES_AT_ONCE = 500
_PIECE_BYTES = 128 * KIB


async def get_view(
    cache: Cache, player: str, match_id: str, step: int | None, detail: Detail, showing: Showing
) -> View:
    table = await cache.fresh(match_id)
    match, viewer = table.log.now, table.viewer(player)
    outage = cache.outages.excused(match)
    if step is None and detail is not Detail.PRESENTATION:
        return with_outage(view_for(match, viewer, detail), outage)
    slices = cache.heavy.slices
    at = None if step is None else await slices.run(lambda: match.line.back_to(step))
    return with_outage(
        await slices.run(lambda: view_for(match, viewer, detail, at, showing)), outage
    )


async def get_summary(cache: Cache, match_id: str) -> Summary:
    try:
        table = await cache.fresh(match_id)
    except Pruned as pruned:
        return pruned.marker.summary
    return CatalogueRow.of_log(table.log, table.private).summary


async def read_line(
    cache: Cache, player: str, match_id: str, first: int, seq: int | None, size: int, detail: Detail
) -> tuple[list[View], bool]:
    """Gives a page of views, and whether more follow."""
    table, slices = await cache.fresh(match_id), cache.heavy.slices
    match, viewer = table.log.now if seq is None else table.log.at(seq), table.viewer(player)
    number = max(first, min(first + size - 1, match.line.number))
    last = await slices.run(lambda: match.line.back_to(number))
    views: list[View] = []
    outage = cache.outages.excused(match)
    await slices.for_each(
        last.since(first),
        lambda at: views.append(with_outage(view_for(match, viewer, detail, at), outage)),
        BUILT_AT_ONCE,
    )
    return views, last is not match.line


async def read_events(
    cache: Cache, player: str, match_id: str, after: Seen | None, size: int
) -> tuple[list[SeenEvent], bool]:
    """Gives a page of events, and whether more follow."""
    table = await cache.fresh(match_id)
    if after:
        table.check_has(after)
    seq, viewer = after.seq if after else 0, table.viewer(player)
    page, has_more = table.log.after(seq, size), seq + size < len(table.log)
    return await cache.heavy.slices.run(lambda: [seen_event(m, viewer) for m in page]), has_more


async def export_record(cache: Cache, player: str, match_id: str) -> AsyncGenerator[bytes, None]:
    async with cache.heavy.job(await cache.is_long(match_id)):
        data = await _record_of(cache, player, match_id)
    for start in range(0, len(data), _PIECE_BYTES):
        yield data[start : start + _PIECE_BYTES]


async def _record_of(cache: Cache, player: str, match_id: str) -> bytes:
    """It is written whole, so that a slow client keeps only these bytes in memory, not the log."""
    record = line_of((await _open_to(cache, player, match_id)).log.now)
    if record.annotations:  # Their tree cannot be built in slices.
        return await cache.heavy.in_thread(lambda: write_record(record).encode())
    lines = record_lines(record)
    pieces = []
    while piece := await cache.heavy.slices.run(lambda: "".join(islice(lines, _LINES_AT_ONCE))):
        pieces.append(piece.encode())
    return b"".join(pieces)


async def export_archive(cache: Cache, player: str, match_id: str) -> AsyncGenerator[bytes, None]:
    """Reads the store and not the cache, so that it gives what is really kept, or else fails."""
    end = (await _open_to(cache, player, match_id)).end()
    yield header_line(match_id, end.seq, end.hash)
    seq, last_hash = 0, NO_HASH
    while seq < end.seq:
        entries = await cache.store.read(match_id, seq + 1, min(MOST_IN_A_PAGE, end.seq - seq))
        lines = await cache.heavy.slices.run(partial(_lines_if_chained, last_hash, entries))
        if not lines:
            raise await _what_became_of(cache, match_id)
        seq, last_hash = seq + len(entries), entries[-1].hash
        if seq == end.seq and last_hash != end.hash:
            raise await _what_became_of(cache, match_id)
        yield lines


def _lines_if_chained(last_hash: str, entries: list[Entry]) -> bytes | None:
    for data, hash in entries:
        if hash != chain_hash(last_hash, data):
            return None
        last_hash = hash
    return b"".join(map(entry_line, entries))


async def _open_to(cache: Cache, player: str, match_id: str) -> Table:
    table = await cache.fresh(match_id)
    table.viewer(player).check_sees_all(table.log.now, "export")
    return table


async def _what_became_of(cache: Cache, match_id: str) -> Refusal:
    """The stored log is not the cached one. Loading it says why, and drops the cached one."""
    async with cache.table(match_id) as table:
        try:
            await table.load()
        except DamagedLog as damage:
            return damage
    return Refusal(Reason.LOG_GONE, f"The log of match {match_id} changed as it was read.")
