"""One stream a match, one entry an event, with the `seq` as its id.

A long new log is staged slice by slice in a stream that no reader knows, and one script then
renames it. The staged stream expires, in case its server is killed. Each step checks its
length, since a failover or an eviction may have cost it entries.
"""

import asyncio
import itertools
import secrets
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from msgspec import Struct
from redis.exceptions import RedisError

from rallylog_engine import DamagedLog, Entry, Unavailable
from rallylog_engine.toolkit import FORMAT, NO_HASH, check_format
from rallylog_server.stores.batching import Batcher
from rallylog_server.stores.redis import scripts
from rallylog_server.stores.redis.follower import Follower, stop
from rallylog_server.stores.redis.pipeline import Command, Pipeline, unreachable
from rallylog_server.stores.redis.primaries import Primaries, slot_of
from rallylog_server.stores.redis.settings import check_settings
from rallylog_server.stores.redis.urls import Node, RedisUrl
from rallylog_server.stores.slices import (
    SLICE,
    LongWrites,
    cells_weight,
    is_long,
    read_in_slices,
    slices_of,
    weight_of,
)
from rallylog_server.stores.store import FEED, Appended, Shelf, Wake
from rallylog_server.tally import TALLY

_CLOCK_SECONDS = 30
_COUNTER_SECONDS = 2 * 24 * 3600
_STAGED_SECONDS = 60
_FORMAT_KEY = "rallylog:format"


def _log_key(match: str) -> str:
    """The braces put a match's keys in one Cluster slot."""
    return f"rallylog:{{{match}}}:log"


def _private_key(match: str) -> str:
    return f"rallylog:{{{match}}}:private"


def _index_key(term: str) -> str:
    return f"rallylog:index:{term}"


def _shelf_key(shelf: str) -> str:
    """No match has this id. Both shelves share a slot, so that one script can write them."""
    return f"rallylog:{{*}}:{shelf}"


def _entry(fields: list[bytes]) -> Entry:
    """Whatever else someone has put there fails the hash check."""
    return Entry(fields[1], fields[-1].decode(errors="replace"))


class _Append(Struct, frozen=True):
    match: str
    seq: int
    last_hash: str
    entries: Sequence[Entry]
    private: bytes = b""


def _script_for(appends: list[_Append], sender: bytes) -> tuple[object, ...]:
    keys: list[str] = []
    values: list[object] = []
    for append in appends:
        keys.append(_log_key(append.match))
        if not append.seq:
            keys.append(_private_key(append.match))
        values += append.seq, append.last_hash, append.private, len(append.entries)
        for entry in append.entries:
            values += entry
    return "EVAL", scripts.APPEND, len(keys), *keys, sender, *values


class RedisStore:
    def __init__(self, url: str) -> None:
        """Call `start` next."""
        self._url = RedisUrl.parse(url)
        self._primaries = primaries = Primaries(self._url)
        # Apart, so that a read never waits for a replica.
        appends, writes = Pipeline(primaries, writes=True), Pipeline(primaries, writes=True)
        self._append_pipeline, reads = appends, Pipeline(primaries, writes=False)
        self._pipelines = appends, writes, reads
        self._follower = Follower(primaries)
        self._appends = Batcher(self._append_all, TALLY.store_writes, self._wake_own_followers)
        self._writes = Batcher(writes.run, TALLY.store_writes)
        self._reads = Batcher(reads.run, TALLY.store_reads)
        self._long_writes = LongWrites()
        self._clock_offset = 0.0
        self._chores: list[asyncio.Task[None]] = []

    async def start(self) -> None:
        try:
            await check_settings(self._primaries)
        except (RedisError, OSError) as error:
            raise unreachable(self._url, error) from error
        await self._set_clock()
        await self._check_format()
        chores = self._keep_clock(), self._primaries.keep_current()
        self._chores = list(map(asyncio.create_task, chores))

    async def append(
        self, match: str, seq: int, last_hash: str, entries: Sequence[Entry], private: bytes = b""
    ) -> bool:
        if not seq and last_hash == NO_HASH and is_long(entries):
            return await self._long_writes.run(self._store_long_log(match, entries, private))
        append = _Append(match, seq, last_hash, entries, private)
        is_done: bool = await self._appends.submit(append, weight_of(entries))
        return is_done

    def append_soon(
        self,
        match: str,
        seq: int,
        last_hash: str,
        entries: Sequence[Entry],
        then: Callable[[Appended], None],
    ) -> None:
        self._appends.send(_Append(match, seq, last_hash, entries), then, weight_of(entries))

    async def confirm(self, match: str, seq: int, last_hash: str) -> bool:
        keys = _log_key(match), f"rallylog:{{{match}}}:probe"
        return not self._url.replicas or await self._run(scripts.CONFIRM, keys, seq, last_hash)

    async def read(self, match: str, seq: int, count: int) -> list[Entry]:
        async def read(seq: int, count: int, weight: int) -> list[Entry]:
            key = _log_key(match)
            rows = await self._read("XRANGE", key, seq, "+", "COUNT", count, weight=weight)
            return [_entry(fields) for _, fields in rows]

        return await read_in_slices(read, seq, count)

    async def length(self, match: str) -> int:
        # Not XLEN, which would take a stream that has lost an entry for a shorter log.
        rows = await self._read("XREVRANGE", _log_key(match), "+", "-", "COUNT", 1)
        return int(rows[0][0].partition(b"-")[0]) if rows else 0

    async def private(self, match: str) -> bytes | None:
        record: bytes | None = await self._read("GET", _private_key(match))
        return record

    def follow(self, match: str, wake: Wake) -> None:
        self._follower.follow(_log_key(match), match, wake)

    def unfollow(self, match: str) -> None:
        self._follower.unfollow(_log_key(match))

    async def index(self, item: str, terms: Sequence[str]) -> None:
        await asyncio.gather(*(self._write("ZADD", _index_key(term), 0, item) for term in terms))

    async def unindex(self, item: str, terms: Sequence[str]) -> None:
        await asyncio.gather(*(self._write("ZREM", _index_key(term), item) for term in terms))

    async def find(self, term: str, before: str | None, count: int) -> list[str]:
        top = "+" if before is None else f"({before}"
        items = await self._read("ZREVRANGEBYLEX", _index_key(term), top, "-", "LIMIT", 0, count)
        return [item.decode() for item in items]

    async def find_after(self, term: str, after: str, count: int) -> list[str]:
        key = _index_key(term)
        items = await self._read("ZRANGEBYLEX", key, f"({after}", "+", "LIMIT", 0, count)
        return [item.decode() for item in items]

    async def cells(
        self, shelf: Shelf, names: Sequence[str], *, durable: bool = False
    ) -> list[bytes]:
        key, weight = _shelf_key(shelf), cells_weight(names)
        if durable and self._url.replicas:
            words = ("EVAL", scripts.CONFIRMED_CELLS, 2, key, _shelf_key("probe"), *names)
            values = await self._writes.submit(Command(slot_of(self._url, key), words), weight)
        else:
            values = await self._read("HMGET", key, *names, weight=weight)
        return [value or b"" for value in values]

    async def commit(
        self, head: bytes, cells: Mapping[Shelf, Mapping[str, bytes]], *, clear: bool = False
    ) -> bool:
        feed, catalogue = cells["feed"], cells.get("catalogue", {})
        pairs = itertools.chain(*feed.items(), *catalogue.items())
        keys = _shelf_key("feed"), _shelf_key("catalogue")
        values = head, int(clear), _log_key(FEED), len(feed), *pairs
        return await self._run(scripts.COMMIT, keys, *values)

    def now(self) -> datetime:
        """Takes no round trip: an event's time is hashed, so it is needed before the append."""
        return datetime.fromtimestamp(time.monotonic() + self._clock_offset, UTC)

    async def delete(self, match: str, seq: int, last_hash: str, marker: bytes = b"") -> bool:
        keys = _log_key(match), _private_key(match)
        return await self._run(scripts.DELETE, keys, seq, last_hash, marker)

    async def count_stored(self, day: str, amounts: Mapping[str, int]) -> dict[str, int]:
        def count(account: str, amount: int) -> "asyncio.Future[Any]":
            key = f"rallylog:stored:{day}:{account}"
            if not amount:
                return self._read("GET", key)
            words = ("EVAL", scripts.COUNT, 1, key, amount, _COUNTER_SECONDS)
            return self._writes.submit(Command(slot_of(self._url, key), words))

        totals = await asyncio.gather(*itertools.starmap(count, amounts.items()))
        return {account: int(total or 0) for account, total in zip(amounts, totals, strict=True)}

    async def size(self) -> int | None:
        # Not INFO, which the common ACL `+@all -@dangerous` forbids.
        try:
            primaries = await self._primaries.by_slot()
            asks = (Command(primaries.index(node), ("MEMORY", "STATS")) for node in set(primaries))
            reports = await asyncio.gather(*map(self._reads.submit, asks))
        except (RedisError, OSError, Unavailable):
            return None
        return sum(int(report[report.index(b"total.allocated") + 1]) for report in reports)

    async def try_writing(self) -> None:
        try:
            primaries = await self._primaries.by_slot()
        except (RedisError, OSError) as error:
            raise unreachable(self._url, error) from error
        keys: dict[Node, str] = {}
        wanted, names = len(set(primaries)), (f"rallylog:probe:{n}" for n in itertools.count())
        while len(keys) < wanted:
            key = next(names)
            keys[primaries[slot_of(self._url, key)]] = key
        await asyncio.gather(*(self._write("SET", key, "", "EX", 1) for key in keys.values()))

    async def close(self) -> None:
        await self._long_writes.finish()
        for chore in self._chores:
            await stop(chore)
        await self._follower.close()
        for batcher in (self._appends, self._writes, self._reads):
            await batcher.finish()
        for pipeline in self._pipelines:
            await pipeline.close()
        await self._primaries.close()

    def _read(self, verb: str, key: str, *values: object, weight: int = 0) -> "asyncio.Future[Any]":
        return self._reads.submit(Command(slot_of(self._url, key), (verb, key, *values)), weight)

    def _write(self, verb: str, key: str, *values: object) -> "asyncio.Future[Any]":
        return self._writes.submit(Command(slot_of(self._url, key), (verb, key, *values)))

    async def _run(
        self, script: bytes, keys: Sequence[str], *values: object, weight: int = 0
    ) -> bool:
        command = Command(slot_of(self._url, keys[0]), ("EVAL", script, len(keys), *keys, *values))
        outcome = _outcome(await self._writes.submit(command, weight))
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def _store_long_log(self, match: str, entries: Sequence[Entry], private: bytes) -> bool:
        staged = f"rallylog:{{{match}}}:staged:{secrets.token_hex(8)}"
        is_stored = False
        try:
            for seq, piece in slices_of(entries):
                values = seq, _STAGED_SECONDS, *itertools.chain.from_iterable(piece)
                await self._run(scripts.STAGE, [staged], *values, weight=weight_of(piece))
            keys = _log_key(match), _private_key(match), staged
            is_stored = await self._run(scripts.ADOPT, keys, len(entries), private)
        finally:
            if not is_stored:
                with suppress(Unavailable):  # Then it expires.
                    # As heavy as a slice, so that it does not overtake one that was given up.
                    unlink = Command(slot_of(self._url, staged), ("UNLINK", staged))
                    await self._writes.submit(unlink, SLICE)
        return is_stored

    async def _append_all(self, appends: list[_Append]) -> list[object]:
        """Runs one script for each slot. Outside a Cluster, that is one in all."""
        numbers_by_slot: dict[int, list[int]] = defaultdict(list)
        for number, append in enumerate(appends):
            numbers_by_slot[slot_of(self._url, _log_key(append.match))].append(number)
        commands = [
            Command(slot, _script_for([appends[number] for number in numbers], self._follower.name))
            for slot, numbers in numbers_by_slot.items()
        ]
        answers: list[object] = [None] * len(appends)
        replies = await self._append_pipeline.run(commands)
        for numbers, reply in zip(numbers_by_slot.values(), replies, strict=True):
            for place, number in enumerate(numbers):
                answers[number] = _outcome(reply[place]) if isinstance(reply, list) else reply
        return answers

    def _wake_own_followers(self, append: _Append) -> None:
        self._follower.wake(_log_key(append.match).encode())

    async def _check_format(self) -> None:
        if written := await self._read("GET", _FORMAT_KEY):
            if not written.isdigit():
                raise Unavailable(f"`{_FORMAT_KEY}` in Redis at {self._url.name} is not a number.")
            check_format(int(written))
        else:
            with suppress(Unavailable):  # A Redis that will not write can still be read.
                await self._write("SET", _FORMAT_KEY, FORMAT, "NX")

    async def _set_clock(self) -> None:
        before = time.monotonic()
        seconds, microseconds = map(int, await self._reads.submit(Command(0, ("TIME",))))
        self._clock_offset = seconds + microseconds / 1e6 - (before + time.monotonic()) / 2

    async def _keep_clock(self) -> None:
        while True:
            await asyncio.sleep(_CLOCK_SECONDS)
            with suppress(Unavailable):
                await self._set_clock()


def _outcome(answer: int) -> Appended:
    if answer == scripts.DAMAGED:
        return DamagedLog(1, "Something else than rallylog has changed its key in Redis.")
    if answer == scripts.LOST:
        return Unavailable("Redis lost part of a long log before it was whole. Send it again.")
    return answer == scripts.DONE
